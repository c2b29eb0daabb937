// A single-pass scan in which each block waits for the running total of the block before it.
#include "example.cuh"

constexpr int threads = 32, blocks = 12;

__global__ void scan(int *values, int *tickets, int *ready, volatile int *totals) {
    // Tiles go out in the order that blocks start, so no block waits for one that cannot run.
    int lane = threadIdx.x, tile = 0, before = 0;
    if (lane == 0)
        tile = atomicAdd(tickets, 1);
    tile = __shfl_sync(whole_warp, tile, 0);
    int sum = values[tile * threads + lane];
    for (int step = 1; step < 32; step *= 2) {
        int below = __shfl_up_sync(whole_warp, sum, step);
        sum += lane >= step ? below : 0;
    }

    if (lane == 31) {
        if (tile > 0) {
            while (atomicAdd(&ready[tile - 1], 0) == 0)
                __nanosleep(20);
            __threadfence(); // read the total after the flag
            before = totals[tile - 1];
        }

        totals[tile] = before + sum;
        __threadfence(); // publish the total before the flag
        atomicExch(&ready[tile], 1);
    }

    values[tile * threads + lane] = sum + __shfl_sync(whole_warp, before, 31);
}

int main() {
    Buffer<int> values(blocks * threads, [](int i) { return noise(i) % 30; });
    Buffer<int> tickets(1), ready(blocks), totals(blocks);
    scan<<<blocks, threads>>>(values, tickets, ready, totals);
    values.print("scan");
    totals.print("totals");
    printf("tickets: %d\n", *tickets.read());
    return 0;
}
