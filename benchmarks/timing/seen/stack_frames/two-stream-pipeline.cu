/* One stream prefetches batches of eight frames while another adds up the batch before, with an
 * event between them. */
#include <cuda_runtime.h>

#define CHECK(call)                                                                                \
    do {                                                                                           \
        cudaError_t status = (call);                                                               \
        if (status != cudaSuccess)                                                                 \
            return status;                                                                         \
    } while (0)

static cudaError_t prefetch(const void *start, size_t bytes, bool to_host,
                            cudaStream_t stream = 0) {
    int device = 0;
    CHECK(cudaGetDevice(&device));
#if CUDART_VERSION >= 13000
    cudaMemLocation to = {to_host ? cudaMemLocationTypeHost : cudaMemLocationTypeDevice, device};
    return cudaMemPrefetchAsync(start, bytes, to, 0, stream);
#else
    return cudaMemPrefetchAsync(start, bytes, to_host ? cudaCpuDeviceId : device, stream);
#endif
}

__global__ void add_batch(const float *__restrict__ batch, float *__restrict__ image, size_t pixels,
                          int size, bool first, float divisor) {
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= pixels)
        return;
    float sum = first ? 0.0f : image[i];
#pragma unroll 8
    for (int f = 0; f < size; f++)
        sum += batch[f * pixels + i];
    image[i] = sum / divisor;
}

extern "C" cudaError_t stack_frames(const float *frames, float *image, size_t pixels, int count) {
    if (pixels == 0)
        return cudaSuccess;
    const int BATCH = 8;
    size_t bytes = pixels * sizeof(float);
    cudaStream_t move, compute;
    cudaEvent_t arrived;
    CHECK(cudaStreamCreate(&move));
    CHECK(cudaStreamCreate(&compute));
    CHECK(cudaEventCreateWithFlags(&arrived, cudaEventDisableTiming));
    CHECK(prefetch(image, bytes, false, compute));
    for (int f = 0; f < count; f += BATCH) {
        int size = count - f < BATCH ? count - f : BATCH;
        const float *batch = frames + f * pixels;
        CHECK(prefetch(batch, size * bytes, false, move));
        CHECK(cudaEventRecord(arrived, move));
        CHECK(cudaStreamWaitEvent(compute, arrived, 0));
        add_batch<<<(pixels + 255) / 256, 256, 0, compute>>>(batch, image, pixels, size, f == 0,
                                                             f + size == count ? count : 1);
        CHECK(cudaGetLastError());
    }
    CHECK(prefetch(image, bytes, true, compute));
    CHECK(cudaStreamSynchronize(compute));
    CHECK(cudaEventDestroy(arrived));
    CHECK(cudaStreamDestroy(move));
    return cudaStreamDestroy(compute);
}
