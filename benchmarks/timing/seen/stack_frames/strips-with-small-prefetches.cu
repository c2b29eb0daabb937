// Works in strips of 65,536 pixels, with a prefetch for each frame's strip and a wait per strip.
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

__global__ void mean_strip(const float *frames, float *image, size_t pitch, int width, int count) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= width)
        return;
    double sum = 0;
    for (int f = 0; f < count; f++)
        sum += frames[f * pitch + i];
    image[i] = sum / count;
}

extern "C" cudaError_t stack_frames(const float *frames, float *image, size_t pixels, int count) {
    const size_t strip = 65536;
    for (size_t at = 0; at < pixels; at += strip) {
        size_t width = pixels - at < strip ? pixels - at : strip;
        for (int f = 0; f < count; f++)
            CHECK(move(frames + f * pixels + at, width * 4, true));
        CHECK(move(image + at, width * 4, true));
        mean_strip<<<(width + 255) / 256, 256>>>(frames + at, image + at, pixels, width, count);
        CHECK(cudaDeviceSynchronize());
    }
    if (pixels)
        CHECK(move(image, pixels * 4, false));
    return cudaDeviceSynchronize();
}
