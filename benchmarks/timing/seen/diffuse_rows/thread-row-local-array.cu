/* A thread for each row, which it copies into a local array and updates in place. */
#include <cuda_runtime.h>

__global__ void kernel(const float *in, float *out, int rows, int length, int steps) {
    int row = blockIdx.x * blockDim.x + threadIdx.x;
    if (row >= rows)
        return;
    float v[1025];
    for (int i = 0; i < length; i++)
        v[i] = in[(size_t)row * length + i];
    v[length] = 0.0f;
    for (int s = 0; s < steps; s++) {
        float left = 0.0f, here = v[0];
        for (int i = 0; i < length; i++) {
            float right = v[i + 1];
            v[i] = (left + 2.0f * here + right) * 0.25f;
            left = here;
            here = right;
        }
    }
    for (int i = 0; i < length; i++)
        out[(size_t)row * length + i] = v[i];
}
extern "C" cudaError_t diffuse_rows(const float *in, float *out, int rows, int length, int steps) {
    if (rows == 0)
        return cudaSuccess;
    kernel<<<(rows + 63) / 64, 64>>>(in, out, rows, length, steps);
    return cudaGetLastError();
}
