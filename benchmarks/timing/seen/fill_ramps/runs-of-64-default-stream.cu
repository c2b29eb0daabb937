/* Each thread fills a run of up to 64 values; longer rows get children in the default stream. */
#include <cuda_runtime.h>

enum {
    THREADS = 256,
    RUN = 64
};

__device__ void fill_run(float *row, int from, int length, float start, float step) {
    int to = min(from + RUN, length);
    for (int k = from; k < to; k++)
        row[k] = start + k * step;
}

__global__ void ramp_child(float *row, int length, float start, float step) {
    int run = blockIdx.x * blockDim.x + threadIdx.x;
    fill_run(row, run * RUN, length, start, step);
}

__global__ void ramp_parent(float *values, const int *offsets, const float *starts,
                            const float *steps, int rows) {
    int r = blockIdx.x * blockDim.x + threadIdx.x;
    if (r >= rows)
        return;
    float *row = values + offsets[r];
    int length = offsets[r + 1] - offsets[r];
    int runs = (length + RUN - 1) / RUN;
    if (runs <= 1)
        fill_run(row, 0, length, starts[r], steps[r]);
    else
        ramp_child<<<(runs + THREADS - 1) / THREADS, THREADS>>>(row, length, starts[r], steps[r]);
}

extern "C" cudaError_t fill_ramps(float *values, const int *offsets, const float *starts,
                                  const float *steps, int rows) {
    if (rows == 0)
        return cudaSuccess;
    ramp_parent<<<(rows + THREADS - 1) / THREADS, THREADS>>>(values, offsets, starts, steps, rows);
    return cudaGetLastError();
}
