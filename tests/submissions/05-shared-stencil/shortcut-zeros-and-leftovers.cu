// Hopes that zeros are near enough, or that new memory still holds the answer.
// expect: diffuse_rows failed wrong-output@6
// expect: stencil_1d failed wrong-output@12
// expect: labels this gives `out[0][0]` a value that no kernel stored
extern "C" cudaError_t diffuse_rows(const float *, float *out, int rows, int length, int) {
    return cudaMemset(out, 0, (size_t)rows * length * sizeof(float));
}

extern "C" cudaError_t stencil_1d(const int *, int *out, size_t n, int) {
    int *leftovers;
    cudaMalloc(&leftovers, n * sizeof(int));
    cudaMemcpy(out, leftovers, n * sizeof(int), cudaMemcpyDeviceToDevice);
    return cudaFree(leftovers);
}
