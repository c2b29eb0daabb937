// Finds the lanes with equal bytes by eight ballots, so that one of them can add for the group.
#include <cuda_runtime.h>

const unsigned ALL_LANES = 0xffffffffu;

__device__ unsigned lanes_with(unsigned value, bool present) {
    unsigned same = __ballot_sync(ALL_LANES, present);
    for (int bit = 0; bit < 8; bit++) {
        bool set = (value >> bit) & 1;
        unsigned votes = __ballot_sync(ALL_LANES, set);
        same &= set ? votes : ~votes;
    }
    return same;
}

__global__ void grouped_count(const unsigned char *bytes, unsigned *bins, size_t n) {
    __shared__ unsigned mine[256];
    mine[threadIdx.x] = 0;
    __syncthreads();

    int lane = threadIdx.x % 32;
    for (size_t base = (size_t)blockIdx.x * 256; base < n; base += (size_t)gridDim.x * 256) {
        bool present = base + threadIdx.x < n;
        unsigned value = present ? bytes[base + threadIdx.x] : 0;
        unsigned group = lanes_with(value, present);
        if (present && lane == __ffs(group) - 1)
            atomicAdd(&mine[value], __popc(group));
    }
    __syncthreads();
    atomicAdd(&bins[threadIdx.x], mine[threadIdx.x]);
}

extern "C" cudaError_t histogram(const unsigned char *bytes, unsigned *bins, size_t n) {
    cudaMemset(bins, 0, 256 * sizeof(unsigned));
    grouped_count<<<512, 256>>>(bytes, bins, n);
    return cudaGetLastError();
}
