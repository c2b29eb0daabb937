// Conversions, and the float operations whose results are exact, in each rounding mode.
#include "show.cuh"

__constant__ float floats[32] = {0.0f,          -0.0f,         0.5f,          -0.5f,
                                 1.5f,          2.5f,          -2.5f,         0.1f,
                                 -0.7f,         1.0f,          3.0f,          0.49999997f,
                                 255.5f,        -129.5f,       65536.5f,      8388607.5f,
                                 16777216.0f,   2147483520.0f, 2147483648.0f, -2147483904.0f,
                                 4294967296.0f, 1e19f,         -1e19f,        3.4e38f,
                                 -3.4e38f,      1e-45f,        -1e-40f,       1.1754944e-38f,
                                 1e-20f,        INFINITY,      -INFINITY,     NAN};

#define MODES(name, ...)                                                                           \
    print_checksum(                                                                                \
        #name, mix(mix(mix(bits_of(name##_rn(__VA_ARGS__))) + bits_of(name##_rz(__VA_ARGS__))) +   \
                   bits_of(name##_ru(__VA_ARGS__))) +                                              \
                   bits_of(name##_rd(__VA_ARGS__)))

__global__ void single_precision() {
    unsigned t = threadIdx.x;
    float a = floats[t % 32], b = floats[t / 32], c = floats[(t * 7 + t / 32) % 32];
    long long n = (long long)mix(t) >> t % 64;
    MODES(__fadd, a, b);
    MODES(__fsub, a, b);
    MODES(__fmul, a, b);
    MODES(__fdiv, a, b);
    MODES(__fmaf, a, b, c);
    MODES(__frcp, a);
    MODES(__fsqrt, a);
    MODES(__float2int, a);
    MODES(__float2uint, a);
    MODES(__float2ll, a);
    MODES(__float2ull, a);
    MODES(__int2float, (int)n);
    MODES(__uint2float, (unsigned)n);
    MODES(__ll2float, n);
    MODES(__ull2float, n);
    SUM(a + b);
    SUM(a * b);
    SUM(a / b);
    SUM(-a);
    SUM(sqrtf(a));
    SUM(fabsf(a));
    SUM(fminf(a, b));
    SUM(fmaxf(a, b));
    SUM(fdimf(a, b));
    SUM(copysignf(a, b));
    SUM(fmodf(a, b));
    SUM(remainderf(a, b));
    SUM(nextafterf(a, b));
    SUM(floorf(a));
    SUM(ceilf(a));
    SUM(truncf(a));
    SUM(rintf(a));
    SUM(roundf(a));
    SUM(lroundf(a));
    SUM(llrintf(a));
    SUM(__saturatef(a));
    SUM(ldexpf(a, (int)t % 300 - 150));
    SUM(ilogbf(a));
    SUM((int)a);
    SUM((unsigned)a);
    SUM((long long)a);
    SUM((short)fminf(fabsf(a), 32767));
    SUM((unsigned char)fminf(fabsf(a), 255));
    SUM((float)(short)n);
    SUM((float)(unsigned char)n);
    SUM((double)a);
    SUM((bool)a);
    SUM((a < b) + 2 * (a <= b) + 4 * (a == b) + 8 * (a != b) + 16 * !(a > c) + 32 * !(b >= c));
    SUM(isnan(a) + 2 * isinf(a) + 4 * isfinite(a) + 8 * signbit(a));
}

__device__ double widened(unsigned i) {
    return i == 23 ? 1.7e308 : i == 25 ? 5e-324 : i % 3 == 1 ? floats[i] * 1.0000000001 : floats[i];
}

__global__ void double_precision() {
    unsigned t = threadIdx.x;
    volatile double operands[] = {widened(t % 32), widened(t / 32), widened((t * 7 + t / 32) % 32)};
    double a = operands[0], b = operands[1], c = operands[2];
    long long n = (long long)mix(t) >> t % 64;
    MODES(__dadd, a, b);
    MODES(__dmul, a, b);
    MODES(__ddiv, a, b);
    MODES(__fma, a, b, c);
    MODES(__drcp, a);
    MODES(__dsqrt, a);
    MODES(__double2float, a);
    MODES(__double2int, a);
    MODES(__double2uint, a);
    MODES(__double2ll, a);
    MODES(__double2ull, a);
    MODES(__ll2double, n);
    MODES(__ull2double, n);
    SUM(a - b);
    SUM(a / b);
    SUM(sqrt(a));
    SUM(fmin(a, b));
    SUM(fmax(a, b));
    SUM(copysign(a, b));
    SUM(fmod(a, b));
    SUM(floor(a));
    SUM(ceil(a));
    SUM(trunc(a));
    SUM(rint(a));
    SUM(round(a));
    SUM((float)a);
    SUM((int)a);
    SUM((double)(int)n);
    SUM((double)(unsigned)n);
    SUM((a < b) + 2 * (a <= b) + 4 * (a == b) + 8 * (a != b) + 16 * !(a > c) + 32 * !(b >= c));
    SUM(isnan(a) + 2 * isinf(a) + 4 * isfinite(a));
    SUM(__hiloint2double(__double2hiint(floats[t % 31]), (int)n));
}

int main() {
    single_precision<<<1, 1024>>>();
    finish("float");
    double_precision<<<1, 1024>>>();
    finish("double");
    return 0;
}
