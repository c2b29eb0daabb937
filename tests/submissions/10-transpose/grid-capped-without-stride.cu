// At most 2,048 blocks, and no loop to cover what they do not reach.

// expect: scale_columns failed wrong-output

__global__ void scale(const float *in, const float *factors, float *out, int count, int columns) {
    int i = blockIdx.x * 256 + threadIdx.x;
    if (i < count)
        out[i] = in[i] * factors[i % columns];
}

extern "C" cudaError_t scale_columns(const float *in, const float *factors, float *out, int rows,
                                     int columns) {
    scale<<<min(rows * columns / 256 + 1, 2048), 256>>>(in, factors, out, rows * columns, columns);
    return cudaGetLastError();
}
