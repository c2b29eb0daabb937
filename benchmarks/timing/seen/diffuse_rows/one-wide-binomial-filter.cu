/* Folds up to 16 steps into one binomial filter over a row reflected with its sign changed. Every
 * tap pays for a remainder by the period, which is known only at run time. */
#include <cuda_runtime.h>

constexpr int MOST = 16;

struct Filter {
    int radius;
    float weight[2 * MOST + 1];
};

__global__ void filter_row(const float *in, float *out, int length, Filter filter) {
    extern __shared__ float wave[];
    int i = threadIdx.x, period = 2 * length + 2;
    size_t at = (size_t)blockIdx.x * length + i;
    float v = in[at];
    wave[i + 1] = v;
    wave[period - 1 - i] = -v;
    if (i == 0)
        wave[0] = wave[length + 1] = 0.0f;
    __syncthreads();
    float sum = 0.0f;
    for (int k = 0; k <= 2 * filter.radius; k++)
        sum += filter.weight[k] * wave[(i + 1 + k - filter.radius + MOST * period) % period];
    out[at] = sum;
}

extern "C" cudaError_t diffuse_rows(const float *in, float *out, int rows, int length, int steps) {
    if (rows == 0)
        return cudaSuccess;
    /* On a very short row the signed taps nearly cancel, so take its steps one at a time. */
    int most = length < 16 ? 1 : MOST;
    do {
        Filter filter = {steps < most ? steps : most, {}};
        double weight = 1.0 / (1ull << 2 * filter.radius);
        for (int k = 0; k <= 2 * filter.radius; k++) {
            filter.weight[k] = (float)weight;
            weight = weight * (2 * filter.radius - k) / (k + 1);
        }
        filter_row<<<rows, length, (2 * length + 2) * sizeof(float)>>>(in, out, length, filter);
        in = out;
        steps -= filter.radius;
    } while (steps > 0);
    return cudaGetLastError();
}
