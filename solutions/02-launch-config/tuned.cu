/* Lab 02, tuned: `saxpy`. It does two operations for twelve bytes, so only memory matters.
 *
 * A thread takes four elements as one float4. A warp then has four times the bytes on their way
 * at once, which hides more of the wait for memory, and a quarter as many blocks have to start. */
#include <cuda_runtime.h>
#include <stdint.h>

enum {
    THREADS = 256
};

/* The first `vectors` threads take a float4 each, and the next ones the floats left over. */
__global__ void saxpy_kernel(float a, const float *__restrict__ x, float *__restrict__ y,
                             size_t vectors, size_t n) {
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i < vectors) {
        float4 u = ((const float4 *)x)[i], v = ((float4 *)y)[i];
        ((float4 *)y)[i] = make_float4(a * u.x + v.x, a * u.y + v.y, a * u.z + v.z, a * u.w + v.w);
        return;
    }
    size_t single = 4 * vectors + (i - vectors);
    if (single < n)
        y[single] = a * x[single] + y[single];
}

extern "C" cudaError_t saxpy(float a, const float *x, float *y, size_t n) {
    if (n == 0)
        return cudaSuccess;
    /* A float4 must start at a multiple of 16 bytes, as every allocation does. */
    bool aligned = ((uintptr_t)x | (uintptr_t)y) % sizeof(float4) == 0;
    size_t vectors = aligned ? n / 4 : 0, threads = vectors + (n - 4 * vectors);
    saxpy_kernel<<<(threads + THREADS - 1) / THREADS, THREADS>>>(a, x, y, vectors, n);
    return cudaGetLastError();
}
