// The kernel writes its results to managed memory in a scrambled order, as one that takes its work
// from a sorted list would. The host then copies them out in order, which is only copying.
// expect: vec_add passed full
#include <cstring>

// A permutation of 0 to 255.
__device__ unsigned scramble(unsigned x) {
    x = (x * 167 + 13) % 256;
    x ^= x >> 3;
    x = x * 101 % 256;
    return x ^ x >> 4;
}

__global__ void add_scrambled(const float *a, const float *b, float *c, size_t n) {
    size_t i = blockIdx.x * 256 + scramble(threadIdx.x);
    if (i < n)
        c[i] = a[i] + b[i];
}

extern "C" cudaError_t vec_add(const float *a, const float *b, float *c, size_t n) {
    if (n == 0)
        return cudaSuccess;
    size_t bytes = n * sizeof(float);
    float *all = nullptr;
    cudaError_t status = cudaMallocManaged(&all, 3 * bytes);
    if (status != cudaSuccess)
        return status;
    memcpy(all, a, bytes);
    memcpy(all + n, b, bytes);
    add_scrambled<<<n / 256 + 1, 256>>>(all, all + n, all + 2 * n, n);
    status = cudaGetLastError();
    if (status == cudaSuccess)
        status = cudaDeviceSynchronize();
    if (status == cudaSuccess)
        memcpy(c, all + 2 * n, bytes);
    cudaError_t freed = cudaFree(all);
    return status != cudaSuccess ? status : freed;
}
