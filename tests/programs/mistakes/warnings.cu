// Warnings and advice, which leave the status at 0.
// status: 0
#include <cstdio>

constexpr int SIDE = 1024;

__global__ void accumulate(int *total) {
    // expect uninitialized-read: element 0 of an allocation of 4 bytes is updated before
    atomicAdd(total, 1);
}

__global__ void after_short_upload(int *values) {
    // expect uninitialized-read: a copy's size is in bytes
    values[threadIdx.x] *= 2;
}

__global__ void halo_left_out(int *out) {
    __shared__ int tile[33];
    tile[threadIdx.x] = threadIdx.x;
    __syncthreads();
    // expect uninitialized-read: `tile[32]` is read before
    out[threadIdx.x] = tile[threadIdx.x + 1];
}

__global__ void down_columns(int *matrix) {
    // expect uncoalesced: 8 sectors
    matrix[threadIdx.x * SIDE + blockIdx.x] = 1;
}

__global__ void unpadded_tile(int *matrix) {
    __shared__ int tile[32][32];
    tile[threadIdx.y][threadIdx.x] = threadIdx.x;
    __syncthreads();
    // expect bank-conflict: 32 passes
    int value = tile[threadIdx.x][threadIdx.y];
    matrix[blockIdx.x * SIDE + threadIdx.y * 32 + threadIdx.x] = value;
}

__global__ void forgetful(void **kept) {
    // expect leak: with `free`
    *kept = malloc(24);
}

__global__ void greet() {
    // expect lost-output: before a kernel's printed text was flushed
    printf("hello\n");
}

int main() {
    int *total, *values, *matrix, *pinned, host[32] = {};
    cudaMalloc(&total, sizeof(int));
    cudaMalloc(&values, sizeof host);
    // expect leak: 4194304 bytes are allocated and never freed
    cudaMalloc(&matrix, SIDE * SIDE * sizeof(int));
    // expect leak: with `cudaFreeHost`
    cudaMallocHost(&pinned, 64);
    accumulate<<<1, 32>>>(total);
    cudaMemcpy(values, host, 32, cudaMemcpyHostToDevice);
    after_short_upload<<<1, 32>>>(values);
    halo_left_out<<<1, 32>>>(values);
    down_columns<<<SIDE, SIDE>>>(matrix);
    unpadded_tile<<<SIDE, dim3(32, 32)>>>(matrix);
    forgetful<<<1, 1>>>((void **)values);
    cudaFree(total);
    cudaFree(values);
    greet<<<1, 1>>>();
}
