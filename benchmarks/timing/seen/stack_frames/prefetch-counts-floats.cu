// The frames' prefetch is sized in floats and not in bytes, so three quarters of them fault.
#include <cuda_runtime.h>

#define CHECK(call)                                                                                \
    do {                                                                                           \
        cudaError_t err_ = (call);                                                                 \
        if (err_ != cudaSuccess)                                                                   \
            return err_;                                                                           \
    } while (0)

static cudaError_t move(const void *p, size_t bytes, bool to_gpu, cudaStream_t stream = 0) {
#if CUDART_VERSION >= 13000
    cudaMemLocation where = {to_gpu ? cudaMemLocationTypeDevice : cudaMemLocationTypeHost, 0};
    return cudaMemPrefetchAsync(p, bytes, where, 0, stream);
#else
    return cudaMemPrefetchAsync(p, bytes, to_gpu ? 0 : cudaCpuDeviceId, stream);
#endif
}

__global__ void mean(const float *frames, float *image, size_t pixels, int count) {
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= pixels)
        return;
    float sum = 0;
    for (const float *p = frames + i; p < frames + pixels * count; p += pixels)
        sum += *p;
    image[i] = sum / count;
}

extern "C" cudaError_t stack_frames(const float *frames, float *image, size_t pixels, int count) {
    if (!pixels)
        return cudaSuccess;
    CHECK(move(frames, pixels * count, true));
    CHECK(move(image, pixels * sizeof(float), true));
    mean<<<(pixels + 127) / 128, 128>>>(frames, image, pixels, count);
    CHECK(cudaDeviceSynchronize());
    CHECK(move(image, pixels * sizeof(float), false));
    return cudaDeviceSynchronize();
}
