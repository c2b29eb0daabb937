/* What a part's `rules` are written against. lab.h includes it. See docs/rules.md. */
#ifndef CUDA_LABS_LAB_RULES_H
#define CUDA_LABS_LAB_RULES_H

#include <stdbool.h>
#include <stddef.h>

#include "tally.h"

typedef struct LabCall LabCall;

/* ---- What happened. */

/* An array as the part left it. */
const void *lab_actual(const LabCall *call, const char *name);
const Tally *lab_tally(const LabCall *call);
/* What device printf had flushed by the time the part returned. */
const char *lab_printed(const LabCall *call);

/* ---- Who did the work. The virtual GPU traces data from the inputs to each element of the
 * outputs, through any copies and temporaries. Use a count from the tally to forbid something, and
 * these to ask for it: work that is done for show adds to the tally, but reaches no output.
 *
 * A share is from 0 to 1. These four are of the elements [first, first + count). */

/* Input elements that a kernel loaded. */
double lab_share_loaded(const LabCall *call, const char *name, size_t first, size_t count);
/* Output elements that a kernel stored, and that are not the host's work. */
double lab_share_stored(const LabCall *call, const char *name, size_t first, size_t count);
/* Those of them that were first stored by a child grid. */
double lab_share_stored_by_children(const LabCall *call, const char *name, size_t first,
                                    size_t count);
/* Output elements that were made at least `depth` launches down: 1 for a child grid, and 2 for its
 * child. An element is made by the thread that last combines two inputs for it or, if none does, by
 * the first that works on it. So a child that copies its parent's results makes nothing. */
double lab_share_made_by_children(const LabCall *call, const char *name, size_t first, size_t count,
                                  unsigned depth);

typedef enum {
    /* Data for it was loaded from there, or got by a shuffle or its kin, and then put to use. */
    LAB_VIA_SHARED = 1 << 0,
    LAB_VIA_SHUFFLE = 1 << 1,
    LAB_VIA_CONSTANT = 1 << 2,
    LAB_VIA_HEAP = 1 << 3,
    LAB_VIA_VARIABLE = 1 << 4, /* it was stored in a __device__ variable */
    LAB_VIA_CONTENTION =
        1 << 5, /* threads added their data to one cell by atomics, or under a lock */
    LAB_VIA_TENSOR_CORES = 1 << 15, /* WMMA or mma.sync multiplied data for it */
} LabRoute;

/* The elements of an output that came by at least one of `routes`, which are joined with `|`. */
double lab_share_via(const LabCall *call, const char *name, unsigned routes);
/* The elements of an output for which at least `threads` threads combined inputs. Threads are
 * counted by a small filter, which can miss some: ask for no more than 4. */
double lab_share_by_threads(const LabCall *call, const char *name, unsigned threads);

typedef struct {
    size_t threads, blocks; /* how many made elements of it */
    /* The host's launch that made the most; null if it is not among those that the tally keeps. */
    const TallyLaunch *launch;
} LabMakers;

LabMakers lab_makers(const LabCall *call, const char *name);

/* ---- Verdicts. */

/* Fails the part with a `broken-rule` finding unless `holds`. The message says what was counted
 * and what the rule allows; `help` is the way forward. */
void lab_require(LabCall *call, bool holds, const char *help, const char *message_format, ...)
    __attribute__((format(printf, 4, 5)));
/* The same, for a rule that a line of the tally can be blamed for. The finding quotes that line. */
void lab_require_at(LabCall *call, const TallyLine *line, bool holds, const char *help,
                    const char *message_format, ...) __attribute__((format(printf, 5, 6)));
/* The usual "on the device" rule: kernels load at least 90% of `input`, and compute at least 90% of
 * the elements of `output` that the right answer changes. Either may be null. Kernels from the
 * toolkit's headers may help, but not with the bulk of the data, here or at the timed size. */
void lab_require_on_device(LabCall *call, const char *input, const char *output);
/* For a rule that cannot tell: unless the part fails for another reason, it is `needs-review`. The
 * message follows "its results are right, but", and says what a person should look for. */
void lab_ask_person(LabCall *call, const char *message_format, ...)
    __attribute__((format(printf, 2, 3)));

#endif
