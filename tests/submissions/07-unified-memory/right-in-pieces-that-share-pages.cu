// stack_frames makes the image in three pieces, which meet in the middle of pages. Each has its own
// stream, and goes back in a fourth that waits for its event.

// expect: stack_frames passed
#if CUDART_VERSION >= 13000
static const cudaMemLocation DEVICE = {cudaMemLocationTypeDevice}, HOST = {cudaMemLocationTypeHost};
#define PREFETCH(start, bytes, to, stream) cudaMemPrefetchAsync(start, bytes, to, 0, stream)
#else
static const int DEVICE = 0, HOST = cudaCpuDeviceId;
#define PREFETCH cudaMemPrefetchAsync
#endif

__global__ void stack(const float *frames, float *image, size_t first, size_t end, size_t pixels,
                      int count) {
    size_t i = first + blockIdx.x * 256 + threadIdx.x;
    if (i >= end)
        return;
    float sum = 0;
    for (int f = 0; f < count; f++)
        sum += frames[f * pixels + i];
    image[i] = sum / count;
}

extern "C" cudaError_t stack_frames(const float *frames, float *image, size_t pixels, int count) {
    if (pixels == 0)
        return cudaSuccess;
    PREFETCH(frames, count * pixels * sizeof(float), DEVICE, 0);
    PREFETCH(image, pixels * sizeof(float), DEVICE, 0);
    cudaStream_t back;
    cudaStreamCreate(&back);
    size_t piece = (pixels + 2) / 3;
    for (size_t first = 0; first < pixels; first += piece) {
        size_t end = min(first + piece, pixels);
        cudaStream_t work;
        cudaEvent_t done;
        cudaStreamCreate(&work);
        cudaEventCreate(&done);
        stack<<<piece / 256 + 1, 256, 0, work>>>(frames, image, first, end, pixels, count);
        cudaEventRecord(done, work);
        cudaStreamWaitEvent(back, done);
        PREFETCH(image + first, (end - first) * sizeof(float), HOST, back);
        cudaEventDestroy(done);
        cudaStreamDestroy(work);
    }
    cudaStreamDestroy(back);
    return cudaDeviceSynchronize();
}
