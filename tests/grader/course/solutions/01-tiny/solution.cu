__global__ void twice_kernel(const int *in, int *out, int n) {
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
        out[i] = 2 * in[i];
}

extern "C" cudaError_t twice(const int *in, int *out, int n) {
    twice_kernel<<<(n + 255) / 256, 256>>>(in, out, n);
    return cudaGetLastError();
}

extern "C" cudaError_t round_trip(const int *in, int *out, int n) {
    int *copy = nullptr;
    cudaError_t status = cudaMalloc(&copy, n * sizeof(int));
    if (status == cudaSuccess)
        status = cudaMemcpy(copy, in, n * sizeof(int), cudaMemcpyHostToDevice);
    if (status == cudaSuccess)
        status = cudaMemcpy(out, copy, n * sizeof(int), cudaMemcpyDeviceToHost);
    cudaError_t freed = cudaFree(copy);
    return status == cudaSuccess ? freed : status;
}
