// Each 32 x 4 block sums one contiguous chunk, and one more block sums the chunks' totals.
#include <cuda_runtime.h>

enum {
    LANES = 32,
    ROWS = 4,
    THREADS = LANES * ROWS,
    CHUNKS = 1000
};

__global__ void sum_chunks(const float *in, float *totals, size_t n, size_t chunk) {
    __shared__ float row_total[ROWS];
    size_t start = blockIdx.x * chunk;
    size_t stop = start + chunk < n ? start + chunk : n;

    float total = 0.0f;
    for (size_t i = start + threadIdx.y * LANES + threadIdx.x; i < stop; i += THREADS)
        total += in[i];
    for (int d = 1; d < LANES; d *= 2)
        total += __shfl_xor_sync(0xffffffff, total, d);
    if (threadIdx.x == 0)
        row_total[threadIdx.y] = total;
    __syncthreads();

    if (threadIdx.x == 0 && threadIdx.y == 0)
        totals[blockIdx.x] = (row_total[0] + row_total[1]) + (row_total[2] + row_total[3]);
}

extern "C" cudaError_t sum_floats(const float *in, float *sum, float *work, size_t n) {
    dim3 block(LANES, ROWS);
    size_t chunk = (n + CHUNKS - 1) / CHUNKS;
    sum_chunks<<<CHUNKS, block>>>(in, work, n, chunk);
    sum_chunks<<<1, block>>>(work, sum, CHUNKS, CHUNKS);
    return cudaGetLastError();
}
