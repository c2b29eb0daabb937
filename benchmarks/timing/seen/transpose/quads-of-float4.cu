// No shared memory: each thread turns a 4 x 4 square in registers, with float4 loads and stores.
#include <cuda_runtime.h>

__global__ void turn(const float *__restrict__ in, float *__restrict__ out, int rows, int columns) {
    int lane = threadIdx.x % 32, warp = threadIdx.x / 32;
    int c = blockIdx.x * 64 + (warp % 4) * 16 + (lane % 4) * 4;
    int r = blockIdx.y * 64 + (warp / 4) * 32 + (lane / 4) * 4;
    if (r >= rows || c >= columns)
        return;
    if ((rows | columns) % 4 == 0) {
        float4 v[4];
        for (int j = 0; j < 4; j++)
            v[j] = *(const float4 *)(in + (size_t)(r + j) * columns + c);
        float4 *to = (float4 *)(out + (size_t)c * rows + r);
        int pitch = rows / 4;
        to[0] = make_float4(v[0].x, v[1].x, v[2].x, v[3].x);
        to[pitch] = make_float4(v[0].y, v[1].y, v[2].y, v[3].y);
        to[2 * pitch] = make_float4(v[0].z, v[1].z, v[2].z, v[3].z);
        to[3 * pitch] = make_float4(v[0].w, v[1].w, v[2].w, v[3].w);
    } else {
        for (int y = r; y < min(r + 4, rows); y++)
            for (int x = c; x < min(c + 4, columns); x++)
                out[(size_t)x * rows + y] = in[(size_t)y * columns + x];
    }
}

extern "C" cudaError_t transpose(const float *in, float *out, int rows, int columns) {
    if (rows && columns)
        turn<<<dim3((columns + 63) / 64, (rows + 63) / 64), 256>>>(in, out, rows, columns);
    return cudaGetLastError();
}
