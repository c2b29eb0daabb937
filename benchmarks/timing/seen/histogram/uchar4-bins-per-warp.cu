// Each warp has private bins, and a block counts one contiguous 64 KiB piece as uchar4s.
#include <cuda_runtime.h>

constexpr size_t PIECE = 65536;

__global__ void count_piece(const unsigned char *bytes, unsigned *bins, size_t n) {
    __shared__ unsigned local[8][256];
    int t = threadIdx.x;
    for (int w = 0; w < 8; w++)
        local[w][t] = 0;
    __syncthreads();
    unsigned *mine = local[t / 32];
    const unsigned char *piece = bytes + blockIdx.x * PIECE;
    int size = min(n - blockIdx.x * PIECE, (size_t)PIECE);
#pragma unroll 4
    for (int i = t; i < size / 4; i += 256) {
        uchar4 v = ((const uchar4 *)piece)[i];
        atomicAdd(mine + v.x, 1);
        atomicAdd(mine + v.y, 1);
        atomicAdd(mine + v.z, 1);
        atomicAdd(mine + v.w, 1);
    }
    if (t < size % 4)
        atomicAdd(mine + piece[size - 1 - t], 1);
    __syncthreads();
    unsigned total = 0;
    for (int w = 0; w < 8; w++)
        total += local[w][t];
    atomicAdd(bins + t, total);
}

extern "C" cudaError_t histogram(const unsigned char *bytes, unsigned *bins, size_t n) {
    cudaMemset(bins, 0, 1024);
    if (n)
        count_piece<<<(n + PIECE - 1) / PIECE, 256>>>(bytes, bins, n);
    return cudaGetLastError();
}
