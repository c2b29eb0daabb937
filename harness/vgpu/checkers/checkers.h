/* The checkers: each listens to events, and reports one kind of mistake. Free each with
 * observer_free. */
#ifndef VGPU_CHECKERS_CHECKERS_H
#define VGPU_CHECKERS_CHECKERS_H

#include "vgpu/checkers/report.h"
#include "vgpu/exec/exec.h"
#include "wire/element.h"

/* How each checker's state begins. */
typedef struct {
    Observer observer;
    Report *report;
} Checker;

/* `size` is that of the checker's whole state, the rest of which is zeroed. */
static inline void *checker_create(size_t size, Observer hooks, Report *report) {
    Checker *checker = alloc_zeroed(1, size);
    *checker = (Checker){hooks, report};
    return checker;
}

static inline Report *report_of(const Observer *checker) {
    return ((const Checker *)checker)->report;
}

/* ---- faults.c: bad addresses, barriers, endless loops. */

Observer *fault_checker_create(Report *report);

/* The kernel's malloc that last gave null, for the fault that is likely to follow. */
typedef struct {
    Origin origin;
    uint64_t size, heap_limit;
} FailedMalloc;

void fault_checker_note_malloc(Observer *checker, FailedMalloc failed);

/* feature_faults.c: gives the finding's kind, message and help. False if it knows of none. */
bool explain_feature_fault(const Fault *fault, Finding *finding);

/* ---- races/: shared, global and stream races. */

Observer *race_checker_create(Report *report);

/* ---- uninitialized.c and downloads.c: reads of what nothing wrote. */

typedef struct {
    uint64_t start, words;
    uint8_t *flags;
    Origin copy;
} Download;

/* The latest downloads of words that nothing had written. There are none when it is zeroed. */
typedef struct {
    Download items[16];
    size_t count;
    AddressRange unwritten; /* it covers all such words */
} Downloads;

Observer *uninitialized_checker_create(Report *report, Downloads *downloads);
/* `flags` has a byte for each word, 0 for those that nothing had written. */
void downloads_note(Downloads *downloads, uint64_t destination, uint64_t size, const uint8_t *flags,
                    Origin copy);
/* Host code has copied bytes that may be a download's. */
void downloads_follow_copy(Downloads *downloads, uint64_t to, uint64_t from, uint64_t size);
/* Host code has read bytes, and found poison in them. The first function is for pinned memory. The
 * second is for any other, and is false if the bytes did not come from a download. */
void uninitialized_check_pinned(Observer *checker, Allocation *pinned, uint64_t offset,
                                uint64_t size, uint64_t host_code);
bool downloads_check_read(Downloads *downloads, Report *report, uint64_t address, size_t size,
                          uint64_t host_code);
void downloads_free(Downloads *downloads);

/* ---- peers.c: kernels that use another GPU's memory. */

Observer *peer_checker_create(Report *report);
/* Work begins on that GPU. `peers` has a bit for each other that it may reach. */
void peer_checker_begin(Observer *checker, uint32_t gpu, uint32_t peers);
/* Whether there has been such a use since this was last asked. */
bool peer_checker_take_fault(Observer *checker);

/* ---- Those that need only be created. */

/* Answers that depend on what CUDA does not promise. */
Observer *nondeterminism_checker_create(Report *report);
/* Barriers, shuffles and votes that some threads skip, as far as optimised code shows that. */
Observer *divergence_checker_create(Report *report);
/* Barriers that some threads skip, found exactly in unoptimised code. */
Observer *bypass_checker_create(Report *report);
/* Values that are shuffled from lanes which never made the call. */
Observer *absent_lane_checker_create(Report *report);
/* Local arrays that are read before they are written. */
Observer *unset_local_checker_create(Report *report);
/* `extern __shared__` arrays that are used as if they were separate. */
Observer *alias_checker_create(Report *report);
/* cudaMemset, used as if it stored an int. */
Observer *fill_checker_create(Report *report);
/* Bad tensor core fragments and texture objects. */
Observer *misuse_checker_create(Report *report);
/* This finds nothing, but says how far a slow program has come. */
Observer *progress_observer_create(Report *report);

/* ---- Checks that the device asks for, and that listen to nothing. */

/* Reports what was allocated from `first_number` on and is still there. */
void check_leaks(Report *report, const Memory *memory, uint64_t first_number);
/* Reports a child grid that is given a pointer to its parent's local or shared memory. */
bool check_child_arguments(Report *report, const Grid *child);

/* ---- writers.c: the line behind a wrong element. */

Observer *writer_finder_create(Report *report, Memory *memory);
/* `array` is one of the part's arguments. After the call, writers_answer sends a `wrong-output`
 * finding that has only places. */
void writers_ask(Observer *finder, const Allocation *array, const WrongElement *wrong);
void writers_answer(Observer *finder);

#endif
