// Prefetches eight frames at a time in one stream, while another adds up the batch before.
#include <cuda_runtime.h>

#define CHECK(call)                                                                                \
    do {                                                                                           \
        cudaError_t err_ = (call);                                                                 \
        if (err_ != cudaSuccess)                                                                   \
            return err_;                                                                           \
    } while (0)

static cudaError_t move(const void *p, size_t bytes, bool to_gpu, cudaStream_t stream = 0) {
#if CUDART_VERSION >= 13000
    cudaMemLocation where = {to_gpu ? cudaMemLocationTypeDevice : cudaMemLocationTypeHost, 0};
    return cudaMemPrefetchAsync(p, bytes, where, 0, stream);
#else
    return cudaMemPrefetchAsync(p, bytes, to_gpu ? 0 : cudaCpuDeviceId, stream);
#endif
}

__global__ void add_batch(const float *frames, float *image, size_t pixels, int first, int last,
                          int count) {
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= pixels)
        return;
    float sum = first ? image[i] : 0.0f;
    for (int f = first; f < last; f++)
        sum += frames[f * pixels + i];
    image[i] = last == count ? sum / count : sum;
}

extern "C" cudaError_t stack_frames(const float *frames, float *image, size_t pixels, int count) {
    if (pixels == 0)
        return cudaSuccess;
    cudaStream_t bus, sms;
    cudaEvent_t arrived;
    CHECK(cudaStreamCreate(&bus));
    CHECK(cudaStreamCreate(&sms));
    CHECK(cudaEventCreateWithFlags(&arrived, cudaEventDisableTiming));
    CHECK(move(image, pixels * 4, true, bus));
    for (int first = 0; first < count; first += 8) {
        int last = min(first + 8, count);
        CHECK(move(frames + first * pixels, (last - first) * pixels * 4, true, bus));
        CHECK(cudaEventRecord(arrived, bus));
        CHECK(cudaStreamWaitEvent(sms, arrived));
        add_batch<<<(pixels + 511) / 512, 512, 0, sms>>>(frames, image, pixels, first, last, count);
    }
    CHECK(move(image, pixels * 4, false, sms));
    CHECK(cudaStreamSynchronize(sms));
    cudaEventDestroy(arrived);
    cudaStreamDestroy(bus);
    cudaStreamDestroy(sms);
    return cudaGetLastError();
}
