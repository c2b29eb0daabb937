// Uploads and downloads in blocking copies of 32 KiB, and copies device to device after each step.
#include <cuda_runtime.h>

#define CHECK(call)                                                                                \
    do {                                                                                           \
        cudaError_t err_ = (call);                                                                 \
        if (err_ != cudaSuccess)                                                                   \
            return err_;                                                                           \
    } while (0)

const size_t PIECE = 8192;

__global__ void diffuse_kernel(const float *framed, float *next, size_t n) {
    for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
        next[i] = 0.25f * (framed[i] + 2.0f * framed[i + 1] + framed[i + 2]);
}

static cudaError_t copy_pieces(float *to, const float *from, size_t n, cudaMemcpyKind kind) {
    for (size_t at = 0; at < n; at += PIECE)
        CHECK(cudaMemcpy(to + at, from + at, (n - at < PIECE ? n - at : PIECE) * 4, kind));
    return cudaSuccess;
}

static cudaError_t work(const float *in, float *out, float *framed, float *next, size_t n,
                        int steps) {
    CHECK(cudaMemset(framed, 0, (n + 2) * 4));
    CHECK(copy_pieces(framed + 1, in, n, cudaMemcpyHostToDevice));
    for (int s = 0; s < steps; s++) {
        diffuse_kernel<<<512, 256>>>(framed, next, n);
        CHECK(cudaGetLastError());
        CHECK(cudaMemcpy(framed + 1, next, n * 4, cudaMemcpyDeviceToDevice));
    }
    return copy_pieces(out, framed + 1, n, cudaMemcpyDeviceToHost);
}

extern "C" cudaError_t diffuse(const float *in, float *out, size_t n, int steps) {
    if (n == 0)
        return cudaSuccess;
    float *framed = nullptr, *next = nullptr;
    CHECK(cudaMalloc(&framed, (n + 2) * 4));
    cudaError_t status = cudaMalloc(&next, n * 4);
    if (status == cudaSuccess)
        status = work(in, out, framed, next, n, steps);
    cudaFree(next);
    cudaFree(framed);
    return status;
}
