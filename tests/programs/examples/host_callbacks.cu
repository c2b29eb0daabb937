// Host functions and a stream callback take turns with kernels on the same pinned data.
#include "example.cuh"

constexpr int n = 64;

__global__ void mix_neighbours(const int *in, int *out) {
    out[threadIdx.x] = in[threadIdx.x] + in[(threadIdx.x + 1) % n];
}

static void CUDART_CB reverse(void *data) {
    int *values = (int *)data;
    print_digest("host function", values, n);
    for (int i = 0; i < n / 2; i++)
        exchange(values[i], values[n - 1 - i]);
}

static void CUDART_CB report(cudaStream_t, cudaError_t status, void *data) {
    printf("callback with status %d\n", status);
    print_digest("final", (int *)data, n);
}

int main() {
    int *values;
    cudaStream_t stream;
    Buffer<int> in(n), out(n);
    CHECK(cudaMallocHost(&values, n * sizeof(int)));
    CHECK(cudaStreamCreate(&stream));
    for (int i = 0; i < n; i++)
        values[i] = noise(i) % 100;
    for (int round = 0; round < 3; round++) {
        CHECK(cudaMemcpyAsync(in, values, n * sizeof(int), cudaMemcpyHostToDevice, stream));
        mix_neighbours<<<1, n, 0, stream>>>(in, out);
        CHECK(cudaMemcpyAsync(values, out, n * sizeof(int), cudaMemcpyDeviceToHost, stream));
        CHECK(cudaLaunchHostFunc(stream, reverse, values));
    }

    CHECK(cudaStreamAddCallback(stream, report, values, 0));
    CHECK(cudaStreamSynchronize(stream));
    printf("stream: %s\n", cudaGetErrorName(cudaStreamQuery(stream)));
    CHECK(cudaStreamDestroy(stream));
    CHECK(cudaFreeHost(values));
    return 0;
}
