/* How data steers a thread: a branch on a labelled predicate steers all that the thread does until
 * the two paths rejoin. A test that has only ever come out one way decides nothing, and steers
 * nothing. Otherwise `if (sum < 0)`, on a sum of positive inputs, would make any output depend on
 * all of those inputs. */
#include "vgpu/provenance/tracer.h"

static TestSite *site_of(const Step *step, const Instruction *instruction) {
    Tracer *tracer = step->tracer;
    const Function *function = step->warp->frame->function;
    size_t i = 0;
    while (i < tracer->functions.count && tracer->functions.items[i].function != function)
        i++;
    if (i == tracer->functions.count)
        ARRAY_PUSH(tracer->functions,
                   (FunctionSites){function, alloc_zeroed(function->code.count, sizeof(TestSite))});
    return &tracer->functions.items[i].sites[instruction - function->code.items];
}

bool test_has_varied(const Step *step, const Instruction *instruction, uint32_t lanes,
                     uint32_t holding) {
    TestSite *site = site_of(step, instruction);
    site->has_held |= (lanes & holding) != 0;
    site->has_failed |= (lanes & ~holding) != 0;
    return site->has_held && site->has_failed;
}

static bool jumps(const Instruction *instruction) {
    return instruction->opcode == OP_BRA || instruction->opcode == OP_JUMP;
}

/* Code is laid out so that every block follows those that lead to it, loops aside
 * (ptx/block_order.c). The paths have therefore rejoined at the first instruction that nothing
 * between jumps past. */
static uint32_t find_rejoining(const Function *function, uint32_t at) {
    const Instruction *code = function->code.items;
    if (!jumps(&code[at]))
        return (uint32_t)function->code.count;
    uint32_t end = at + 1;
    for (uint32_t i = MIN_OF(at, code[at].target); i < end; i++)
        if (jumps(&code[i]))
            end = MAX_OF(end, code[i].target);
    return end;
}

void branches_enter(const Step *step, const Instruction *branch, uint32_t lanes) {
    const Frame *frame = step->warp->frame;
    const Labels *guard = register_labels(step, branch->guard);
    TestSite *site = site_of(step, branch);
    if (!site->rejoins_at)
        site->rejoins_at =
            find_rejoining(frame->function, (uint32_t)(branch - frame->function->code.items));

    Labels *branches = &step->trace->branches;
    FOR_EACH_LANE(lane, lanes & guard->live) {
        Scope *scope = &step->trace->scopes[lane];
        if (!(branches->live >> lane & 1))
            *scope = (Scope){frame->depth, site->rejoins_at};
        else if (scope->depth == frame->depth)
            scope->end = MAX_OF(scope->end, site->rejoins_at);
        labels_set(branches, lane, label_steered(labels_get(branches, lane), guard->lanes[lane]));
    }
}

void branches_leave(const Step *step, const Instruction *instruction, uint32_t lanes) {
    const Frame *frame = step->warp->frame;
    uint32_t at = (uint32_t)(instruction - frame->function->code.items);
    Labels *branches = &step->trace->branches;
    FOR_EACH_LANE(lane, lanes & branches->live) {
        Scope scope = step->trace->scopes[lane];
        if (frame->depth < scope.depth || (frame->depth == scope.depth && at >= scope.end))
            branches->live &= ~(1U << lane);
    }
}
