/* Lab 01, tuned: `diffuse`. Par spends most of its time on its two copies.
 *
 * 1. One allocation, from a pool that keeps its memory between calls: asking the driver each time
 *    costs more than all the steps.
 * 2. Many steps in one launch. A block keeps a stretch in shared memory, with a margin as wide as
 *    the number of steps; each step spoils one more cell of the margin, and none of the middle.
 * 3. The caller's arrays are pinned where they lie, so the GPU reaches them without the driver's
 *    staging buffer. Lab 03 teaches pinned memory.
 * 4. Pinning takes longer than the copies that it speeds up, so `out` is pinned while the upload
 *    and the steps run. */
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
    EACH = 4, /* cells for each thread */
    TILE = EACH * THREADS,
    MIDDLE = TILE - 2 * STEPS_AT_ONCE
};

__global__ void diffuse_kernel(const float *in, float *out, long long n, int steps) {
    __shared__ float tiles[2][TILE + 2]; /* steps take turns, so that one barrier each is enough */
    long long first = (long long)blockIdx.x * MIDDLE - STEPS_AT_ONCE + threadIdx.x;
    if (threadIdx.x < 2)
        tiles[threadIdx.x][0] = tiles[threadIdx.x][TILE + 1] = 0.0f;
    /* A cell outside the array has a weight of zero, and so stays zero with no test. */
    float value[EACH], weight[EACH];
    for (int k = 0; k < EACH; k++) {
        long long i = first + k * THREADS;
        weight[k] = i >= 0 && i < n ? 0.25f : 0.0f;
        value[k] = i >= 0 && i < n ? in[i] : 0.0f;
    }

    for (int step = 0; step < steps; step++) {
        float *cells = tiles[step % 2] + 1 + threadIdx.x;
        for (int k = 0; k < EACH; k++)
            cells[k * THREADS] = value[k];
        __syncthreads(); /* read after write: the neighbours have published this step's values */
        for (int k = 0; k < EACH; k++)
            value[k] =
                weight[k] * (cells[k * THREADS - 1] + 2.0f * value[k] + cells[k * THREADS + 1]);
    }

    for (int k = 0; k < EACH; k++) {
        int cell = k * THREADS + threadIdx.x;
        if (cell >= STEPS_AT_ONCE && cell < STEPS_AT_ONCE + MIDDLE && weight[k] > 0.0f)
            out[first + k * THREADS] = value[k];
    }
}

cudaError_t first_error(cudaError_t earlier, cudaError_t later) {
    return earlier != cudaSuccess ? earlier : later;
}

cudaError_t download(float *out_h, const float *result_d, size_t bytes) {
    CHECK(cudaHostRegister(out_h, bytes, cudaHostRegisterDefault));
    cudaError_t status = cudaMemcpy(out_h, result_d, bytes, cudaMemcpyDeviceToHost);
    return first_error(status, cudaHostUnregister(out_h));
}

cudaError_t diffuse_on_device(const float *in_h, float *out_h, float *current_d, float *next_d,
                              size_t n, int steps) {
    CHECK(cudaMemcpyAsync(current_d, in_h, n * sizeof(float), cudaMemcpyHostToDevice));
    for (int done = 0; done < steps; done += STEPS_AT_ONCE) {
        diffuse_kernel<<<(n + MIDDLE - 1) / MIDDLE, THREADS>>>(
            current_d, next_d, n, min(steps - done, (int)STEPS_AT_ONCE));
        CHECK(cudaGetLastError());
        float *spare_d = current_d;
        current_d = next_d;
        next_d = spare_d;
    }
    return download(out_h, current_d, n * sizeof(float));
}

extern "C" cudaError_t diffuse(const float *in, float *out, size_t n, int steps) {
    if (n == 0)
        return cudaSuccess;
    float *both_d = NULL;
    cudaMemPool_t pool;
    unsigned long long bytes_kept = 64 << 20;
    CHECK(cudaDeviceGetDefaultMemPool(&pool, 0));
    CHECK(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &bytes_kept));
    CHECK(cudaMallocAsync(&both_d, 2 * n * sizeof(float), 0));
    cudaError_t status = cudaHostRegister((void *)in, n * sizeof(float), cudaHostRegisterDefault);
    if (status == cudaSuccess) {
        status = diffuse_on_device(in, out, both_d, both_d + n, n, steps);
        /* After an error the upload may still be reading `in`. */
        status = first_error(status, cudaStreamSynchronize(0));
        status = first_error(status, cudaHostUnregister((void *)in));
    }
    return first_error(status, cudaFreeAsync(both_d, 0));
}
