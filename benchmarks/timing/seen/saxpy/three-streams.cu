/* Thirds of the array go to three blocking streams that are kept between calls; a thread for each
 * element. */
#include <cuda_runtime.h>

__global__ void kernel(float a, const float *x, float *y, unsigned n) {
    unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        y[i] = fmaf(a, x[i], y[i]);
}
extern "C" cudaError_t saxpy(float a, const float *x, float *y, size_t n) {
    static cudaStream_t streams[3];
    size_t piece = (n / 3 + 384) / 384 * 384;
    for (int s = 0; s < 3 && s * piece < n; s++) {
        if (!streams[s])
            cudaStreamCreate(&streams[s]);
        size_t at = s * piece;
        unsigned count = n - at < piece ? n - at : piece;
        kernel<<<(count + 383) / 384, 384, 0, streams[s]>>>(a, x + at, y + at, count);
    }
    return cudaGetLastError();
}
