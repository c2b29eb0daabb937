// Unpacking 11-bit fields from a big-endian stream, then the less common integer intrinsics.
#include "example.cuh"

constexpr int fields = 96, field_bits = 11, words = fields * field_bits / 32 + 1;

__device__ unsigned from_big_endian(unsigned word) {
    return __byte_perm(word, 0, 0x0123);
}

__global__ void unpack(Bits *table, const unsigned *stream) {
    int at = threadIdx.x * field_bits;
    unsigned window =
        __funnelshift_l(from_big_endian(stream[at / 32 + 1]), from_big_endian(stream[at / 32]), at);
    store_column(table, window >> (32 - field_bits), int(window) >> (32 - field_bits));
}

__global__ void intrinsics(Bits *table) {
    unsigned t = threadIdx.x, a = noise(t), b = noise(t, 1);
    store_column(table, __fns(a, t % 32, 3), __fns(a, t % 32, -2), __fns(a, t % 32, 0),
                 __funnelshift_rc(a, b, t), __funnelshift_lc(a, b, t), __sad(a, b, t),
                 __usad(a, b, t), __mul24(a, b), __umul24(a, b), __hadd(int(a), int(b)),
                 __rhadd(a, b), __uhadd(a, b), __mulhi(a, b), __brevll(Bits(a) * b),
                 __ffsll(Bits(a) << t));
}

int main() {
    Buffer<unsigned> stream(words, [](int i) { return noise(i); });
    tabulate("fields signed_fields", unpack, fields, stream);
    tabulate("third_set second_set_below set_here right_clamped left_clamped sad usad mul24 umul24 "
             "hadd rhadd uhadd mulhi brevll ffsll",
             intrinsics, 64);
    return 0;
}
