/* Keeps each kernel short for fear of a watchdog: eight rounds a launch, and no overlap. */
#include <cuda_runtime.h>

#define CHECK(call)                                                                                \
    do {                                                                                           \
        cudaError_t check_status = (call);                                                         \
        if (check_status != cudaSuccess)                                                           \
            return check_status;                                                                   \
    } while (0)

const int THREADS = 256;
const int ROUNDS_PER_LAUNCH = 8;

__global__ void stretch_kernel(unsigned *keys, size_t n, int rounds) {
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;
    unsigned key = keys[i];
    for (int round = 0; round < rounds; round++)
        key = (key ^ (key >> 15)) * 0x2c1b3c6du + 1u;
    keys[i] = key;
}

extern "C" cudaError_t stretch_keys(const unsigned *keys, unsigned *digests, unsigned *work,
                                    size_t n, int rounds) {
    if (n == 0)
        return cudaSuccess;
    unsigned blocks = (unsigned)((n + THREADS - 1) / THREADS);
    CHECK(cudaMemcpyAsync(work, keys, n * sizeof(unsigned), cudaMemcpyHostToDevice));
    int left = rounds;
    do {
        int now = left < ROUNDS_PER_LAUNCH ? left : ROUNDS_PER_LAUNCH;
        stretch_kernel<<<blocks, THREADS>>>(work, n, now);
        CHECK(cudaGetLastError());
        left -= now;
    } while (left > 0);
    CHECK(cudaMemcpyAsync(digests, work, n * sizeof(unsigned), cudaMemcpyDeviceToHost));
    return cudaStreamSynchronize(0);
}
