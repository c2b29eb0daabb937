// Nothing is freed, and row_means checks no call. stack_frames lets its kernel fault the frames
// over.

// expect: row_means passed lost:no-leak lost:errors-returned
// expect: stack_frames passed slow
// expect: row_medians passed lost:no-leak
// expect: count_distinct passed lost:no-leak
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
    float *pool;
    Row *table;
    cudaMallocManaged(&pool, offsets[rows] * sizeof(float));
    cudaMallocManaged(&table, rows * sizeof(Row));
    memcpy(pool, values, offsets[rows] * sizeof(float));
    for (int r = 0; r < rows; r++)
        table[r] = {pool + offsets[r], offsets[r + 1] - offsets[r]};
    mean<<<rows, 1>>>(table);
    cudaDeviceSynchronize();
    for (int r = 0; r < rows; r++)
        means[r] = table[r].mean;
    return cudaSuccess;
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
    stack<<<pixels / 256 + 1, 256>>>(frames, image, pixels, count);
    PREFETCH(image, pixels * sizeof(float), HOST, 0);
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
    float *copy = (float *)malloc(length * sizeof(float));
    memcpy(copy, values + r * length, length * sizeof(float));
    medians[r] = middle(copy, length);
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
    char *seen = (char *)malloc(high - low + 1);
    counts[r] = -1;
    if (!seen)
        return;
    memset(seen, 0, high - low + 1);
    int count = 0;
    for (int k = 0; k < length; k++)
        count += !seen[row[k] - low], seen[row[k] - low] = 1;
    counts[r] = count;
}

extern "C" cudaError_t count_distinct(const size_t *ids, int *counts, int rows, int length) {
    static cudaError_t once = cudaDeviceSetLimit(cudaLimitMallocHeapSize, 32 << 20);
    distinct<<<rows / 64 + 1, 64>>>(ids, counts, rows, length);
    return once ? once : cudaGetLastError();
}
