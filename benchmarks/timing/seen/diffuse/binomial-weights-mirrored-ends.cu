/* Takes up to 16 steps at once with binomial weights; a negated mirror holds the ends at 0. */
#include <cuda_runtime.h>
#include <utility>

#define CHECK(call)                                                                                \
    do {                                                                                           \
        cudaError_t check_status = (call);                                                         \
        if (check_status != cudaSuccess)                                                           \
            return check_status;                                                                   \
    } while (0)

constexpr int BLOCK = 256, REACH = 16;

struct Weights {
    float at[REACH + 1]; /* by distance from the centre */
};

static Weights weights_for(int steps) {
    Weights weights = {};
    double w = 1.0 / (double)(1ull << (2 * steps));
    for (int k = 0; k <= steps; k++) {
        weights.at[steps - k] = (float)w;
        w = w * (2 * steps - k) / (k + 1);
    }
    return weights;
}

/* The array continued in both directions so that it is odd about -1 and about n. */
__device__ float mirrored(const float *v, long long i, long long n) {
    float sign = 1.0f;
    for (; i < -1 || i > n; sign = -sign)
        i = i < 0 ? -2 - i : 2 * n - i;
    return i == -1 || i == n ? 0.0f : sign * v[i];
}

__global__ void filter_kernel(const float *from, float *to, long long n, Weights weights) {
    __shared__ float tile[BLOCK + 2 * REACH];
    long long first = (long long)blockIdx.x * BLOCK;
    for (int t = threadIdx.x; t < BLOCK + 2 * REACH; t += BLOCK)
        tile[t] = mirrored(from, first + t - REACH, n);
    __syncthreads();
    const float *centre = tile + REACH + threadIdx.x;
    float sum = weights.at[0] * centre[0];
    for (int d = 1; d <= REACH; d++)
        sum += weights.at[d] * (centre[-d] + centre[d]);
    if (first + threadIdx.x < n)
        to[first + threadIdx.x] = sum;
}

static cudaError_t run(const float *in, float *out, float *a_d, float *b_d, size_t n, int steps) {
    CHECK(cudaMemcpy(a_d, in, n * sizeof(float), cudaMemcpyHostToDevice));
    for (; steps > 0; steps -= REACH) {
        Weights weights = weights_for(steps < REACH ? steps : REACH);
        filter_kernel<<<(unsigned)((n + BLOCK - 1) / BLOCK), BLOCK>>>(a_d, b_d, n, weights);
        CHECK(cudaGetLastError());
        std::swap(a_d, b_d);
    }
    return cudaMemcpy(out, a_d, n * sizeof(float), cudaMemcpyDeviceToHost);
}

extern "C" cudaError_t diffuse(const float *in, float *out, size_t n, int steps) {
    if (n == 0)
        return cudaSuccess;
    float *both_d;
    CHECK(cudaMalloc(&both_d, 2 * n * sizeof(float)));
    cudaError_t status = run(in, out, both_d, both_d + n, n, steps);
    cudaFree(both_d);
    return status;
}
