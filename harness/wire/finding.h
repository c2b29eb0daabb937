/* A finding: one mistake, where it is, and what to do about it.
 * Plain data of a fixed size, so that it crosses from a submission's process as it is. */
#ifndef WIRE_FINDING_H
#define WIRE_FINDING_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "support/alloc.h"

#define FINDING_KINDS(X)                                                                           \
    X(OUT_OF_BOUNDS, "out-of-bounds", ERROR)                                                       \
    X(MISALIGNED, "misaligned", ERROR)                                                             \
    X(USE_AFTER_FREE, "use-after-free", ERROR)                                                     \
    X(HOST_POINTER, "host-pointer", ERROR)                                                         \
    X(DEVICE_POINTER, "device-pointer", ERROR)                                                     \
    X(SHARED_RACE, "shared-race", ERROR)                                                           \
    X(GLOBAL_RACE, "global-race", ERROR)                                                           \
    X(STREAM_RACE, "stream-race", ERROR)                                                           \
    X(SHARED_ALIAS, "shared-alias", ERROR)                                                         \
    X(BARRIER_DIVERGENCE, "barrier-divergence", ERROR)                                             \
    X(INVALID_LAUNCH, "invalid-launch", ERROR)                                                     \
    X(INVALID_COPY, "invalid-copy", ERROR)                                                         \
    X(INVALID_FREE, "invalid-free", ERROR)                                                         \
    X(WRONG_DEVICE, "wrong-device", ERROR)                                                         \
    X(CHILD_ARGUMENT, "child-argument", ERROR)                                                     \
    X(RUNAWAY, "runaway", ERROR)                                                                   \
    X(COMPILE_ERROR, "compile-error", ERROR)                                                       \
    X(WRONG_OUTPUT, "wrong-output", ERROR)                                                         \
    X(BROKEN_RULE, "broken-rule", ERROR)                                                           \
    X(CRASH, "crash", ERROR)                                                                       \
    X(TIMEOUT, "timeout", ERROR)                                                                   \
    X(TOLERATED_RACE, "tolerated-race", WARNING)                                                   \
    X(UNINITIALIZED_READ, "uninitialized-read", WARNING)                                           \
    X(LEAK, "leak", WARNING)                                                                       \
    X(LOST_OUTPUT, "lost-output", WARNING)                                                         \
    X(UNCHECKED_ERROR, "unchecked-error", WARNING)                                                 \
    X(STALE_ERROR, "stale-error", WARNING)                                                         \
    X(INVALID_HANDLE, "invalid-handle", WARNING)                                                   \
    X(INVALID_CAPTURE, "invalid-capture", WARNING)                                                 \
    X(REFUSED_CALL, "refused-call", WARNING)                                                       \
    X(EARLY_TIMER, "early-timer", WARNING)                                                         \
    X(UNPORTABLE_FRAGMENT, "unportable-fragment", WARNING)                                         \
    X(BYTE_FILL, "byte-fill", WARNING)                                                             \
    X(COMPILE_WARNING, "compile-warning", WARNING)                                                 \
    X(UNSUPPORTED, "unsupported", WARNING)                                                         \
    X(UNCOALESCED, "uncoalesced", ADVICE)                                                          \
    X(SLOW, "slow", ADVICE)                                                                        \
    X(IDLE_DEVICE, "idle-device", ADVICE)                                                          \
    X(HOST_OVERHEAD, "host-overhead", ADVICE)                                                      \
    X(DOUBLE_PRECISION, "double-precision", ADVICE)                                                \
    X(BANK_CONFLICT, "bank-conflict", ADVICE)

typedef enum {
#define X(id, name, severity) FINDING_##id,
    FINDING_KINDS(X)
#undef X
    FINDING_KIND_COUNT
} FindingKind;

typedef enum {
    SEVERITY_ERROR,
    SEVERITY_WARNING,
    SEVERITY_ADVICE
} Severity;

enum {
    PLACE_HOST_FRAMES = 8
};

/* A place in the source. Device code has `file` and `line`. Host code has `host_frames` instead:
 * addresses in the executable, innermost first and ended by 0, for addr2line to turn into lines;
 * the first that lies in the user's own source is the place. With neither, there is no place. */
typedef struct {
    char file[192];
    uint32_t line;
    uint64_t host_frames[PLACE_HOST_FRAMES];
    char label[128]; /* what happens there: "thread 31 reads here" */
} Place;

typedef struct {
    FindingKind kind;
    uint32_t count; /* how many times it happened */
    /* How many of those a right program could have too, such as a refused launch whose error the
     * program then fetched. See finding_is_excusable. */
    uint32_t seen;
    char message[400];
    Place place;
    Place other; /* the other line involved, if any */
    char note[400];
    char help[400];
    char evidence[800]; /* what an inquiry saw, a line for each fact */
    char case_name[96]; /* set by the judge: "n = 1000", or "timed" */
} Finding;

typedef ARRAY_OF(Finding) Findings;

const char *finding_kind_name(FindingKind kind);
Severity finding_severity(FindingKind kind);
const char *severity_name(Severity severity);

/* Whether every occurrence may have been meant. Such a finding counts only with a wrong answer. */
bool finding_is_excusable(const Finding *finding);
/* Whether it fails a part, whatever the outputs are: it is an error, and is not excusable. */
bool finding_is_mistake(const Finding *finding);

/* Whether it is one of the three kinds of race that are errors. */
bool finding_kind_is_race(FindingKind kind);

/* The first finding of that kind, or of that severity; null if there is none. */
const Finding *findings_of_kind(const Findings *findings, FindingKind kind);
const Finding *findings_of_severity(const Findings *findings, Severity severity);

/* Whether the finding is only a side effect of a race among `findings`, and should not be shown. A
 * read that loses a race also finds its memory uninitialised, and a line with a race may also have
 * a tolerated one. */
bool finding_follows_from_race(const Findings *findings, const Finding *finding);

#endif
