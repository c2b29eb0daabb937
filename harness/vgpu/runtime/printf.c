/* printf in a kernel. Its text waits in a buffer until the host does something that flushes it. */
#include <stdio.h>
#include <string.h>

#include "vgpu/runtime/runtime.h"

static struct {
    Text waiting, watched;
    Origin first; /* where the oldest waiting text was printed */
} output;

/* The arguments lie one after another, each aligned to its own size. */
typedef struct {
    const NativeCall *call;
    uint64_t address, used, count;
} Arguments;

static uint64_t next_argument(Arguments *arguments, size_t size) {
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

/* The conversion is rebuilt from checked pieces, so the program's format is never the host's. */
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wformat-nonliteral"
static void append_value(const char *options, const char *length, char conversion,
                         Arguments *arguments) {
    char format[64];
    bool is_long = length[0] && length[0] != 'h';
    bool is_integer = strchr("diouxX", conversion) != NULL;
    SET_FIELD(format, "%%%s%s%c", options, !is_integer ? "" : is_long ? "ll" : length, conversion);
    uint64_t value =
        next_argument(arguments, (is_integer && !is_long) || conversion == 'c' ? 4 : 8);
    if (conversion == 's') {
        const char *string = native_string(arguments->call, value);
        text_format(&output.waiting, format, string ? string : "(null)");
    } else if (conversion == 'p') {
        text_format(&output.waiting, format, address_as_pointer(value));
    } else if (is_integer && is_long) {
        text_format(&output.waiting, format, (long long)value);
    } else if (is_integer || conversion == 'c') {
        text_format(&output.waiting, format, (int)value);
    } else {
        double number = 0;
        memcpy(&number, &value, sizeof number);
        text_format(&output.waiting, format, number);
    }
}
#pragma GCC diagnostic pop

/* `start` is at a percent sign. Returns what follows the conversion. */
static const char *append_conversion(const char *start, Arguments *arguments) {
    enum {
        LONGEST_OPTIONS = 8
    };
    size_t option_count = strspn(start + 1, "-+ #0123456789.*");
    const char *length_start = start + 1 + option_count;
    size_t length_count = strspn(length_start, "hlzjt");
    char conversion = length_start[length_count];
    if (!conversion || !strchr("diouxXcspfFeEgGaA", conversion) || length_count > 2 ||
        option_count > LONGEST_OPTIONS) {
        text_append(&output.waiting, "%", 1);
        return start + (start[1] == '%' ? 2 : 1);
    }
    Text options = {0};
    for (const char *c = start + 1; c < length_start; c++) {
        if (*c == '*')
            text_format(&options, "%d", (int)next_argument(arguments, 4) % 1000);
        else
            text_append(&options, c, 1);
    }
    char length[3];
    SET_FIELD(length, "%.*s", (int)length_count, length_start);
    append_value(text_string(&options), length, conversion, arguments);
    text_free(&options);
    return length_start + length_count + 1;
}

/* The real buffer is circular too: when it is full, the oldest text goes. */
static void keep_within_limit(const NativeCall *call) {
    Text *waiting = &output.waiting;
    if (waiting->length <= runtime.printf_limit)
        return;
    size_t kept = runtime.printf_limit / 4 * 3;
    memmove(waiting->data, waiting->data + waiting->length - kept, kept + 1);
    waiting->length = kept;
    Finding *finding = report_begin(FINDING_LOST_OUTPUT, native_origin(call), (Origin){0});
    if (!finding)
        return;
    SET_FIELD(finding->message,
              "kernels print more than the %zu bytes that their buffer holds, so "
              "the oldest text is lost",
              runtime.printf_limit);
    SET_FIELD(finding->help, "print from fewer threads, or raise `cudaLimitPrintfFifoSize`");
    report_send(finding);
}

uint64_t native_printf(const NativeCall *call) {
    const char *format = native_string(call, native_argument(call, 0, 8));
    if (!format)
        return UINT32_MAX;
    if (output.waiting.length == 0)
        output.first = native_origin(call);
    Arguments arguments = {.call = call, .address = native_argument(call, 1, 8)};
    while (*format) {
        size_t plain = strcspn(format, "%");
        text_append(&output.waiting, format, plain);
        format = format[plain] ? append_conversion(format + plain, &arguments) : format + plain;
    }
    keep_within_limit(call);
    return arguments.count;
}

void printf_flush(void) {
    if (output.waiting.length == 0)
        return;
    fwrite(output.waiting.data, 1, output.waiting.length, stdout);
    if (runtime.is_watching && output.watched.length < runtime.printf_limit)
        text_append(&output.watched, output.waiting.data, output.waiting.length);
    text_free(&output.waiting);
}

void printf_check_lost(void) {
    Finding *finding =
        output.waiting.length ? report_begin(FINDING_LOST_OUTPUT, output.first, (Origin){0}) : NULL;
    if (!finding)
        return;
    SET_FIELD(finding->message, "the program ended before a kernel's printed text was flushed");
    SET_FIELD(finding->help, "call `cudaDeviceSynchronize()` after the launch");
    report_send(finding);
}

Text *printf_watched(void) {
    return &output.watched;
}
