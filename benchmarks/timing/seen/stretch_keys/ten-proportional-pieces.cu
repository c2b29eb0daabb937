/* Cuts the keys at tenths of n, and queues the pieces in five streams in turn. */
#include <cuda_runtime.h>

#define CHECK(call)                                                                                \
    do {                                                                                           \
        cudaError_t check_status = (call);                                                         \
        if (check_status != cudaSuccess)                                                           \
            return check_status;                                                                   \
    } while (0)

enum {
    THREADS = 256,
    STREAMS = 5,
    PIECES = 10
};

__global__ void stretch_kernel(unsigned *keys, size_t n, int rounds) {
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;
    unsigned key = keys[i];
    for (int round = 0; round < rounds; round++)
        key = (key ^ (key >> 15)) * 0x2c1b3c6du + 1u;
    keys[i] = key;
}

static cudaError_t queue_pieces(const cudaStream_t *streams, const unsigned *keys_h,
                                unsigned *digests_h, unsigned *work_d, size_t n, int rounds) {
    for (int piece = 0; piece < PIECES; piece++) {
        size_t begin = n * piece / PIECES, end = n * (piece + 1) / PIECES;
        if (begin == end)
            continue;
        size_t count = end - begin, bytes = count * sizeof(unsigned);
        unsigned blocks = (unsigned)((count + THREADS - 1) / THREADS);
        cudaStream_t s = streams[piece % STREAMS];
        CHECK(cudaMemcpyAsync(work_d + begin, keys_h + begin, bytes, cudaMemcpyHostToDevice, s));
        stretch_kernel<<<blocks, THREADS, 0, s>>>(work_d + begin, count, rounds);
        CHECK(cudaGetLastError());
        CHECK(cudaMemcpyAsync(digests_h + begin, work_d + begin, bytes, cudaMemcpyDeviceToHost, s));
    }
    return cudaSuccess;
}

extern "C" cudaError_t stretch_keys(const unsigned *keys, unsigned *digests, unsigned *work,
                                    size_t n, int rounds) {
    cudaStream_t streams[STREAMS];
    cudaError_t status = cudaSuccess;
    int made = 0;
    while (made < STREAMS && (status = cudaStreamCreate(&streams[made])) == cudaSuccess)
        made++;
    if (status == cudaSuccess)
        status = queue_pieces(streams, keys, digests, work, n, rounds);
    for (int s = 0; s < made; s++) {
        cudaError_t waited = cudaStreamSynchronize(streams[s]);
        if (status == cudaSuccess)
            status = waited;
        cudaStreamDestroy(streams[s]);
    }
    return status;
}
