// Correct idioms with streams, events, and memory that the host shares.
#include <cstring>

#include "expect.cuh"

constexpr int CHUNK = 101, CHUNKS = 6;

static cudaStream_t streams[2];

template <class T> __global__ void increment(T *values, int n) {
    if (threadIdx.x < n)
        values[threadIdx.x]++;
}

__global__ void add_up(const int *values, int *total) {
    atomicAdd(total, values[threadIdx.x]);
}

// Chunks of an odd number of bytes, so that two streams share a word where they meet.
static void chunks() {
    char *pinned, *device = unset<char>(CHUNK * CHUNKS);
    cudaMallocHost(&pinned, CHUNK * CHUNKS);
    for (int c = 0; c < CHUNKS; c++) {
        char *host = pinned + c * CHUNK, *piece = device + c * CHUNK;
        memset(host, c, CHUNK);
        cudaMemcpyAsync(piece, host, CHUNK, cudaMemcpyHostToDevice, streams[c % 2]);
        increment<<<1, 128, 0, streams[c % 2]>>>(piece, CHUNK);
        cudaMemcpyAsync(host, piece, CHUNK, cudaMemcpyDeviceToHost, streams[c % 2]);
    }
    cudaStreamSynchronize(streams[0]);
    EXPECT(pinned[CHUNK - 1] == 1);
    cudaStreamSynchronize(streams[1]);
    EXPECT(pinned[CHUNK] == 2);
}

// One stream copies and one computes, over two buffers whose events are recorded again and again.
static void double_buffering() {
    int *pinned, *device = unset(2 * CHUNK), *total = zeros(1);
    cudaEvent_t uploaded[2], used[2];
    cudaMallocHost(&pinned, 2 * CHUNK * sizeof(int));
    for (int b = 0; b < 2; b++) {
        cudaEventCreate(&uploaded[b]);
        cudaEventCreate(&used[b]);
    }
    cudaStreamSynchronize(0);
    for (int c = 0; c < CHUNKS; c++) {
        int b = c % 2, *host = pinned + b * CHUNK, *piece = device + b * CHUNK;
        cudaEventSynchronize(uploaded[b]);
        for (int i = 0; i < CHUNK; i++)
            host[i] = c;
        cudaStreamWaitEvent(streams[0], used[b]);
        cudaMemcpyAsync(piece, host, CHUNK * sizeof(int), cudaMemcpyHostToDevice, streams[0]);
        cudaEventRecord(uploaded[b], streams[0]);
        cudaStreamWaitEvent(streams[1], uploaded[b]);
        add_up<<<1, CHUNK, 0, streams[1]>>>(piece, total);
        cudaEventRecord(used[b], streams[1]);
    }
    while (cudaEventQuery(used[1]) == cudaErrorNotReady) {
    }
    EXPECT(fetch(total) == 15 * CHUNK);
}

static void default_stream_orders_blocking_ones() {
    cudaStream_t first, second;
    cudaStreamCreate(&first);
    cudaStreamCreate(&second);
    int *values = zeros(CHUNK), *total = zeros(1), *managed;
    cudaMallocManaged(&managed, sizeof(int));
    *managed = 0;
    increment<<<1, 128, 0, first>>>(values, CHUNK);
    cudaEvent_t event;
    cudaEventCreate(&event);
    cudaEventRecord(event, 0);
    add_up<<<1, CHUNK, 0, second>>>(values, total);
    add_up<<<1, CHUNK, 0, first>>>(values, total);
    increment<<<1, 1, 0, first>>>(managed, 1);
    EXPECT(fetch(total) == 2 * CHUNK);
    EXPECT(*managed == 1);
}

// The host may read what the device only reads, and write what it leaves alone.
static void host_works_meanwhile() {
    int *managed, *total = zeros(1);
    cudaMallocManaged(&managed, 2 * CHUNK * sizeof(int));
    for (int i = 0; i < CHUNK; i++)
        managed[i] = 2;
    add_up<<<1, CHUNK>>>(managed, total);
    for (int i = 0; i < CHUNK; i++)
        managed[CHUNK + i] = managed[i] + 1;
    add_up<<<1, CHUNK>>>(managed + CHUNK, total);
    EXPECT(fetch(total) == 5 * CHUNK);
}

// A pageable source may be reused, and a free waits for the kernel.
static void calls_that_wait() {
    int host[CHUNK] = {7}, *device = unset(CHUNK), *managed;
    cudaMallocManaged(&managed, sizeof(int));
    *managed = 0;
    cudaMemcpyAsync(device, host, sizeof host, cudaMemcpyHostToDevice, streams[0]);
    host[0] = 0;
    add_up<<<1, CHUNK, 0, streams[0]>>>(device, managed);
    cudaFree(device);
    EXPECT(*managed == 7);
}

static void double_first(void *values) {
    *(int *)values *= 2;
}

static void host_function_on_registered_memory() {
    static int host[1024] = {3};
    int *device;
    cudaHostRegister(host, sizeof host, 0);
    cudaMallocAsync(&device, sizeof host, streams[1]);
    for (int round = 0; round < 2; round++) {
        cudaLaunchHostFunc(streams[1], double_first, host);
        cudaMemcpyAsync(device, host, sizeof host, cudaMemcpyHostToDevice, streams[1]);
        increment<<<1, 1, 0, streams[1]>>>(device, 1);
        cudaMemcpyAsync(host, device, sizeof host, cudaMemcpyDeviceToHost, streams[1]);
    }
    cudaFreeAsync(device, streams[1]);
    cudaStreamSynchronize(streams[1]);
    EXPECT(host[0] == 15);
    cudaHostUnregister(host);
}

// The padding of the rows is copied, though nothing wrote it.
static void padding_comes_along() {
    int *rows, host[3][5] = {{}, {}, {4}}, *total = zeros(1);
    size_t pitch;
    cudaMallocPitch(&rows, &pitch, sizeof host[0], 3);
    cudaMemcpy2D(rows, pitch, host, sizeof host[0], sizeof host[0], 3, cudaMemcpyHostToDevice);
    char *copy = unset<char>(3 * pitch);
    cudaMemcpy(copy, rows, 3 * pitch, cudaMemcpyDeviceToDevice);
    add_up<<<1, 5>>>((int *)(copy + 2 * pitch), total);
    EXPECT(fetch(total) == 4);
}

// Freed after main, and so no leak.
static struct Kept {
    int *values;
    ~Kept() {
        cudaFree(values);
    }
} kept;

int main() {
    for (cudaStream_t &stream : streams)
        cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
    chunks();
    double_buffering();
    default_stream_orders_blocking_ones();
    host_works_meanwhile();
    calls_that_wait();
    host_function_on_registered_memory();
    padding_comes_along();
    cudaDeviceReset();
    kept.values = unset(1);
    return 0;
}
