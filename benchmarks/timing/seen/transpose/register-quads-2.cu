// No shared memory: a thread turns a 4 x 4 square of float4s in registers. Odd sizes go plain.
#include <cuda_runtime.h>

__global__ void quads(const float4 *__restrict__ in, float4 *__restrict__ out, int h, int w) {
    size_t x = blockIdx.x * 4 + threadIdx.x, y = blockIdx.y * 64 + threadIdx.y;
    if (x >= w || y >= h)
        return;
    in += 4 * y * w + x;
    out += 4 * x * h + y;
    float4 a = in[0], b = in[w], c = in[2 * w], d = in[3 * w];
    out[0] = make_float4(a.x, b.x, c.x, d.x);
    out[h] = make_float4(a.y, b.y, c.y, d.y);
    out[2 * h] = make_float4(a.z, b.z, c.z, d.z);
    out[3 * h] = make_float4(a.w, b.w, c.w, d.w);
}

__global__ void plain(const float *in, float *out, size_t rows, size_t columns) {
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i < rows * columns)
        out[i] = in[i % rows * columns + i / rows];
}

extern "C" cudaError_t transpose(const float *in, float *out, int rows, int columns) {
    if (rows == 0 || columns == 0)
        return cudaSuccess;
    if ((rows | columns) % 4 == 0 && ((size_t)in | (size_t)out) % 16 == 0)
        quads<<<dim3((columns + 15) / 16, (rows + 255) / 256), dim3(4, 64)>>>(
            (const float4 *)in, (float4 *)out, rows / 4, columns / 4);
    else
        plain<<<((size_t)rows * columns + 255) / 256, 256>>>(in, out, rows, columns);
    return cudaGetLastError();
}
