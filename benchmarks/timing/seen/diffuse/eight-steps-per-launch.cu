/* Takes up to eight steps in each launch, in a shared tile whose halo goes stale a cell at a time.
 * Both buffers come from one allocation. */
#include <cuda_runtime.h>
#include <utility>

constexpr int TILE = 512, HALO = 8, OWNED = TILE - 2 * HALO;

__global__ void advance(const float *from, float *to, long long n, int steps) {
    __shared__ float tile[2][TILE];
    int t = threadIdx.x;
    long long i = (long long)blockIdx.x * OWNED + t - HALO;
    bool inside = i >= 0 && i < n;
    float v = inside ? from[i] : 0.0f;
    for (int s = 0; s < steps; s++) {
        float *now = tile[s & 1];
        now[t] = v;
        __syncthreads();
        if (inside && t > 0 && t < TILE - 1)
            v = 0.25f * (now[t - 1] + 2.0f * v + now[t + 1]);
    }
    if (inside && t >= HALO && t < TILE - HALO)
        to[i] = v;
}

extern "C" cudaError_t diffuse(const float *in, float *out, size_t n, int steps) {
    if (n == 0)
        return cudaSuccess;
    size_t bytes = n * sizeof(float);
    float *both;
    cudaError_t status = cudaMalloc(&both, 2 * bytes);
    if (status != cudaSuccess)
        return status;
    float *from = both, *to = both + n;
    status = cudaMemcpy(from, in, bytes, cudaMemcpyHostToDevice);
    for (int left = steps; left > 0 && status == cudaSuccess; left -= HALO) {
        advance<<<(n + OWNED - 1) / OWNED, TILE>>>(from, to, n, left < HALO ? left : HALO);
        status = cudaGetLastError();
        std::swap(from, to);
    }
    if (status == cudaSuccess)
        status = cudaMemcpy(out, from, bytes, cudaMemcpyDeviceToHost);
    cudaFree(both);
    return status;
}
