/* Finds threads that skip a barrier which others of their block wait at, in unoptimised code.
 *
 * A bypass is a branch that jumps past a barrier, and ptx/bypass.c has marked each of them. This
 * counts every thread's bypasses from one opening of a barrier to the next. If each condition
 * around a barrier is the same for the whole block, then all the threads have bypassed it equally
 * often. A thread that has done so more often took another path: it skipped the barrier, left its
 * loop sooner, or comes to it on a later turn.
 *
 * A thread may return early, which is no mistake, but bypasses every later barrier. So a bypass
 * counts only once the thread has carried on: it uses memory, prints, starts another turn of the
 * loop, or waits. */
#include "vgpu/checkers/checkers.h"
#include "vgpu/checkers/describe.h"
#include "vgpu/ptx/bypass.h"

enum {
    BLOCK_WARPS = DEVICE_BLOCK_THREADS / WARP_SIZE,
    MOST_COUNTS = 16,
};

/* How often each thread has taken the branches that bypass one set of barriers, in one chain of
 * calls. */
typedef struct {
    uint64_t calls, sites;
    uint32_t uncounted[BLOCK_WARPS]; /* lanes that have taken one, and not yet carried on */
    uint32_t taken[DEVICE_BLOCK_THREADS];
    Location went_on_to[BLOCK_WARPS];
} Count;

/* Since the block's latest barrier. */
typedef struct {
    size_t used;
    bool is_incomplete;
    Count counts[MOST_COUNTS];
} BlockCounts;

typedef struct {
    Checker checker;
    bool has_counts; /* some thread of the running grid has taken a bypass */
} Bypasses;

static BlockCounts *counts_of(const Observer *self, Block *block) {
    return observer_state(&block->states, self->slot, sizeof(BlockCounts));
}

static void forget_counts(Observer *self, Block *block) {
    if (!((Bypasses *)self)->has_counts)
        return;
    BlockCounts *all = counts_of(self, block);
    all->used = 0;
    all->is_incomplete = false;
}

static void carry_on(BlockCounts *all, const Warp *warp, uint32_t lanes, Location location) {
    unsigned index = warp->first_thread / WARP_SIZE;
    for (Count *count = all->counts; count < all->counts + all->used; count++) {
        if (!(count->uncounted[index] & lanes))
            continue;
        FOR_EACH_LANE(lane, count->uncounted[index] & lanes)
            count->taken[warp->first_thread + lane]++;
        count->uncounted[index] &= ~lanes;
        count->went_on_to[index] = location;
    }
}

static void on_access(Observer *self, const Access *access) {
    if (((Bypasses *)self)->has_counts)
        carry_on(counts_of(self, access->warp->block), access->warp, access->lanes,
                 warp_location(access->warp, access->instruction));
}

static void on_marked_jump(Observer *self, Warp *warp, const Instruction *jump, uint32_t lanes) {
    uint64_t sites = bypass_marks(jump) & ~BYPASS_CARRIES_ON;
    bool bypasses = sites && jump->opcode == OP_BRA;
    ((Bypasses *)self)->has_counts |= bypasses;
    if (!((Bypasses *)self)->has_counts)
        return;
    BlockCounts *all = counts_of(self, warp->block);
    if (bypass_marks(jump) & BYPASS_CARRIES_ON)
        carry_on(all, warp, lanes, warp_location(warp, jump));
    if (!bypasses)
        return;
    uint64_t calls = frame_calls(warp->frame);
    Count *count = all->counts;
    while (count < all->counts + all->used && (count->calls != calls || count->sites != sites))
        count++;
    if (count == all->counts + MOST_COUNTS) {
        all->is_incomplete = true;
        return;
    }
    if (count == all->counts + all->used)
        all->counts[all->used++] = (Count){calls, sites};
    count->uncounted[warp->first_thread / WARP_SIZE] |= lanes;
}

