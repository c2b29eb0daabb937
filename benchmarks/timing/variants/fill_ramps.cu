// Parent blocks of PARENTS launch a child for each row longer than INLINE, with THREADS in a block
// and at most BLOCKS. QUEUED leaves them in the block's default stream.
__global__ void ramp_child(float *row, int length, float start, float step) {
    for (int k = blockIdx.x * blockDim.x + threadIdx.x; k < length; k += gridDim.x * blockDim.x)
        row[k] = start + k * step;
}

__global__ void ramp_parent(float *values, const int *offsets, const float *starts,
                            const float *steps, int rows) {
    int r = blockIdx.x * blockDim.x + threadIdx.x;
    if (r >= rows)
        return;
    float *row = values + offsets[r], start = starts[r], step = steps[r];
    int length = offsets[r + 1] - offsets[r];
    if (length > INLINE)
        ramp_child<<<min((length + THREADS - 1) / THREADS, BLOCKS), THREADS, 0,
                     QUEUED ? 0 : cudaStreamFireAndForget>>>(row, length, start, step);
    for (int k = 0; length <= INLINE && k < length; k++)
        row[k] = start + k * step;
}

extern "C" cudaError_t fill_ramps(float *values, const int *offsets, const float *starts,
                                  const float *steps, int rows) {
    if (rows > 0)
        ramp_parent<<<(rows + PARENTS - 1) / PARENTS, PARENTS>>>(values, offsets, starts, steps,
                                                                 rows);
    return cudaGetLastError();
}
