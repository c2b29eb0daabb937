// Conversions to and from half in each rounding mode, and rounding a half to a whole number.
#include <cuda_fp16.h>

#include "example.cuh"

__global__ void to_half(Bits *table) {
    int t = threadIdx.x, whole = int(noise(t)) >> (12 + t % 16);
    float x = ldexpf(unit_noise(t) - 0.5f, t % 46 - 26);
    store_column(table, __float2half_rn(x), __float2half_rz(x), __float2half_rd(x),
                 __float2half_ru(x), __double2half(x * 1.1), __int2half_rn(whole),
                 __uint2half_rz(abs(whole)), __short2half_rd(short(whole)), __ll2half_ru(whole),
                 __float22half2_rn({x, -x}));
}

__global__ void from_half(Bits *table) {
    __half h = __float2half((int(threadIdx.x) - 100) * 0.375f), size = __habs(h);
    __half subnormal = __ushort_as_half(threadIdx.x * 5);
    store_column(table, __half2float(subnormal), __half22float2(__halves2half2(h, subnormal)),
                 __half2int_rn(h), __half2int_rd(h), __half2short_ru(h), __half2ushort_rz(size),
                 __half2ll_rn(h), __half2ull_ru(size), __half2char_rz(h), hfloor(h), hceil(h),
                 htrunc(h), hrint(h));
}

int main() {
    tabulate("rn rz rd ru double int uint short long_long pair", to_half, 200);
    tabulate(
        "float float2 int_rn int_rd short_ru ushort_rz ll_rn ull_ru char_rz floor ceil trunc rint",
        from_half, 200);
    return 0;
}
