/* The functions that PTX declares and leaves to the device's runtime. */
#include <stdio.h>
#include <string.h>

#include "vgpu/device/services.h"

uint64_t native_argument(const NativeCall *call, size_t index, size_t size) {
    uint64_t value = 0;
    if (call->arguments[index]) /* the PTX may declare the function with too few parameters */
        memcpy(&value, call->arguments[index], size);
    return value;
}

Origin native_origin(const NativeCall *call) {
    return origin_at(warp_location(call->warp, call->instruction));
}

uint64_t native_status(const NativeCall *call, cudaError_t status) {
    if (status != cudaSuccess)
        call->warp->last_error[call->lane] = (int32_t)status;
    return status;
}

const char *native_string(const NativeCall *call, uint64_t address) {
    uint64_t available = 0;
    const uint8_t *bytes = exec_peek(call->warp, call->lane, address, &available);
    return bytes && memchr(bytes, 0, available) ? (const char *)bytes : NULL;
}

uint64_t native_answer(const NativeCall *call, uint64_t value, size_t size) {
    uint64_t available = 0;
    uint8_t *bytes = exec_peek(call->warp, call->lane, native_argument(call, 0, 8), &available);
    if (!bytes || available < size)
        return native_status(call, cudaErrorInvalidValue);
    memcpy(bytes, &value, size);
    return cudaSuccess;
}

static const char *string_argument(const NativeCall *call, size_t index) {
    const char *string = native_string(call, native_argument(call, index, 8));
    return string ? string : "";
}

static uint64_t fail_assertion(const NativeCall *call) {
    const Block *block = call->warp->block;
    Dim3 place = dim3_position(block->grid->blocks, block->index);
    Dim3 thread = dim3_position(block->grid->threads, call->warp->first_thread + call->lane);
    fprintf(stderr, "%s:%u: %s: block: [%u,%u,%u], thread: [%u,%u,%u] Assertion `%s` failed.\n",
            string_argument(call, 1), (unsigned)native_argument(call, 2, 4),
            string_argument(call, 3), place.x, place.y, place.z, thread.x, thread.y, thread.z,
            string_argument(call, 0));
    exec_fault(&(Fault){.kind = FAULT_ASSERT,
                        .warp = call->warp,
                        .instruction = call->instruction,
                        .lane = call->lane,
                        .text = string_argument(call, 0)});
}

static uint64_t succeed(const NativeCall *call) {
    (void)call;
    return cudaSuccess;
}

/* Children run in the order of their launches, which honours any event between them. */
static uint64_t wait_for_event(const NativeCall *call) {
    call->warp->block->grid->uses_events = true;
    return cudaSuccess;
}

static uint64_t get_device(const NativeCall *call) {
    return native_answer(call, device_of(call)->gpu, 4);
}

static uint64_t get_device_count(const NativeCall *call) {
    return native_answer(call, device_of(call)->options.gpus, 4);
}

static uint64_t get_attribute(const NativeCall *call) {
    Device *device = device_of(call);
    int value = device_attribute(device, (enum cudaDeviceAttr)native_argument(call, 1, 4),
                                 native_origin(call));
    return native_answer(call, (uint64_t)value, 4);
}

/* Every thread of a large grid may ask for the same text, so each GPU gets one copy of it. */
static uint64_t place_string(Device *device, const char *string) {
    for (size_t i = 0; i < device->error_strings.count; i++) {
        const Allocation *placed = device->error_strings.items[i];
        if (placed->gpu == device->gpu && strcmp((const char *)placed->storage, string) == 0)
            return placed->address;
    }
    Allocation *allocation =
        alloc_required(allocation_reserve(device, MEMORY_CONSTANT, strlen(string) + 1));
    allocation->is_static = true;
    memcpy(allocation->storage, string, allocation->size);
    ARRAY_PUSH(device->error_strings, allocation);
    return allocation->address;
}

static uint64_t get_error_string(const NativeCall *call) {
    Device *device = device_of(call);
    return place_string(device, cudaGetErrorString((cudaError_t)native_argument(call, 0, 4)));
}

static uint64_t get_error_name(const NativeCall *call) {
    Device *device = device_of(call);
    return place_string(device, cudaGetErrorName((cudaError_t)native_argument(call, 0, 4)));
}

NativeFunction device_function_named(const char *name) {
    static const struct {
        const char *name;
        NativeFunction function;
    } functions[] = {
        {"vprintf", native_printf},
        {"__assertfail", fail_assertion},
        {"malloc", native_malloc},
        {"free", native_free},
        {"__cudaCDP2Malloc", native_cuda_malloc},
        {"__cudaCDP2Free", native_free},
        {"__cudaCDP2GetParameterBufferV2", native_get_parameter_buffer},
        {"__cudaCDP2LaunchDeviceV2", native_launch},
        {"__cudaCDP2MemcpyAsync", native_copy},
        {"__cudaCDP2MemsetAsync", native_fill},
        {"__cudaCDP2GetLastError", native_get_last_error},
        {"__cudaCDP2PeekAtLastError", native_peek_last_error},
        {"__cudaCDP2GetErrorString", get_error_string},
        {"__cudaCDP2GetErrorName", get_error_name},
        {"__cudaCDP2GetDevice", get_device},
        {"__cudaCDP2GetDeviceCount", get_device_count},
        {"__cudaCDP2DeviceGetAttribute", get_attribute},
        {"__cudaCDP2StreamCreateWithFlags", native_create_handle},
        {"__cudaCDP2StreamDestroy", succeed},
        {"__cudaCDP2StreamWaitEvent", wait_for_event},
        {"__cudaCDP2EventCreateWithFlags", native_create_handle},
        {"__cudaCDP2EventRecord", succeed},
        {"__cudaCDP2EventDestroy", succeed},
    };
    for (size_t i = 0; i < COUNT_OF(functions); i++)
        if (strcmp(functions[i].name, name) == 0)
            return functions[i].function;
    return NULL;
}