/* Whether the count is of the barrier at which the path waits, or of a call that led there. */
static bool bypasses_path(const Count *count, const Path *path) {
    uint32_t at = path->at;
    for (const Frame *frame = path->frame; frame; at = frame->call, frame = frame->caller)
        if ((count->sites & bypass_marks(&frame->function->code.items[at])) &&
            count->calls == frame_calls(frame))
            return true;
    return false;
}

static void report_bypass(Report *report, const Block *block, const Barrier *barrier,
                          unsigned waiter, unsigned stray, Location went_on_to) {
    if (went_on_to == barrier->first_location)
        went_on_to = 0;
    Finding *finding = report_begin(report, FINDING_BARRIER_DIVERGENCE,
                                    origin_at(barrier->first_location), origin_at(went_on_to));
    if (!finding)
        return;
    Words other = describe_position("thread", block->grid->threads, stray);
    SET_FIELD(finding->message, "some threads of a block go past a barrier that others wait at");
    SET_FIELD(finding->place.label, "%s waits here, and %s has skipped it",
              describe_position("thread", block->grid->threads, waiter).text, other.text);
    SET_FIELD(finding->other.label, "%s has gone on to here", other.text);
    SET_FIELD(finding->note, "%s", describe_block(block).text);
    SET_FIELD(finding->help, "all threads of a block must reach the same barriers: an `if` or a "
                             "loop around one must go the same way for all of them");
    report_send(report, finding);
}

static void compare_counts(Report *report, const BlockCounts *all, const Block *block,
                           const Barrier *barrier) {
    const Path *path = barrier_first_path(block, barrier);
    unsigned threads = (unsigned)dim3_volume(block->grid->threads);
    uint32_t totals[DEVICE_BLOCK_THREADS] = {0};
    Location went_on_to[BLOCK_WARPS] = {0};
    for (const Count *count = all->counts; path && count < all->counts + all->used; count++) {
        if (!bypasses_path(count, path))
            continue;
        for (unsigned thread = 0; thread < threads; thread++) {
            totals[thread] += count->taken[thread];
            if (count->taken[thread])
                went_on_to[thread / WARP_SIZE] = count->went_on_to[thread / WARP_SIZE];
        }
    }
    /* At an aligned barrier, all threads must come by one path, so the waiter with the fewest
     * bypasses is the measure. At any other, they may come by any path. Then only a thread that has
     * exited can be at fault, and only if it has more bypasses than all that wait. */
    bool is_aligned = instruction_is_aligned_barrier(barrier->first);
    unsigned waiter = barrier->first_thread;
    unsigned stray = waiter;
    for (unsigned thread = 0; thread < threads; thread++) {
        bool is_waiting = block->warps[thread / WARP_SIZE].live >> thread % WARP_SIZE & 1;
        bool goes_first =
            is_aligned ? totals[thread] < totals[waiter] : totals[thread] > totals[waiter];
        if (is_waiting && goes_first)
            waiter = thread;
        if (totals[thread] > totals[stray])
            stray = thread;
    }
    if (totals[stray] > totals[waiter])
        report_bypass(report, block, barrier, waiter, stray, went_on_to[stray / WARP_SIZE]);
}

static void on_barrier_opens(Observer *self, Block *block, unsigned number) {
    const Barrier *barrier = &block->barriers[number];
    if (!((Bypasses *)self)->has_counts || barrier->expected)
        return;
    BlockCounts *all = counts_of(self, block);
    for (const Warp *warp = block->warps; warp < block->warps + block->warp_count; warp++)
        carry_on(all, warp, warp->live, 0);
    if (all->used > 0 && !all->is_incomplete)
        compare_counts(report_of(self), all, block, barrier);
    forget_counts(self, block);
}

static void on_grid_begins(Observer *self, Grid *grid) {
    ((Bypasses *)self)->has_counts = false;
    self->access = grid->kernel->footprint->bypasses_barriers ? on_access : NULL;
}

Observer *bypass_checker_create(Report *report) {
    Observer hooks = {.grid_begins = on_grid_begins,
                      .block_begins = forget_counts,
                      .marked_jump = on_marked_jump,
                      .barrier_opens = on_barrier_opens};
    return checker_create(sizeof(Bypasses), hooks, report);
}
