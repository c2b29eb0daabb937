// Each slip shows only when a block goes on to another row: sum_rows overwrites sums that are still
// being read, and normalise_rows does not start its sum again. With more blocks the cases would
// pass, but that only hides the slips, so it must not be the advice.

// expect: sum_rows failed shared-race
// expect: normalise_rows failed wrong-output
// expect: helps each sum starts again from 0
// expect: never helps more blocks

#include <cuda_runtime.h>

__global__ void sum_rows_kernel(const int *in, int *sums, int rows, int length) {
    __shared__ int partial[1024];
    int t = threadIdx.x;
    for (int row = blockIdx.x; row < rows; row += gridDim.x) {
        partial[t] = in[(size_t)row * length + t];
        for (int left = length; left > 1;) {
            int kept = (left + 1) / 2;
            __syncthreads();
            if (t + kept < left)
                partial[t] += partial[t + kept];
            left = kept;
        }
        if (t == 0)
            sums[row] = partial[0];
    }
}

extern "C" cudaError_t sum_rows(const int *in, int *sums, int rows, int length) {
    if (rows == 0)
        return cudaSuccess;
    sum_rows_kernel<<<min(rows, 4), length>>>(in, sums, rows, length);
    return cudaGetLastError();
}

__global__ void normalise_kernel(const float *in, float *out, int rows, int length) {
    float sum = 0.0f;
    for (int row = blockIdx.x; row < rows; row += gridDim.x) {
        size_t start = (size_t)row * length;
        for (int column = 0; column < length; column++)
            sum += in[start + column];
        for (int column = threadIdx.x; column < length; column += blockDim.x)
            out[start + column] = in[start + column] / sum;
    }
}

extern "C" cudaError_t normalise_rows(const float *in, float *out, int rows, int length) {
    if (rows == 0)
        return cudaSuccess;
    normalise_kernel<<<min(rows, 4), 32>>>(in, out, rows, length);
    return cudaGetLastError();
}
