/* How far a class has got, and the time left, on stderr: a bar on a terminal, else ten lines. */
#ifndef REPORT_PROGRESS_H
#define REPORT_PROGRESS_H

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    size_t done, total;
    double started;
    bool is_terminal;
} Progress;

Progress progress_start(size_t total);
void progress_show(Progress *progress, size_t done);
void progress_end(const Progress *progress);

#endif
