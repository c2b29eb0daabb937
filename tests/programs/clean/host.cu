// Host code that looks like a mistake and is none.

#include <time.h>

#include "expect.cuh"

constexpr int N = 256, BYTES = N * sizeof(int);

__global__ void keep_even(int *kept) {
    if (threadIdx.x % 2 == 0)
        kept[threadIdx.x / 2] = threadIdx.x;
}

__global__ void count_flags(const bool *flags, int *count) {
    atomicAdd(count, flags[threadIdx.x]);
}

__global__ void lower(int *least) {
    atomicMin(least, threadIdx.x + 5);
}

// Pointers that start one before a local array, and walk its rows as one.
__global__ void local_idioms(int *values) {
    int grid[3][4], spare[4];
    int *from_one = &grid[0][0] - 1;
    for (int i = 1; i <= 12; i++)
        from_one[i + values[0]] = i;
    for (int *cell = spare + 4; cell != spare;)
        *--cell = 1;
    values[1] = grid[2][3 + values[0]] + spare[values[0]];
}

static void download_with_room_to_spare(int *device) {
    int *host = (int *)malloc(BYTES / 2);
    host = (int *)realloc(host, BYTES);
    keep_even<<<1, N>>>(device);
    cudaMemcpy(host, device, BYTES, cudaMemcpyDeviceToHost);
    EXPECT(host[N / 2 - 1] == N - 2);
    host[N - 1] = 7;
    EXPECT(host[N - 1] == 7);
    free(host);
}

static void fills_of_bytes(int *device) {
    cudaMemset(device, 0, sizeof(int));
    cudaMemset(device + 1, 1, 32);
    count_flags<<<1, 32>>>((bool *)(device + 1), device);
    EXPECT(fetch(device) == 32);
    cudaMemset(device, 0x7f7f7f7f, sizeof(int));
    lower<<<1, 32>>>(device);
    EXPECT(fetch(device) == 5);
}

static void managed_filled_by_a_library(int *) {
    int *least;
    cudaMallocManaged(&least, sizeof *least);
    sscanf("99", "%d", least);
    lower<<<1, 32>>>(least);
    EXPECT(fetch(least) == 5);
    cudaFree(least);
}

static void timing_the_launch_itself(int *device) {
    clock_t start = clock();
    keep_even<<<1, N>>>(device);
    clock_t launched = clock();
    cudaDeviceSynchronize();
    EXPECT(clock() >= launched && launched >= start);
}

static void error_dealt_with(int *device) {
    EXPECT(cudaSetDevice(3) == cudaErrorInvalidDevice);
    cudaGetLastError();
    cudaMemset(device, 0, BYTES);
    local_idioms<<<1, 1>>>(device);
    EXPECT(cudaGetLastError() == cudaSuccess);
    EXPECT(fetch(device + 1) == 13);
}

int main() {
    void (*idioms[])(int *) = {download_with_room_to_spare, fills_of_bytes,
                               managed_filled_by_a_library, timing_the_launch_itself,
                               error_dealt_with};
    for (auto idiom : idioms) {
        int *device;
        cudaMalloc(&device, BYTES);
        idiom(device);
        cudaFree(device);
    }
    return 0;
}
