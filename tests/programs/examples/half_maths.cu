// The half and half2 maths functions, to within two steps of a half.
// tolerance: 2e-3
#include <cuda_fp16.h>

#include "example.cuh"

__global__ void scalars(double *table) {
    __half x = __float2half(1.25f + threadIdx.x / 16.0f),
           angle = __float2half(0.125f + threadIdx.x / 64.0f);
    auto value = [](__half h) { return __half2float(h); };
    store_column(table, value(hsqrt(x)), value(hrsqrt(x)), value(hrcp(x)), value(hexp(x)),
                 value(hexp2(-x)), value(hexp10(angle)), value(hlog(x)), value(hlog2(x)),
                 value(hlog10(x)), value(hsin(angle)), value(hcos(angle)), value(angle / x));
}

__global__ void pairs(double *table) {
    __half2 x = __floats2half2_rn(1.25f + threadIdx.x / 16.0f, 2 + threadIdx.x / 32.0f),
            one = __float2half2_rn(1);
    auto both = [](__half2 h) { return __low2float(h) + 2 * __high2float(h); };
    store_column(table, both(h2sqrt(x)), both(h2rsqrt(x)), both(h2exp(x)), both(h2log2(x)),
                 both(h2cos(h2rcp(x))), both(__h2div(one, one + h2exp(-x))));
}

int main() {
    tabulate("sqrt rsqrt rcp exp exp2 exp10 log log2 log10 sin cos divide", scalars, 64);
    tabulate("sqrt2 rsqrt2 exp_pair log2_pair cos_of_rcp sigmoid", pairs, 64);
    return 0;
}
