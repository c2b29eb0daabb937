// Each thread Kahan-sums its own contiguous slice; thread 0 adds the block, and one thread the
// grid.
#include <cuda_runtime.h>

__global__ void slices(const float *in, float *totals, size_t n) {
    __shared__ float s[128];
    size_t threads = gridDim.x * blockDim.x, id = blockIdx.x * blockDim.x + threadIdx.x;
    size_t begin = id * n / threads, end = (id + 1) * n / threads;
    float total = 0, error = 0;
    for (size_t i = begin; i < end; i++) {
        float y = in[i] - error, t = total + y;
        error = (t - total) - y;
        total = t;
    }
    s[threadIdx.x] = total;
    __syncthreads();
    if (threadIdx.x == 0) {
        double all = 0;
        for (int t = 0; t < 128; t++)
            all += s[t];
        totals[blockIdx.x] = all;
    }
}

__global__ void finish(const float *totals, float *sum, int count) {
    double all = 0;
    for (int i = 0; i < count; i++)
        all += totals[i];
    *sum = all;
}

extern "C" cudaError_t sum_floats(const float *in, float *sum, float *work, size_t n) {
    int blocks = n < 128000 ? n / 128 + 1 : 1000;
    slices<<<blocks, 128>>>(in, work, n);
    finish<<<1, 1>>>(work, sum, blocks);
    return cudaGetLastError();
}
