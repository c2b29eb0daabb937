/* Prefetches the frames a mebibyte at a time, taking four streams in turn. */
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
    const size_t PIECE = (1 << 20) / sizeof(float);
    cudaStream_t streams[4];
    for (cudaStream_t &stream : streams)
        cudaStreamCreate(&stream);
    size_t total = pixels * count;
    for (size_t first = 0; first < total; first += PIECE)
        prefetch(frames + first, min(PIECE, total - first) * sizeof(float), false,
                 streams[first / PIECE % 4]);
    /* The default stream waits for the other four. */
    prefetch(image, pixels * sizeof(float), false);
    stack_kernel<<<(pixels + 255) / 256, 256>>>(frames, image, pixels, count);
    prefetch(image, pixels * sizeof(float), true);
    cudaError_t status = cudaDeviceSynchronize();
    for (cudaStream_t stream : streams)
        cudaStreamDestroy(stream);
    return status;
}
