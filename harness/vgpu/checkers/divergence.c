/* Finds barriers, shuffles and votes that some threads skip, in optimised code. The executor
 * cannot: like the hardware, it does not wait for a thread that has exited, so nothing hangs.
 *
 * A thread may return early, so being absent is no mistake by itself. It is one if the absent
 * thread skipped the call and went on to a store that the others make after the call. The call then
 * stood under a condition that differed among its threads.
 *
 * Method. Each warp's latest stores are kept. When a call goes ahead without some threads, their
 * last store is marked. If a thread that made the call then reaches that store, and no loop holds
 * both, that is reported.
 *
 * The optimiser can mislead this. It may merge `if (edge) { out[i] = 0; return; }` and a later
 * `out[i] = v` into one store, of a register that each path sets. Such a store proves nothing about
 * a shuffle, nor about a barrier unless the absent threads had been through it before. Two equal
 * stores leave no sign at all of being merged. So wherever the launch also runs unoptimised, as a
 * lab's part does, barriers are left to bypasses.c. */
#include <string.h>

#include "vgpu/checkers/checkers.h"
#include "vgpu/checkers/describe.h"

enum {
    STORES_KEPT = 4,
    MOST_SKIPS = 8,
};

/* An instruction, by way of the calls that led to it. */
typedef struct {
    uint64_t path;
    uint32_t in_kernel; /* itself, or the outermost call */
} CodePoint;

typedef struct {
    CodePoint point;
    const Instruction *instruction;
    uint32_t lanes; /* those whose latest store it is */
} LastStore;

/* A call that went ahead without some threads, and the last store that they had made. */
typedef struct {
    CodePoint store;
    Location call;
    const Warp *callers_warp; /* null for a barrier */
    uint32_t callers;
    uint32_t absent_thread;
    bool excuses_merged_store;
} SkippedCall;

typedef struct {
    LastStore stores[DEVICE_BLOCK_THREADS / WARP_SIZE][STORES_KEPT];
    uint32_t live_threads;                  /* at the latest barrier */
    const Instruction *passed[STORES_KEPT]; /* the latest barriers that all of those went through */
    size_t passed_count;
    SkippedCall skips[MOST_SKIPS];
    size_t skip_count;
} BlockWatch;

typedef struct {
    Checker checker;
    BlockWatch *block; /* null if its kernel has no such calls */
} Divergence;

static CodePoint point_of(const Frame *frame, const Instruction *instruction) {
    uint32_t at = (uint32_t)(instruction - frame->function->code.items);
    CodePoint point = {frame_calls(frame) * 0x9e3779b97f4a7c15 + at, at};
    for (; frame->caller; frame = frame->caller)
        point.in_kernel = frame->call;
    return point;
}

static void on_block_resumes(Observer *self, Block *block) {
    Divergence *divergence = (Divergence *)self;
    divergence->block = NULL;
    if (block->grid->kernel->footprint->waits_for_threads)
        divergence->block = observer_state(&block->states, self->slot, sizeof(BlockWatch));
}

static void on_block_begins(Observer *self, Block *block) {
    on_block_resumes(self, block);
    BlockWatch *watch = ((Divergence *)self)->block;
    if (!watch)
        return;
    for (uint32_t warp = 0; warp < block->warp_count; warp++)
        for (size_t i = 0; i < STORES_KEPT; i++)
            watch->stores[warp][i].lanes = 0;
    watch->live_threads = block->live_threads;
    watch->skip_count = watch->passed_count = 0;
}

/* Whether the store comes after the call, and no branch leads back from there. */
static bool only_follows(const Function *kernel, uint32_t call, uint32_t store) {
    for (size_t at = store; at < kernel->code.count; at++) {
        const Instruction *branch = &kernel->code.items[at];
        if ((branch->opcode == OP_BRA || branch->opcode == OP_JUMP) && branch->target <= call)
            return false;
    }
    return store > call;
}

