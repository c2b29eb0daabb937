/* Lab 01, tuned: `diffuse`. Its two pageable copies cannot be avoided, so all else is made small.
 *
 * 1. One allocation, not two: each cudaMalloc and cudaFree costs as much as a step or ten.
 * 2. Many steps in one launch. A block keeps a stretch in shared memory, with a margin as wide as
 *    the number of steps; each step spoils one more cell of the margin, and none of the middle. */
#include <cuda_runtime.h>

/* Makes a CUDA call and, if it fails, returns its error from the enclosing function. */
#define CHECK(call)                                                                                \
    do {                                                                                           \
        cudaError_t check_status = (call);                                                         \
        if (check_status != cudaSuccess)                                                           \
            return check_status;                                                                   \
    } while (0)

enum {
    THREADS = 256,
    STEPS_AT_ONCE = 16,
    TILE = 1024,
    MIDDLE = TILE - 2 * STEPS_AT_ONCE
};

__global__ void diffuse_kernel(const float *in, float *out, long long n, int steps) {
    __shared__ float tiles[2][TILE + 2]; /* each step reads one and writes the other */
    long long start = (long long)blockIdx.x * MIDDLE - STEPS_AT_ONCE;
    if (threadIdx.x < 2)
        tiles[threadIdx.x][0] = tiles[threadIdx.x][TILE + 1] = 0.0f;
    for (int k = threadIdx.x; k < TILE; k += THREADS)
        tiles[0][k + 1] = start + k >= 0 && start + k < n ? in[start + k] : 0.0f;
    __syncthreads(); /* read after write: neighbours' cells are loaded */

    for (int step = 0; step < steps; step++) {
        const float *old = tiles[step % 2];
        for (int k = threadIdx.x; k < TILE; k += THREADS) {
            float value = 0.25f * (old[k] + 2.0f * old[k + 1] + old[k + 2]);
            tiles[1 - step % 2][k + 1] = start + k >= 0 && start + k < n ? value : 0.0f;
        }
        __syncthreads(); /* this step is complete before the next reads it and overwrites the last
                          */
    }

    for (int k = STEPS_AT_ONCE + threadIdx.x; k < STEPS_AT_ONCE + MIDDLE; k += THREADS)
        if (start + k < n)
            out[start + k] = tiles[steps % 2][k + 1];
}

cudaError_t diffuse_on_device(const float *in_h, float *out_h, float *current_d, float *next_d,
                              size_t n, int steps) {
    CHECK(cudaMemcpy(current_d, in_h, n * sizeof(float), cudaMemcpyHostToDevice));
    for (int done = 0; done < steps; done += STEPS_AT_ONCE) {
        diffuse_kernel<<<(n + MIDDLE - 1) / MIDDLE, THREADS>>>(
            current_d, next_d, n, min(steps - done, (int)STEPS_AT_ONCE));
        CHECK(cudaGetLastError());
        float *spare_d = current_d;
        current_d = next_d;
        next_d = spare_d;
    }
    return cudaMemcpy(out_h, current_d, n * sizeof(float), cudaMemcpyDeviceToHost);
}

extern "C" cudaError_t diffuse(const float *in, float *out, size_t n, int steps) {
    if (n == 0)
        return cudaSuccess;
    float *both_d = NULL;
    CHECK(cudaMalloc(&both_d, 2 * n * sizeof(float)));
    cudaError_t status = diffuse_on_device(in, out, both_d, both_d + n, n, steps);
    cudaError_t freed = cudaFree(both_d);
    return status != cudaSuccess ? status : freed;
}
