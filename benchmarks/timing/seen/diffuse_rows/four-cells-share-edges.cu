/* Each thread keeps four adjacent cells in registers, and shares only the outer two. */
#include <cuda_runtime.h>

__global__ void diffuse_kernel(const float *in, float *out, int length, int steps) {
    __shared__ float firsts[256], lasts[256];
    int t = threadIdx.x, x = 4 * t;
    size_t start = (size_t)blockIdx.x * length + x;
    float v[4];
    for (int j = 0; j < 4; j++)
        v[j] = x + j < length ? in[start + j] : 0.0f;
    for (int step = 0; step < steps; step++) {
        firsts[t] = v[0];
        lasts[t] = v[3];
        __syncthreads();
        float left = t > 0 ? lasts[t - 1] : 0.0f;
        float beyond = t + 1 < blockDim.x ? firsts[t + 1] : 0.0f;
        __syncthreads();
        for (int j = 0; j < 4; j++) {
            float here = v[j], right = j < 3 ? v[j + 1] : beyond;
            v[j] = x + j < length ? 0.25f * (left + 2.0f * here + right) : 0.0f;
            left = here;
        }
    }
    for (int j = 0; j < 4; j++)
        if (x + j < length)
            out[start + j] = v[j];
}

extern "C" cudaError_t diffuse_rows(const float *in, float *out, int rows, int length, int steps) {
    if (rows == 0)
        return cudaSuccess;
    diffuse_kernel<<<rows, (length + 3) / 4>>>(in, out, length, steps);
    return cudaGetLastError();
}
