/* Lab 03: asynchrony. A launch only queues work: when must the host wait, and when must it not? */
#include <assert.h>
#include <cuda_runtime.h>
#include <stdio.h>

/* Makes a CUDA call and, if it fails, returns its error from the enclosing function. */
#define CHECK(call)                                                                                \
    do {                                                                                           \
        cudaError_t check_status = (call);                                                         \
        if (check_status != cudaSuccess)                                                           \
            return check_status;                                                                   \
    } while (0)

/* For clean-up, which must go on after a failure: keeps the earlier error. */
cudaError_t first_error(cudaError_t earlier, cudaError_t later) {
    return earlier != cudaSuccess ? earlier : later;
}

enum {
    THREADS = 256
};

unsigned blocks_for(size_t count) {
    return (unsigned)((count + THREADS - 1) / THREADS);
}

/* ---- Part 1: wait, or the output is not there. */

__global__ void report_kernel(const float *values, int n) {
    /* TODO 1 (about 3 lines): if this thread's value is below zero, print "negative at %d\n" with
     * its index. */
}

/* Device pointer. By the time this returns, a line has been printed for each negative value. */
extern "C" cudaError_t report_negatives(const float *values, int n) {
    /* TODO 2 (about 5 lines): launch report_kernel, and see that its lines get out. */
    return cudaSuccess;
}

/* ---- Part 2: do not wait; the stream keeps the order. */

__global__ void subtract_kernel(const float *a, const float *b, float *difference, size_t n) {
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        difference[i] = a[i] - b[i];
}

/* Adds the dot product of u and v to *total. atomicAdd lets many threads add to one place. */
__global__ void dot_kernel(const float *u, const float *v, float *total, size_t n) {
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        atomicAdd(total, u[i] * v[i]);
}

/* Device pointers: difference = a - b, and *total = the dot product of difference with itself.
 * Returns without waiting for any kernel. */
extern "C" cudaError_t squared_distance(const float *a, const float *b, float *difference,
                                        float *total, size_t n) {
    /* TODO 3 (about 6 lines): queue three pieces of work, in an order that makes them right. */
    return cudaGetLastError();
}

/* ---- Part 3: times and errors arrive late. */

__global__ void root_kernel(const float *in, float *out, size_t n) {
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        assert(in[i] >= 0.0f);
        out[i] = sqrtf(in[i]);
    }
}

cudaError_t time_between(cudaEvent_t start, cudaEvent_t stop, const float *in, float *out, size_t n,
                         int repeats, float *milliseconds) {
    /* TODO 4 (about 8 lines): launch root_kernel `repeats` times between the two events, and
     * measure the time from one to the other. Which call learns that the assert failed? */
    return cudaSuccess;
}

/* Device pointers, but `milliseconds` is the host's: out[i] = sqrt(in[i]), launched `repeats`
 * times, and the time of all those launches together. A negative input makes it return an error.
 * n and repeats are at least 1. */
extern "C" cudaError_t time_roots(const float *in, float *out, size_t n, int repeats,
                                  float *milliseconds) {
    /* TODO 5 (about 9 lines): create two events, call time_between, and destroy them. */
    return cudaSuccess;
}

/* ---- Part 4: copy and compute at the same time. */

/* Scrambles each key in place. It is slow on purpose, as a password hash is. */
__global__ void stretch_kernel(unsigned *keys, size_t n, int rounds) {
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;
    unsigned key = keys[i];
    for (int round = 0; round < rounds; round++)
        key = (key ^ (key >> 15)) * 0x2c1b3c6du + 1u;
    keys[i] = key;
}

/* More chunks shorten the start and the end, when only one engine works; each costs three calls. */
enum {
    STREAMS = 4,
    CHUNKS = 16
};

cudaError_t queue_chunks(const cudaStream_t *streams, const unsigned *keys_h, unsigned *digests_h,
                         unsigned *work_d, size_t n, int rounds) {
    /* TODO 6 (about 12 lines): cut the keys into CHUNKS pieces. Queue each piece's upload, kernel
     * and download in one stream, taking the STREAMS streams in turn. Wait for nothing here. */
    return cudaSuccess;
}

/* keys and digests are pinned host memory, and `work` is room for n values on the device.
 * digests[i] is keys[i] after stretch_kernel, and is complete on return. */
extern "C" cudaError_t stretch_keys(const unsigned *keys, unsigned *digests, unsigned *work,
                                    size_t n, int rounds) {
    /* TODO 7 (about 14 lines): create the streams, call queue_chunks, then wait for each stream
     * and destroy it. */
    return cudaSuccess;
}
