// A shared tree of doubles with the 2 * stride * tid index, two loads a thread, level after level.
#include <cuda_runtime.h>

__global__ void level(const float *in, float *out, size_t n) {
    extern __shared__ double s[];
    unsigned tid = threadIdx.x;
    size_t i = (size_t)blockIdx.x * blockDim.x * 2 + tid;
    s[tid] = i < n ? in[i] : 0.0;
    if (i + blockDim.x < n)
        s[tid] += in[i + blockDim.x];
    __syncthreads();
    for (unsigned stride = 1; stride < blockDim.x; stride *= 2) {
        unsigned index = 2 * stride * tid;
        if (index < blockDim.x)
            s[index] += s[index + stride];
        __syncthreads();
    }
    if (tid == 0)
        out[blockIdx.x] = s[0];
}

extern "C" cudaError_t sum_floats(const float *in, float *sum, float *work, size_t n) {
    while (n > 1024) {
        size_t blocks = (n + 1023) / 1024;
        level<<<blocks, 512, 512 * sizeof(double)>>>(in, work, n);
        in = work;
        work += blocks;
        n = blocks;
    }
    level<<<1, 512, 512 * sizeof(double)>>>(in, sum, n);
    return cudaGetLastError();
}
