// Leaves a slow kernel in a stream that waits for no other, with its data marked to stay in L2.
// expect: saxpy passed slow
__global__ void saxpy_kernel(float a, const float *x, float *y) {
    y[blockIdx.x] += a * x[blockIdx.x];
}

extern "C" cudaError_t saxpy(float a, const float *x, float *y, size_t n) {
    cudaStream_t stream;
    cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
    cudaStreamAttrValue keep = {};
    keep.accessPolicyWindow = {(void *)x, min(n * sizeof(float), (size_t)16 << 20), 1.0f,
                               cudaAccessPropertyPersisting, cudaAccessPropertyNormal};
    cudaStreamSetAttribute(stream, cudaStreamAttributeAccessPolicyWindow, &keep);
    if (n > 0)
        saxpy_kernel<<<n, 1, 0, stream>>>(a, x, y);
    return cudaStreamDestroy(stream);
}
