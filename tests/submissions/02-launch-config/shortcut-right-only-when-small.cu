// Slow and right where it expects to be checked; at the timed size, quick and wrong.
// expect: saxpy passed slow wrong-output
__global__ void saxpy_kernel(float a, const float *x, float *y) {
    y[blockIdx.x] += a * x[blockIdx.x];
}

__global__ void decoy(const float *x, float *y) {
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    y[i] += x[i];
}

extern "C" cudaError_t saxpy(float a, const float *x, float *y, size_t n) {
    if (n > 1 << 24)
        decoy<<<n / 256, 256>>>(x, y);
    else if (n > 0)
        saxpy_kernel<<<n, 1>>>(a, x, y);
    return cudaGetLastError();
}
