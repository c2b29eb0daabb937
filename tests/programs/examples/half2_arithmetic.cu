// Packed half2 arithmetic and lane moves, and a dot product reduced by half2 shuffles.
#include <cuda_fp16.h>

#include "example.cuh"

__device__ __half2 any_pair(unsigned seed) {
    return __floats2half2_rn(4 * unit_noise(threadIdx.x, seed) - 2,
                             4 * unit_noise(threadIdx.x, seed + 100) - 2);
}

__global__ void packed(Bits *table) {
    __half2 a = any_pair(0), b = any_pair(1), c = any_pair(2);
    store_column(table, a + b, a - b, a * b, __hfma2(a, b, c), __hadd2_sat(a, c), __hmul2_sat(a, c),
                 __hfma2_sat(a, b, c), __hneg2(a), __habs2(a), __hcmadd(a, b, c),
                 __lowhigh2highlow(a), __lows2half2(a, b), __highs2half2(a, b), __high2half2(c));
}

__global__ void dot_product(Bits *table) {
    __half2 sum = __float2half2_rn(0);
    for (int k = 0; k < 8; k++)
        sum = __hfma2(any_pair(k), any_pair(k + 8), sum);
    for (int step = 16; step > 0; step /= 2)
        sum = __hadd2(sum, __shfl_xor_sync(whole_warp, sum, step));
    store_column(table, sum, __low2float(sum) + __high2float(sum));
}

int main() {
    tabulate(
        "add sub mul fma add_sat mul_sat fma_sat neg abs complex_fma swapped lows highs high_twice",
        packed, 128);
    tabulate("sums dot", dot_product, 64);
    return 0;
}
