/* cudaMemcpyAsync and cudaMemsetAsync in a kernel. Each is a child grid with a thread for every
 * byte, so that it is ordered and checked like any other. */
#include "vgpu/device/services.h"

enum {
    THREADS = 256
};

#define KERNEL(name, fetch)                                                                        \
    ".entry " name "(.param .u64 to, .param .u64 from, .param .u64 size) {"                        \
    "  .reg .pred %past; .reg .b32 %block, %thread, %threads; .reg .b64 %i, %at, %byte;"           \
    "  mov.u32 %block, %ctaid.x; mov.u32 %thread, %tid.x; mov.u32 %threads, %ntid.x;"              \
    "  cvt.u64.u32 %i, %thread; mad.wide.u32 %i, %block, %threads, %i;"                            \
    "  ld.param.u64 %at, [size]; setp.ge.u64 %past, %i, %at; @%past ret;"                          \
    "  ld.param.u64 %byte, [from];" fetch                                                          \
    "  ld.param.u64 %at, [to]; add.u64 %at, %at, %i; st.global.u8 [%at], %byte;"                   \
    "}"

static uint64_t launch_bytes(const NativeCall *call, const char *name, uint64_t from,
                             uint64_t stream) {
    static const char text[] =
        KERNEL("cudaMemcpyAsync", "add.u64 %at, %byte, %i; ld.global.u8 %byte, [%at];")
            KERNEL("cudaMemsetAsync", "");
    const Module *module = module_built_in(device_of(call), text);
    uint64_t size = native_argument(call, 2, 8);
    if (size == 0)
        return cudaSuccess;
    const uint64_t parameters[] = {native_argument(call, 0, 8), from, size};
    Grid grid = {.kernel = ptx_find_function(module, name),
                 .blocks = {(uint32_t)MIN_OF((size - 1) / THREADS + 1, UINT32_MAX), 1, 1},
                 .threads = {THREADS, 1, 1},
                 .parameters = alloc_copy(parameters, sizeof parameters)};
    return native_launch_grid(call, alloc_copy(&grid, sizeof grid), stream);
}

uint64_t native_copy(const NativeCall *call) {
    uint64_t kind = native_argument(call, 3, 4);
    if (kind != cudaMemcpyDeviceToDevice && kind != cudaMemcpyDefault)
        return native_status(call, cudaErrorInvalidMemcpyDirection);
    return launch_bytes(call, "cudaMemcpyAsync", native_argument(call, 1, 8),
                        native_argument(call, 4, 8));
}

uint64_t native_fill(const NativeCall *call) {
    return launch_bytes(call, "cudaMemsetAsync", native_argument(call, 1, 4),
                        native_argument(call, 3, 8));
}
