/* Collects findings, one for each kind and pair of places, and sends them out as they appear. */
#ifndef VGPU_CHECKERS_REPORT_H
#define VGPU_CHECKERS_REPORT_H

#include "vgpu/exec/memory.h"
#include "wire/message.h"

static inline Origin origin_at(Location location) {
    return (Origin){.location = location};
}

/* Of one address in the executable. */
static inline Origin origin_of_code(uint64_t host_code) {
    return (Origin){.host_frames = {host_code}};
}

bool origins_equal(const Origin *a, const Origin *b);

typedef struct {
    Finding finding;
    Origin place, other;
    uint32_t count_sent, seen_sent;
} ReportEntry;

/* Zero it, then set `channel` and `stop`. */
typedef struct Report Report;
struct Report {
    SourceMap source_map; /* the lines of all loaded modules */
    int channel;          /* to the grader */
    /* Ends the program with this exit status, and does not return. */
    void (*stop)(Report *report, int status);
    /* Unless it is null, this is called when a finding is first sent. */
    void (*tell_listener)(void *listener, const Finding *finding);
    void *listener;

    char progress[192]; /* "12% through launch 3, of `f`"; empty unless a program is checked */

    ReportEntry entries[WIRE_MAX_FINDINGS];
    size_t count;
    uint64_t total;  /* how many times report_begin has been called */
    Finding *latest; /* the one that it last began or added to; null if there was no room */
};

/* A new finding to fill in and pass to report_send, or null if it only adds to an earlier one. */
Finding *report_begin(Report *report, FindingKind kind, Origin place, Origin other);
void report_send(Report *report, const Finding *finding);
/* Marks the latest occurrence as one that a right program could have too. If all of a finding's
 * occurrences are, it counts only with a wrong answer: see finding_is_excusable. */
void report_may_be_meant(Report *report);
/* Sends the counts that have grown. */
void report_flush(Report *report);
void report_forget(Report *report);

/* These end the program: it cannot go on, or the virtual GPU itself is at fault. */
_Noreturn void report_and_stop(Report *report, int status);
_Noreturn void report_unsupported(Report *report, const char *what, Origin place);
_Noreturn void report_too_large(Report *report, const char *what, Origin place);
_Noreturn void report_too_slow(Report *report);
_Noreturn void report_own_fault(Report *report, const char *why);

#endif
