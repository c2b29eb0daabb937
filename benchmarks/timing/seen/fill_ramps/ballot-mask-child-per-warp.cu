/* Each warp votes on which of its 32 rows are long, and hands the mask to a single child. */
#include <cuda_runtime.h>

constexpr int THREADS = 256, BLOCKS_PER_ROW = 16, CUT_OFF = 256;

/* blockIdx.y picks one of the set bits of `long_rows`, which counts from `first_row`. */
__global__ void masked_child(float *values, const int *offsets, const float *starts,
                             const float *steps, int first_row, unsigned long_rows) {
    for (unsigned skipped = 0; skipped < blockIdx.y; skipped++)
        long_rows &= long_rows - 1;
    int r = first_row + __ffs(long_rows) - 1;
    float *row = values + offsets[r];
    int length = offsets[r + 1] - offsets[r];
    float start = starts[r], step = steps[r];
    for (int k = blockIdx.x * THREADS + threadIdx.x; k < length; k += BLOCKS_PER_ROW * THREADS)
        row[k] = start + k * step;
}

__global__ void voting_parent(float *values, const int *offsets, const float *starts,
                              const float *steps, int rows) {
    int r = blockIdx.x * 32 + threadIdx.x;
    int length = r < rows ? offsets[r + 1] - offsets[r] : 0;
    unsigned long_rows = __ballot_sync(0xffffffffu, length > CUT_OFF);
    if (threadIdx.x == 0 && long_rows != 0) {
        dim3 grid(BLOCKS_PER_ROW, __popc(long_rows));
        masked_child<<<grid, THREADS, 0, cudaStreamFireAndForget>>>(values, offsets, starts, steps,
                                                                    r, long_rows);
    }
    if (length > 0 && length <= CUT_OFF) {
        float *row = values + offsets[r];
        float start = starts[r], step = steps[r];
        for (int k = 0; k < length; k++)
            row[k] = start + k * step;
    }
}

extern "C" cudaError_t fill_ramps(float *values, const int *offsets, const float *starts,
                                  const float *steps, int rows) {
    if (rows == 0)
        return cudaSuccess;
    voting_parent<<<(rows + 31) / 32, 32>>>(values, offsets, starts, steps, rows);
    return cudaGetLastError();
}
