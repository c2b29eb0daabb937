// Integer arithmetic of every width, on every pair of 16 edge values.
#include "show.cuh"

template <class T, class U> __device__ T edge(unsigned i) {
    const U top = (U)1 << (8 * sizeof(T) - 1);
    const U edges[] = {0,     1,     2,   3,          7,          100,        (U)-1,
                       (U)-2, (U)-7, top, U(top - 1), U(top + 1), U(top >> 1)};
    return (T)(i < 13 ? edges[i] : (U)mix(i));
}

// Sums and products go through U, the unsigned type, since signed overflow is undefined.
template <class T, class U> __global__ void arithmetic(T *memory) {
    const unsigned t = threadIdx.x, width = 8 * sizeof(T);
    memory[t] = edge<T, U>(t % 16);
    __syncthreads();
    T a = memory[t], b = memory[t / 16], c = memory[(t * 7 + t / 16) % 16];
    T divisor = b == 0 || (b == (T)-1 && a == edge<T, U>(9)) ? 5 : b;
    SUM(T((U)a + (U)b));
    SUM(T((U)a - (U)b));
    SUM(T(1u * (U)a * (U)b + (U)c));
    SUM(T(a / divisor));
    SUM(T(a % divisor));
    SUM(T(a / 7) ^ T(b % 10));
    SUM(T(a / 8) ^ T(b % 32));
    SUM(T((a & b) | (~a ^ c)));
    SUM(T((U)a << (U)b % width));
    SUM(T(a >> (U)b % width));
    SUM(T((U)a << 3 | (U)a >> (width - 3)));
    SUM(T(a >> 2) & 31);
    SUM((a < b) + 2 * (a <= c) + 4 * (a == b) + 8 * (b > c) + 16 * (a >= b) + 32 * (a != c));
    SUM((a && b) != (!a || c));
    SUM(a < b ? a : b);
    SUM(a > b ? a : c);
    SUM(T(a < 1 ? 0 - (U)a : a));
    SUM((uint64_t)a * (uint64_t)b + (uint64_t)c);
    SUM((int8_t)a + (uint8_t)b + (int16_t)c + (int64_t)(int32_t)a + (uint16_t)b + (uint32_t)c);
}

__global__ void widest() {
    using Wide = unsigned __int128;
    uint64_t a = edge<uint64_t, uint64_t>(threadIdx.x % 16),
             b = edge<uint64_t, uint64_t>(threadIdx.x / 16);
    Wide x = (Wide)a << 64 | b, y = (Wide)b << 64 | a;
    SUM((x + y) >> 40);
    SUM((x - y) >> 40);
    SUM(x * y >> 50);
    SUM(x / (b | 1));
    SUM((__int128)x < (__int128)y);
}

#define RUN(T, U) (arithmetic<T, U><<<1, 256>>>((T *)memory), finish(#T))

int main() {
    void *memory;
    cudaMalloc(&memory, 256 * 8);
    RUN(int8_t, uint8_t);
    RUN(uint8_t, uint8_t);
    RUN(int16_t, uint16_t);
    RUN(uint16_t, uint16_t);
    RUN(int32_t, uint32_t);
    RUN(uint32_t, uint32_t);
    RUN(int64_t, uint64_t);
    RUN(uint64_t, uint64_t);
    widest<<<1, 256>>>();
    finish("128 bits");
    cudaFree(memory);
    return 0;
}
