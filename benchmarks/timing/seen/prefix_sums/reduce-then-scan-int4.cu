// Reduce, then scan: at most 1024 segments, int4 accesses, and each block sums the totals before
// it.
#include <cuda_runtime.h>

__device__ int4 load4(const int *in, size_t i, size_t n) {
    if (i + 4 <= n)
        return *(const int4 *)(in + i);
    return make_int4(i < n ? in[i] : 0, i + 1 < n ? in[i + 1] : 0, i + 2 < n ? in[i + 2] : 0, 0);
}

__device__ int block_scan(int v, int &total) {
    __shared__ int warps[8];
    int lane = threadIdx.x & 31, w = threadIdx.x >> 5;
    for (int d = 1; d < 32; d <<= 1) {
        int u = __shfl_up_sync(~0u, v, d);
        if (lane >= d)
            v += u;
    }
    if (lane == 31)
        warps[w] = v;
    __syncthreads();
    total = 0;
    for (int j = 0; j < 8; j++) {
        if (j == w)
            v += total;
        total += warps[j];
    }
    __syncthreads();
    return v;
}

__global__ void reduce(const int *in, int *totals, size_t n, int steps) {
    size_t i = (size_t)blockIdx.x * steps * 1024 + threadIdx.x * 4;
    int v = 0, total;
    for (int s = 0; s < steps; s++, i += 1024) {
        int4 q = load4(in, i, n);
        v += q.x + q.y + q.z + q.w;
    }
    block_scan(v, total);
    if (threadIdx.x == 0)
        totals[blockIdx.x] = total;
}

__global__ void scan(const int *in, int *out, const int *totals, size_t n, int steps) {
    int v = 0, carry, total;
    for (int b = threadIdx.x; b < blockIdx.x; b += 256)
        v += totals[b];
    block_scan(v, carry);
    size_t i = (size_t)blockIdx.x * steps * 1024 + threadIdx.x * 4;
    for (int s = 0; s < steps; s++, i += 1024) {
        int4 q = load4(in, i, n);
        int d = carry + block_scan(q.x + q.y + q.z + q.w, total);
        int c = d - q.w, b = c - q.z, a = b - q.y;
        carry += total;
        if (i + 4 <= n) {
            *(int4 *)(out + i) = make_int4(a, b, c, d);
        } else {
            if (i < n)
                out[i] = a;
            if (i + 1 < n)
                out[i + 1] = b;
            if (i + 2 < n)
                out[i + 2] = c;
        }
    }
}

extern "C" cudaError_t prefix_sums(const int *in, int *out, int *work, size_t n) {
    if (n == 0)
        return cudaSuccess;
    size_t tiles = (n + 1023) / 1024;
    int steps = (tiles + 1023) / 1024, blocks = (tiles + steps - 1) / steps;
    reduce<<<blocks, 256>>>(in, work, n, steps);
    scan<<<blocks, 256>>>(in, out, work, n, steps);
    return cudaGetLastError();
}
