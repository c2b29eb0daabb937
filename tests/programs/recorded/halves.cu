// Half precision: every value through each conversion and function, and pairs of edge values.
#include <cuda_fp16.h>

#include "show.cuh"

__device__ inline uint64_t bits_of(__half value) {
    return __hisnan(value) ? 0x7e00 : __half_as_ushort(value);
}

__device__ inline uint64_t bits_of(__half2 pair) {
    return bits_of(pair.x) << 16 | bits_of(pair.y);
}

template <class Function> __device__ uint64_t over_halves(Function function) {
    uint64_t sum = 0;
#pragma unroll 1
    for (unsigned bits = threadIdx.x; bits < 1 << 16; bits += blockDim.x)
        sum = mix(sum + function(__ushort_as_half(bits), bits));
    return sum;
}

// `h` is each half in turn, and `n` its bits.
#define SUM_ALL(...)                                                                               \
    print_checksum(#__VA_ARGS__,                                                                   \
                   over_halves([](__half h, unsigned n) { return bits_of(__VA_ARGS__); }))

// Floats of every size, many of them ties.
__device__ inline float wide(unsigned n) {
    return __uint_as_float(n << 16 | (mix(n) & 0xf001));
}

__global__ void every_value() {
    SUM_ALL(__half2float(h));
    SUM_ALL(__float2half_rn(wide(n)));
    SUM_ALL(__float2half_rz(wide(n)));
    SUM_ALL(__float2half_rd(wide(n)));
    SUM_ALL(__float2half_ru(wide(n)));
    SUM_ALL(__double2half(wide(n) * (1 + 0x1p-40)));
    SUM_ALL(__half2int_rn(h));
    SUM_ALL(__half2uint_ru(h));
    SUM_ALL(__half2short_rd(h));
    SUM_ALL(__half2ll_rz(h));
    SUM_ALL(__int2half_rn(3 * (int)n - 90000));
    SUM_ALL(__int2half_rd(3 * (int)n - 90000));
    SUM_ALL(__ull2half_ru(mix(n) >> n % 64));
    SUM_ALL(hrint(h));
    SUM_ALL(hfloor(h));
    SUM_ALL(__hneg(h));
    SUM_ALL(__habs(h));
    SUM_ALL(__hadd_rn(h, __ushort_as_half(mix(n))));
    SUM_ALL(__hmul_rn(h, __ushort_as_half(mix(n))));
    SUM_ALL(__hfma(h, __ushort_as_half(mix(n)), __ushort_as_half(mix(n + 1))));
}

__constant__ unsigned short edges[16] = {0,      0x8000, 1,      0x3ff,  0x400,  0x3c00,
                                         0x3c01, 0xbc00, 0x3800, 0x7bff, 0xfbff, 0x7c00,
                                         0xfc00, 0x7e00, 0x3555, 0xc248};

__global__ void pairs() {
    unsigned t = threadIdx.x;
    __half a = __ushort_as_half(edges[t % 16]), b = __ushort_as_half(edges[t / 16]);
    __half2 x = {a, b}, y = {b, __ushort_as_half(edges[(7 * t + t / 16) % 16])};
    SUM(__hsub(a, b));
    SUM(__hadd_sat(a, b));
    SUM(__hmax(a, b));
    SUM(__hlt(a, b));
    SUM(__hgeu(a, b));
    SUM(__hadd2(x, y));
    SUM(__hmul2_sat(x, y));
    SUM(__hfma2(x, y, x));
    SUM(__hneg2(x));
    SUM(__hle2(x, y));
    SUM(__hneu2_mask(x, y));
    SUM(__hisnan2(y));
    SUM(__hbgt2(x, y));
}

// What only inline PTX reaches.
#define ASM(instruction, ...)                                                                      \
    asm(instruction ";" : "=r"(result) : __VA_ARGS__);                                             \
    print_checksum(instruction, result)

__global__ void packed() {
    unsigned t = threadIdx.x, a = mix(t), b = mix(t + 256), result;
    ASM("bmsk.clamp.b32 %0, %1, %2", "r"(t % 40), "r"(t / 7));
    ASM("bmsk.wrap.b32 %0, %1, %2", "r"(t % 40), "r"(t / 7));
    ASM("szext.clamp.s32 %0, %1, %2", "r"(a), "r"(t % 40));
    ASM("szext.wrap.u32 %0, %1, %2", "r"(a), "r"(t % 40));
    ASM("dp2a.hi.u32.s32 %0, %1, %2, %3", "r"(a), "r"(b), "r"(t));
    ASM("vabsdiff4.s32.s32.s32.sat %0, %1, %2, %3", "r"(a), "r"(b), "r"(t));
    ASM("vabsdiff2.s32.s32.s32.add %0, %1, %2, %3", "r"(a), "r"(b), "r"(t));
}

int main() {
    every_value<<<1, 256>>>();
    pairs<<<1, 256>>>();
    packed<<<1, 256>>>();
    finish("halves");
    return 0;
}
