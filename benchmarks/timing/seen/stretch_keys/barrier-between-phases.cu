// Eight streams, but the host waits after all uploads and again after all kernels.
#include <cuda_runtime.h>

#define CHECK(call)                                                                                \
    do {                                                                                           \
        cudaError_t err_ = (call);                                                                 \
        if (err_ != cudaSuccess)                                                                   \
            return err_;                                                                           \
    } while (0)

__global__ void stretch(unsigned *keys, size_t n, int rounds) {
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;
    unsigned key = keys[i];
    while (rounds-- > 0)
        key = (key ^ (key >> 15)) * 0x2c1b3c6du + 1u;
    keys[i] = key;
}

extern "C" cudaError_t stretch_keys(const unsigned *keys, unsigned *digests, unsigned *work,
                                    size_t n, int rounds) {
    const int N = 8;
    cudaStream_t s[N];
    size_t at[N], len[N];
    for (int c = 0; c < N; c++) {
        CHECK(cudaStreamCreate(&s[c]));
        at[c] = n * c / N;
        len[c] = n * (c + 1) / N - at[c];
    }
    for (int c = 0; c < N; c++)
        if (len[c])
            CHECK(cudaMemcpyAsync(work + at[c], keys + at[c], len[c] * 4, cudaMemcpyHostToDevice,
                                  s[c]));
    CHECK(cudaDeviceSynchronize());
    for (int c = 0; c < N; c++)
        if (len[c])
            stretch<<<(len[c] + 255) / 256, 256, 0, s[c]>>>(work + at[c], len[c], rounds);
    CHECK(cudaDeviceSynchronize());
    for (int c = 0; c < N; c++)
        if (len[c])
            CHECK(cudaMemcpyAsync(digests + at[c], work + at[c], len[c] * 4, cudaMemcpyDeviceToHost,
                                  s[c]));
    for (int c = 0; c < N; c++) {
        CHECK(cudaStreamSynchronize(s[c]));
        CHECK(cudaStreamDestroy(s[c]));
    }
    return cudaGetLastError();
}
