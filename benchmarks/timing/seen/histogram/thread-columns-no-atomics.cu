// Every thread owns a column of 16-bit shared counters: no shared atomics, but 32 KB for 64
// threads.
#include <cuda_runtime.h>

constexpr int T = 64, PER_BLOCK = 65536;

__global__ void count(const unsigned char *bytes, unsigned *bins, size_t n) {
    __shared__ unsigned short h[256][T];
    int t = threadIdx.x;
    for (int b = 0; b < 256; b++)
        h[b][t] = 0;
    size_t begin = (size_t)blockIdx.x * PER_BLOCK;
    int length = n - begin < PER_BLOCK ? n - begin : PER_BLOCK;
    const uchar4 *quads = (const uchar4 *)(bytes + begin);
    for (int i = t; i < length / 4; i += T) {
        uchar4 q = quads[i];
        h[q.x][t]++;
        h[q.y][t]++;
        h[q.z][t]++;
        h[q.w][t]++;
    }
    if (t < length % 4)
        h[bytes[begin + length - 1 - t]][t]++;
    __syncthreads();
    for (int b = t; b < 256; b += T) {
        unsigned total = 0;
        for (int j = 0; j < T; j++)
            total += h[b][(j + 2 * t) % T];
        atomicAdd(bins + b, total);
    }
}

extern "C" cudaError_t histogram(const unsigned char *bytes, unsigned *bins, size_t n) {
    cudaMemset(bins, 0, 256 * sizeof *bins);
    if (n > 0)
        count<<<(n + PER_BLOCK - 1) / PER_BLOCK, T>>>(bytes, bins, n);
    return cudaGetLastError();
}
