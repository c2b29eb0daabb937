// Prefetches the frames, and advises that the image stay on the host: stores cross the bus.
#include <cuda_runtime.h>

#define CHECK(call)                                                                                \
    do {                                                                                           \
        cudaError_t err_ = (call);                                                                 \
        if (err_ != cudaSuccess)                                                                   \
            return err_;                                                                           \
    } while (0)

__global__ void mean(const float *__restrict__ frames, float *image, size_t pixels, int count) {
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= pixels)
        return;
    float sum = 0;
#pragma unroll 8
    for (int f = 0; f < count; f++)
        sum += frames[f * pixels + i];
    image[i] = sum / count;
}

extern "C" cudaError_t stack_frames(const float *frames, float *image, size_t pixels, int count) {
    if (pixels == 0)
        return cudaSuccess;
    size_t bytes = pixels * sizeof(float);
#if CUDART_VERSION >= 13000
    cudaMemLocation gpu = {cudaMemLocationTypeDevice, 0}, cpu = {cudaMemLocationTypeHost, 0};
    CHECK(cudaMemPrefetchAsync(frames, bytes * count, gpu, 0));
#else
    int gpu = 0, cpu = cudaCpuDeviceId;
    CHECK(cudaMemPrefetchAsync(frames, bytes * count, gpu));
#endif
    CHECK(cudaMemAdvise(image, bytes, cudaMemAdviseSetPreferredLocation, cpu));
    CHECK(cudaMemAdvise(image, bytes, cudaMemAdviseSetAccessedBy, gpu));
    mean<<<(pixels + 255) / 256, 256>>>(frames, image, pixels, count);
    CHECK(cudaGetLastError());
    return cudaDeviceSynchronize();
}
