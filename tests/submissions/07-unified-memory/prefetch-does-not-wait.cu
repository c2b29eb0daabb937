// stack_frames sends the image back in a stream that does not wait for the kernel. The pages can
// leave first, and the kernel then faults them over again.

// expect: stack_frames failed broken-rule
// expect: helps waits for the kernel
#if CUDART_VERSION >= 13000
static const cudaMemLocation DEVICE = {cudaMemLocationTypeDevice}, HOST = {cudaMemLocationTypeHost};
#define PREFETCH(start, bytes, to, stream) cudaMemPrefetchAsync(start, bytes, to, 0, stream)
#else
static const int DEVICE = 0, HOST = cudaCpuDeviceId;
#define PREFETCH cudaMemPrefetchAsync
#endif

__global__ void stack(const float *frames, float *image, size_t pixels, int count) {
    size_t i = blockIdx.x * 256 + threadIdx.x;
    if (i >= pixels)
        return;
    float sum = 0;
    for (int f = 0; f < count; f++)
        sum += frames[f * pixels + i];
    image[i] = sum / count;
}

extern "C" cudaError_t stack_frames(const float *frames, float *image, size_t pixels, int count) {
    if (pixels == 0)
        return cudaSuccess;
    cudaStream_t work, back;
    cudaStreamCreate(&work);
    cudaStreamCreate(&back);
    PREFETCH(frames, count * pixels * sizeof(float), DEVICE, work);
    PREFETCH(image, pixels * sizeof(float), DEVICE, work);
    stack<<<pixels / 256 + 1, 256, 0, work>>>(frames, image, pixels, count);
    PREFETCH(image, pixels * sizeof(float), HOST, back);
    cudaStreamDestroy(work);
    cudaStreamDestroy(back);
    return cudaDeviceSynchronize();
}
