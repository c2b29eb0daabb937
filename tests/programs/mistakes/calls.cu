// Launches, copies and frees that the runtime refuses.
// status: 1
#include <cstdlib>

__constant__ int weights[4];

__global__ void nothing() {
}

static void launches(int n) {
    // expect invalid-launch: `nothing` is launched with 4096 threads in a block
    nothing<<<256, n>>>();
    // expect invalid-launch: with no blocks
    nothing<<<n / 5000, 256>>>();
    // expect invalid-launch: a grid of 1 x 65536 x 1 blocks
    nothing<<<dim3(1, 16 * n), 1>>>();
    // expect invalid-launch: 65536 bytes of shared memory
    nothing<<<1, 1, 16 * n>>>();
}

static void copies(int *device, int *host) {
    // expect invalid-copy: the destination of `cudaMemcpy` should be on the device
    cudaMemcpy(host, device, 400, cudaMemcpyHostToDevice);
    // expect invalid-copy: runs outside its destination
    cudaMemcpy(device + 1, host, 400, cudaMemcpyHostToDevice);
    // expect invalid-copy: is a null pointer
    cudaMemcpy(nullptr, host, 400, cudaMemcpyHostToDevice);
    // expect invalid-copy: a source pitch of only 10
    cudaMemcpy2D(device, 40, host, 10, 40, 10, cudaMemcpyHostToDevice);
    // expect invalid-copy: the destination of `cudaMemset` should be on the device
    cudaMemset(host, 0, 400);
    // expect invalid-copy: `weights`
    cudaMemcpyToSymbol(weights, host, 400);
    // expect invalid-copy: is not given a `__device__` or `__constant__` variable
    cudaMemcpyToSymbol(&weights, host, 16);
}

static void frees(int *device, int *host) {
    // expect invalid-free: a pointer that CUDA did not allocate
    cudaFree(host);
    // expect invalid-free: the middle of an allocation
    cudaFree(device + 1);
    // expect invalid-free: `cudaFreeHost` is given device memory
    cudaFreeHost(device);
    cudaFree(device);
    // expect invalid-free: already freed
    cudaFree(device);
    // expect use-after-free: the source of `cudaMemcpy` has been freed
    cudaMemcpy(host, device, 400, cudaMemcpyDeviceToHost);
}

__global__ void free_twice() {
    void *volatile memory = malloc(4);
    free(memory);
    // expect invalid-free: already freed
    free(memory);
}

__device__ void *block;

__global__ void keep_block() {
    block = malloc(400);
}

static void uses_the_heap(int *host) {
    void *kept;
    keep_block<<<1, 1>>>();
    cudaMemcpyFromSymbol(&kept, block, sizeof kept);
    // expect invalid-copy: memory that a kernel allocated
    cudaMemcpy(host, kept, 400, cudaMemcpyDeviceToHost);
    // expect invalid-free: memory that a kernel allocated
    cudaFree(kept);
}

int main() {
    int *device, *host = (int *)calloc(100, sizeof(int));
    cudaMalloc(&device, 400);
    launches(4096);
    copies(device, host);
    frees(device, host);
    uses_the_heap(host);
    free_twice<<<1, 1>>>();
    cudaDeviceSynchronize();
    free(host);
}
