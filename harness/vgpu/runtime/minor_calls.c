/* Calls that change no result, and old names of others. Each is declared with only the arguments
 * that it looks at, since the rest differ between CUDA 12 and 13. */
#include "vgpu/runtime/runtime.h"

#define IDLE_CALL(name)                                                                            \
    EXPORT_AS(#name, cudaError_t, idle_##name, void) {                                             \
        return api_leave(api_enter(#name, NEVER_FAILS));                                           \
    }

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
