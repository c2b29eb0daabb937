// Conversions between floats and integers in each rounding mode, on ties and on wide values.
#include "example.cuh"

__global__ void to_integers(Bits *table) {
    float x = (int(threadIdx.x) - 60) * 0.25f;
    double large = x + 4e15;
    store_column(table, __float2int_rn(x), __float2int_rd(x), __float2uint_ru(fabsf(x)),
                 __float2ll_rz(x * 1e12f), __double2ll_rn(large), __double2ull_rd(large),
                 lroundf(x), llrint(large), (signed char)x, (unsigned short)(x + 300),
                 __saturatef(x));
}

__global__ void to_floats(Bits *table) {
    int t = threadIdx.x;
    Bits wide = Bits(noise(t)) << 32 | noise(t, 1);
    double third = __ddiv_rn(int(noise(t)), 3);
    store_column(table, __int2float_rd(noise(t)), __uint2float_ru(noise(t)), __ll2float_rz(wide),
                 __ull2float_rn(wide), __ll2double_ru(wide), __ull2double_rd(wide),
                 __double2float_rz(third), __double2float_ru(third * 1e-50),
                 __hiloint2double(__double2hiint(third), 0));
}

int main() {
    tabulate(
        "int_rn int_rd uint_ru ll_rz double_ll_rn double_ull_rd lround llrint char ushort saturate",
        to_integers, 128);
    tabulate("from_int_rd from_uint_ru from_ll_rz from_ull_rn double_ru double_rd narrow_rz "
             "subnormal_ru high_word",
             to_floats, 128);
    return 0;
}
