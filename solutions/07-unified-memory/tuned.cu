/* Lab 07, tuned: `stack_frames`. The frames must cross the bus, but the image need not go there and
 * back. It stays on the host, and the kernel stores each pixel over the bus. */
#include <cuda_runtime.h>

#define CHECK(call)                                                                                \
    do {                                                                                           \
        cudaError_t check_status = (call);                                                         \
        if (check_status != cudaSuccess)                                                           \
            return check_status;                                                                   \
    } while (0)

enum {
    THREADS = 256
};

__global__ void stack_kernel(const float *frames, float *image, size_t pixels, int count) {
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= pixels)
        return;
    float sum = 0.0f;
#pragma unroll 8
    for (int f = 0; f < count; f++)
        sum += frames[f * pixels + i];
    image[i] = sum / count;
}

/* Maps the image where it is, and moves the frames to the device, on systems that can. */
static cudaError_t place_pages(const float *frames, float *image, size_t image_bytes, int count) {
    int device = 0, can_prefetch = 0;
    CHECK(cudaGetDevice(&device));
    CHECK(cudaDeviceGetAttribute(&can_prefetch, cudaDevAttrConcurrentManagedAccess, device));
    if (!can_prefetch)
        return cudaSuccess;
#if CUDART_VERSION >= 13000
    cudaMemLocation place = {cudaMemLocationTypeDevice, device};
#else
    int place = device;
#endif
    CHECK(cudaMemAdvise(image, image_bytes, cudaMemAdviseSetAccessedBy, place));
    return cudaMemPrefetchAsync(frames, count * image_bytes, place, 0);
}

extern "C" cudaError_t stack_frames(const float *frames, float *image, size_t pixels, int count) {
    if (pixels == 0)
        return cudaSuccess;
    CHECK(place_pages(frames, image, pixels * sizeof(float), count));
    stack_kernel<<<(pixels + THREADS - 1) / THREADS, THREADS>>>(frames, image, pixels, count);
    CHECK(cudaGetLastError());
    return cudaDeviceSynchronize();
}
