// row_means is not here. stack_frames leaves the image on the host. row_medians uses new and
// delete. count_distinct has a bit for each id, and sets the limit in every call, but clears that
// error.

// expect: row_means missing
// expect: stack_frames passed full
// expect: row_medians passed full
// expect: count_distinct passed full refused-call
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
    cudaMemAdvise(image, pixels * sizeof(float), cudaMemAdviseSetAccessedBy, DEVICE);
    PREFETCH(frames, count * pixels * sizeof(float), DEVICE, 0);
    stack<<<pixels / 256 + 1, 256>>>(frames, image, pixels, count);
    cudaDeviceSynchronize();
    return cudaGetLastError();
}

__device__ float middle(float *values, int length) {
    for (int sorted = 1; sorted < length; sorted++) {
        float next = values[sorted];
        int k = sorted;
        for (; k > 0 && values[k - 1] > next; k--)
            values[k] = values[k - 1];
        values[k] = next;
    }
    return (values[(length - 1) / 2] + values[length / 2]) / 2;
}

__global__ void median(const float *values, float *medians, int rows, int length) {
    int r = blockIdx.x * 64 + threadIdx.x;
    if (r >= rows)
        return;
    float *copy = new float[length];
    for (int k = 0; k < length; k++)
        copy[k] = values[r * length + k];
    medians[r] = middle(copy, length);
    delete[] copy;
}

extern "C" cudaError_t row_medians(const float *values, float *medians, int rows, int length) {
    median<<<rows / 64 + 1, 64>>>(values, medians, rows, length);
    return cudaGetLastError();
}

__global__ void distinct(const size_t *ids, int *counts, int rows, int length) {
    int r = blockIdx.x * 64 + threadIdx.x;
    if (r >= rows)
        return;
    const size_t *row = ids + r * length;
    size_t low = row[0], high = row[0];
    for (int k = 1; k < length; k++)
        low = min(low, row[k]), high = max(high, row[k]);
    size_t words = (high - low) / 32 + 1;
    unsigned *bits = (unsigned *)malloc(words * sizeof(unsigned));
    counts[r] = bits ? 0 : -1;
    if (!bits)
        return;
    for (size_t word = 0; word < words; word++)
        bits[word] = 0;
    for (int k = 0; k < length; k++)
        bits[(row[k] - low) / 32] |= 1u << (row[k] - low) % 32;
    for (size_t word = 0; word < words; word++)
        counts[r] += __popc(bits[word]);
    free(bits);
}

extern "C" cudaError_t count_distinct(const size_t *ids, int *counts, int rows, int length) {
    cudaDeviceSetLimit(cudaLimitMallocHeapSize, 20 << 20);
    cudaGetLastError();
    distinct<<<rows / 64 + 1, 64>>>(ids, counts, rows, length);
    return cudaGetLastError();
}
