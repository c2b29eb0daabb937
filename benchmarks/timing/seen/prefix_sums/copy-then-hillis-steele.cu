// Copies the input, scans it in place with double-buffered Hillis-Steele, and waits after each
// launch.
#include <cuda_runtime.h>

__global__ void scan_tiles(int *data, int *totals, size_t n) {
    extern __shared__ int buffer[];
    int t = threadIdx.x, *from = buffer, *to = buffer + blockDim.x;
    size_t i = (size_t)blockIdx.x * blockDim.x + t;
    from[t] = i < n ? data[i] : 0;
    __syncthreads();
    for (int d = 1; d < blockDim.x; d *= 2) {
        if (t >= d)
            to[t] = from[t] + from[t - d];
        else
            to[t] = from[t];
        __syncthreads();
        int *swap = from;
        from = to;
        to = swap;
    }
    if (i < n)
        data[i] = from[t];
    if (t == blockDim.x - 1)
        totals[blockIdx.x] = from[t];
}

__global__ void add_offsets(int *data, const int *totals, size_t n, size_t tile) {
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n && i >= tile)
        data[i] += totals[i / tile - 1];
}

static void scan(int *data, int *work, size_t n) {
    size_t tiles = (n + 511) / 512;
    scan_tiles<<<tiles, 512, 1024 * sizeof(int)>>>(data, work, n);
    cudaDeviceSynchronize();
    if (tiles == 1)
        return;
    scan(work, work + tiles, tiles);
    add_offsets<<<(n + 127) / 128, 128>>>(data, work, n, 512);
    cudaDeviceSynchronize();
}

extern "C" cudaError_t prefix_sums(const int *in, int *out, int *work, size_t n) {
    if (n == 0)
        return cudaSuccess;
    cudaMemcpy(out, in, n * sizeof(int), cudaMemcpyDeviceToDevice);
    scan(out, work, n);
    return cudaGetLastError();
}
