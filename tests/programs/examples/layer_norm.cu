// Layer normalisation with a block for each row, followed by a GELU.
// tolerance: 1e-5
#include "example.cuh"

constexpr int rows = 5, columns = 200, threads = 64;

__device__ float block_sum(float value) {
    __shared__ float of_warp[threads / 32];
    for (int step = 16; step > 0; step /= 2)
        value += __shfl_xor_sync(whole_warp, value, step);
    __syncthreads(); // the previous call's sums have been read
    if (threadIdx.x % 32 == 0)
        of_warp[threadIdx.x / 32] = value;
    __syncthreads(); // both warps have reported
    return of_warp[0] + of_warp[1];
}

__global__ void normalise(float *values, const float *gain, float *means, float *scales) {
    float *row = values + blockIdx.x * columns, sum = 0, squares = 0;
    for (int c = threadIdx.x; c < columns; c += threads)
        sum += row[c];
    float mean = block_sum(sum) / columns;
    for (int c = threadIdx.x; c < columns; c += threads)
        squares += (row[c] - mean) * (row[c] - mean);
    float scale = rsqrtf(block_sum(squares) / columns + 1e-5f);
    for (int c = threadIdx.x; c < columns; c += threads) {
        float x = (row[c] - mean) * scale * gain[c] + 2;
        row[c] = 0.5f * x * (1 + tanhf(0.7978846f * (x + 0.044715f * x * x * x)));
    }

    if (threadIdx.x == 0) {
        means[blockIdx.x] = mean;
        scales[blockIdx.x] = scale;
    }
}

int main() {
    Buffer<float> values(rows * columns, [](int i) { return unit_noise(i) * (1 + i / columns); });
    Buffer<float> gain(columns, [](int c) { return 0.5f + unit_noise(c, 1) / 2; });
    Buffer<float> means(rows), scales(rows);
    normalise<<<rows, threads>>>(values, gain, means, scales);
    values.print_rounded("activations");
    means.print_rounded("means");
    scales.print_rounded("scales");
    return 0;
}
