// A Brent-Kung tree over unpadded tiles of 1024 in shared memory, with a barrier at every level.
#include <cuda_runtime.h>

constexpr int N = 1024;

__global__ void sweep(const int *in, int *out, int *totals, size_t n) {
    __shared__ int s[N];
    int t = threadIdx.x;
    size_t base = (size_t)blockIdx.x * N;
    for (int j = t; j < N; j += N / 2)
        s[j] = base + j < n ? in[base + j] : 0;
    for (int d = 1; d < N; d *= 2) {
        __syncthreads();
        int j = (t + 1) * 2 * d - 1;
        if (j < N)
            s[j] += s[j - d];
    }
    for (int d = N / 4; d > 0; d /= 2) {
        __syncthreads();
        int j = (t + 1) * 2 * d - 1;
        if (j + d < N)
            s[j + d] += s[j];
    }
    __syncthreads();
    for (int j = t; j < N; j += N / 2)
        if (base + j < n)
            out[base + j] = s[j];
    if (t == 0)
        totals[blockIdx.x] = s[N - 1];
}

__global__ void add(int *out, const int *totals, size_t n) {
    size_t i = (size_t)(blockIdx.x + 1) * N + threadIdx.x;
    if (i < n)
        out[i] += totals[blockIdx.x];
}

extern "C" cudaError_t prefix_sums(const int *in, int *out, int *work, size_t n) {
    if (n == 0)
        return cudaSuccess;
    size_t tiles = (n + N - 1) / N;
    sweep<<<tiles, N / 2>>>(in, out, work, n);
    if (tiles > 1) {
        cudaError_t err = prefix_sums(work, work, work + tiles, tiles);
        if (err != cudaSuccess)
            return err;
        add<<<tiles - 1, N>>>(out, work, n);
    }
    return cudaGetLastError();
}
