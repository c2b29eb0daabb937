// The maths library. Hardware approximates some steps, so the last digits are not printed.
#include "show.cuh"

__constant__ double arguments[] = {0.0,   0.3,      -0.81, 1.7,      9.4,
                                   -41.3, 123456.7, 1e-40, INFINITY, NAN};

__device__ __noinline__ void print_row(const char *name, int digits, double value) {
    for (unsigned lane = 0; lane < blockDim.x; lane++) {
        double shown = __shfl_sync((1 << blockDim.x) - 1, value, lane);
        if (threadIdx.x == 0)
            printf(shown != shown ? "nan "
                   : digits == 3  ? "%.3g "
                   : digits == 5  ? "%.5g "
                                  : "%.13g ",
                   shown);
    }
    if (threadIdx.x == 0)
        printf(" %s\n", name);
}

#define ROW(digits, ...) print_row(#__VA_ARGS__, digits, __VA_ARGS__)

__global__ void single_precision() {
    float x = arguments[threadIdx.x], sine, cosine;
    sincosf(x, &sine, &cosine);
    ROW(5, sine);
    ROW(5, cosine);
    ROW(5, tanf(x));
    ROW(5, sinpif(x));
    ROW(5, asinf(x));
    ROW(5, acosf(x));
    ROW(5, atanf(x));
    ROW(5, atan2f(x, -2));
    ROW(5, sinhf(x));
    ROW(5, coshf(x));
    ROW(5, tanhf(x));
    ROW(5, asinhf(x));
    ROW(5, expf(x));
    ROW(5, exp2f(x));
    ROW(5, exp10f(x));
    ROW(5, expm1f(x));
    ROW(5, logf(x));
    ROW(5, log2f(x));
    ROW(5, log10f(x));
    ROW(5, log1pf(x));
    ROW(5, powf(x, 3));
    ROW(5, powf(1.3f, x));
    ROW(5, rsqrtf(x));
    ROW(5, cbrtf(x));
    ROW(5, hypotf(x, 3));
    ROW(5, erff(x));
    ROW(5, erfcf(x));
    ROW(5, normcdff(x));
    ROW(5, lgammaf(x));
    ROW(5, tgammaf(x));
    ROW(5, 1 / (1 + expf(-x)));
}

// These are accurate only for moderate arguments.
__global__ void fast_intrinsics() {
    float x = arguments[threadIdx.x];
    ROW(3, __sinf(x));
    ROW(3, __cosf(x));
    ROW(3, __tanf(x));
    ROW(3, __expf(x));
    ROW(3, __exp10f(x));
    ROW(3, __logf(x));
    ROW(3, __log2f(x));
    ROW(3, __powf(x, 2.5f));
    ROW(3, __fdividef(3, x));
    ROW(3, __frsqrt_rn(x));
}

__global__ void double_precision() {
    double x = arguments[threadIdx.x];
    ROW(13, sin(x));
    ROW(13, cos(x));
    ROW(13, tan(x));
    ROW(13, asin(x));
    ROW(13, atan2(x, -2.0));
    ROW(13, tanh(x));
    ROW(13, exp(x));
    ROW(13, exp2(x));
    ROW(13, expm1(x));
    ROW(13, log(x));
    ROW(13, log2(x));
    ROW(13, log10(x));
    ROW(13, log1p(x));
    ROW(13, pow(x, 3));
    ROW(13, pow(1.3, x));
    ROW(13, rsqrt(x));
    ROW(13, cbrt(x));
    ROW(13, hypot(x, 3.0));
    ROW(13, erf(x));
}

int main() {
    single_precision<<<1, 10>>>();
    finish("float");
    fast_intrinsics<<<1, 5>>>();
    finish("fast");
    double_precision<<<1, 10>>>();
    finish("double");
    return 0;
}
