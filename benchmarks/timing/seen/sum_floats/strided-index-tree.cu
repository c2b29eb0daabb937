// Two loads a thread, then a shared tree indexed by 2 * d * t, which has bank conflicts.
#include <cuda_runtime.h>

__global__ void tree(const float *in, float *out, size_t n) {
    __shared__ float s[1024];
    unsigned t = threadIdx.x;
    size_t i = (size_t)blockIdx.x * 1024 + t;
    s[t] = i < n ? in[i] : 0;
    s[t + 512] = i + 512 < n ? in[i + 512] : 0;
    for (unsigned d = 1; d < 1024; d *= 2) {
        __syncthreads();
        unsigned at = 2 * d * t;
        if (at < 1024)
            s[at] += s[at + d];
    }
    if (t == 0)
        out[blockIdx.x] = s[0];
}

extern "C" cudaError_t sum_floats(const float *in, float *sum, float *work, size_t n) {
    if (n <= 1024) {
        tree<<<1, 512>>>(in, sum, n);
        return cudaGetLastError();
    }
    size_t blocks = (n + 1023) / 1024;
    tree<<<blocks, 512>>>(in, work, n);
    return sum_floats(work, sum, work + blocks, blocks);
}
