// One allocation holds two framed buffers that swap roles; only the four frame cells are zeroed.
#include <cuda_runtime.h>

__global__ void step(const float *from, float *to, size_t n) {
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        to[i + 1] = 0.25f * (from[i] + 2.0f * from[i + 1] + from[i + 2]);
}

__global__ void zero_frames(float *a, float *b, size_t n) {
    a[0] = a[n + 1] = b[0] = b[n + 1] = 0.0f;
}

extern "C" cudaError_t diffuse(const float *in, float *out, size_t n, int steps) {
    if (n == 0)
        return cudaSuccess;
    float *pool;
    cudaError_t err = cudaMalloc(&pool, 2 * (n + 2) * sizeof(float));
    if (err != cudaSuccess)
        return err;
    float *buf[2] = {pool, pool + n + 2};
    zero_frames<<<1, 1>>>(buf[0], buf[1], n);
    err = cudaMemcpy(buf[0] + 1, in, n * sizeof(float), cudaMemcpyHostToDevice);
    for (int s = 0; s < steps && err == cudaSuccess; s++) {
        step<<<(n + 511) / 512, 512>>>(buf[s & 1], buf[~s & 1], n);
        err = cudaGetLastError();
    }
    if (err == cudaSuccess)
        err = cudaMemcpy(out, buf[steps & 1] + 1, n * sizeof(float), cudaMemcpyDeviceToHost);
    cudaFree(pool);
    return err;
}
