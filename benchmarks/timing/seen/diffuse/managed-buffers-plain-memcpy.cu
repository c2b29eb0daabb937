/* Uses managed memory, so that the host can fill and read the framed buffers with memcpy. */
#include <cuda_runtime.h>
#include <string.h>

#define CHECK(call)                                                                                \
    do {                                                                                           \
        cudaError_t check_status = (call);                                                         \
        if (check_status != cudaSuccess)                                                           \
            return check_status;                                                                   \
    } while (0)

__global__ void diffuse_kernel(const float *framed, float *next, size_t n) {
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        next[i] = 0.25f * (framed[i] + 2.0f * framed[i + 1] + framed[i + 2]);
}

static cudaError_t simulate(const float *in, float *out, float *now, float *later, size_t n,
                            int steps) {
    now[0] = now[n + 1] = 0.0f;
    later[0] = later[n + 1] = 0.0f;
    memcpy(now + 1, in, n * sizeof(float));
    for (int step = 0; step < steps; step++) {
        diffuse_kernel<<<(unsigned)((n + 255) / 256), 256>>>(now, later + 1, n);
        CHECK(cudaGetLastError());
        float *old = now;
        now = later;
        later = old;
    }
    CHECK(cudaDeviceSynchronize());
    memcpy(out, now + 1, n * sizeof(float));
    return cudaSuccess;
}

extern "C" cudaError_t diffuse(const float *in, float *out, size_t n, int steps) {
    if (n == 0)
        return cudaSuccess;
    float *first = nullptr, *second = nullptr;
    cudaError_t status = cudaMallocManaged(&first, (n + 2) * sizeof(float));
    if (status == cudaSuccess)
        status = cudaMallocManaged(&second, (n + 2) * sizeof(float));
    if (status == cudaSuccess)
        status = simulate(in, out, first, second, n, steps);
    cudaFree(first);
    cudaFree(second);
    return status;
}
