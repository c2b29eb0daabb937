// Upload, compute and download in three streams with priorities, reusing two buffers by events.
#include "example.cuh"

constexpr int chunks = 6, chunk = 128, bytes = chunk * sizeof(int);

enum Stage {
    upload,
    compute,
    download,
    stages
};

__global__ void square(int *values) {
    values[threadIdx.x] *= values[threadIdx.x];
}

int main() {
    int least, greatest, priority, *host;
    CHECK(cudaDeviceGetStreamPriorityRange(&least, &greatest));
    cudaStream_t streams[stages];
    cudaEvent_t done[stages][2];
    for (int s = 0; s < stages; s++) {
        CHECK(cudaStreamCreateWithPriority(&streams[s], cudaStreamNonBlocking,
                                           s == compute ? greatest : least));
        for (cudaEvent_t &event : done[s])
            CHECK(cudaEventCreate(&event));
    }

    CHECK(cudaStreamGetPriority(streams[compute], &priority));
    printf("compute has the greatest priority: %d\n", priority == greatest);
    CHECK(cudaMallocHost(&host, chunks * bytes));
    for (int i = 0; i < chunks * chunk; i++)
        host[i] = noise(i) % 1000;
    Buffer<int> slots(2 * chunk);
    CHECK(
        cudaDeviceSynchronize()); // non-blocking streams would not wait for the buffer's first copy

    for (int c = 0; c < chunks; c++)
        for (int s = 0; s < stages; s++) {
            int *slot = slots.device + c % 2 * chunk, *part = host + c * chunk;
            // An upload waits for its slot's last download; an event never recorded counts as done.
            CHECK(cudaStreamWaitEvent(streams[s], done[(s + stages - 1) % stages][c % 2]));
            if (s == upload)
                CHECK(cudaMemcpyAsync(slot, part, bytes, cudaMemcpyHostToDevice, streams[s]));
            else if (s == compute)
                square<<<1, chunk, 0, streams[s]>>>(slot);
            else
                CHECK(cudaMemcpyAsync(part, slot, bytes, cudaMemcpyDeviceToHost, streams[s]));
            CHECK(cudaEventRecord(done[s][c % 2], streams[s]));
        }

    while (cudaEventQuery(done[download][(chunks - 1) % 2]) == cudaErrorNotReady)
        continue;
    for (int c = 0; c < chunks; c++)
        print_digest("chunk", host + c * chunk, chunk);
    float elapsed;
    CHECK(cudaEventElapsedTime(&elapsed, done[upload][0], done[download][1]));
    printf("time ran forwards: %d\n", elapsed >= 0);

    for (int s = 0; s < stages; s++) {
        for (cudaEvent_t event : done[s])
            CHECK(cudaEventDestroy(event));
        CHECK(cudaStreamDestroy(streams[s]));
    }

    CHECK(cudaFreeHost(host));
    return 0;
}
