// Settings that are read back, and calls about other devices, of which there are none.
// finds: refused-call
#include <cuda_profiler_api.h>

#include "show.cuh"

static void devices() {
    int answer = -1;
    cudaDeviceProp wanted = {};
    CALL(cudaChooseDevice(&answer, &wanted));
    SHOW(answer);
    CALL(cudaDeviceCanAccessPeer(&answer, 0, 0));
    SHOW(answer);
    CALL(cudaDeviceCanAccessPeer(&answer, 0, 1));
    CALL(cudaDeviceEnablePeerAccess(1, 0));
    CALL(cudaInitDevice(0, 0, 0));
    CALL(cudaProfilerStart());
    CALL(cudaProfilerStop());
}

static void settings() {
    unsigned flags;
    cudaFuncCache preference;
    CALL(cudaSetDeviceFlags(cudaDeviceScheduleBlockingSync));
    CALL(cudaGetDeviceFlags(&flags));
    SHOW(flags);
    CALL(cudaDeviceSetCacheConfig(cudaFuncCachePreferL1));
    CALL(cudaDeviceGetCacheConfig(&preference));
    SHOW(preference);
    size_t limit;
    CALL(cudaDeviceSetLimit(cudaLimitStackSize, 1001));
    CALL(cudaDeviceGetLimit(&limit, cudaLimitStackSize));
    SHOW(limit);
    CALL(cudaDeviceSetLimit(cudaLimitStackSize, 1 << 20));
}

static void streams_and_memory() {
    cudaStream_t stream;
    int priority;
    unsigned flags;
    CALL(cudaStreamCreateWithPriority(&stream, cudaStreamNonBlocking, -99));
    CALL(cudaStreamGetPriority(stream, &priority));
    SHOW(priority);
    CALL(cudaStreamGetFlags(stream, &flags));
    SHOW(flags);
    CALL(cudaStreamGetFlags(0, &flags));
    SHOW(flags);

    char *pinned, *device, *managed;
    CALL(cudaHostAlloc(&pinned, 64, cudaHostAllocPortable | cudaHostAllocWriteCombined));
    CALL(cudaHostGetFlags(&flags, pinned));
    SHOW(flags);
    cudaMalloc(&device, 64);
    cudaMallocManaged(&managed, 64);
    CALL(cudaStreamAttachMemAsync(stream, managed));
    CALL(cudaStreamAttachMemAsync(stream, device));
    CALL(cudaMemcpyPeer(device, 0, device + 32, 0, 32));
    CALL(cudaMemcpyPeer(device, 1, device + 32, 0, 32));
    cudaStreamDestroy(stream);
    cudaFreeHost(pinned);
    cudaFree(device);
    cudaFree(managed);
}

int main() {
    devices();
    settings();
    streams_and_memory();
    return 0;
}
