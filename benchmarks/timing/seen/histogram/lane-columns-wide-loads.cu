// Every lane has its own column of shared bins, so atomics never conflict; loads are 16 bytes.
#include <cuda_runtime.h>

__global__ void __launch_bounds__(512) count(const unsigned char *bytes, unsigned *bins, size_t n) {
    __shared__ unsigned table[256][32];
    int t = threadIdx.x, lane = t % 32;
    for (int b = t / 32; b < 256; b += 16)
        table[b][lane] = 0;
    __syncthreads();
    size_t id = blockIdx.x * 512 + t;
    for (size_t i = id; i < n / 16; i += gridDim.x * 512) {
        uint4 q = reinterpret_cast<const uint4 *>(bytes)[i];
        unsigned words[4] = {q.x, q.y, q.z, q.w};
#pragma unroll
        for (int k = 0; k < 16; k++)
            atomicAdd(&table[(words[k / 4] >> (k % 4 * 8)) & 255][lane], 1u);
    }
    if (id < n % 16)
        atomicAdd(&table[bytes[n - 1 - id]][lane], 1u);
    __syncthreads();
    if (t < 256) {
        unsigned sum = 0;
        for (int k = 0; k < 32; k++)
            sum += table[t][(t + k) % 32];
        if (sum)
            atomicAdd(bins + t, sum);
    }
}

extern "C" cudaError_t histogram(const unsigned char *bytes, unsigned *bins, size_t n) {
    int sms;
    cudaDeviceGetAttribute(&sms, cudaDevAttrMultiProcessorCount, 0);
    cudaMemsetAsync(bins, 0, 256 * sizeof(unsigned));
    size_t blocks = min(n / 8192 + 1, (size_t)4 * sms);
    count<<<blocks, 512>>>(bytes, bins, n);
    return cudaGetLastError();
}
