// What prefetches and advice accept, and until when the heap's limit can be set.
// finds: refused-call
#include "show.cuh"

#if CUDART_VERSION >= 13000
static const cudaMemLocation DEVICE = {cudaMemLocationTypeDevice, 0},
                             ABSENT = {cudaMemLocationTypeDevice, 1},
                             HOST = {cudaMemLocationTypeHost};
#else
static const int DEVICE = 0, ABSENT = 1, HOST = cudaCpuDeviceId;
#endif

__global__ void count_up(int *value) {
    ++*value;
}

__device__ __noinline__ void borrow() {
    free(malloc(8));
}

__global__ void may_borrow(bool does) {
    if (does)
        borrow();
}

static void prefetches() {
    int *managed, *device;
    cudaMallocManaged(&managed, 4000);
    cudaMalloc(&device, 4000);
    *managed = 1;
    CALL(cudaMemPrefetchAsync(managed, 4000, DEVICE, 0));
    count_up<<<1, 1>>>(managed);
    CALL(cudaMemPrefetchAsync(managed + 1, 100, HOST, 0));
    CALL(cudaMemPrefetchAsync(managed, 0, DEVICE, 0));
    CALL(cudaMemPrefetchAsync(managed, 4001, DEVICE, 0));
    CALL(cudaMemPrefetchAsync(managed, 4000, ABSENT, 0));
    CALL(cudaMemPrefetchAsync(device, 4000, DEVICE, 0));
    CALL(cudaMemAdvise(managed, 4000, cudaMemAdviseSetReadMostly, DEVICE));
    CALL(cudaMemAdvise(managed, 4000, cudaMemAdviseSetPreferredLocation, HOST));
    CALL(cudaMemAdvise(managed, 4000, cudaMemAdviseSetAccessedBy, DEVICE));
    CALL(cudaMemAdvise(managed, 0, cudaMemAdviseSetReadMostly, DEVICE));
    CALL(cudaMemAdvise(managed, 4001, cudaMemAdviseSetReadMostly, DEVICE));
    CALL(cudaMemAdvise(device, 4000, cudaMemAdviseSetReadMostly, DEVICE));
    count_up<<<1, 1>>>(managed);
    finish("counting");
    SHOW(*managed);
    cudaFree(managed);
    cudaFree(device);
}

static void set_heap(size_t bytes) {
    cudaError_t status = cudaDeviceSetLimit(cudaLimitMallocHeapSize, bytes);
    size_t limit;
    cudaGetLastError();
    cudaDeviceGetLimit(&limit, cudaLimitMallocHeapSize);
    printf("a heap of %zu: %s, and it is %zu\n", bytes, cudaGetErrorName(status), limit);
}

int main() {
    cudaDeviceReset();
    prefetches();
    for (size_t bytes : {0UL, 5000001UL, 1UL << 40, 16UL << 20})
        set_heap(bytes);
    may_borrow<<<1, 1>>>(false);
    set_heap(16 << 20);
    finish("a kernel that could have allocated");
    set_heap(32 << 20);
    cudaDeviceReset();
    set_heap(32 << 20);
    return 0;
}
