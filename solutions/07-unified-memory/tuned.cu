/* Lab 07, tuned: `stack_frames`. The frames must cross the bus, so the aim is to keep it busy with
 * them, and with nothing else.
 *
 * 1. The image does not go there and back. It stays on the host, and the kernel stores each pixel
 *    over the bus.
 * 2. The driver must prepare pages before it copies them. With the frames in four streams, it can
 *    prepare one share while another crosses. */
#include <cuda_runtime.h>

#define CHECK(call)                                                                                \
    do {                                                                                           \
        cudaError_t check_status = (call);                                                         \
        if (check_status != cudaSuccess)                                                           \
            return check_status;                                                                   \
    } while (0)

enum {
    THREADS = 256,
    STREAMS = 4
};

__global__ void stack_kernel(const float *frames, float *image, size_t pixels, int count) {
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= pixels)
        return;
    float sum = 0.0f;
#pragma unroll 8
    for (int f = 0; f < count; f++)
        sum += frames[f * pixels + i];
    image[i] = sum / count;
}

/* Moves the frames to the device, and maps the image where it is, on systems that can. */
static cudaError_t place_pages(const float *frames, float *image, size_t pixels, int count,
                               const cudaStream_t *streams) {
    int device = 0, can_prefetch = 0;
    CHECK(cudaGetDevice(&device));
    CHECK(cudaDeviceGetAttribute(&can_prefetch, cudaDevAttrConcurrentManagedAccess, device));
    if (!can_prefetch)
        return cudaSuccess;
#if CUDART_VERSION >= 13000
    cudaMemLocation place = {cudaMemLocationTypeDevice, device};
#else
    int place = device;
#endif
    size_t all = count * pixels, share = (all + STREAMS - 1) / STREAMS;
    for (size_t first = 0; first < all; first += share) {
        size_t bytes = min(share, all - first) * sizeof(float);
#if CUDART_VERSION >= 13000
        CHECK(cudaMemPrefetchAsync(frames + first, bytes, place, 0, streams[first / share]));
#else
        CHECK(cudaMemPrefetchAsync(frames + first, bytes, place, streams[first / share]));
#endif
    }
    return cudaMemAdvise(image, pixels * sizeof(float), cudaMemAdviseSetAccessedBy, place);
}

static cudaError_t stack(const float *frames, float *image, size_t pixels, int count,
                         cudaStream_t *streams) {
    for (int s = 0; s < STREAMS; s++)
        CHECK(cudaStreamCreate(&streams[s]));
    CHECK(place_pages(frames, image, pixels, count, streams));
    /* The default stream waits for the others. */
    stack_kernel<<<(pixels + THREADS - 1) / THREADS, THREADS>>>(frames, image, pixels, count);
    CHECK(cudaGetLastError());
    return cudaDeviceSynchronize();
}

extern "C" cudaError_t stack_frames(const float *frames, float *image, size_t pixels, int count) {
    if (pixels == 0)
        return cudaSuccess;
    cudaStream_t streams[STREAMS] = {};
    cudaError_t status = stack(frames, image, pixels, count, streams);
    for (int s = 0; s < STREAMS && streams[s]; s++)
        cudaStreamDestroy(streams[s]);
    return status;
}
