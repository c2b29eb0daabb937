/* Zeroes only the two frame cells, and queues a copy back into the frame between steps. */
#include <cuda_runtime.h>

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

static cudaError_t run_steps(const float *in_h, float *out_h, float *framed_d, float *next_d,
                             size_t n, int steps) {
    const size_t bytes = n * sizeof(float);
    float *middle_d = framed_d + 1;
    CHECK(cudaMemset(framed_d, 0, sizeof(float)));
    CHECK(cudaMemset(middle_d + n, 0, sizeof(float)));
    CHECK(cudaMemcpy(middle_d, in_h, bytes, cudaMemcpyHostToDevice));
    for (int left = steps; left > 0; left--) {
        diffuse_kernel<<<(unsigned)((n + 255) / 256), 256>>>(framed_d, next_d, n);
        CHECK(cudaGetLastError());
        if (left > 1)
            CHECK(cudaMemcpyAsync(middle_d, next_d, bytes, cudaMemcpyDeviceToDevice));
    }
    return cudaMemcpy(out_h, steps > 0 ? next_d : middle_d, bytes, cudaMemcpyDefault);
}

extern "C" cudaError_t diffuse(const float *in, float *out, size_t n, int steps) {
    if (n == 0)
        return cudaSuccess;
    float *framed_d = nullptr, *next_d = nullptr;
    cudaError_t status = cudaMalloc(&framed_d, (n + 2) * sizeof(float));
    if (status == cudaSuccess)
        status = cudaMalloc(&next_d, n * sizeof(float));
    if (status == cudaSuccess)
        status = run_steps(in, out, framed_d, next_d, n, steps);
    cudaFree(next_d);
    cudaFree(framed_d);
    return status;
}
