/* What the device must keep count of: a pool's bytes, registered ranges, and error strings. */
#include <stdint.h>
#include <stdio.h>

static void free_from_a_pool(void) {
    cudaMemPool_t pool;
    void *memory;
    uint64_t used = 1;
    cudaDeviceGetDefaultMemPool(&pool, 0);
    cudaMallocAsync(&memory, 1024, 0);
    cudaStreamSynchronize(0);
    cudaFree(memory);
    cudaDeviceSynchronize();
    cudaMemPoolGetAttribute(pool, cudaMemPoolAttrUsedMemCurrent, &used);
    printf("pool: %d bytes in use\n", (int)used);
}

static void register_twice(void) {
    static char bytes[3 << 12];
    cudaHostRegister(bytes + 4096, 4096, 0);
    printf("overlap: %s\n", cudaGetErrorName(cudaHostRegister(bytes, sizeof bytes, 0)));
    cudaHostUnregister(bytes + 4096);
}

__global__ void name_an_error(const char **names) {
    names[blockIdx.x * blockDim.x + threadIdx.x] = cudaGetErrorName(cudaErrorInvalidValue);
}

static void name_errors(void) {
    const int count = 1 << 16;
    const char **names;
    cudaMallocManaged(&names, count * sizeof *names);
    name_an_error<<<count / 256, 256>>>(names);
    cudaDeviceSynchronize();
    int same = 0;
    for (int i = 0; i < count; i++)
        same += names[i] && names[i] == names[0];
    printf("names: %d threads share one\n", same);
    cudaFree(names);
}

__global__ void print_device() {
    int device = -1;
    cudaGetDevice(&device);
    printf("device: a kernel is on %s\n", device == 0 ? "the first" : "a later one");
}

static void ask_in_a_kernel() {
    int count = 0;
    cudaGetDeviceCount(&count);
    cudaSetDevice(count - 1);
    print_device<<<1, 1>>>();
    cudaDeviceSynchronize();
}

int main() {
    free_from_a_pool();
    register_twice();
    name_errors();
    ask_in_a_kernel();
}
