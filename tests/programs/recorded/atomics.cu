// Every atomic, in global and in shared memory: alone, and with a whole block on one cell.
#include "show.cuh"

using ull = unsigned long long;

// Each thread has a cell, so what the atomic returns is as certain as what it leaves.
#define ALONE(T, ...)                                                                              \
    do {                                                                                           \
        T *p = (T *)(cells + t), a = (T)edges[t % 8], b = (T)edges[t / 8];                         \
        *p = a;                                                                                    \
        uint64_t old = bits_of(__VA_ARGS__);                                                       \
        print_checksum(#T " " #__VA_ARGS__, mix(old) + bits_of(*p));                               \
    } while (0)

#define TOGETHER(T, start, ...)                                                                    \
    do {                                                                                           \
        T *p = (T *)cells;                                                                         \
        if (t == 0)                                                                                \
            *p = start;                                                                            \
        __syncthreads();                                                                           \
        __VA_ARGS__;                                                                               \
        __syncthreads();                                                                           \
        print_checksum("all: " #T " " #__VA_ARGS__, bits_of(*p));                                  \
    } while (0)

__constant__ long long edges[8] = {0, 1, -1, 5, -77, 0x7fffffff, 0x80000000, 0x123456789abc};

__device__ __forceinline__ void exercise(ull *cells) {
    int t = threadIdx.x;
    ALONE(int, atomicAdd(p, b));
    ALONE(unsigned, atomicAdd(p, b));
    ALONE(ull, atomicAdd(p, b));
    ALONE(float, atomicAdd(p, b));
    ALONE(double, atomicAdd(p, b));
    ALONE(int, atomicSub(p, b));
    ALONE(int, atomicExch(p, b));
    ALONE(ull, atomicExch(p, b));
    ALONE(float, atomicExch(p, b));
    ALONE(int, atomicMin(p, b));
    ALONE(unsigned, atomicMin(p, b));
    ALONE(long long, atomicMin(p, b));
    ALONE(ull, atomicMin(p, b));
    ALONE(int, atomicMax(p, b));
    ALONE(unsigned, atomicMax(p, b));
    ALONE(long long, atomicMax(p, b));
    ALONE(ull, atomicMax(p, b));
    ALONE(unsigned, atomicInc(p, b));
    ALONE(unsigned, atomicDec(p, b));
    ALONE(int, atomicAnd(p, b));
    ALONE(ull, atomicAnd(p, b));
    ALONE(int, atomicOr(p, b));
    ALONE(ull, atomicOr(p, b));
    ALONE(int, atomicXor(p, b));
    ALONE(ull, atomicXor(p, b));
    ALONE(int, atomicAdd_block(p, b));
    ALONE(int, atomicMax_system(p, b));
    ALONE(int, atomicCAS(p, b, 42));
    ALONE(ull, atomicCAS(p, b, 42));
    ALONE(unsigned short, atomicCAS(p, b, 42));
    TOGETHER(int, 3, atomicAdd(p, t - 40));
    TOGETHER(int, 0, if (t % 3) atomicAdd(p, 1));
    TOGETHER(ull, 0xffffffff, atomicAdd(p, mix(t)));
    TOGETHER(float, 0.5f, atomicAdd(p, t * 0.25f));
    TOGETHER(double, 1e12, atomicAdd(p, t * 0.125));
    TOGETHER(unsigned, 9, atomicSub(p, t));
    TOGETHER(int, 0, atomicMin(p, (int)mix(t)));
    TOGETHER(ull, 0, atomicMax(p, mix(t)));
    TOGETHER(unsigned, 0, atomicInc(p, 9));
    TOGETHER(unsigned, 0, atomicDec(p, 9));
    TOGETHER(int, -1, atomicAnd(p, ~(1 << t % 20)));
    TOGETHER(int, 0, atomicOr(p, 1 << t % 20));
    TOGETHER(int, 0, atomicXor(p, (int)mix(t)));
    TOGETHER(int, 0, while (atomicCAS(p, t, t + 1) != t));
}

__global__ void in_global(ull *cells) {
    exercise(cells);
}

__global__ void in_shared() {
    __shared__ ull cells[64];
    exercise(cells);
}

// Tickets come in any order, but each comes once.
__global__ void take_tickets(unsigned *counts) {
    atomicAdd(&counts[1 + atomicAdd(counts, 1) % 7], 1);
}

int main() {
    ull *cells;
    cudaMalloc(&cells, 64 * sizeof(ull));
    in_global<<<1, 64>>>(cells);
    finish("global");
    in_shared<<<1, 64>>>();
    finish("shared");
    unsigned counts[8];
    cudaMemset(cells, 0, sizeof counts);
    take_tickets<<<37, 100>>>((unsigned *)cells);
    cudaMemcpy(counts, cells, sizeof counts, cudaMemcpyDeviceToHost);
    for (unsigned count : counts)
        SHOW(count);
    cudaFree(cells);
    return 0;
}
