/* Each thread adds 64 adjacent values, and further launches do the same to the totals. */
#include <cuda_runtime.h>

__global__ void runs_kernel(const float *in, float *out, size_t n) {
    size_t run = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (run > 0 && run * 64 >= n)
        return;
    float total = 0.0f;
    for (size_t i = run * 64; i < n && i < run * 64 + 64; i++)
        total += in[i];
    out[run] = total;
}

extern "C" cudaError_t sum_floats(const float *in, float *sum, float *work, size_t n) {
    while (n > 64) {
        size_t runs = (n + 63) / 64;
        runs_kernel<<<(runs + 255) / 256, 256>>>(in, work, n);
        in = work;
        work += runs;
        n = runs;
    }
    runs_kernel<<<1, 1>>>(in, sum, n);
    return cudaGetLastError();
}
