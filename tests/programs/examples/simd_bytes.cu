// The four-byte SIMD intrinsics, on random bytes mixed with the ones that saturate.
#include "example.cuh"

__device__ unsigned any_bytes(unsigned seed) {
    // Each selector picks a random byte or one of 0x00, 0x7f, 0x80 and 0xff.
    return __byte_perm(noise(threadIdx.x, seed), 0xff807f00, noise(threadIdx.x, seed + 9) & 0x7777);
}

__global__ void sums(Bits *table) {
    unsigned a = any_bytes(0), b = any_bytes(1);
    store_column(table, __vadd4(a, b), __vaddss4(a, b), __vaddus4(a, b), __vsub4(a, b),
                 __vsubss4(a, b), __vsubus4(a, b), __vavgs4(a, b), __vavgu4(a, b), __vhaddu4(a, b),
                 __vneg4(a), __vnegss4(a));
}

__global__ void distances(Bits *table) {
    unsigned a = any_bytes(2), b = any_bytes(3);
    store_column(table, __vabs4(a), __vabsss4(a), __vabsdiffs4(a, b), __vabsdiffu4(a, b),
                 __vsads4(a, b), __vsadu4(a, b), __vmaxs4(a, b), __vmaxu4(a, b), __vmins4(a, b),
                 __vminu4(a, b));
}

int main() {
    tabulate("add addss addus sub subss subus avgs avgu haddu neg negss", sums, 256);
    tabulate("abs absss absdiffs absdiffu sads sadu maxs maxu mins minu", distances, 256);
    return 0;
}
