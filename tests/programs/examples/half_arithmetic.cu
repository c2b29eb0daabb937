// Scalar half arithmetic over the whole finite range, through overflow and subnormals.
#include <cuda_fp16.h>

#include "example.cuh"

__device__ __half any_finite(unsigned seed) {
    unsigned r = noise(threadIdx.x, seed);
    return __ushort_as_half(r % 0x7c00 | (r >> 16 & 0x8000));
}

// No product feeds a sum here, so the compiler has nothing to fuse.
__global__ void single_steps(Bits *table) {
    __half a = any_finite(0), b = any_finite(1), c = any_finite(2);
    store_column(table, __hadd(a, b), __hsub(a, b), __hmul(a, b), __hfma(a, b, c), __hadd_sat(a, c),
                 __hsub_sat(a, c), __hmul_sat(a, c), __hfma_sat(a, b, c), __hneg(a), __habs(a),
                 __hadd_rn(__hmul_rn(b, c), a));
}

// Past 2048 a half cannot hold an odd number, so the count stalls there.
__global__ void counting(Bits *table) {
    __half count = __int2half_rn(2000 + threadIdx.x), product = __float2half(1.0f);
    for (int i = 0; i < 30; i++) {
        ++count;
        product *= __float2half(0.5f + threadIdx.x / 32.0f);
    }
    store_column(table, count, product, -count);
}

int main() {
    tabulate("add sub mul fma add_sat sub_sat mul_sat fma_sat neg abs unfused", single_steps, 256);
    tabulate("count product negated", counting, 32);
    return 0;
}
