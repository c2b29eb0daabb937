// Treats the managed arrays as host arrays: allocates device buffers and copies both ways.
#include <cuda_runtime.h>

__global__ void mean_of_frames(const float *frames, float *image, size_t pixels, int count) {
    size_t step = (size_t)gridDim.x * blockDim.x;
    for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < pixels; i += step) {
        float sum = 0.0f;
        for (int f = 0; f < count; f++)
            sum += frames[f * pixels + i];
        image[i] = sum / count;
    }
}

static cudaError_t bring_home(float *image, size_t bytes) {
#if CUDART_VERSION >= 13000
    cudaMemLocation host = {cudaMemLocationTypeHost, 0};
    return cudaMemPrefetchAsync(image, bytes, host, 0);
#else
    return cudaMemPrefetchAsync(image, bytes, cudaCpuDeviceId);
#endif
}

extern "C" cudaError_t stack_frames(const float *frames, float *image, size_t pixels, int count) {
    if (pixels == 0)
        return cudaSuccess;
    size_t frame_bytes = pixels * sizeof(float);
    float *d_frames = nullptr, *d_image = nullptr;
    cudaError_t err = cudaMalloc(&d_frames, frame_bytes * count);
    if (err == cudaSuccess)
        err = cudaMalloc(&d_image, frame_bytes);
    if (err == cudaSuccess)
        err = cudaMemcpy(d_frames, frames, frame_bytes * count, cudaMemcpyHostToDevice);
    if (err == cudaSuccess) {
        mean_of_frames<<<512, 256>>>(d_frames, d_image, pixels, count);
        err = cudaGetLastError();
    }
    if (err == cudaSuccess)
        err = cudaMemcpy(image, d_image, frame_bytes, cudaMemcpyDeviceToHost);
    if (err == cudaSuccess)
        err = bring_home(image, frame_bytes);
    if (err == cudaSuccess)
        err = cudaDeviceSynchronize();
    cudaFree(d_frames);
    cudaFree(d_image);
    return err;
}