/* Whether the instruction's inputs come, within a few steps, from a register that is set twice. */
static bool takes_merged_value(const Function *kernel, const Instruction *user, int steps) {
    for (unsigned i = instruction_result_count(user); i < user->operand_count; i++) {
        Operand input = user->operands[i];
        const Instruction *maker = NULL;
        for (size_t at = 0; input.kind == OPERAND_REGISTER && at < kernel->code.count; at++) {
            const Instruction *other = &kernel->code.items[at];
            if (!instruction_result_count(other) || other->operands[0].offset != input.offset)
                continue;
            if (maker)
                return true;
            maker = other;
        }
        if (maker && steps > 0 && takes_merged_value(kernel, maker, steps - 1))
            return true;
    }
    return false;
}

static bool may_be_merged(const Function *kernel, const LastStore *store) {
    bool is_in_call = store->instruction != &kernel->code.items[store->point.in_kernel];
    return is_in_call || takes_merged_value(kernel, store->instruction, 3);
}

/* An early return within a loop is laid out after the loop, and its line says otherwise. */
static bool is_written_before(const SourceMap *lines, Location store, Location call) {
    if (!store || !call)
        return false;
    const SourceLine *first = &lines->items[store - 1];
    const SourceLine *second = &lines->items[call - 1];
    return first->line < second->line && strcmp(first->file, second->file) == 0;
}

/* `absent` are lanes of `warp` that have exited, and that `skip`'s call would have waited for. */
static void mark_last_stores(BlockWatch *watch, const Warp *warp, uint32_t absent, CodePoint call,
                             SkippedCall skip) {
    LastStore *stores = watch->stores[warp->first_thread / WARP_SIZE];
    for (LastStore *store = stores; store < stores + STORES_KEPT; store++) {
        uint32_t lanes = store->lanes & absent;
        store->lanes &= ~absent;
        if (!lanes || watch->skip_count == MOST_SKIPS ||
            !only_follows(warp->block->grid->kernel, call.in_kernel, store->point.in_kernel))
            continue;
        if (skip.excuses_merged_store && may_be_merged(warp->block->grid->kernel, store))
            continue;
        skip.store = store->point;
        skip.absent_thread = warp->first_thread + first_lane(lanes);
        watch->skips[watch->skip_count++] = skip;
    }
}

static void on_barrier_opens(Observer *self, Block *block, unsigned number) {
    BlockWatch *watch = ((Divergence *)self)->block;
    const Barrier *barrier = &block->barriers[number];
    if (!watch || barrier->expected || !block->worker->block_allowance ||
        block->worker->executor->has_unoptimised_run)
        return;
    if (watch->live_threads == block->live_threads) {
        watch->passed[watch->passed_count++ % STORES_KEPT] = barrier->first;
        return;
    }
    SkippedCall skip = {.call = barrier->first_location, .excuses_merged_store = true};
    /* An unrolled loop has copies of its barrier, with one `target`. */
    for (size_t i = 0; i < MIN_OF(watch->passed_count, (size_t)STORES_KEPT); i++)
        if (watch->passed[i]->target == barrier->first->target && barrier->first->location)
            skip.excuses_merged_store = false;
    watch->passed_count = 0;
    watch->live_threads = block->live_threads;
    const Path *path = barrier_first_path(block, barrier);
    if (!path || frame_is_as_written(path->frame, barrier->first))
        return;
    CodePoint call = point_of(path->frame, &path->frame->function->code.items[path->at]);
    for (const Warp *warp = block->warps; warp < block->warps + block->warp_count; warp++)
        mark_last_stores(watch, warp, ~warp->live, call, skip);
}

static void report_own_absence(Report *report, const Collective *collective) {
    const Warp *warp = collective->warp;
    Finding *finding =
        report_begin(report, FINDING_BARRIER_DIVERGENCE,
                     origin_at(warp_location(warp, collective->instruction)), (Origin){0});
    if (!finding)
        return;
    unsigned lane = first_lane(collective->lanes & ~collective->mask);
    SET_FIELD(finding->message, "lane %u makes a call whose mask, 0x%x, leaves it out", lane,
              collective->mask);
    SET_FIELD(finding->place.label, "%s calls here", describe_thread(warp, lane).text);
    SET_FIELD(finding->note, "%s", describe_block(warp->block).text);
    SET_FIELD(finding->help, "a `_sync` function's mask must name every lane that calls it. For "
                             "groups within a warp, give each its own mask, or pass a `width`");
    report_send(report, finding);
}

