// Arithmetic and comparisons of bfloat16, scalar and packed, and an exact atomic sum.
#include <cuda_bf16.h>

#include "example.cuh"

__device__ __nv_bfloat16 any_value(unsigned seed) {
    return __float2bfloat16(
        ldexpf(unit_noise(threadIdx.x, seed) - 0.5f, noise(threadIdx.x, seed) % 6));
}

__global__ void operations(Bits *table) {
    __nv_bfloat16 a = any_value(0), b = any_value(1), c = any_value(2);
    __nv_bfloat162 p = __halves2bfloat162(a, b), q = __halves2bfloat162(c, a);
    store_column(table, a + b, a - b, a * b, -a, __habs(a), __hadd_sat(a, c), __hmax(a, b), a < b,
                 __hadd2(p, q), __hmul2(p, q), __hmin2(p, q), __hgt2(p, q), __lowhigh2highlow(p),
                 __shfl_down_sync(whole_warp, p, 1));
}

// Eight bits of precision count exactly as far as 256.
__global__ void tally(__nv_bfloat162 *counts) {
    atomicAdd(counts, __floats2bfloat162_rn(1, threadIdx.x % 2 ? -0.5f : 0));
}

int main() {
    tabulate("add sub mul neg abs add_sat max less add2 mul2 min2 greater2 swapped shuffled",
             operations, 128);
    Buffer<__nv_bfloat162> counts(1);
    tally<<<2, 50>>>(counts);
    counts.read();
    printf("counts: %g %g\n", __low2float(*counts.host), __high2float(*counts.host));
    return 0;
}
