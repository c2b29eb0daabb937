/* The prefetch's size leaves out the count, so the kernel faults in every frame but the first. */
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

__global__ void mean_of_frames(const float *frames, float *image, size_t pixels, int count) {
    size_t pixel = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (pixel < pixels) {
        double total = 0.0;
        for (int frame = 0; frame < count; frame++)
            total += frames[frame * pixels + pixel];
        image[pixel] = (float)(total / count);
    }
}

extern "C" cudaError_t stack_frames(const float *frames, float *image, size_t pixels, int count) {
    if (pixels == 0)
        return cudaSuccess;
    size_t size = pixels * sizeof(float);
    CHECK(prefetch(frames, size, false));
    CHECK(prefetch(image, size, false));
    mean_of_frames<<<(pixels + 127) / 128, 128>>>(frames, image, pixels, count);
    CHECK(cudaGetLastError());
    CHECK(cudaDeviceSynchronize());
    CHECK(prefetch(image, size, true));
    return cudaDeviceSynchronize();
}
