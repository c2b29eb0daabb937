/* Adds one frame to the image in each launch, and lets the frames arrive by faults. */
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

__global__ void add_kernel(const float *frame, float *image, size_t pixels, bool first,
                           float divisor) {
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i < pixels)
        image[i] = ((first ? 0.0f : image[i]) + frame[i]) / divisor;
}

extern "C" cudaError_t stack_frames(const float *frames, float *image, size_t pixels, int count) {
    if (pixels == 0)
        return cudaSuccess;
    prefetch(image, pixels * sizeof(float), false);
    for (int f = 0; f < count; f++)
        add_kernel<<<(pixels + 255) / 256, 256>>>(frames + f * pixels, image, pixels, f == 0,
                                                  f == count - 1 ? count : 1);
    prefetch(image, pixels * sizeof(float), true);
    return cudaDeviceSynchronize();
}
