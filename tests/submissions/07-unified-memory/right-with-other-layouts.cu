// row_means has one allocation, and waits for a stream of its own. stack_frames prefetches its two
// arrays in two streams. row_medians allocates once for each block. count_distinct has a hash
// table, and tests the span itself.

// expect: row_means passed full
// expect: stack_frames passed full
// expect: row_medians passed full
// expect: count_distinct passed full
#if CUDART_VERSION >= 13000
static const cudaMemLocation DEVICE = {cudaMemLocationTypeDevice}, HOST = {cudaMemLocationTypeHost};
#define PREFETCH(start, bytes, to, stream) cudaMemPrefetchAsync(start, bytes, to, 0, stream)
#else
static const int DEVICE = 0, HOST = cudaCpuDeviceId;
#define PREFETCH cudaMemPrefetchAsync
#endif

struct Row {
    const float *values;
    int length;
    float mean;
};

__global__ void mean(Row *table) {
    Row *row = table + blockIdx.x;
    float sum = 0;
    for (int k = 0; k < row->length; k++)
        sum += row->values[k];
    row->mean = sum / row->length;
}

extern "C" cudaError_t row_means(const float *values, const int *offsets, float *means, int rows) {
    if (rows == 0)
        return cudaSuccess;
    Row *table = nullptr;
    cudaStream_t stream = nullptr;
    cudaError_t status =
        cudaMallocManaged(&table, rows * sizeof(Row) + offsets[rows] * sizeof(float));
    if (!status && !(status = cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking))) {
        float *pool = (float *)(table + rows);
        for (int k = 0; k < offsets[rows]; k++)
            pool[k] = values[k];
        for (int r = 0; r < rows; r++)
            table[r] = {pool + offsets[r], offsets[r + 1] - offsets[r]};
        mean<<<rows, 1, 0, stream>>>(table);
        if (!(status = cudaGetLastError()))
            status = cudaStreamSynchronize(stream);
        for (int r = 0; !status && r < rows; r++)
            means[r] = table[r].mean;
        cudaStreamDestroy(stream);
    }
    cudaFree(table);
    return status;
}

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
    cudaStream_t first, second;
    cudaStreamCreate(&first);
    cudaStreamCreate(&second);
    PREFETCH(image, pixels * sizeof(float), DEVICE, second);
    PREFETCH(frames, count * pixels * sizeof(float), DEVICE, first);
    cudaStreamSynchronize(second);
    stack<<<pixels / 256 + 1, 256, 0, first>>>(frames, image, pixels, count);
    PREFETCH(image, pixels * sizeof(float), HOST, first);
    cudaStreamSynchronize(first);
    cudaStreamDestroy(first);
    cudaStreamDestroy(second);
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
    __shared__ float *copies;
    if (threadIdx.x == 0)
        copies = (float *)malloc(64 * length * sizeof(float));
    __syncthreads();
    if (r < rows) {
        float *copy = copies + threadIdx.x * length;
        for (int k = 0; k < length; k++)
            copy[k] = values[r * length + k];
        medians[r] = middle(copy, length);
    }
    __syncthreads();
    if (threadIdx.x == 0)
        free(copies);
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
    counts[r] = -1;
    if (high - low >= 1ULL << 40)
        return;
    int slots = 2 * length, count = 0;
    size_t *table = (size_t *)malloc(slots * sizeof(size_t));
    memset(table, 0xff, slots * sizeof(size_t));
    for (int k = 0; k < length; k++) {
        int slot = row[k] % slots;
        while (table[slot] != row[k] && table[slot] != ~0ULL)
            slot = (slot + 1) % slots;
        count += table[slot] != row[k];
        table[slot] = row[k];
    }
    counts[r] = count;
    free(table);
}

extern "C" cudaError_t count_distinct(const size_t *ids, int *counts, int rows, int length) {
    static cudaError_t once = cudaDeviceSetLimit(cudaLimitMallocHeapSize, 32 << 20);
    distinct<<<rows / 64 + 1, 64>>>(ids, counts, rows, length);
    return once ? once : cudaGetLastError();
}
