/* Each block walks a stretch through a circular tile, with a run-time modulo on every access. */
#include <cuda_runtime.h>

constexpr int BLOCK = 256, STRETCH = 16 * BLOCK;
__global__ void kernel(const int *in, int *out, size_t n, int radius) {
    extern __shared__ int ring[];
    int size = BLOCK + 2 * radius, t = threadIdx.x;
    size_t base = (size_t)blockIdx.x * STRETCH;
    if (t < 2 * radius)
        ring[t] = base + t - radius < n ? in[base + t - radius] : 0;
    for (int done = 0; done < STRETCH && base + done < n; done += BLOCK) {
        size_t i = base + done + t;
        ring[(done + t + 2 * radius) % size] = i + radius < n ? in[i + radius] : 0;
        __syncthreads();
        int sum = 0;
        for (int k = 0; k <= 2 * radius; k++)
            sum += ring[(done + t + k) % size];
        if (i < n)
            out[i] = sum;
        __syncthreads();
    }
}
extern "C" cudaError_t stencil_1d(const int *in, int *out, size_t n, int radius) {
    if (n == 0)
        return cudaSuccess;
    size_t bytes = (BLOCK + 2 * radius) * sizeof(int);
    kernel<<<(n + STRETCH - 1) / STRETCH, BLOCK, bytes>>>(in, out, n, radius);
    return cudaGetLastError();
}
