// Kernels that need many registers: their limits, their occupancy, and a block that is too large.
#include "show.cuh"

template <int N> __global__ void hungry(float *values, int rounds) {
    float kept[N];
#pragma unroll
    for (int i = 0; i < N; i++)
        kept[i] = values[i];
#pragma unroll 1
    for (int round = 0; round < rounds; round++)
#pragma unroll
        for (int i = 0; i < N; i++)
            kept[i] = kept[i] * kept[(i + 1) % N] + threadIdx.x;
#pragma unroll
    for (int i = 0; i < N; i++)
        if (kept[i] == -1)
            values[i] = kept[i];
}

// Exact counts change from one ptxas to the next, so only what follows from them is printed.
template <int N> static void probe(float *values) {
    cudaFuncAttributes limits;
    cudaFuncGetAttributes(&limits, hungry<N>);
    int warps_in_quarter = 16384 / ((limits.numRegs + 7) / 8 * 8 * 32), blocks;
    int warps = 4 * (warps_in_quarter < 16 ? warps_in_quarter : 16);
    SHOW(limits.numRegs > N);
    SHOW(limits.maxThreadsPerBlock == (warps < 32 ? warps : 32) * 32);
    cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, hungry<N>, 96, 0);
    SHOW(blocks == warps / 3);
    hungry<N><<<1, limits.maxThreadsPerBlock>>>(values, 1);
    finish("at its limit");
    hungry<N><<<1, 1024>>>(values, 1);
    finish("1024 threads");
}

int main() {
    float *values;
    cudaMalloc(&values, 1024);
    cudaMemset(values, 0, 1024);
    probe<8>(values);
    probe<40>(values);
    probe<70>(values);
    probe<150>(values);
    cudaFree(values);
    return 0;
}
