// Sums the frames in one kernel and divides in another, waiting for the device after each stage.
#include <cuda_runtime.h>

#define TRY(call)                                                                                  \
    do {                                                                                           \
        cudaError_t e = (call);                                                                    \
        if (e != cudaSuccess)                                                                      \
            return e;                                                                              \
    } while (0)

static cudaError_t move_floats(const float *start, size_t n, bool to_gpu) {
    int gpu = 0;
    TRY(cudaGetDevice(&gpu));
#if CUDART_VERSION >= 13000
    cudaMemLocation place = {to_gpu ? cudaMemLocationTypeDevice : cudaMemLocationTypeHost, gpu};
    return cudaMemPrefetchAsync(start, n * sizeof(float), place, 0);
#else
    return cudaMemPrefetchAsync(start, n * sizeof(float), to_gpu ? gpu : cudaCpuDeviceId);
#endif
}

__global__ void add_frames(const float *frames, float *image, size_t pixels, int count) {
    size_t pixel = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (pixel < pixels) {
        image[pixel] = frames[pixel];
        for (int f = 1; f < count; f++)
            image[pixel] += frames[f * pixels + pixel];
    }
}

__global__ void divide(float *image, size_t pixels, float by) {
    size_t pixel = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (pixel < pixels)
        image[pixel] /= by;
}

extern "C" cudaError_t stack_frames(const float *frames, float *image, size_t pixels, int count) {
    if (pixels == 0)
        return cudaSuccess;
    TRY(move_floats(frames, pixels * count, true));
    TRY(move_floats(image, pixels, true));
    TRY(cudaDeviceSynchronize());

    unsigned blocks = (pixels + 127) / 128;
    add_frames<<<blocks, 128>>>(frames, image, pixels, count);
    TRY(cudaGetLastError());
    divide<<<blocks, 128>>>(image, pixels, (float)count);
    TRY(cudaGetLastError());
    TRY(cudaDeviceSynchronize());

    TRY(move_floats(image, pixels, false));
    return cudaDeviceSynchronize();
}
