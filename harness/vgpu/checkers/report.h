/* Collects findings, one for each kind and pair of places, and sends them out as they appear. */
#ifndef VGPU_CHECKERS_REPORT_H
#define VGPU_CHECKERS_REPORT_H

#include "vgpu/exec/memory.h"
#include "wire/message.h"

/* The lines of all loaded modules. */
extern SourceMap source_map;

static inline Origin origin_at(Location location) {
    return (Origin){.location = location};
}

/* The host code that is running now, and the one at a return address. */
Origin origin_here(void);
Origin origin_of_code(uint64_t return_address);
bool origins_equal(const Origin *a, const Origin *b);
/* Until it is called with null, origin_here gives this on the calling thread. */
void origin_stand_in(const Origin *origin);

/* A new finding to fill in and pass to report_send, or null if it only adds to an earlier one. */
Finding *report_begin(FindingKind kind, Origin place, Origin other);
void report_send(const Finding *finding);
/* The finding that the latest report_begin began or added to; null if there was no room. */
Finding *report_latest(void);
/* How many times report_begin has been called. */
uint64_t report_total(void);
/* Sends the counts that have grown. */
void report_flush(void);
void report_forget(void);

/* Whether there is a grader to report to, and whether it wants each kernel's counters. */
bool report_has_channel(void);
bool report_wants_kernels(void);

/* These end the process: the program cannot go on, or the virtual GPU itself is at fault. */
_Noreturn void report_and_exit(int status);
_Noreturn void report_unsupported(const char *what, Origin place);
_Noreturn void report_too_large(const char *what, Origin place);
_Noreturn void report_own_fault(const char *why);

#endif
