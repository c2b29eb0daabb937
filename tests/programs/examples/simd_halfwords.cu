// The two-halfword SIMD intrinsics, with the fused forms made for dynamic programming.
#include "example.cuh"

__device__ unsigned any_halfwords(unsigned seed) {
    const unsigned edges[] = {0, 0x7fff, 0x8000, 0xffff};
    unsigned r = noise(threadIdx.x, seed), pick = noise(threadIdx.x, seed + 9);
    return (pick & 4 ? edges[pick % 4] : r & 0xffff) | (pick & 32 ? edges[pick / 8 % 4] : r >> 16)
                                                           << 16;
}

__global__ void sums(Bits *table) {
    unsigned a = any_halfwords(0), b = any_halfwords(1);
    store_column(table, __vadd2(a, b), __vaddss2(a, b), __vaddus2(a, b), __vsub2(a, b),
                 __vsubss2(a, b), __vsubus2(a, b), __vavgs2(a, b), __vavgu2(a, b), __vhaddu2(a, b),
                 __vnegss2(a));
}

__global__ void distances(Bits *table) {
    unsigned a = any_halfwords(2), b = any_halfwords(3), c = any_halfwords(4);
    store_column(table, __vabsss2(a), __vabsdiffs2(a, b), __vabsdiffu2(a, b), __vsads2(a, b),
                 __vsadu2(a, b), __vmaxs2(a, b), __vminu2(a, b), __vimax3_s16x2(a, b, c),
                 __vimin_s16x2_relu(a, b), __viaddmax_s32(int(a) / 2, int(b) / 2, c));
}

int main() {
    tabulate("add addss addus sub subss subus avgs avgu haddu negss", sums, 256);
    tabulate("absss absdiffs absdiffu sads sadu maxs minu max3 min_relu add_max", distances, 256);
    return 0;
}
