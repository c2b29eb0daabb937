// AHEAD: the share of the frames that is prefetched, in PIECES. IMAGE: 0 lets the kernel fault it
// over, 1 prefetches it, 2 leaves it on the host. BACK: 0 has the host fault the image back, 1
// prefetches it, 2 the frames too. FRAMES: 1 marks them read-mostly, 2 leaves them on the host.
#if CUDART_VERSION >= 13000
static const cudaMemLocation DEVICE = {cudaMemLocationTypeDevice}, HOST = {cudaMemLocationTypeHost};
#else
static const int DEVICE = 0, HOST = cudaCpuDeviceId;
#endif

__global__ void stack_kernel(const float *frames, float *image, size_t pixels, int count) {
    size_t stride = (size_t)gridDim.x * blockDim.x;
    for (size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x; i < pixels; i += stride) {
        float sum = 0;
        for (int f = 0; f < count; f++)
            sum += frames[f * pixels + i];
        image[i] = sum / count;
    }
}

extern "C" cudaError_t stack_frames(const float *frames, float *image, size_t pixels, int count) {
    if (pixels == 0)
        return cudaSuccess;
    size_t bytes = pixels * sizeof(float), ahead = AHEAD * count * bytes;
    if (FRAMES)
        cudaMemAdvise(frames, count * bytes,
                      FRAMES == 1 ? cudaMemAdviseSetReadMostly : cudaMemAdviseSetAccessedBy,
                      DEVICE);
    size_t each = (ahead + PIECES - 1) / PIECES;
    for (size_t at = 0; at < ahead; at += each)
        cudaMemPrefetchAsync((const char *)frames + at, min(each, ahead - at), DEVICE, 0);
    if (IMAGE == 1)
        cudaMemPrefetchAsync(image, bytes, DEVICE, 0);
    if (IMAGE == 2)
        cudaMemAdvise(image, bytes, cudaMemAdviseSetAccessedBy, DEVICE);
    stack_kernel<<<BLOCKS ? BLOCKS : (pixels + 255) / 256, 256>>>(frames, image, pixels, count);
    if (BACK)
        cudaMemPrefetchAsync(image, bytes, HOST, 0);
    if (BACK == 2)
        cudaMemPrefetchAsync(frames, count * bytes, HOST, 0);
    cudaDeviceSynchronize();
    for (size_t i = 0; !BACK && i < pixels; i += 1024)
        (void)((volatile float *)image)[i];
    return cudaGetLastError();
}
