// Enclosing pi between sums whose every step is rounded down and sums rounded up.
#include "example.cuh"

template <class Real> struct Interval { Real low, high; };

__global__ void enclose(Interval<float> *narrow, Interval<double> *wide) {
    Interval<float> f = {0, 0};
    Interval<double> d = {0, 0};
    int terms = 10 << 2 * threadIdx.x;
    for (int k = terms; k > 0; k--) {
        f = {__fmaf_rd(__frcp_rd(k), __frcp_rd(k), f.low),
             __fadd_ru(f.high, __fdiv_ru(1, __fmul_rz(k, k)))};
        d = {__fma_rd(__drcp_rd(k), __drcp_rd(k), d.low),
             __dadd_ru(d.high, __ddiv_ru(1, __dmul_rz(k, k)))};
    }

    // The terms left out add up to between 1 / (terms + 1) and 1 / terms.
    narrow[threadIdx.x] = {__fsqrt_rd(__fmul_rd(6, __fadd_rd(f.low, __frcp_rd(terms + 1)))),
                           __fsqrt_ru(__fmul_ru(6, __fadd_ru(f.high, __frcp_ru(terms))))};
    wide[threadIdx.x] = {__dsqrt_rd(__dmul_rd(6, __dadd_rd(d.low, __drcp_rd(terms + 1)))),
                         __dsqrt_ru(__dmul_ru(6, __dadd_ru(d.high, __drcp_ru(terms))))};
}

int main() {
    Buffer<Interval<float>> narrow(4);
    Buffer<Interval<double>> wide(4);
    enclose<<<1, 4>>>(narrow, wide);
    narrow.read();
    wide.read();
    for (int i = 0; i < 4; i++) {
        printf("float: %.9g to %.9g\n", narrow.host[i].low, narrow.host[i].high);
        printf("double: %.17g to %.17g\n", wide.host[i].low, wide.host[i].high);
    }

    return 0;
}
