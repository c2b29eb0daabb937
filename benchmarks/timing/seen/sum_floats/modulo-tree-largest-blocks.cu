// Adds neighbours in a shared tree whose workers are picked with %, 1024 values a block, in levels.
#include <cuda_runtime.h>

const int TILE = 1024;

__global__ void tree(const float *in, float *out, size_t n) {
    extern __shared__ float cell[];
    unsigned t = threadIdx.x;
    size_t i = (size_t)blockIdx.x * blockDim.x + t;
    cell[t] = i < n ? in[i] : 0.0f;
    __syncthreads();
    for (unsigned d = 1; d < blockDim.x; d *= 2) {
        if (t % (2 * d) == 0)
            cell[t] += cell[t + d];
        __syncthreads();
    }
    if (t == 0)
        out[blockIdx.x] = cell[0];
}

extern "C" cudaError_t sum_floats(const float *in, float *sum, float *work, size_t n) {
    while (n > TILE) {
        size_t tiles = (n + TILE - 1) / TILE;
        tree<<<tiles, TILE, TILE * sizeof(float)>>>(in, work, n);
        in = work;
        work += tiles;
        n = tiles;
    }
    tree<<<1, TILE, TILE * sizeof(float)>>>(in, sum, n);
    return cudaGetLastError();
}
