/* Linked into a sanitized device. A report leaves the sandbox as a fault of the grader's. */
#include <sanitizer/common_interface_defs.h>

#include "wire/message.h"

const char *address_options(void) __asm__("__asan_default_options");
const char *address_options(void) {
    return "detect_leaks=0:use_sigaltstack=0:allocator_may_return_null=1:quarantine_size_mb=16:"
           "symbolize=0";
}

const char *undefined_options(void) __asm__("__ubsan_default_options");
const char *undefined_options(void) {
    return "print_summary=1:symbolize=0";
}

const char *thread_options(void) __asm__("__tsan_default_options");
const char *thread_options(void) {
    return "halt_on_error=1:allocator_may_return_null=1:symbolize=0:report_thread_leaks=0:"
           "atexit_sleep_ms=0";
}

void __sanitizer_report_error_summary(const char *error_summary) {
    Error error = {{0}};
    SET_FIELD(error.message, "the virtual GPU failed: %s", error_summary);
    wire_send(WIRE_CHANNEL_FD, WIRE_FAULT, &error, sizeof error);
}
