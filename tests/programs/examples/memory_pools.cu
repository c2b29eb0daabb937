// Stream-ordered allocations from the default pool and a private one, freed in another stream.
#include "example.cuh"

constexpr int n = 256;

__global__ void fill(int *values, int round) {
    values[threadIdx.x] = noise(threadIdx.x, round) % 100;
}

__global__ void accumulate(int *totals, const int *values) {
    totals[threadIdx.x] += values[threadIdx.x];
}

int main() {
    cudaStream_t producer, consumer;
    cudaEvent_t filled;
    CHECK(cudaStreamCreate(&producer));
    CHECK(cudaStreamCreate(&consumer));
    CHECK(cudaEventCreateWithFlags(&filled, cudaEventDisableTiming));

    cudaMemPool_t standard, own;
    cudaMemPoolProps properties = {};
    properties.allocType = cudaMemAllocationTypePinned;
    properties.location = {cudaMemLocationTypeDevice, 0};
    CHECK(cudaMemPoolCreate(&own, &properties));
    CHECK(cudaDeviceGetDefaultMemPool(&standard, 0));
    uint64_t threshold = 1 << 20, read_back = 0, used = 1;
    CHECK(cudaMemPoolSetAttribute(standard, cudaMemPoolAttrReleaseThreshold, &threshold));
    CHECK(cudaMemPoolGetAttribute(standard, cudaMemPoolAttrReleaseThreshold, &read_back));
    printf("threshold: %llu\n", Bits(read_back));

    Buffer<int> totals(n);
    for (int round = 0; round < 4; round++) {
        int *scratch;
        if (round % 2)
            CHECK(cudaMallocFromPoolAsync(&scratch, n * sizeof(int), own, producer));
        else
            CHECK(cudaMallocAsync(&scratch, n * sizeof(int), producer));
        fill<<<1, n, 0, producer>>>(scratch, round);
        CHECK(cudaEventRecord(filled, producer));
        CHECK(cudaStreamWaitEvent(consumer, filled));
        accumulate<<<1, n, 0, consumer>>>(totals, scratch);
        CHECK(cudaFreeAsync(scratch, consumer));
    }

    CHECK(cudaStreamSynchronize(consumer));
    totals.print("totals");
    CHECK(cudaMemPoolGetAttribute(own, cudaMemPoolAttrUsedMemCurrent, &used));
    printf("still in use: %llu\n", Bits(used));
    CHECK(cudaMemPoolTrimTo(standard, 0));
    CHECK(cudaMemPoolDestroy(own));
    CHECK(cudaEventDestroy(filled));
    CHECK(cudaStreamDestroy(producer));
    CHECK(cudaStreamDestroy(consumer));
    return 0;
}
