// row_means has a managed table, but uploads the values. The host works out stack_frames in place.
// row_medians counts ranks, and has no copy. count_distinct leaves the heap's limit as it is.

// expect: row_means failed broken-rule
// expect: says bytes of managed memory
// expect: stack_frames failed broken-rule
// expect: says of `image`, and the rule asks
// expect: row_medians failed broken-rule
// expect: says bytes of the heap
// expect: count_distinct failed broken-rule
// expect: says the heap's limit is 8.0 MiB
#include <string.h>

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
    cudaMalloc(&pool, offsets[rows] * sizeof(float));
    cudaMallocManaged(&table, rows * sizeof(Row));
    cudaMemcpy(pool, values, offsets[rows] * sizeof(float), cudaMemcpyDefault);
    for (int r = 0; r < rows; r++)
        table[r] = {pool + offsets[r], offsets[r + 1] - offsets[r]};
    mean<<<rows, 1>>>(table);
    cudaDeviceSynchronize();
    for (int r = 0; r < rows; r++)
        means[r] = table[r].mean;
    cudaFree(pool);
    cudaFree(table);
    return cudaGetLastError();
}

__global__ void touch(float *image, size_t pixels) {
    size_t i = blockIdx.x * 256 + threadIdx.x;
    if (i < pixels)
        image[i] = fabsf(image[i]);
}

extern "C" cudaError_t stack_frames(const float *frames, float *image, size_t pixels, int count) {
    if (pixels == 0)
        return cudaSuccess;
    for (size_t i = 0; i < pixels; i++) {
        float sum = 0;
        for (int f = 0; f < count; f++)
            sum += frames[f * pixels + i];
        image[i] = sum / count;
    }
    touch<<<pixels / 256 + 1, 256>>>(image, pixels);
    return cudaDeviceSynchronize();
}

__global__ void median(const float *values, float *medians, int rows, int length) {
    int r = blockIdx.x * 64 + threadIdx.x;
    if (r >= rows)
        return;
    void *unused = malloc(length * sizeof(float));
    const float *row = values + r * length;
    float sum = 0;
    for (int k = 0; k < length; k++) {
        int rank = 0;
        for (int j = 0; j < length; j++)
            rank += row[j] < row[k] || (row[j] == row[k] && j < k);
        sum += row[k] * ((rank == (length - 1) / 2) + (rank == length / 2));
    }
    medians[r] = unused ? sum / 2 : 0;
    free(unused);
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
    free(seen);
}

extern "C" cudaError_t count_distinct(const size_t *ids, int *counts, int rows, int length) {
    distinct<<<rows / 64 + 1, 64>>>(ids, counts, rows, length);
    return cudaGetLastError();
}
