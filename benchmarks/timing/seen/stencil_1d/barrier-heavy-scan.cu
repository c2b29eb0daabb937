/* A Hillis-Steele scan of a 1024-element tile, with two barriers in each of its ten rounds. */
#include <cuda_runtime.h>

__global__ void kernel(const int *in, int *out, size_t n, int radius) {
    __shared__ unsigned scan[1024];
    int t = threadIdx.x;
    size_t i = (size_t)blockIdx.x * (1023 - 2 * radius) + t - radius - 1;
    scan[t] = i < n ? in[i] : 0;
    __syncthreads();
    for (int d = 1; d < blockDim.x; d *= 2) {
        unsigned add = t >= d ? scan[t - d] : 0;
        __syncthreads();
        scan[t] += add;
        __syncthreads();
    }
    if (t > radius && t + radius < 1024 && i < n)
        out[i] = scan[t + radius] - scan[t - radius - 1];
}
extern "C" cudaError_t stencil_1d(const int *in, int *out, size_t n, int radius) {
    if (n == 0)
        return cudaSuccess;
    int span = 1023 - 2 * radius;
    kernel<<<(n + span - 1) / span, 1024>>>(in, out, n, radius);
    return cudaGetLastError();
}
