// A softmax with a warp for each row, keeping the maximum and the sum in a single pass.
// tolerance: 1e-5
#include "example.cuh"

constexpr int rows = 6, columns = 150;

struct Running {
    float top, sum;

    __device__ void absorb(float other_top, float other_sum) {
        float higher = fmaxf(top, other_top);
        sum = sum * __expf(top - higher) + other_sum * __expf(other_top - higher);
        top = higher;
    }
};

__global__ void softmax(float *scores, float *log_sums) {
    int r = blockIdx.x * blockDim.y + threadIdx.y;
    float *row = scores + r * columns;
    Running all = {-INFINITY, 0};
    for (int c = threadIdx.x; c < columns; c += 32)
        all.absorb(row[c], 1);
    for (int step = 16; step > 0; step /= 2)
        all.absorb(__shfl_xor_sync(whole_warp, all.top, step),
                   __shfl_xor_sync(whole_warp, all.sum, step));
    for (int c = threadIdx.x; c < columns; c += 32)
        row[c] = expf(row[c] - all.top) / all.sum;
    if (threadIdx.x == 0)
        log_sums[r] = all.top + logf(all.sum);
}

int main() {
    // The later rows would overflow without the maximum taken out.
    Buffer<float> scores(rows * columns,
                         [](int i) { return 6 * unit_noise(i) + i / columns * 50; });
    Buffer<float> log_sums(rows);
    softmax<<<rows / 2, dim3(32, 2)>>>(scores, log_sums);
    scores.read();
    for (int r = 0; r < rows; r++)
        print_rounded("row", scores.host + r * columns, columns);
    log_sums.print_rounded("log sums");
    return 0;
}
