/* Chunks of 1 MiB alternate between two streams, with one wait for the device at the end. */
#include <algorithm>
#include <cuda_runtime.h>

#define CHECK(call)                                                                                \
    do {                                                                                           \
        cudaError_t check_status = (call);                                                         \
        if (check_status != cudaSuccess)                                                           \
            return check_status;                                                                   \
    } while (0)

constexpr size_t CHUNK_KEYS = (1 << 20) / sizeof(unsigned);
constexpr unsigned BLOCK = 128;

__global__ void stretch_kernel(unsigned *keys, size_t n, int rounds) {
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;
    unsigned key = keys[i];
    for (int round = 0; round < rounds; round++)
        key = (key ^ (key >> 15)) * 0x2c1b3c6du + 1u;
    keys[i] = key;
}

struct Stream {
    cudaStream_t handle = nullptr;
    ~Stream() {
        if (handle)
            cudaStreamDestroy(handle);
    }
};

extern "C" cudaError_t stretch_keys(const unsigned *keys, unsigned *digests, unsigned *work,
                                    size_t n, int rounds) {
    Stream even, odd;
    CHECK(cudaStreamCreate(&even.handle));
    CHECK(cudaStreamCreate(&odd.handle));
    for (size_t at = 0; at < n; at += CHUNK_KEYS) {
        cudaStream_t stream = at / CHUNK_KEYS % 2 ? odd.handle : even.handle;
        size_t count = std::min(CHUNK_KEYS, n - at);
        size_t bytes = count * sizeof(unsigned);
        unsigned blocks = (unsigned)((count + BLOCK - 1) / BLOCK);
        CHECK(cudaMemcpyAsync(work + at, keys + at, bytes, cudaMemcpyDefault, stream));
        stretch_kernel<<<blocks, BLOCK, 0, stream>>>(work + at, count, rounds);
        CHECK(cudaGetLastError());
        CHECK(cudaMemcpyAsync(digests + at, work + at, bytes, cudaMemcpyDefault, stream));
    }
    return cudaDeviceSynchronize();
}