static void on_collective(Observer *self, const Collective *collective) {
    BlockWatch *watch = ((Divergence *)self)->block;
    const Warp *warp = collective->warp;
    if (collective->lanes & ~collective->mask)
        report_own_absence(report_of(self), collective);
    /* `__syncwarp()` under a condition is common, and gives no value that could be wrong. */
    const Instruction *instruction = collective->instruction;
    uint32_t absent = collective->mask & ~warp->live;
    if (!watch || !absent || (instruction->flags & FLAG_WARP))
        return;
    SkippedCall skip = {.call = warp_location(warp, instruction),
                        .callers_warp = warp,
                        .callers = collective->lanes};
    skip.excuses_merged_store =
        !warp->worker->block_allowance && !frame_is_as_written(warp->frame, instruction);
    mark_last_stores(watch, warp, absent, point_of(warp->frame, instruction), skip);
}

static void report_skip(Report *report, const Access *access, const SkippedCall *skip) {
    const Block *block = access->warp->block;
    Location store = warp_location(access->warp, access->instruction);
    if (is_written_before(&report->source_map, store, skip->call))
        return;
    Finding *finding =
        report_begin(report, FINDING_BARRIER_DIVERGENCE, origin_at(skip->call), origin_at(store));
    if (!finding)
        return;
    Words absent = describe_position("thread", block->grid->threads, skip->absent_thread);
    SET_FIELD(finding->message, "%s",
              skip->callers_warp ? "this call's mask names lanes that never come to it"
                                 : "some threads of a block go past a barrier that others wait at");
    SET_FIELD(finding->place.label, "%s waits here",
              describe_thread(access->warp, first_lane(access->lanes)).text);
    SET_FIELD(finding->other.label, "%s has gone on to here", absent.text);
    SET_FIELD(finding->note, "%s", describe_block(block).text);
    SET_FIELD(finding->help, "%s",
              skip->callers_warp
                  ? "let every lane make the call, outside the `if`, or take the mask from a "
                    "`__ballot_sync` before it"
                  : "all threads of a block must reach the same barriers: an `if` or a loop around "
                    "one must go the same way for all of them");
    report_send(report, finding);
}

static bool made_the_call(const SkippedCall *skip, const Access *access) {
    if (!skip->callers_warp) /* every thread that is still running waited at the barrier */
        return true;
    return skip->callers_warp == access->warp && (skip->callers & access->lanes);
}

OUT_OF_LINE static void note_store(Observer *self, BlockWatch *watch, const Access *access) {
    CodePoint point = point_of(access->warp->frame, access->instruction);
    for (size_t i = 0; i < watch->skip_count; i++) {
        const SkippedCall *skip = &watch->skips[i];
        if (skip->store.path == point.path && made_the_call(skip, access))
            report_skip(report_of(self), access, skip);
    }
    LastStore *stores = watch->stores[access->warp->first_thread / WARP_SIZE];
    LastStore *free_one = stores;
    for (LastStore *store = stores; store < stores + STORES_KEPT; store++) {
        store->lanes &= ~access->lanes;
        if (!store->lanes)
            free_one = store;
    }
    *free_one = (LastStore){point, access->instruction, access->lanes};
}

static void on_access(Observer *self, const Access *access) {
    BlockWatch *watch = ((Divergence *)self)->block;
    /* A store with no line of its own may be two that the optimiser has merged. */
    if (access->kind != ACCESS_LOAD && watch && !(access->instruction->flags & FLAG_NO_LINE))
        note_store(self, watch, access);
}

static void on_grid_begins(Observer *self, Grid *grid) {
    self->access = grid->kernel->footprint->waits_for_threads ? on_access : NULL;
}

Observer *divergence_checker_create(Report *report) {
    Observer hooks = {.grid_begins = on_grid_begins,
                      .block_begins = on_block_begins,
                      .block_resumes = on_block_resumes,
                      .barrier_opens = on_barrier_opens,
                      .collective = on_collective};
    return checker_create(sizeof(Divergence), hooks, report);
}
