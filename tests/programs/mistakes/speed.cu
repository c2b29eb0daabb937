// Right results, slowly. Each of the host's three habits takes over 15% of the modelled time.
// status: 0
#include <cstdlib>

constexpr int N = 1 << 18, BYTES = N * sizeof(float);

__global__ void scale(float *values, int n) {
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
        values[i] *= 2;
}

int main() {
    float *values, *pageable = (float *)calloc(N, sizeof(float));
    cudaStream_t stream;
    cudaStreamCreate(&stream);
    cudaMalloc(&values, BYTES);
    for (int i = 0; i < 40; i++)
        // expect host-overhead: `cudaMallocHost`
        cudaMemcpyAsync(values, pageable, BYTES, cudaMemcpyHostToDevice, stream);

    // expect idle-device: keeps only 1 of the 132 multiprocessors busy
    scale<<<1, 256>>>(values, N);
    // expect idle-device: uses only 1 of its 32 lanes
    scale<<<N, 1>>>(values, N);

    for (int i = 0; i < 60; i++) {
        float *scratch;
        // expect host-overhead: allocate once
        cudaMalloc(&scratch, BYTES);
        cudaFree(scratch);
    }
    for (int i = 0; i < 700; i++) {
        // expect host-overhead: wait once
        scale<<<1, 32>>>(values, 32);
        cudaGetLastError();
        cudaDeviceSynchronize();
    }
    cudaStreamDestroy(stream);
    cudaFree(values);
    free(pageable);
}
