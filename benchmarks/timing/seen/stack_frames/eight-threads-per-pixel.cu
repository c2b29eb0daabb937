/* Prefetches in bulk, and splits each pixel's frames among eight threads. */
#include <cuda_runtime.h>

static cudaError_t prefetch(const void *start, size_t bytes, bool to_host,
                            cudaStream_t stream = 0) {
#if CUDART_VERSION >= 13000
    cudaMemLocation to = {to_host ? cudaMemLocationTypeHost : cudaMemLocationTypeDevice, 0};
    return cudaMemPrefetchAsync(start, bytes, to, 0, stream);
#else
    return cudaMemPrefetchAsync(start, bytes, to_host ? cudaCpuDeviceId : 0, stream);
#endif
}

__global__ void stack_kernel(const float *frames, float *image, size_t pixels, int count) {
    __shared__ float partial[8][32];
    size_t i = (size_t)blockIdx.x * 32 + threadIdx.x;
    float sum = 0.0f;
    if (i < pixels)
        for (int f = threadIdx.y; f < count; f += 8)
            sum += frames[f * pixels + i];
    partial[threadIdx.y][threadIdx.x] = sum;
    __syncthreads();
    if (threadIdx.y > 0 || i >= pixels)
        return;
    for (int j = 1; j < 8; j++)
        sum += partial[j][threadIdx.x];
    image[i] = sum / count;
}

extern "C" cudaError_t stack_frames(const float *frames, float *image, size_t pixels, int count) {
    if (pixels == 0)
        return cudaSuccess;
    size_t bytes = pixels * sizeof(float);
    prefetch(image, bytes, false);
    prefetch(frames, count * bytes, false);
    stack_kernel<<<(pixels + 31) / 32, dim3(32, 8)>>>(frames, image, pixels, count);
    prefetch(image, bytes, true);
    return cudaDeviceSynchronize();
}
