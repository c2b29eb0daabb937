// Blelloch's up-sweep and down-sweep on tiles of 1024, with no padding against bank conflicts.
#include <cuda_runtime.h>

__global__ void sweep(const int *in, int *out, int *totals, size_t n) {
    __shared__ int s[1024];
    int t = threadIdx.x, offset = 1;
    size_t i = (size_t)blockIdx.x * 1024 + 2 * t;
    int a = i < n ? in[i] : 0, b = i + 1 < n ? in[i + 1] : 0;
    s[2 * t] = a;
    s[2 * t + 1] = b;
    for (int d = 512; d > 0; d >>= 1, offset <<= 1) {
        __syncthreads();
        if (t < d)
            s[offset * (2 * t + 2) - 1] += s[offset * (2 * t + 1) - 1];
    }
    if (t == 0) {
        totals[blockIdx.x] = s[1023];
        s[1023] = 0;
    }
    for (int d = 1; d < 1024; d <<= 1) {
        offset >>= 1;
        __syncthreads();
        if (t < d) {
            int left = offset * (2 * t + 1) - 1, right = left + offset, old = s[left];
            s[left] = s[right];
            s[right] += old;
        }
    }
    __syncthreads();
    if (i < n)
        out[i] = s[2 * t] + a;
    if (i + 1 < n)
        out[i + 1] = s[2 * t + 1] + b;
}

__global__ void add(int *out, const int *totals, size_t n) {
    size_t i = (size_t)(blockIdx.x + 1) * 1024 + threadIdx.x;
    if (i < n)
        out[i] += totals[blockIdx.x];
}

extern "C" cudaError_t prefix_sums(const int *in, int *out, int *work, size_t n) {
    if (n == 0)
        return cudaSuccess;
    size_t tiles = (n + 1023) / 1024;
    sweep<<<tiles, 512>>>(in, out, work, n);
    if (tiles > 1) {
        prefix_sums(work, work, work + tiles, tiles);
        add<<<tiles - 1, 1024>>>(out, work, n);
    }
    return cudaGetLastError();
}
