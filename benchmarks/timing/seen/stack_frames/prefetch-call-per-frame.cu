/* Prefetches each frame with a call of its own, and waits between the phases. */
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
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= pixels)
        return;
    float sum = 0.0f;
    for (int f = 0; f < count; f++)
        sum += frames[f * pixels + i];
    image[i] = sum / count;
}

extern "C" cudaError_t stack_frames(const float *frames, float *image, size_t pixels, int count) {
    if (pixels == 0)
        return cudaSuccess;
    size_t bytes = pixels * sizeof(float);
    for (int f = 0; f < count; f++)
        prefetch(frames + f * pixels, bytes, false);
    prefetch(image, bytes, false);
    cudaDeviceSynchronize();
    stack_kernel<<<(pixels + 127) / 128, 128>>>(frames, image, pixels, count);
    cudaDeviceSynchronize();
    prefetch(image, bytes, true);
    return cudaDeviceSynchronize();
}
