// Tidies up too well: after the kernel it prefetches the frames back to the host as well.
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
    for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < pixels;
         i += gridDim.x * blockDim.x) {
        float sum = 0;
        for (int f = 0; f < count; f++)
            sum += frames[f * pixels + i];
        image[i] = sum / count;
    }
}

extern "C" cudaError_t stack_frames(const float *frames, float *image, size_t pixels, int count) {
    if (pixels == 0)
        return cudaSuccess;
    size_t bytes = pixels * sizeof(float);
    CHECK(move(frames, bytes * count, true));
    CHECK(move(image, bytes, true));
    mean<<<1024, 256>>>(frames, image, pixels, count);
    CHECK(cudaGetLastError());
    CHECK(move(image, bytes, false));
    CHECK(move(frames, bytes * count, false));
    return cudaDeviceSynchronize();
}
