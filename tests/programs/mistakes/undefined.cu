// Undefined behaviour other than races. Each has a twin of the same name in clean/undefined.cu.
// status: 1
#include <cstring>
#include <cuda_pipeline.h>

#include "../clean/expect.cuh"

__global__ void own_lane_in_mask(int *out) {
    // expect barrier-divergence: leaves it out
    out[threadIdx.x] = __shfl_xor_sync(0xffff, threadIdx.x, 1);
}

__global__ void named_lanes_vote(int *out) {
    int votes = 0;
    if (threadIdx.x < 16)
        // expect barrier-divergence: names lanes that never come
        votes = __ballot_sync(ALL, threadIdx.x % 2);
    out[threadIdx.x] = votes;
}

__global__ void named_lanes_shuffle(int *out) {
    if (threadIdx.x >= 20)
        return;
    int sum = threadIdx.x;
    for (int step = 16; step > 0; step /= 2)
        // expect barrier-divergence: it never makes the call
        sum += __shfl_down_sync(ALL, sum, step);
    if (threadIdx.x == 0)
        *out = sum;
}

__global__ void same_count_of_barriers(int *out) {
    for (int i = 0; i < (threadIdx.x < 32 ? 2 : 1); i++)
        // expect barrier-divergence: go past a barrier
        __syncthreads();
    out[threadIdx.x] = threadIdx.x;
}

__device__ __noinline__ void store_and_wait(int *cell, int value) {
    *cell = value;
    // expect barrier-divergence: wait at different barriers
    __syncthreads();
}

__global__ void one_call_of_barrier(int *out) {
    if (threadIdx.x < 32) {
        store_and_wait(out + threadIdx.x, 1);
        out[threadIdx.x + 64] = 1;
    } else {
        store_and_wait(out + threadIdx.x, 2);
        atomicAdd(out + 128, 2);
    }
}

__global__ void copy_waited_for(int *cells) {
    __shared__ int stage[64];
    // other side
    __pipeline_memcpy_async(&stage[threadIdx.x], &cells[threadIdx.x], sizeof(int));
    __pipeline_commit();
    __syncthreads();
    // expect shared-race: does not wait for a copy
    cells[64 + threadIdx.x] = stage[63 - threadIdx.x];
}

__global__ void barrier_after_wait(int *cells) {
    __shared__ int stage[64];
    // other side
    __pipeline_memcpy_async(&stage[threadIdx.x], &cells[threadIdx.x], sizeof(int));
    __pipeline_commit();
    __syncthreads();
    __pipeline_wait_prior(0);
    // expect shared-race: with no barrier between
    cells[64 + threadIdx.x] = stage[threadIdx.x ^ 1];
}

__global__ void latest_group_waited_for(int *cells) {
    __shared__ int stage[64];
    for (int half = 0; half < 2; half++) {
        // other side
        __pipeline_memcpy_async(&stage[32 * half + threadIdx.x], &cells[threadIdx.x], sizeof(int));
        __pipeline_commit();
    }
    __pipeline_wait_prior(1);
    cells[64 + threadIdx.x] = stage[threadIdx.x];
    // expect shared-race: does not wait for a copy
    cells[96 + threadIdx.x] = stage[32 + threadIdx.x];
}

__global__ void local_array_cleared(int *keys) {
    int seen[8];
    for (int i = 0; i < 16; i++)
        // expect uninitialized-read: a local array
        seen[keys[i] % 8] += 1;
    keys[64] = seen[keys[0]];
}

__global__ void one_extern_array(int *out) {
    extern __shared__ int low[];
    extern __shared__ int high[];
    low[threadIdx.x] = threadIdx.x;
    // expect shared-alias: `high[63]` overwrites `low[63]`
    high[threadIdx.x] = threadIdx.x + 10;
    __syncthreads();
    out[threadIdx.x] = high[63 - threadIdx.x] - low[63 - threadIdx.x];
}

__global__ void extern_arrays_swapped(int *out) {
    extern __shared__ int ping[];
    extern __shared__ int pong[];
    int *from = ping, *to = pong;
    from[threadIdx.x] = threadIdx.x;
#pragma unroll 1
    for (int step = 0; step < out[255] + 3; step++) {
        __syncthreads();
        // expect shared-race: arrays all start at the same address
        to[threadIdx.x] = from[63 - threadIdx.x] + threadIdx.x;
        int *filled = to;
        to = from;
        from = filled;
    }
    out[threadIdx.x] = from[threadIdx.x];
}

__global__ void float_literals(int *out) {
    float x = threadIdx.x;
    for (int i = 0; i < 400; i++)
        // expect double-precision: write `0.5f`
        x = 0.9 * x + 0.1 / (x + 1.3);
    atomicAdd(out, x > 1);
}

struct Shape {
    __host__ __device__ virtual int sides() const {
        return 4;
    }
};

__global__ void built_on_device(const Shape *shape, int *out) {
    // expect host-pointer: was built on the host
    *out = shape->sides();
}

__global__ void double_all(float *values) {
    // expect uninitialized-read: before anything has written it
    values[threadIdx.x] *= 2;
}

