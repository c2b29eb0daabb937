/* A log of the latest synchronising steps, from which a finding can say what is missing between two
 * accesses that a program meant to order.
 *
 * The chain that orders them is: access, fence, strong write (the signal), strong read of it (the
 * observation), fence, access. This looks for a signal and its observation between the two
 * accesses, and names the first link that is absent. Only the wording of a finding rests on
 * this. */
#ifndef VGPU_CHECKERS_RACES_SYNC_LOG_H
#define VGPU_CHECKERS_RACES_SYNC_LOG_H

#include "vgpu/exec/events.h"

enum {
    STEP_FENCE = 1 << 0,
    STEP_BARRIER = 1 << 1,     /* a barrier or a __syncwarp; with no lanes, the whole block's */
    STEP_SIGNALS = 1 << 2,     /* a strong write */
    STEP_OBSERVES = 1 << 3,    /* a strong read that is acted on */
    STEP_LOCKS = 1 << 4,       /* a swap that took a lock */
    STEP_RELEASES = 1 << 5,    /* the write is itself a release */
    STEP_BLOCK_SCOPE = 1 << 6, /* its scope is the block */
};

typedef struct {
    uint32_t tick;
    uint32_t block; /* the tick at which it started */
    uint32_t lanes;
    uint8_t warp, kind;
    Location location;
    uint64_t address;
} SyncStep;

/* It is empty when zeroed. Free its `ring`. */
typedef struct {
    SyncStep *ring;
    uint64_t count;
} SyncLog;

void sync_log_add(SyncLog *log, SyncStep step);

/* One of the two accesses. */
typedef struct {
    uint32_t tick, block;
    unsigned thread;
} Endpoint;

typedef enum {
    GAP_UNKNOWN,
    GAP_NO_WAIT,        /* there is a fence, and nobody waits for anything */
    GAP_WRITER_FENCE,   /* before the flag or the ticket */
    GAP_UNLOCK_FENCE,   /* before the lock is dropped */
    GAP_WRITER_BARRIER, /* another thread raises the flag */
    GAP_SCOPE,
    GAP_READER_FENCE,
    GAP_READER_BARRIER, /* another thread waits for the flag */
    GAP_EARLY_FLAG,     /* it is raised before the access */
    GAP_LOCK,           /* one side holds it */
} GapKind;

typedef struct {
    GapKind kind;
    Location location; /* of the step that is nearest to the gap */
} Gap;

Gap sync_log_find_gap(const SyncLog *log, Endpoint earlier, Endpoint current);

#endif
