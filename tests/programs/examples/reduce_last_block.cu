// A one-launch reduction in which the last block to finish adds up the partial sums.
#include "example.cuh"

constexpr int threads = 64, blocks = 11;

__device__ unsigned finished;

__global__ void sum(const int *in, int n, volatile long long *partial, long long *total) {
    __shared__ long long part[threads];
    long long mine = 0;
    for (int i = global_thread(); i < n; i += blocks * threads)
        mine += in[i];
    part[threadIdx.x] = mine;
    for (int step = threads / 2; step > 0; step /= 2) {
        __syncthreads(); // the level below is complete
        if (threadIdx.x < step)
            part[threadIdx.x] += part[threadIdx.x + step];
    }

    if (threadIdx.x != 0)
        return;
    partial[blockIdx.x] = part[0];
    __threadfence(); // publish the sum before the ticket
    // atomicInc wraps to zero, which readies the counter for the next launch.
    if (atomicInc(&finished, blocks - 1) != blocks - 1)
        return;
    __threadfence(); // read the sums after the ticket
    long long all = 0;
    for (int b = 0; b < blocks; b++)
        all += partial[b];
    *total = all;
}

int main() {
    Buffer<int> in(5000, [](int i) { return int(noise(i) >> 1); });
    Buffer<long long> partial(blocks), total(1);
    for (int n = 5; n <= 5000; n *= 10) {
        sum<<<blocks, threads>>>(in, n, partial, total);
        printf("sum of %d: %lld\n", n, *total.read());
    }

    return 0;
}
