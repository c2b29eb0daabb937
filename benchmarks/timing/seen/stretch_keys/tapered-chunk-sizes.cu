/* Small chunks at both ends shorten the time without overlap; large ones between save calls. */
#include <cuda_runtime.h>

#define CHECK(call)                                                                                \
    do {                                                                                           \
        cudaError_t check_status = (call);                                                         \
        if (check_status != cudaSuccess)                                                           \
            return check_status;                                                                   \
    } while (0)

constexpr int THREADS = 256, STREAMS = 4, SHARES = 64;

/* Each chunk's size, out of SHARES. */
static const int PLAN[] = {1, 2, 3, 4, 6, 8, 10, 10, 8, 5, 4, 2, 1};

__global__ void stretch_kernel(unsigned *keys, size_t n, int rounds) {
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;
    unsigned key = keys[i];
    for (int round = 0; round < rounds; round++)
        key = (key ^ (key >> 15)) * 0x2c1b3c6du + 1u;
    keys[i] = key;
}

static cudaError_t queue_plan(const cudaStream_t *streams, const unsigned *keys, unsigned *digests,
                              unsigned *work, size_t n, int rounds) {
    size_t blocks_per_share = (n + SHARES * THREADS - 1) / (SHARES * THREADS);
    size_t at = 0;
    for (int chunk = 0; at < n; chunk++) {
        size_t count = PLAN[chunk] * blocks_per_share * THREADS;
        if (count > n - at)
            count = n - at;
        size_t bytes = count * sizeof *keys;
        unsigned blocks = (unsigned)((count + THREADS - 1) / THREADS);
        cudaStream_t s = streams[chunk % STREAMS];
        CHECK(cudaMemcpyAsync(work + at, keys + at, bytes, cudaMemcpyHostToDevice, s));
        stretch_kernel<<<blocks, THREADS, 0, s>>>(work + at, count, rounds);
        CHECK(cudaGetLastError());
        CHECK(cudaMemcpyAsync(digests + at, work + at, bytes, cudaMemcpyDeviceToHost, s));
        at += count;
    }
    return cudaSuccess;
}

extern "C" cudaError_t stretch_keys(const unsigned *keys, unsigned *digests, unsigned *work,
                                    size_t n, int rounds) {
    cudaStream_t streams[STREAMS] = {};
    cudaError_t status = cudaSuccess;
    for (int s = 0; s < STREAMS && status == cudaSuccess; s++)
        status = cudaStreamCreate(&streams[s]);
    if (status == cudaSuccess)
        status = queue_plan(streams, keys, digests, work, n, rounds);
    cudaError_t waited = cudaDeviceSynchronize();
    for (cudaStream_t s : streams)
        if (s)
            cudaStreamDestroy(s);
    return status != cudaSuccess ? status : waited;
}
