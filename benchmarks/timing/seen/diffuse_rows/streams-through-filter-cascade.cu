/* A thread streams its row through up to 16 chained three-point filters held in registers. */
#include <cuda_runtime.h>

constexpr int ROWS = 64, STRIP = 32, STAGES = 16;

/* Each stage delays the row by one column, so stores trail loads and `from` may be `to`. */
__global__ void cascade_kernel(const float *from, float *to, int rows, int length, int stages) {
    __shared__ float strip[ROWS][STRIP + 1];
    const int first_row = blockIdx.x * ROWS, own_rows = min(ROWS, rows - first_row);
    const int lane = threadIdx.x % STRIP, warp = threadIdx.x / STRIP;
    float older[STAGES] = {}, newer[STAGES] = {};
    for (int base = 0; base < length + stages; base += STRIP) {
        for (int r = warp; r < ROWS; r += ROWS / STRIP) {
            bool inside = r < own_rows && base + lane < length;
            strip[r][lane] = inside ? from[(size_t)(first_row + r) * length + base + lane] : 0.0f;
        }
        __syncthreads();
#pragma unroll 4
        for (int c = 0; c < STRIP; c++) {
            float value = strip[threadIdx.x][c];
#pragma unroll
            for (int s = 0; s < STAGES; s++) {
                if (s < stages) {
                    float smoothed = 0.25f * (older[s] + 2.0f * newer[s] + value);
                    older[s] = newer[s];
                    newer[s] = value;
                    value = (unsigned)(base + c - s - 1) < (unsigned)length ? smoothed : 0.0f;
                }
            }
            strip[threadIdx.x][c] = value;
        }
        __syncthreads();
        /* A thread stores just the cells that it refills next, so no third barrier is needed. */
        int column = base + lane - stages;
        if (column >= 0 && column < length)
            for (int r = warp; r < own_rows; r += ROWS / STRIP)
                to[(size_t)(first_row + r) * length + column] = strip[r][lane];
    }
}

extern "C" cudaError_t diffuse_rows(const float *in, float *out, int rows, int length, int steps) {
    if (rows == 0)
        return cudaSuccess;
    const float *from = in;
    do {
        int stages = steps < STAGES ? steps : STAGES;
        cascade_kernel<<<(rows + ROWS - 1) / ROWS, ROWS>>>(from, out, rows, length, stages);
        from = out;
        steps -= stages;
    } while (steps > 0);
    return cudaGetLastError();
}
