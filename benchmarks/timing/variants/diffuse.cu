// ROUND_TRIP: steps between copies to the host and back. PIECES: copies for each transfer.
// PINNED: 1 registers the arrays, 2 goes through pinned memory. SWAP, SYNC, SCRATCH, THREADS.
#include <string.h>

__global__ void step_kernel(const float *in, float *out, size_t n) {
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        out[i] = 0.25f * ((i > 0 ? in[i - 1] : 0) + 2 * in[i] + (i + 1 < n ? in[i + 1] : 0));
}

static void copy(float *to, const float *from, size_t n) {
    for (size_t each = (n + PIECES - 1) / PIECES, at = 0; at < n; at += each)
        cudaMemcpy(to + at, from + at, min(each, n - at) * sizeof(float), cudaMemcpyDefault);
}

extern "C" cudaError_t diffuse(const float *in, float *out, size_t n, int steps) {
    if (n == 0)
        return cudaSuccess;
    size_t bytes = n * sizeof(float);
    float *now, *next, *host = out, *scratch;
    cudaMalloc(&now, bytes);
    cudaMalloc(&next, bytes);
    if (PINNED == 1) {
        cudaHostRegister((void *)in, bytes, 0);
        cudaHostRegister(out, bytes, 0);
    } else if (PINNED == 2) {
        cudaMallocHost(&host, bytes);
        memcpy(host, in, bytes);
    }
    copy(now, PINNED == 2 ? host : in, n);
    for (int step = 1; step <= steps; step++) {
        step_kernel<<<(n + THREADS - 1) / THREADS, THREADS>>>(now, next, n);
        if (SWAP)
            scratch = now, now = next, next = scratch;
        else
            cudaMemcpy(now, next, bytes, cudaMemcpyDeviceToDevice);
        if (SYNC)
            cudaDeviceSynchronize();
        if (SCRATCH)
            cudaMalloc(&scratch, bytes), cudaFree(scratch);
        if (ROUND_TRIP && step % max(ROUND_TRIP, 1) == 0 && step < steps)
            copy(host, now, n), copy(now, host, n);
    }
    copy(host, now, n);
    if (PINNED == 1) {
        cudaHostUnregister((void *)in);
        cudaHostUnregister(out);
    } else if (PINNED == 2) {
        memcpy(out, host, bytes);
        cudaFreeHost(host);
    }
    cudaFree(now);
    cudaFree(next);
    return cudaGetLastError();
}
