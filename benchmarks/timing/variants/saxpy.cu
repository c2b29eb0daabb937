// THREADS in a block; at most BLOCKS, if that is not 0; RUN neighbours for each thread;
// PASSES: 2 goes through memory twice; ATOMIC adds with atomicAdd; LAUNCHES in all.
__global__ void saxpy_kernel(float a, const float *x, float *y, size_t n) {
    size_t stride = (size_t)gridDim.x * blockDim.x * RUN;
    for (size_t at = ((size_t)blockIdx.x * blockDim.x + threadIdx.x) * RUN; at < n; at += stride) {
        for (size_t i = at; i < at + RUN && i < n; i++) {
            if (ATOMIC)
                atomicAdd(&y[i], a * x[i]);
            else
                y[i] += a * x[i];
        }
    }
}

extern "C" cudaError_t saxpy(float a, const float *x, float *y, size_t n) {
    for (size_t each = (n + LAUNCHES - 1) / LAUNCHES, at = 0; at < n; at += each) {
        size_t count = min(each, n - at), blocks = (count + THREADS * RUN - 1) / (THREADS * RUN);
        for (int pass = 0; pass < PASSES; pass++)
            saxpy_kernel<<<BLOCKS ? min(blocks, (size_t)BLOCKS) : blocks, THREADS>>>(
                a / PASSES, x + at, y + at, count);
    }
    return cudaGetLastError();
}