// NaN passes this test, and the memory that it came from is reported all the same.
static void unwritten_memory_compared() {
    float values[4];
    cudaMemcpy(values, unset<float>(4), sizeof values, cudaMemcpyDeviceToHost);
    // expect uninitialized-read: nothing on the device wrote it
    EXPECT(!(values[1] - 1 > 1e-3f));
    float *pinned;
    cudaMallocHost(&pinned, 4 * sizeof(float));
    // expect uninitialized-read: new pinned memory is not zero
    EXPECT(!(pinned[1] - 1 > 1e-3f));
    float *uploaded = unset<float>(4), downloaded[8], copied[8];
    cudaMemcpy(uploaded, pinned, 4 * sizeof(float), cudaMemcpyHostToDevice);
    double_all<<<1, 4>>>(uploaded);
    cudaMemcpy(downloaded, unset<float>(8), sizeof downloaded, cudaMemcpyDeviceToHost);
    memmove(copied, downloaded, sizeof copied);
    // expect uninitialized-read: nothing on the device wrote it
    EXPECT(!(copied[1] - 1 > 1e-3f));
}

static void copy_within_array() {
    int *cells = zeros(64);
    // expect invalid-copy: overlap
    cudaMemcpy(cells + 4, cells, 60 * sizeof(int), cudaMemcpyDeviceToDevice);
}

static void copies_fit() {
    int first[16];
    static int kept[16];
    // expect invalid-copy: a variable on the host's stack
    cudaMemcpy(first, zeros(128), 128 * sizeof(int), cudaMemcpyDeviceToHost);
    // expect invalid-copy: a static variable on the host
    cudaMemcpy(zeros(17), kept, 17 * sizeof(int), cudaMemcpyHostToDevice);
}

static void download(void *to, size_t bytes) {
    // expect invalid-copy: it needs 44 bytes, and at most 40 are left
    cudaMemcpy(to, zeros(16), bytes, cudaMemcpyDeviceToHost);
}

// None of these reaches the end of the frame.
static void copies_fit_among_neighbours() {
    int total, row[10], table[3][5] = {};
    struct {
        double sum;
        int count;
    } results[2];
    download(row, 11 * sizeof(int));
    // expect invalid-copy: it needs 8 bytes, and at most 4 are left
    cudaMemcpy(&total, zeros(2), sizeof(long), cudaMemcpyDeviceToHost);
    // expect invalid-copy: it needs 24 bytes, and at most 20 are left
    cudaMemcpy(zeros(6), table[2], 6 * sizeof(int), cudaMemcpyHostToDevice);
    // expect invalid-copy: it needs 32 bytes, and at most 16 are left
    cudaMemcpy(&results[1], zeros(8), sizeof results, cudaMemcpyDeviceToHost);
    for (int turn = 0; turn < 1; turn++) {
        int large[64] = {};
        cudaMemcpy(zeros(64), large, sizeof large, cudaMemcpyHostToDevice);
    }
    for (int turn = 0; turn < 1; turn++) {
        int small[16];
        // expect invalid-copy: it needs 256 bytes, and at most 64 are left
        cudaMemcpy(small, zeros(64), 64 * sizeof(int), cudaMemcpyDeviceToHost);
    }
}

static void events_in_own_stream() {
    int *cells = zeros(64);
    cudaStream_t work;
    cudaEvent_t from, to;
    float milliseconds;
    cudaStreamCreateWithFlags(&work, cudaStreamNonBlocking);
    cudaEventCreate(&from);
    cudaEventCreate(&to);
    cudaDeviceSynchronize();
    cudaEventRecord(from);
    cudaMemsetAsync(cells, 1, 64 * sizeof(int), work);
    cudaEventRecord(to);
    cudaEventSynchronize(to);
    // expect early-timer: it is in another stream
    cudaEventElapsedTime(&milliseconds, from, to);
}

struct Buffer {
    int *cells = zeros(1);
    ~Buffer() {
        // expect invalid-free: `cudaDeviceReset` has already destroyed
        cudaFree(cells);
    }
};

#define ALONE(...) (__VA_ARGS__, cudaDeviceReset())

int main() {
    ALONE(own_lane_in_mask<<<1, 32>>>(zeros(256)));
    ALONE(named_lanes_vote<<<1, 32>>>(zeros(256)));
    ALONE(named_lanes_shuffle<<<1, 32>>>(zeros(256)));
    ALONE(same_count_of_barriers<<<1, 64>>>(zeros(256)));
    ALONE(one_call_of_barrier<<<1, 64>>>(zeros(256)));
    ALONE(copy_waited_for<<<1, 64>>>(zeros(256)));
    ALONE(barrier_after_wait<<<1, 64>>>(zeros(256)));
    ALONE(latest_group_waited_for<<<1, 32>>>(zeros(256)));
    ALONE(local_array_cleared<<<1, 1>>>(zeros(256)));
    ALONE(one_extern_array<<<1, 64, 128 * sizeof(int)>>>(zeros(256)));
    ALONE(extern_arrays_swapped<<<1, 64, 128 * sizeof(int)>>>(zeros(256)));
    ALONE(float_literals<<<1, 512>>>(zeros(256)));
    Shape shape, *copy = unset<Shape>(1);
    cudaMemcpy(copy, &shape, sizeof shape, cudaMemcpyHostToDevice);
    ALONE(built_on_device<<<1, 1>>>(copy, zeros(1)));
    unwritten_memory_compared();
    copy_within_array();
    copies_fit();
    copies_fit_among_neighbours();
    events_in_own_stream();
    Buffer buffer;
    cudaDeviceReset();
    return 0;
}
