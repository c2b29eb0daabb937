/* Names the places where an answer may depend on the schedule, or on a value that CUDA leaves
 * undefined. Right programs have such places too, so a finding here only explains a wrong answer.
 *
 * Once the usual run has been right, the judge repeats it with the reversed schedule: warps and
 * blocks run last to first (see `is_reversed` in exec.h). Most places are named only in that second
 * run. */
#include "vgpu/checkers/checkers.h"
#include "vgpu/checkers/describe.h"

static Finding *suspect(Observer *self, FindingKind kind, const Warp *warp,
                        const Instruction *instruction) {
    Finding *finding = report_begin(report_of(self), kind,
                                    origin_at(warp_location(warp, instruction)), (Origin){0});
    report_may_be_meant(report_of(self));
    if (finding)
        SET_FIELD(finding->note, "%s", describe_block(warp->block).text);
    return finding;
}

static void blame_order(Observer *self, Finding *finding, const char *label, const char *help) {
    if (!finding)
        return;
    SET_FIELD(finding->message, "the answer changes with the order in which warps and blocks run");
    SET_FIELD(finding->place.label, "%s", label);
    SET_FIELD(finding->help, "%s", help);
    report_send(report_of(self), finding);
}

static void on_access(Observer *self, const Access *access) {
    uint32_t flags = access->instruction->flags;
    bool may_poll = access->kind == ACCESS_LOAD && (flags & (FLAG_VOLATILE | FLAG_RELAXED));
    /* If the kernel has a fence, that is what was trusted to make such a load wait. */
    if (!(flags & FLAG_RESULT_USED) &&
        !(may_poll && !access->warp->block->grid->kernel->footprint->fences))
        return;
    FindingKind kind = access->allocation ? FINDING_GLOBAL_RACE : FINDING_SHARED_RACE;
    const char *help = "threads take their turns in no fixed order, whatever their numbers: wait "
                       "at a barrier, or split the kernel in two";
    if (access->kind == ACCESS_ATOMIC && access->instruction->mode == MODE_CAS)
        help = "other threads may change the value between any two swaps, in any order. A swap has "
               "worked exactly when it returns the value that you told it to expect";
    blame_order(self, suspect(self, kind, access->warp, access->instruction),
                "the value found here depends on which threads came first", help);
}

static void on_fence(Observer *self, Warp *warp, const Instruction *instruction, uint32_t lanes) {
    (void)lanes;
    if (executor_of(warp)->is_reversed)
        blame_order(self, suspect(self, FINDING_GLOBAL_RACE, warp, instruction),
                    "no thread waits for another here",
                    "a fence orders only its own thread's accesses: use `__syncthreads()` within a "
                    "block, and a second launch between blocks");
}

static void on_odd_shuffle(Observer *self, const OddShuffle *shuffle) {
    if (shuffle->is_undefined && !executor_of(shuffle->warp)->is_reversed)
        return;
    Finding *finding =
        suspect(self, FINDING_BARRIER_DIVERGENCE, shuffle->warp, shuffle->instruction);
    if (!finding)
        return;
    SET_FIELD(finding->message, "a shuffle takes the value of lane %u, %s", shuffle->source,
              shuffle->is_undefined ? "and that is undefined: a lane is absent, or not in the mask"
                                    : "which has skipped it and is at another shuffle");
    SET_FIELD(finding->place.label, "%s shuffles here",
              describe_thread(shuffle->warp, shuffle->lane).text);
    SET_FIELD(finding->help, "let every lane make the call, outside any `if` and before any "
                             "`return`, and then decide what to do with the result");
    report_send(report_of(self), finding);
}

static void on_grid_begins(Observer *self, Grid *grid) {
    self->access = grid->executor->is_reversed ? on_access : NULL;
}

Observer *nondeterminism_checker_create(Report *report) {
    Observer hooks = {
        .grid_begins = on_grid_begins, .odd_shuffle = on_odd_shuffle, .fence = on_fence};
    return checker_create(sizeof(Checker), hooks, report);
}
