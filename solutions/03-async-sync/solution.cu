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
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n && values[i] < 0.0f)
        printf("negative at %d\n", i);
}

/* Device pointer. By the time this returns, a line has been printed for each negative value. */
extern "C" cudaError_t report_negatives(const float *values, int n) {
    if (n == 0)
        return cudaSuccess;
    report_kernel<<<blocks_for(n), THREADS>>>(values, n);
    CHECK(cudaGetLastError());
    /* The lines sit in a buffer on the device until a call such as this one fetches them. */
    return cudaDeviceSynchronize();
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
    CHECK(cudaMemsetAsync(total, 0, sizeof(float)));
    if (n == 0)
        return cudaSuccess;
    subtract_kernel<<<blocks_for(n), THREADS>>>(a, b, difference, n);
    CHECK(cudaGetLastError());
    /* Same stream, so this starts only when every block of subtract_kernel has finished. */
    dot_kernel<<<blocks_for(n), THREADS>>>(difference, difference, total, n);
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
    CHECK(cudaEventRecord(start));
    for (int repeat = 0; repeat < repeats; repeat++) {
        root_kernel<<<blocks_for(n), THREADS>>>(in, out, n);
        CHECK(cudaGetLastError()); /* says that the launch was accepted, and no more */
    }
    CHECK(cudaEventRecord(stop));
    /* `stop` has no time until the device reaches it. A kernel's fault surfaces here too. */
    CHECK(cudaEventSynchronize(stop));
    return cudaEventElapsedTime(milliseconds, start, stop);
}

/* Device pointers, but `milliseconds` is the host's: out[i] = sqrt(in[i]), launched `repeats`
 * times, and the time of all those launches together. A negative input makes it return an error.
 * n and repeats are at least 1. */
extern "C" cudaError_t time_roots(const float *in, float *out, size_t n, int repeats,
                                  float *milliseconds) {
    cudaEvent_t start, stop;
    CHECK(cudaEventCreate(&start));
    cudaError_t status = cudaEventCreate(&stop);
    if (status == cudaSuccess) {
        status = time_between(start, stop, in, out, n, repeats, milliseconds);
        status = first_error(status, cudaEventDestroy(stop));
    }
    return first_error(status, cudaEventDestroy(start));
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
    size_t chunk_length = (n + CHUNKS - 1) / CHUNKS;
    for (size_t first = 0; first < n; first += chunk_length) {
        size_t count = min(chunk_length, n - first), bytes = count * sizeof(unsigned);
        /* A chunk's three steps share a stream, which orders them; other chunks overlap them. */
        cudaStream_t stream = streams[first / chunk_length % STREAMS];
        unsigned *chunk_d = work_d + first;
        CHECK(cudaMemcpyAsync(chunk_d, keys_h + first, bytes, cudaMemcpyHostToDevice, stream));
        stretch_kernel<<<blocks_for(count), THREADS, 0, stream>>>(chunk_d, count, rounds);
        CHECK(cudaGetLastError());
        CHECK(cudaMemcpyAsync(digests_h + first, chunk_d, bytes, cudaMemcpyDeviceToHost, stream));
    }
    return cudaSuccess;
}

/* keys and digests are pinned host memory, and `work` is room for n values on the device.
 * digests[i] is keys[i] after stretch_kernel, and is complete on return. */
extern "C" cudaError_t stretch_keys(const unsigned *keys, unsigned *digests, unsigned *work,
                                    size_t n, int rounds) {
    cudaStream_t streams[STREAMS];
    cudaError_t status = cudaSuccess;
    int created = 0;
    while (created < STREAMS && status == cudaSuccess) {
        status = cudaStreamCreate(&streams[created]);
        if (status == cudaSuccess)
            created++;
    }
    if (status == cudaSuccess)
        status = queue_chunks(streams, keys, digests, work, n, rounds);

    for (int s = 0; s < created; s++) {
        cudaStream_t stream = streams[s];
        /* Destroying a stream does not wait for it, and the caller is about to read digests. */
        status = first_error(status, cudaStreamSynchronize(stream));
        status = first_error(status, cudaStreamDestroy(stream));
    }
    return status;
}
