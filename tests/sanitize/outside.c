/* Linked into every sanitized executable. A report also goes on a list that fails the test run,
 * since the grader outlives the death of its jobs. */
#include <fcntl.h>
#include <sanitizer/common_interface_defs.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#ifndef SANITIZER_REPORTS
#define SANITIZER_REPORTS "sanitizer-reports.txt"
#endif

const char *undefined_options(void) __asm__("__ubsan_default_options");
const char *undefined_options(void) {
    return "print_summary=1:print_stacktrace=1";
}

void __sanitizer_report_error_summary(const char *error_summary) {
    dprintf(STDERR_FILENO, "%s\n", error_summary);
    const char *other = getenv("CUDA_LABS_SANITIZER_REPORTS");
    int list =
        open(other ? other : SANITIZER_REPORTS, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
    if (list >= 0) {
        dprintf(list, "%s\n", error_summary);
        close(list);
    }
}
