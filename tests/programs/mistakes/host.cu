// Mistakes in host code: with its own memory, results, timers and errors.
// status: 1
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <ctime>

constexpr int N = 1000, BYTES = N * sizeof(int);

__device__ int limit;
static int *device, *host;

__global__ void number(int *values, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        values[i] = i;
}

__global__ void twice(int *values) {
    // other side
    values[threadIdx.x] *= 2;
}

__global__ void add_up(int *total) {
    // expect uninitialized-read: is updated before anything has written it
    atomicAdd(total, 1);
}

static long total_of(const int *values) {
    long total = 0;
    for (int i = 0; i < N; i++)
        // expect uninitialized-read: the host reads element 768 of a download
        total += values[i];
    return total;
}

static void block_count_rounds_down() {
    number<<<N / 256, 256>>>(device, N);
    cudaMemcpy(host, device, BYTES, cudaMemcpyDeviceToHost);
    printf("%ld\n", total_of(host));
}

static void kernel_never_launched() {
    cudaMemcpy(host, device, BYTES, cudaMemcpyDeviceToHost);
    // expect uninitialized-read: did the kernel run
    printf("%d\n", host[3]);
}

static void host_buffer_in_elements() {
    int *small = (int *)malloc(N), *smaller = new int[N - 1];
    // expect invalid-copy: runs outside its destination on the host
    cudaMemcpy(small, device, BYTES, cudaMemcpyDeviceToHost);
    // expect invalid-copy: it needs 4000 bytes, and 3996 are left
    cudaMemcpy(device, smaller, BYTES, cudaMemcpyHostToDevice);
    free(small);
    delete[] smaller;
}

static void managed_taken_for_zero() {
    int *total;
    cudaMallocManaged(&total, sizeof *total);
    add_up<<<1, 32>>>(total);
}

static void memset_as_assignment() {
    // expect byte-fill: as an `int` it is 16843009
    cudaMemset(device, 1, BYTES);
    twice<<<1, 32>>>(device);
    // expect byte-fill: cannot store 1000
    cudaMemset(device, 1000, BYTES);
}

static void wrong_family() {
    int *pinned, *managed;
    cudaMallocHost(&pinned, BYTES);
    cudaMallocManaged(&managed, BYTES);
    // expect invalid-free: `free` is given memory that CUDA allocated
    free(device);
    // expect invalid-free: `delete[]` is given
    delete[] pinned;
    // expect invalid-free: `delete` is given
    delete managed;
}

static void allocate_by_value(int *pointer) {
    cudaMalloc(&pointer, BYTES);
}

static void pointer_never_set() {
    int *mine = nullptr;
    allocate_by_value(mine);
    // expect invalid-copy: needs the address of the pointer
    cudaMemcpy(mine, host, BYTES, cudaMemcpyHostToDevice);
}

static void old_error_left() {
    // other side
    cudaSetDevice(3);
    number<<<4, 256>>>(device, N);
    // expect stale-error: left over from `cudaSetDevice`
    cudaGetLastError();
}

static void timer_stopped_early() {
    auto start = std::chrono::steady_clock::now();
    // other side
    number<<<4, 256>>>(device, N);
    // expect early-timer: the clock is read before `number` has finished
    auto took = std::chrono::steady_clock::now() - start;
    cudaMemcpy(host, device, BYTES, cudaMemcpyDeviceToHost);
    printf("%d\n", took.count() > 0);
}

static void events_not_waited_for() {
    cudaEvent_t start, stop;
    float milliseconds;
    cudaEventCreate(&start);
    cudaEventCreate(&stop);
    cudaEventRecord(start);
    number<<<4, 256>>>(device, N);
    cudaEventRecord(stop);
    // expect early-timer: before its events have happened
    cudaEventElapsedTime(&milliseconds, start, stop);
}

static void stream_destroyed() {
    cudaStream_t stream;
    cudaStreamCreate(&stream);
    cudaStreamDestroy(stream);
    // expect invalid-handle: `cudaStreamDestroy` is given a stream
    cudaStreamDestroy(stream);
    // expect invalid-launch: a launch is given a stream
    number<<<4, 256, 0, stream>>>(device, N);
}

static void only_nvcc_sees() {
    // expect compile-warning: the comma operator
    dim3 block = (16, 16);
    // expect compile-warning: cudaMemcpyToSymbol
    limit = block.x;
    // expect compile-warning: cudaMemcpyFromSymbol
    printf("%d\n", limit);
}

int main() {
    void (*scenarios[])() = {
        block_count_rounds_down, kernel_never_launched, host_buffer_in_elements,
        managed_taken_for_zero,  memset_as_assignment,  wrong_family,
        pointer_never_set,       old_error_left,        timer_stopped_early,
        events_not_waited_for,   stream_destroyed,      only_nvcc_sees};
    host = (int *)malloc(BYTES);
    for (auto scenario : scenarios) {
        cudaMalloc(&device, BYTES);
        scenario();
        cudaDeviceReset();
    }
    free(host);
}
