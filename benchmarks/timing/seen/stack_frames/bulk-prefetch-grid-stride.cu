/* Prefetches both arrays whole, averages in a grid-stride loop, and prefetches the image back. */
#include <cuda_runtime.h>

#define CHECK(call)                                                                                \
    do {                                                                                           \
        cudaError_t status = (call);                                                               \
        if (status != cudaSuccess)                                                                 \
            return status;                                                                         \
    } while (0)

static cudaError_t prefetch(const void *start, size_t bytes, bool to_host,
                            cudaStream_t stream = 0) {
    int device = 0;
    CHECK(cudaGetDevice(&device));
#if CUDART_VERSION >= 13000
    cudaMemLocation to = {to_host ? cudaMemLocationTypeHost : cudaMemLocationTypeDevice, device};
    return cudaMemPrefetchAsync(start, bytes, to, 0, stream);
#else
    return cudaMemPrefetchAsync(start, bytes, to_host ? cudaCpuDeviceId : device, stream);
#endif
}

__global__ void average(const float *frames, float *image, size_t pixels, int count) {
    for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < pixels;
         i += gridDim.x * blockDim.x) {
        const float *p = frames + i;
        float sum = 0;
        for (int f = 0; f < count; f++, p += pixels)
            sum += *p;
        image[i] = sum / count;
    }
}

extern "C" cudaError_t stack_frames(const float *frames, float *image, size_t pixels, int count) {
    if (pixels == 0)
        return cudaSuccess;
    size_t bytes = pixels * sizeof(float);
    CHECK(prefetch(image, bytes, false));
    CHECK(prefetch(frames, bytes * count, false));
    average<<<512, 512>>>(frames, image, pixels, count);
    CHECK(cudaGetLastError());
    CHECK(prefetch(image, bytes, true));
    return cudaDeviceSynchronize();
}
