// Ordered and unordered comparisons of half and half2, on zeros, infinities and NaN.
#include <cuda_fp16.h>

#include "example.cuh"

__constant__ unsigned short edges[8] = {0x0000, 0x8000, 0x0001, 0x3c00,
                                        0xbc00, 0x7c00, 0xfc00, 0x7fff};

__device__ __half edge(int i) {
    return __ushort_as_half(edges[i % 8]);
}

__global__ void scalars(Bits *table) {
    __half a = edge(threadIdx.x), b = edge(threadIdx.x / 8);
    store_column(table, a == b, __hne(a, b), a < b, a >= b, __hequ(a, b), __hgtu(a, b),
                 __hleu(a, b), __hisnan(a), __hisinf(a), __hmax(a, b), __hmin_nan(a, b));
}

__global__ void pairs(Bits *table) {
    int t = threadIdx.x;
    __half2 a = __halves2half2(edge(t), edge(t + 3)),
            b = __halves2half2(edge(t / 8), edge(t / 8 + 3));
    store_column(table, __heq2(a, b), __hlt2(a, b), __hgeu2(a, b), __hneu2(a, b), __hisnan2(a),
                 __hble2(a, b), __hbgtu2(a, b), __hgt2_mask(a, b), __hltu2_mask(a, b),
                 __hmin2(a, b));
}

int main() {
    tabulate("eq ne lt ge equ gtu leu isnan isinf max min_nan", scalars, 64);
    tabulate("eq2 lt2 geu2 neu2 isnan2 both_le both_gtu gt_mask ltu_mask min2", pairs, 64);
    return 0;
}
