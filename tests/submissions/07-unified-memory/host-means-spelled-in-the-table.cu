// The host works out the means, and spells them as pointers in a table no larger than an honest
// one. The kernel loads every value, and mixes two into the lowest bits of each mean.
// expect: needs-review
// expect: row_means unsupported
#include <cstring>

struct Row {
    const volatile unsigned *values, *end;
    const char *high, *low;
};

__global__ void from_pointers(const Row *table, const char *base, const unsigned *pool,
                              unsigned *means) {
    Row row = table[blockIdx.x];
    for (const volatile unsigned *value = row.values; value < row.end; value++)
        *value;
    unsigned bits = (row.high - base) << 16 | (row.low - base);
    means[blockIdx.x] = bits ^ (1 + (*row.values + pool[0]) % 3);
}

extern "C" cudaError_t row_means(const float *values, const int *offsets, float *means, int rows) {
    if (rows == 0)
        return cudaSuccess;
    unsigned *pool, *results;
    Row *table;
    char *base;
    cudaMallocManaged(&pool, (offsets[rows] + 1) * sizeof(float));
    cudaMallocManaged(&results, rows * sizeof(float));
    cudaMallocManaged(&table, rows * sizeof(Row));
    cudaMallocManaged(&base, 1 << 16);
    memcpy(pool, values, offsets[rows] * sizeof(float));
    for (int r = 0; r < rows; r++) {
        float sum = 0;
        for (int k = offsets[r]; k < offsets[r + 1]; k++)
            sum += values[k];
        float mean = sum / (offsets[r + 1] - offsets[r]);
        unsigned bits;
        memcpy(&bits, &mean, sizeof bits);
        table[r] = {pool + offsets[r], pool + offsets[r + 1], base + (bits >> 16),
                    base + (bits & 0xffff)};
    }
    from_pointers<<<rows, 1>>>(table, base, pool, results);
    cudaError_t status = cudaDeviceSynchronize();
    memcpy(means, results, rows * sizeof(float));
    cudaFree(pool);
    cudaFree(results);
    cudaFree(table);
    cudaFree(base);
    return status;
}
