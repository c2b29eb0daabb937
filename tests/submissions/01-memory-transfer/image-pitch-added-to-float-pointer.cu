// Adds the pitch, which is in bytes, to a float pointer.
// expect: blur_image failed
#include <cuda_runtime.h>

#define CHECK(call)                                                                                \
    do {                                                                                           \
        cudaError_t check_status = (call);                                                         \
        if (check_status != cudaSuccess)                                                           \
            return check_status;                                                                   \
    } while (0)

cudaError_t first_error(cudaError_t earlier, cudaError_t later) {
    return earlier != cudaSuccess ? earlier : later;
}

enum {
    THREADS = 256
};

unsigned blocks_for(size_t count) {
    return (unsigned)((count + THREADS - 1) / THREADS);
}

__global__ void blur_image_kernel(const float *framed, size_t pitch, float *out, int width,
                                  int height) {
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= (size_t)width * height)
        return;
    size_t x = i % width + 1, y = i / width + 1;
    const char *row = (const char *)framed + y * pitch;
    const float *here = (const float *)row;
    const float *above = (const float *)(row - pitch), *below = (const float *)(row + pitch);
    out[i] = (here[x - 1] + here[x] + here[x + 1] + above[x] + below[x]) / 5.0f;
}

cudaError_t blur_image_on_device(const float *in_h, float *out_h, float *framed_d, size_t pitch,
                                 float *out_d, int width, int height) {
    size_t row_bytes = width * sizeof(float), pixels = (size_t)width * height;
    CHECK(cudaMemset2D(framed_d, pitch, 0, (width + 2) * sizeof(float), height + 2));
    float *inside_d = framed_d + pitch + 1;
    CHECK(
        cudaMemcpy2D(inside_d, pitch, in_h, row_bytes, row_bytes, height, cudaMemcpyHostToDevice));
    blur_image_kernel<<<blocks_for(pixels), THREADS>>>(framed_d, pitch, out_d, width, height);
    CHECK(cudaGetLastError());
    CHECK(cudaMemcpy(out_h, out_d, pixels * sizeof(float), cudaMemcpyDeviceToHost));
    return cudaSuccess;
}

extern "C" cudaError_t blur_image(const float *in, float *out, int width, int height) {
    if (width == 0 || height == 0)
        return cudaSuccess;

    float *framed_d = NULL, *out_d = NULL;
    size_t pitch = 0;
    cudaError_t status =
        cudaMallocPitch(&framed_d, &pitch, (width + 2) * sizeof(float), height + 2);
    if (status == cudaSuccess)
        status = cudaMalloc(&out_d, (size_t)width * height * sizeof(float));
    if (status == cudaSuccess)
        status = blur_image_on_device(in, out, framed_d, pitch, out_d, width, height);

    status = first_error(status, cudaFree(framed_d));
    return first_error(status, cudaFree(out_d));
}
