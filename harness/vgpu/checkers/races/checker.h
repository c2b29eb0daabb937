/* The race checker's state, which its files share. races.c explains the method. */
#ifndef VGPU_CHECKERS_RACES_CHECKER_H
#define VGPU_CHECKERS_RACES_CHECKER_H

#include "vgpu/checkers/checkers.h"
#include "vgpu/checkers/races/happens_before.h"
#include "vgpu/checkers/races/idioms.h"
#include "vgpu/checkers/races/sync_log.h"

typedef struct {
    uint32_t start, length;
} TickRange;

static inline bool range_holds(TickRange range, uint32_t tick) {
    return tick - range.start < range.length;
}

/* A load from shared memory that has not been put into the shadow. */
typedef struct {
    Record record;
    uint8_t size;
    bool is_dense;
    uint32_t offsets[WARP_SIZE];
} PendingLoad;

/* One warp's asynchronous copy, for the lanes of `store` that have not waited for it. */
typedef struct {
    Access store;
    Record record;
    uint32_t groups[WARP_SIZE];   /* how many each lane had committed before it */
    uint32_t unbound;             /* lanes that have not tied it to an mbarrier */
    uint32_t barriers[WARP_SIZE]; /* the others' mbarriers */
} AsyncCopy;

typedef struct {
    BlockSync sync;
    bool is_running;
    Allocation shared; /* stands in for its shared memory, to hold the shadow */
    /* Since the last whole barrier; each shared array has a bit. */
    uint64_t arrays_written, arrays_pending;
    ARRAY_OF(PendingLoad) pending;
    ARRAY_OF(AsyncCopy) copies;
    /* Both are null until the block's first such copy. */
    Location *in_flight; /* for each word: the line of the copy that may be writing it, or 0 */
    uint32_t *committed; /* for each thread: its groups of copies so far */
} BlockState;

/* What an instruction's accesses have in common. */
typedef struct {
    const Instruction *instruction;
    uint32_t traits;
    Record record;
} KnownSite;

typedef struct {
    Checker checker;
    HappensBefore hb;
    Sites sites;
    KnownSite recent_sites[512]; /* by a hash of the instruction */
    SyncLog log;
    ARRAY_OF(BlockState *) blocks; /* those that are not running are spare */
    BlockState *block;
    const Footprint *kernel;
    /* The kernel has no order but whole barriers and __syncwarp, so two readers stand for all. */
    bool is_structured;
    TickRange finished;  /* in such a kernel, the blocks that have ended */
    TickRange preceding; /* a cache: one Work that has not settled, but happens before this one */

    uint32_t warned[64]; /* pairs of sites that have had their warning, by a hash */
    const Function *lockstep_kernel;
    Origin lockstep_places[2];
} Races;

/* One instruction's or one transfer's use of one shadow. It holds the ranges of ticks whose
 * relation to this use is known in advance, so that the fast paths need only compare numbers. */
typedef struct {
    Races *races;
    RaceShadow shadow;
    /* These three happen before this use. */
    uint32_t settled;         /* every tick before this one */
    TickRange before_barrier; /* the block's own, before its latest whole barrier */
    TickRange preceding;      /* as in Races */

    TickRange finished; /* ended blocks of this grid, which are concurrent with this use */
    uint32_t interval;  /* ticks from this on are the block's own, since its latest barrier */
    uint32_t traits;
    bool is_shared;
    bool is_late_copy; /* its conflicts were looked for when it began, and while it was in flight */
    const Access *access; /* at most one of these is set; neither for a PendingLoad */
    const Transfer *transfer;
} Visit;

/* A quick test of happens-before. False only means that cell_precedes or a vector clock must
 * decide. */
static inline bool is_known_ordered(const Visit *visit, uint32_t tick) {
    return tick < visit->settled || range_holds(visit->before_barrier, tick) ||
           range_holds(visit->preceding, tick);
}

static inline unsigned warp_index(const Warp *warp) {
    return warp->first_thread / WARP_SIZE;
}

/* ---- races.c */

/* Adds a step by these lanes to the log. `kind` has STEP_ bits. */
void races_log_step(Races *races, const Warp *warp, const Instruction *instruction, uint32_t lanes,
                    unsigned kind, uint64_t address);

/* ---- accesses.c */

void races_on_access(Observer *self, const Access *access);
void races_on_transfer(Observer *self, const Transfer *transfer);

/* With no allocation, it is a use of the running block's shared memory. */
Visit visit_of(Races *races, Allocation *allocation, uint32_t traits);
/* Call it before a write to shared memory is recorded. */
void races_note_shared_write(Races *races, const Access *write);

/* ---- copies.c */

/* For an access with FLAG_ASYNC, and for any to shared memory while copies are in flight. */
void copies_note_access(Races *races, const Access *access, Record record);
void copies_step(Races *races, const Warp *warp, const Instruction *instruction, uint32_t lanes);
void copies_forget(BlockState *block);

/* ---- words.c: the fast paths, which need no vector clock. */

/* `record` has the lanes; `silent` is those that stored what was there. */
void words_note(Visit *visit, Record record, const uint64_t *offsets, uint32_t size, bool is_dense,
                uint32_t silent);
void words_note_transfer(Visit *visit, Record record, uint64_t offset, uint64_t size);

/* ---- cells.c: every other case. */

/* Whether is_known_ordered holds, or the tick belongs to work that happens before the running
 * one. */
bool cell_precedes(Visit *visit, uint32_t tick);
void cell_note(Visit *visit, uint64_t word, Record record);

/* ---- witness.c */

/* Reports an error, or what the idiom says. `offset` is that of the first byte that both use. */
void witness_report(const Visit *visit, const Conflict *conflict, const Idiom *idiom,
                    uint64_t offset);

#endif
