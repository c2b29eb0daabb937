/* printf in a kernel. Its text waits in a buffer until the host does something that flushes it. */
#include <string.h>

#include "vgpu/device/link.h"
#include "vgpu/device/services.h"
#include "vgpu/exec/format.h"

/* The arguments lie one after another, each aligned to its own size. */
typedef struct {
    FormatArguments base;
    const NativeCall *call;
    uint64_t address, used, count;
} Arguments;

static uint64_t next_argument(FormatArguments *base, size_t size) {
    Arguments *arguments = (Arguments *)base;
    arguments->used = round_up(arguments->used, size);
    uint64_t available = 0;
    uint64_t value = 0;
    const uint8_t *bytes = exec_peek(arguments->call->warp, arguments->call->lane,
                                     arguments->address + arguments->used, &available);
    if (bytes && available >= size)
        memcpy(&value, bytes, size);
    arguments->used += size;
    arguments->count++;
    return value;
}

static const char *string_at(FormatArguments *base, uint64_t address) {
    return native_string(((Arguments *)base)->call, address);
}

/* The real buffer is circular too: when it is full, the oldest text goes. */
static void keep_within_limit(const NativeCall *call) {
    Device *device = device_of(call);
    Text *waiting = &device->printed.waiting;
    if (waiting->length <= device->limits.printf)
        return;
    size_t kept = device->limits.printf / 4 * 3;
    memmove(waiting->data, waiting->data + waiting->length - kept, kept + 1);
    waiting->length = kept;
    Finding *finding =
        report_begin(&device->report, FINDING_LOST_OUTPUT, native_origin(call), (Origin){0});
    if (!finding)
        return;
    SET_FIELD(finding->message,
              "kernels print more than the %zu bytes that their buffer holds, so "
              "the oldest text is lost",
              device->limits.printf);
    SET_FIELD(finding->help, "print from fewer threads, or raise `cudaLimitPrintfFifoSize`");
    report_send(&device->report, finding);
}

uint64_t native_printf(const NativeCall *call) {
    Device *device = device_of(call);
    const char *format = native_string(call, native_argument(call, 0, 8));
    if (!format)
        return UINT32_MAX;
    if (device->printed.waiting.length == 0)
        device->printed.first = native_origin(call);
    Arguments arguments = {{next_argument, string_at}, call, native_argument(call, 1, 8)};
    format_append(&device->printed.waiting, format, &arguments.base);
    if (device->options.is_blind) /* the host could read the text back */
        text_free(&device->printed.waiting);
    keep_within_limit(call);
    return arguments.count;
}

void printf_flush(Device *device) {
    if (device->printed.waiting.length == 0)
        return;
    link_print(device, device->printed.waiting.data, device->printed.waiting.length);
    if (device->is_in_part && device->printed.flushed_in_part.length < device->limits.printf)
        text_append(&device->printed.flushed_in_part, device->printed.waiting.data,
                    device->printed.waiting.length);
    text_free(&device->printed.waiting);
}

void printf_check_lost(Device *device) {
    if (device->printed.waiting.length == 0)
        return;
    Finding *finding =
        report_begin(&device->report, FINDING_LOST_OUTPUT, device->printed.first, (Origin){0});
    if (!finding)
        return;
    SET_FIELD(finding->message, "the program ended before a kernel's printed text was flushed");
    SET_FIELD(finding->help, "call `cudaDeviceSynchronize()` after the launch");
    report_send(&device->report, finding);
}
