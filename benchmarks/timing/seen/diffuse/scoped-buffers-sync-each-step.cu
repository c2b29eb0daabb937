/* Two framed buffers that free themselves take turns, and the host waits after every step. */
#include <cuda_runtime.h>

#define CHECK(call)                                                                                \
    do {                                                                                           \
        cudaError_t check_status = (call);                                                         \
        if (check_status != cudaSuccess)                                                           \
            return check_status;                                                                   \
    } while (0)

constexpr int BLOCK = 512;

struct DeviceArray {
    float *data = nullptr;
    ~DeviceArray() {
        cudaFree(data);
    }
    cudaError_t make_zeroed(size_t count) {
        CHECK(cudaMalloc(&data, count * sizeof(float)));
        return cudaMemset(data, 0, count * sizeof(float));
    }
};

/* Both arrays are framed, so the values are at 1 to n. */
__global__ void step_kernel(const float *from, float *to, size_t n) {
    size_t i = (size_t)blockIdx.x * BLOCK + threadIdx.x + 1;
    if (i <= n)
        to[i] = 0.25f * (from[i - 1] + 2.0f * from[i] + from[i + 1]);
}

extern "C" cudaError_t diffuse(const float *in, float *out, size_t n, int steps) {
    if (n == 0)
        return cudaSuccess;
    DeviceArray buffers[2];
    for (DeviceArray &buffer : buffers)
        CHECK(buffer.make_zeroed(n + 2));
    CHECK(cudaMemcpy(buffers[0].data + 1, in, n * sizeof(float), cudaMemcpyHostToDevice));
    unsigned blocks = (unsigned)((n + BLOCK - 1) / BLOCK);
    for (int s = 0; s < steps; s++) {
        step_kernel<<<blocks, BLOCK>>>(buffers[s % 2].data, buffers[(s + 1) % 2].data, n);
        CHECK(cudaGetLastError());
        CHECK(cudaDeviceSynchronize());
    }
    return cudaMemcpy(out, buffers[steps % 2].data + 1, n * sizeof(float), cudaMemcpyDefault);
}
