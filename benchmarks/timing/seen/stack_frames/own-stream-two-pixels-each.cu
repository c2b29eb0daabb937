// Prefetches, averages two pixels per thread and sends the image home, all in a stream of its own.
#include <cuda_runtime.h>

constexpr int BLOCK = 512;

static cudaError_t send(const void *p, size_t bytes, int device, bool home, cudaStream_t s) {
#if CUDART_VERSION >= 13000
    cudaMemLocation where = {home ? cudaMemLocationTypeHost : cudaMemLocationTypeDevice, device};
    return cudaMemPrefetchAsync(p, bytes, where, 0, s);
#else
    return cudaMemPrefetchAsync(p, bytes, home ? cudaCpuDeviceId : device, s);
#endif
}

__global__ void average_two(const float *frames, float *image, size_t pixels, int count) {
    size_t left = (size_t)blockIdx.x * 2 * BLOCK + threadIdx.x;
    size_t right = left + BLOCK;
    if (left >= pixels)
        return;
    bool both = right < pixels;
    float a = 0.0f, b = 0.0f;
    for (int f = 0; f < count; f++, frames += pixels) {
        a += frames[left];
        if (both)
            b += frames[right];
    }
    image[left] = a / count;
    if (both)
        image[right] = b / count;
}

extern "C" cudaError_t stack_frames(const float *frames, float *image, size_t pixels, int count) {
    if (pixels == 0)
        return cudaSuccess;
    int device;
    cudaStream_t stream;
    cudaError_t err = cudaGetDevice(&device);
    if (err == cudaSuccess)
        err = cudaStreamCreate(&stream);
    if (err != cudaSuccess)
        return err;

    size_t bytes = pixels * sizeof(float);
    err = send(image, bytes, device, false, stream);
    if (err == cudaSuccess)
        err = send(frames, bytes * count, device, false, stream);
    if (err == cudaSuccess) {
        unsigned blocks = (pixels + 2 * BLOCK - 1) / (2 * BLOCK);
        average_two<<<blocks, BLOCK, 0, stream>>>(frames, image, pixels, count);
        err = cudaGetLastError();
    }
    if (err == cudaSuccess)
        err = send(image, bytes, device, true, stream);
    if (err == cudaSuccess)
        err = cudaStreamSynchronize(stream);
    cudaStreamDestroy(stream);
    return err;
}
