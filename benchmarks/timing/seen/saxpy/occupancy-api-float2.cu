// The occupancy API sizes a resident grid, which strides over pairs of elements.
#include <cuda_runtime.h>

__global__ void pairs(float a, const float *x, float *y, size_t n) {
    size_t id = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    for (size_t i = id; i < n / 2; i += (size_t)gridDim.x * blockDim.x) {
        float2 u = __ldg((const float2 *)x + i), v = ((float2 *)y)[i];
        ((float2 *)y)[i] = make_float2(fmaf(a, u.x, v.x), fmaf(a, u.y, v.y));
    }
    if (id == 0 && n % 2)
        y[n - 1] = fmaf(a, x[n - 1], y[n - 1]);
}

extern "C" cudaError_t saxpy(float a, const float *x, float *y, size_t n) {
    int grid, block;
    cudaError_t err = cudaOccupancyMaxPotentialBlockSize(&grid, &block, pairs);
    if (err != cudaSuccess)
        return err;
    pairs<<<grid, block>>>(a, x, y, n);
    return cudaGetLastError();
}
