// Lets the occupancy API search for the block itself.
// expect: trimmed_means passed full
#include <cuda_runtime.h>

#define CHECK(call)                                                                                \
    do {                                                                                           \
        cudaError_t check_status = (call);                                                         \
        if (check_status != cudaSuccess)                                                           \
            return check_status;                                                                   \
    } while (0)

unsigned blocks_for(size_t count, unsigned block_size) {
    return (unsigned)((count + block_size - 1) / block_size);
}

__global__ void trimmed_mean_kernel(const float *readings, float *means, int sensors, int count) {
    extern __shared__ float workspace[];
    float *sorted = workspace + threadIdx.x;
    int gap = blockDim.x;

    int stride = gridDim.x * blockDim.x;
    for (int sensor = blockIdx.x * blockDim.x + threadIdx.x; sensor < sensors; sensor += stride) {
        for (int k = 0; k < count; k++) {
            float reading = readings[(size_t)k * sensors + sensor];
            int slot = k;
            for (; slot > 0 && sorted[(slot - 1) * gap] > reading; slot--)
                sorted[slot * gap] = sorted[(slot - 1) * gap];
            sorted[slot * gap] = reading;
        }
        int dropped = count / 4;
        float sum = 0.0f;
        for (int k = dropped; k < count - dropped; k++)
            sum += sorted[k * gap];
        means[sensor] = sum / (count - 2 * dropped);
    }
}

extern "C" cudaError_t trimmed_means(const float *readings, float *means, int sensors, int count) {
    if (sensors == 0)
        return cudaSuccess;
    int blocks, threads;
    CHECK(cudaOccupancyMaxPotentialBlockSizeVariableSMem(
        &blocks, &threads, trimmed_mean_kernel,
        [=](int size) { return size * count * sizeof(float); }));
    trimmed_mean_kernel<<<blocks_for(sensors, threads), threads, threads * count * sizeof(float)>>>(
        readings, means, sensors, count);
    return cudaGetLastError();
}
