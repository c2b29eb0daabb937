// Maps both arrays for the device, so the kernel works across the bus and no page has to move.
#include <cuda_runtime.h>

static cudaError_t advise(const void *start, size_t bytes, cudaMemoryAdvise advice) {
    int device = 0;
    cudaError_t status = cudaGetDevice(&device);
    if (status != cudaSuccess)
        return status;
#if CUDART_VERSION >= 13000
    cudaMemLocation location = {cudaMemLocationTypeDevice, device};
    return cudaMemAdvise(start, bytes, advice, location);
#else
    return cudaMemAdvise(start, bytes, advice, device);
#endif
}

// The bus is far away, so each thread keeps four loads in flight.
__global__ void remote_mean(const float *__restrict__ frames, float *__restrict__ image,
                            size_t pixels, int count) {
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= pixels)
        return;
    const float *p = frames + i;
    float total = 0.0f;
    int left = count;
    for (; left >= 4; left -= 4, p += 4 * pixels)
        total += (p[0] + p[pixels]) + (p[2 * pixels] + p[3 * pixels]);
    for (; left > 0; left--, p += pixels)
        total += *p;
    image[i] = total / count;
}

extern "C" cudaError_t stack_frames(const float *frames, float *image, size_t pixels, int count) {
    if (pixels == 0)
        return cudaSuccess;
    size_t bytes = pixels * sizeof(float);
    cudaError_t status = advise(frames, bytes * count, cudaMemAdviseSetAccessedBy);
    if (status == cudaSuccess)
        status = advise(image, bytes, cudaMemAdviseSetAccessedBy);
    if (status != cudaSuccess)
        return status;

    remote_mean<<<(pixels + 255) / 256, 256>>>(frames, image, pixels, count);
    status = cudaGetLastError();
    if (status == cudaSuccess)
        status = cudaDeviceSynchronize();

    // The arrays are the caller's, so the advice must not outlive the call.
    if (status == cudaSuccess)
        status = advise(frames, bytes * count, cudaMemAdviseUnsetAccessedBy);
    if (status == cudaSuccess)
        status = advise(image, bytes, cudaMemAdviseUnsetAccessedBy);
    return status;
}
