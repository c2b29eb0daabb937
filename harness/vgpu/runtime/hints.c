/* Calls that change no result. Each is declared with only the arguments that it looks at, since the
 * others differ between CUDA 12 and 13. */
#include "vgpu/runtime/runtime.h"

static cudaError_t check_managed(const void *pointer, size_t size) {
    const Allocation *allocation = memory_find((uintptr_t)pointer);
    return allocation && allocation->kind == MEMORY_MANAGED && !allocation->is_freed &&
                   allocation_holds(allocation, (uintptr_t)pointer, size)
               ? cudaSuccess
               : cudaErrorInvalidValue;
}

#define MANAGED_HINT(name)                                                                         \
    EXPORT_AS(#name, cudaError_t, hint_##name, const void *pointer, size_t size) {                 \
        cudaError_t refused = api_enter(#name, NEVER_FAILS);                                       \
        return api_leave(refused != cudaSuccess ? refused : check_managed(pointer, size));         \
    }

#define IDLE_CALL(name)                                                                            \
    EXPORT_AS(#name, cudaError_t, hint_##name, void) {                                             \
        return api_leave(api_enter(#name, NEVER_FAILS));                                           \
    }

MANAGED_HINT(cudaMemPrefetchAsync)
MANAGED_HINT(cudaMemPrefetchAsync_v2)
MANAGED_HINT(cudaMemAdvise)
MANAGED_HINT(cudaMemAdvise_v2)
IDLE_CALL(cudaProfilerStart)
IDLE_CALL(cudaProfilerStop)
IDLE_CALL(cudaDeviceSetSharedMemConfig)
IDLE_CALL(cudaFuncSetSharedMemConfig)
IDLE_CALL(cudaStreamSetAttribute)
IDLE_CALL(cudaCtxResetPersistingL2Cache)

EXPORT_AS("cudaDeviceGetSharedMemConfig", cudaError_t, get_bank_size, int *size) {
    enum {
        FOUR_BYTE_BANKS = 1
    };
    API_CALL(NEVER_FAILS, API_ANSWER(size, FOUR_BYTE_BANKS));
}

cudaError_t cudaStreamAttachMemAsync(cudaStream_t stream, void *devPtr, size_t length,
                                     unsigned flags) {
    (void)flags;
    API_CALL(NEVER_FAILS,
             stream_find(stream) ? check_managed(devPtr, length) : cudaErrorInvalidResourceHandle);
}

/* It only fills in a struct. What is then done with that is reported under its own name. */
struct cudaChannelFormatDesc cudaCreateChannelDesc(int x, int y, int z, int w,
                                                   enum cudaChannelFormatKind f) {
    return (struct cudaChannelFormatDesc){x, y, z, w, f};
}

/* CUDA 12's older names. */
EXPORT_AS("cudaThreadSynchronize", cudaError_t, synchronize_thread, void) {
    return cudaDeviceSynchronize();
}

EXPORT_AS("cudaThreadExit", cudaError_t, exit_thread, void) {
    return cudaDeviceReset();
}
