// A grid-stride loop with int indices, on a grid that just fills the device.
// expect: saxpy passed full
#include <cuda_runtime.h>

#define CHECK(call)                                                                                \
    do {                                                                                           \
        cudaError_t check_status = (call);                                                         \
        if (check_status != cudaSuccess)                                                           \
            return check_status;                                                                   \
    } while (0)

__global__ void saxpy_kernel(float a, const float *x, float *y, size_t n) {
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < (int)n; i += gridDim.x * blockDim.x)
        y[i] = fmaf(a, x[i], y[i]);
}

extern "C" cudaError_t saxpy(float a, const float *x, float *y, size_t n) {
    int sms;
    CHECK(cudaDeviceGetAttribute(&sms, cudaDevAttrMultiProcessorCount, 0));
    saxpy_kernel<<<8 * sms, 256>>>(a, x, y, n);
    return cudaGetLastError();
}
