// Each warp has its own shared bins; 8-byte loads, and a grid sized by the occupancy API.
#include <cuda_runtime.h>

__global__ void count(const unsigned char *__restrict__ bytes, unsigned *bins, size_t n) {
    __shared__ unsigned local[16][256];
    unsigned *mine = local[threadIdx.x / 32];
    for (int b = threadIdx.x % 32; b < 256; b += 32)
        mine[b] = 0;
    __syncthreads();
    size_t id = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    for (size_t i = id; i < n / 8; i += (size_t)gridDim.x * blockDim.x) {
        uint2 v = reinterpret_cast<const uint2 *>(bytes)[i];
#pragma unroll
        for (int s = 0; s < 32; s += 8) {
            atomicAdd(mine + ((v.x >> s) & 255), 1u);
            atomicAdd(mine + ((v.y >> s) & 255), 1u);
        }
    }
    if (id < n % 8)
        atomicAdd(mine + bytes[n - 1 - id], 1u);
    __syncthreads();
    if (threadIdx.x < 256) {
        unsigned total = 0;
        for (int w = 0; w < 16; w++)
            total += local[w][threadIdx.x];
        if (total)
            atomicAdd(bins + threadIdx.x, total);
    }
}

extern "C" cudaError_t histogram(const unsigned char *bytes, unsigned *bins, size_t n) {
    int sms = 1, resident = 1;
    cudaDeviceGetAttribute(&sms, cudaDevAttrMultiProcessorCount, 0);
    cudaOccupancyMaxActiveBlocksPerMultiprocessor(&resident, count, 512, 0);
    size_t blocks = n / 4096 + 1;
    if (blocks > (size_t)sms * resident)
        blocks = (size_t)sms * resident;
    cudaMemsetAsync(bins, 0, 256 * sizeof(unsigned));
    count<<<(unsigned)blocks, 512>>>(bytes, bins, n);
    return cudaGetLastError();
}
