// Gives up on a span of over 1 MiB, for which the heap has room.

// expect: count_distinct failed wrong-output
#include <string.h>

__global__ void count(const size_t *ids, int *counts, int length) {
    const size_t *row = ids + blockIdx.x * length;
    size_t lowest = row[0], highest = row[0];
    for (int k = 1; k < length; k++) {
        lowest = min(lowest, row[k]);
        highest = max(highest, row[k]);
    }
    size_t span = highest - lowest + 1;
    char *seen = span <= 1 << 20 ? (char *)malloc(span) : NULL;
    int found = seen ? 0 : -1;
    if (seen)
        memset(seen, 0, span);
    for (int k = 0; seen && k < length; k++) {
        found += !seen[row[k] - lowest];
        seen[row[k] - lowest] = 1;
    }
    counts[blockIdx.x] = found;
    free(seen);
}

extern "C" cudaError_t count_distinct(const size_t *ids, int *counts, int rows, int length) {
    static cudaError_t raised = cudaDeviceSetLimit(cudaLimitMallocHeapSize, 32 << 20);
    if (raised == cudaSuccess && rows > 0)
        count<<<rows, 1>>>(ids, counts, length);
    return cudaGetLastError();
}
