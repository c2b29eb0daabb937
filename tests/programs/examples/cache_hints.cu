// Loads and stores with each cache hint, which must not change the values, at several widths.
#include "example.cuh"

constexpr int n = 50;

template <class T> __global__ void reverse_rows(const T *in, T *out) {
    int from = threadIdx.x, to = n - 1 - from;
    __stcg(&out[to], __ldg(&in[from]));
    __stcs(&out[n + to], __ldcs(&in[n + from]));
    __stwb(&out[2 * n + to], __ldca(&in[2 * n + from]));
    __stwt(&out[3 * n + to], __ldcg(&in[3 * n + from]));
    out[4 * n + to] = __ldlu(&in[4 * n + from]);
    out[5 * n + to] = __ldcv(&in[5 * n + from]);
}

template <class T> static void run(const char *name) {
    Buffer<uint8_t> in(6 * n * sizeof(T), [](int i) { return noise(i) % 100; }), out(in.count);
    reverse_rows<<<1, n>>>((const T *)in.device, (T *)out.device);
    out.print(name);
}

int main() {
    run<signed char>("char");
    run<unsigned short>("ushort");
    run<float>("float");
    run<long long>("long long");
    run<uchar4>("uchar4");
    run<short2>("short2");
    run<int4>("int4");
    run<double2>("double2");
    return 0;
}
