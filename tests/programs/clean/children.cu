// Correct idioms under dynamic parallelism.
#include "expect.cuh"

__global__ void increment(int *values) {
    values[threadIdx.x]++;
}

__global__ void add_up(const int *values, int *total) {
    atomicAdd(total, values[blockIdx.x * blockDim.x + threadIdx.x]);
}

// A tail launch sees the work of every block, and of every other child.
__global__ void tail_sees_all(int *values, int *total) {
    if (blockIdx.x == 0 && threadIdx.x == 0)
        add_up<<<gridDim.x, 64, 0, cudaStreamTailLaunch>>>(values, total);
    int *mine = values + blockIdx.x * 64;
    mine[threadIdx.x] = 1;
    __syncthreads();
    if (threadIdx.x == 63)
        increment<<<1, 64, 0, cudaStreamFireAndForget>>>(mine);
}

__global__ void passes_on(int *values) {
    increment<<<1, 64, 0, cudaStreamFireAndForget>>>(values);
}

// A grid is not complete until its children are, so the next in its stream sees their work.
__global__ void grandchildren(int *values, int *total) {
    for (int i = 0; i < 64; i++)
        values[i] = 1;
    passes_on<<<1, 1>>>(values);
    passes_on<<<1, 1>>>(values);
    add_up<<<1, 64>>>(values, total);
}

__global__ void rounds(int *values, int left) {
    values[blockIdx.x * 32 + threadIdx.x]++;
    if (left > 1 && blockIdx.x == 0 && threadIdx.x == 0)
        rounds<<<2, 32, 0, cudaStreamTailLaunch>>>(values, left - 1);
}

__global__ void stream_for_each_thread(int *values) {
    int *mine = values + threadIdx.x * 8;
    cudaStream_t stream;
    cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
    mine[0] = 10;
    increment<<<1, 8, 0, stream>>>(mine);
    increment<<<1, 8, 0, stream>>>(mine);
    cudaStreamDestroy(stream);
}

__global__ void last_block_launches(int *values, int *arrived, int *total) {
    values[blockIdx.x * 32 + threadIdx.x] = 3;
    __threadfence();
    __syncthreads();
    if (threadIdx.x == 0 && atomicAdd(arrived, 1) == gridDim.x - 1)
        add_up<<<gridDim.x, 32>>>(values, total);
}

__global__ void release(int *values) {
    free(values);
}

__global__ void on_the_heap(int *total) {
    int *values = (int *)malloc(32 * sizeof(int));
    for (int i = 0; i < 32; i++)
        values[i] = i;
    add_up<<<1, 32>>>(values, total);
    release<<<1, 1, 0, cudaStreamTailLaunch>>>(values);
}

// Each half is launched only once its parent has finished with the whole.
__global__ void divide(int *values, int count) {
    for (int i = 0; i < count; i++)
        values[i]++;
    if (count > 1) {
        divide<<<1, 1, 0, cudaStreamFireAndForget>>>(values, count / 2);
        divide<<<1, 1, 0, cudaStreamFireAndForget>>>(values + count / 2, count - count / 2);
    }
}

// As CUDA's documents describe these calls. On an H100, ones like them did nothing.
__global__ void fill_and_copy(int *values) {
    cudaMemsetAsync(values, 1, 8 * sizeof(int));
    increment<<<1, 8>>>(values);
    cudaMemcpyAsync(values + 8, values, 8 * sizeof(int), cudaMemcpyDeviceToDevice);
    increment<<<1, 16>>>(values);
}

int main() {
    int *totals = zeros(4);
    tail_sees_all<<<3, 64>>>(unset(192), totals);
    grandchildren<<<1, 1>>>(unset(64), totals + 1);
    last_block_launches<<<4, 32>>>(unset(128), zeros(1), totals + 2);
    on_the_heap<<<1, 2>>>(totals + 3);
    EXPECT(fetch(totals) == 384 && fetch(totals + 1) == 192);
    EXPECT(fetch(totals + 2) == 384 && fetch(totals + 3) == 992);

    int *values = zeros(64);
    rounds<<<2, 32>>>(values, 40);
    EXPECT(fetch(values + 63) == 40);
    stream_for_each_thread<<<1, 8>>>(values);
    EXPECT(fetch(values + 56) == 12);
    divide<<<1, 1>>>(values, 64);
    EXPECT(fetch(values + 63) == 49);

    values = unset(16);
    fill_and_copy<<<1, 1>>>(values);
    EXPECT(fetch(values) == 0x01010103 && fetch(values + 15) == 0x01010103);
    cudaDeviceReset();
}
