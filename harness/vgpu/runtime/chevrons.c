/* What nvcc turns `kernel<<<...>>>(...)` into: the configuration is pushed, the arguments are
 * worked out, and the kernel's stub pops it again and launches. */
#include "vgpu/runtime/runtime.h"

typedef struct {
    dim3 blocks, threads;
    size_t shared;
    cudaStream_t stream;
    Origin origin;
} Configuration;

/* A stack, since working out an argument may launch another kernel. */
static _Thread_local ARRAY_OF(Configuration) pushed;

VGPU_EXPORT unsigned push_configuration(dim3 blocks, dim3 threads, size_t shared,
                                        cudaStream_t stream) __asm__("__cudaPushCallConfiguration");
VGPU_EXPORT cudaError_t
pop_configuration(dim3 *blocks, dim3 *threads, size_t *shared,
                  cudaStream_t *stream) __asm__("__cudaPopCallConfiguration");
/* CUDA 13 launches by a handle, for which the stub's own address serves. */
VGPU_EXPORT cudaError_t get_kernel(const void **handle,
                                   const void *function) __asm__("__cudaGetKernel");
VGPU_EXPORT cudaError_t launch_handle(const void *handle, dim3 blocks, dim3 threads,
                                      void **arguments, size_t shared,
                                      cudaStream_t stream) __asm__("__cudaLaunchKernel");

unsigned push_configuration(dim3 blocks, dim3 threads, size_t shared, cudaStream_t stream) {
    ARRAY_PUSH(pushed, (Configuration){blocks, threads, shared, stream, origin_here()});
    return 0;
}

cudaError_t pop_configuration(dim3 *blocks, dim3 *threads, size_t *shared, cudaStream_t *stream) {
    if (pushed.count == 0)
        return cudaErrorMissingConfiguration;
    const Configuration *top = &pushed.items[--pushed.count];
    *blocks = top->blocks;
    *threads = top->threads;
    *shared = top->shared;
    *stream = top->stream;
    /* From inside the stub, the nearest line of the user's would be the kernel's own. */
    origin_stand_in(&top->origin);
    return cudaSuccess;
}

cudaError_t get_kernel(const void **handle, const void *function) {
    *handle = function;
    return cudaSuccess;
}

cudaError_t launch_handle(const void *handle, dim3 blocks, dim3 threads, void **arguments,
                          size_t shared, cudaStream_t stream) {
    return cudaLaunchKernel(handle, blocks, threads, arguments, shared, stream);
}
