// Something for each picture: a bank conflict and a race, two streams, and a tree of children.
#include <cstdio>

__global__ void down_one_bank(int *out) {
    __shared__ int tile[64 * 32];
    tile[threadIdx.x * 32] = threadIdx.x;
    out[threadIdx.x * 2] = tile[(63 - threadIdx.x) * 32];
}

__global__ void increment(int *values) {
    values[blockIdx.x * blockDim.x + threadIdx.x]++;
}

__global__ void branch(int depth) {
    if (depth > 0)
        branch<<<1, 2, 0, cudaStreamFireAndForget>>>(depth - 1);
}

int main() {
    const int half = 1 << 16;
    int *device, *host;
    cudaMalloc(&device, 2 * half * sizeof(int));
    cudaMallocHost(&host, 2 * half * sizeof(int));
    memset(host, 0, 2 * half * sizeof(int));
    cudaStream_t streams[2];
    cudaStreamCreate(&streams[0]);
    cudaStreamCreate(&streams[1]);
    down_one_bank<<<1, 64>>>(device);
    for (int i = 0; i < 2; i++) {
        int *own_d = device + i * half, *own_h = host + i * half;
        cudaMemcpyAsync(own_d, own_h, half * sizeof(int), cudaMemcpyDefault, streams[i]);
        increment<<<half / 256, 256, 0, streams[i]>>>(own_d);
        cudaMemcpyAsync(own_h, own_d, half * sizeof(int), cudaMemcpyDefault, streams[i]);
    }
    branch<<<1, 2>>>(2);
    cudaFree(device);
    cudaFreeHost(host);
    puts("the program's own output");
}
