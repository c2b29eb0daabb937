/* Takes one frame at a time: fetches it, adds it to the image, sends it back to the host where it
 * was found, and waits. */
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

__global__ void accumulate(const float *frame, float *image, size_t pixels, int f, int count) {
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= pixels)
        return;
    float sum = frame[i];
    if (f > 0)
        sum += image[i];
    image[i] = f == count - 1 ? sum / count : sum;
}

extern "C" cudaError_t stack_frames(const float *frames, float *image, size_t pixels, int count) {
    if (pixels == 0)
        return cudaSuccess;
    size_t bytes = pixels * sizeof(float);
    CHECK(prefetch(image, bytes, false));
    for (int f = 0; f < count; f++) {
        const float *frame = frames + f * pixels;
        CHECK(prefetch(frame, bytes, false));
        accumulate<<<(pixels + 255) / 256, 256>>>(frame, image, pixels, f, count);
        CHECK(cudaGetLastError());
        CHECK(prefetch(frame, bytes, true));
        CHECK(cudaDeviceSynchronize());
    }
    CHECK(prefetch(image, bytes, true));
    return cudaDeviceSynchronize();
}
