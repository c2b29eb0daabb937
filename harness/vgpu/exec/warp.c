/* Runs one warp, and keeps track of its divergence.
 *
 * A *path* is a set of lanes that are at the same instruction of the same frame. Lanes that branch
 * apart become separate paths. The path with the deepest frame runs first, and among equals the one
 * at the lowest instruction. It stops where another path is waiting, and the two merge. Code is
 * laid out so that a block follows those that lead to it (ptx/block_order.c), so this rule
 * reconverges lanes as early as it can, with no need for post-dominators.
 *
 * A path that keeps polling memory yields at its loop's branch. The lane that it waits for can then
 * run, as independent thread scheduling promises.
 *
 * Invariant: each live lane is in exactly one path, so there are at most 32 paths. */
#include <stdatomic.h>

#include "vgpu/exec/internal.h"
#include "vgpu/exec/translated.h"
#include "vgpu/exec/vectors.h"
#include "vgpu/ptx/bypass.h"

/* After this many fruitless looks at memory, a loop is taken to be waiting for another thread. */
enum {
    POLLS_BEFORE_YIELD = 64
};

Path *path_split(Warp *warp, Path *path, uint32_t lanes) {
    if (lanes == path->lanes)
        return path;
    Path *split = &warp->paths[warp->path_count++];
    *split = *path;
    split->lanes = lanes;
    path->lanes &= ~lanes;
    return split;
}

void path_remove(Warp *warp, Path *path) {
    const Path *last = &warp->paths[--warp->path_count];
    if (path != last)
        *path = *last;
}

static bool goes_before(const Path *a, const Path *b) {
    if (a->frame->depth != b->frame->depth)
        return a->frame->depth > b->frame->depth;
    return a->at < b->at;
}

/* `meeting` is the next instruction at which another path is ready to join it. */
static Path *choose_path(Warp *warp, uint32_t *meeting) {
    Path *best = NULL;
    *meeting = UINT32_MAX;
    if (warp->path_count == 1)
        return warp->paths[0].state == PATH_READY ? warp->paths : NULL;
    for (Path *path = warp->paths; path < warp->paths + warp->path_count; path++)
        if (path->state == PATH_READY && (!best || goes_before(path, best)))
            best = path;
    /* Backwards, so that removing a path never moves `best`, the first of its equals. */
    for (uint32_t i = warp->path_count; best && i > 0; i--) {
        Path *path = &warp->paths[i - 1];
        if (path == best || path->state != PATH_READY || path->frame != best->frame)
            continue;
        if (path->at == best->at) {
            best->lanes |= path->lanes;
            path_remove(warp, path);
        } else {
            *meeting = MIN_OF(*meeting, path->at);
        }
    }
    return best;
}

static _Noreturn void fail(Warp *warp, const Path *path, FaultKind kind, const char *text) {
    exec_fault(&(Fault){.kind = kind,
                        .warp = warp,
                        .instruction = path_instruction(path),
                        .lane = first_lane(path->lanes),
                        .text = text});
}

static void check_steps(Warp *warp, const Path *path) {
    if (warp->worker->steps > warp->worker->step_limit)
        fail(warp, path, FAULT_RUNAWAY, NULL);
    if (warp->worker->is_unchecked && warp->worker->steps >= warp->worker->review_at)
        unchecked_review(warp, path_instruction(path));
}

static inline void announce_jump(Warp *warp, const Path *path, const Instruction *jump) {
    if (bypass_marks(jump))
        ANNOUNCE(executor_of(warp), marked_jump, warp, jump, path->lanes);
}

static void take_branch(Warp *warp, Path *path, const Instruction *branch) {
    uint32_t target = branch->target;
    announce_jump(warp, path, branch);
    if (target <= path->at) {
        check_steps(warp, path);
        if (warp->polls >= POLLS_BEFORE_YIELD) {
            warp->polls = 0;
            warp->block->has_yielded = true;
            path->state = PATH_YIELDED;
        }
    }
    path->at = target;
}

static void steer(Warp *warp, Path *path, const Instruction *instruction) {
    switch (instruction->opcode) {
    case OP_BRA:
    case OP_JUMP:
        take_branch(warp, path, instruction);
        break;
    case OP_CALL:
        check_steps(warp, path);
        announce_jump(warp, path, instruction);
        path_call(warp, path);
        break;
    case OP_RET:
        path_return(warp, path);
        break;
    case OP_EXIT:
        path_exit(warp, path);
        break;
    case OP_BAR:
    case OP_BARRIER:
        if (instruction->flags & FLAG_WARP)
            path_arrive_at_collective(warp, path);
        else
            path_arrive_at_barrier(warp, path);
        break;
    case OP_SHFL:
    case OP_VOTE:
    case OP_MATCH:
    case OP_REDUX:
        path_arrive_at_collective(warp, path);
        break;
    case OP_TRAP:
        fail(warp, path, FAULT_TRAP, NULL);
    case OP_UNSUPPORTED:
        fail(warp, path, FAULT_UNSUPPORTED,
             path->frame->function->unsupported.items[instruction->target]);
    default:
        fail(warp, path, FAULT_UNSUPPORTED, ptx_opcode_spelling(instruction->opcode));
    }
}

/* Runs the instruction at which the path is, which has no handler, for its `active` lanes. True if
 * the path runs on, from `path->at`; false if the warp must choose a path again. */
static inline bool steer_path(Warp *warp, Path *path, const Instruction *instruction,
                              uint32_t active) {
    if (active == path->lanes && instruction->opcode == OP_BRA) {
        take_branch(warp, path, instruction);
        return path->state == PATH_READY;
    }
    Path *steered = path_split(warp, path, active);
    if (steered != path)
        path->at++;
    steer(warp, steered, instruction);
    return false;
}

static inline uint32_t active_lanes(const Warp *warp, const Instruction *instruction,
                                    uint32_t lanes) {
    return instruction->is_guarded ? lanes & operand_predicate(warp, instruction->guard) : lanes;
}

static inline bool only_computes(const Instruction *instruction) {
    return instruction->form && !instruction->is_guarded && !instruction->loop;
}

/* Runs on while instructions only compute, for all the lanes, and counts them afterwards. A
 * function's last instruction is not one of them. Returns where it stopped. */
static inline uint32_t run_arithmetic(Warp *warp, const Instruction *code, uint32_t from,
                                      uint32_t lanes, uint32_t meeting) {
    uint32_t at = from;
    for (; only_computes(&code[at]) && at < meeting; at++)
        code[at].run(warp, &code[at], lanes);
    warp->block->work.instructions += at - from;
    warp->worker->steps += at - from;
    return at;
}

/* Runs the path for the observers, until it reaches `meeting`, splits or has to wait. */
static void run_path(Warp *warp, Path *path, uint32_t meeting) {
    const Function *function = path->frame->function;
    const Instruction *code = function->code.items;
    Worker *worker = warp->worker;
    double *executions = function->prepared->executions;
    uint32_t lanes = path->lanes;
    uint32_t at = path->at;
    warp_enter(warp, path->frame);
    Observer *stepper = worker->executor->stepper ? worker->executor->stepper : warp->follower;
    while (at < meeting) {
        if (!stepper && only_computes(&code[at])) {
            double weight = warp->weight;
            uint32_t from = at;
            do {
                code[at].run(warp, &code[at], lanes);
                executions[at++] += weight;
            } while (only_computes(&code[at]) && at < meeting);
            warp->block->work.instructions += at - from;
            worker->steps += at - from;
            warp->work += weight * (at - from);
            if (at >= meeting)
                break;
        }
        const Instruction *instruction = &code[at];
        executions[at] += warp->weight;
        warp->work += warp->weight;
        warp->block->work.instructions++;
        worker->steps++;
        uint32_t active = active_lanes(warp, instruction, lanes);
        if (stepper)
            stepper->instruction(stepper, warp, instruction, lanes, active);
        if (!active) {
            at++;
        } else if (instruction->run) {
            instruction->run(warp, instruction, active);
            if (instruction->loop && worker->rehearsal)
                loop_visit(warp, instruction, active);
            at++;
            if (warp->gives_way)
                break;
        } else {
            path->at = at;
            if (!steer_path(warp, path, instruction, active))
                return;
            at = path->at;
        }
    }
    path->at = at;
}

/* Returns the instruction that it stopped before. */
static inline uint32_t run_translated(Warp *warp, const Translated *translated, uint32_t at,
                                      uint32_t lanes, uint32_t meeting) {
    Worker *worker = warp->worker;
    PathContext context = {.warp = warp,
                           .registers = warp->banks[OPERAND_REGISTER],
                           .special = warp->banks[OPERAND_SPECIAL],
                           .parameters = warp->block->grid->parameters,
                           .callouts = translated->callouts,
                           .collective = FOR_THIS_PROCESSOR(converged_collective),
                           .polls = &warp->polls,
                           .most_steps =
                               worker->review_at - MIN_OF(worker->steps, worker->review_at),
                           .most_polls = POLLS_BEFORE_YIELD};
    at = translated->code(&context, at, lanes, meeting);
    worker->steps += context.steps;
    warp->block->work.instructions += context.steps;
    return at;
}

/* Once the function has been translated, this runs only what the translated code stops before. */
static inline void run_path_unchecked(Warp *warp, Path *path, uint32_t meeting) {
    const Function *function = path->frame->function;
    uint32_t lanes = path->lanes;
    uint32_t at = path->at;
    warp_enter(warp, path->frame);
    while (at < meeting) {
        const Translated *translated =
            atomic_load_explicit(&function->prepared->translated, memory_order_acquire);
        if (translated)
            at = run_translated(warp, translated, at, lanes, meeting);
        else
            at = run_arithmetic(warp, function->code.items, at, lanes, meeting);
        if (at >= meeting)
            break;
        const Instruction *instruction = &function->code.items[at];
        warp->block->work.instructions++;
        warp->worker->steps++;
        uint32_t active = active_lanes(warp, instruction, lanes);
        if (!active || (instruction_is_collective(instruction) &&
                        FOR_THIS_PROCESSOR(converged_collective)(warp, instruction, active))) {
            at++;
        } else if (instruction->run_unchecked) {
            instruction->run_unchecked(warp, instruction, active);
            at++;
        } else {
            path->at = at;
            if (!steer_path(warp, path, instruction, active))
                return;
            at = path->at;
        }
    }
    path->at = at;
}

bool warp_run(Warp *warp) {
    for (uint32_t i = 0; i < warp->path_count; i++)
        if (warp->paths[i].state == PATH_YIELDED)
            warp->paths[i].state = PATH_READY;
    bool has_run = false;
    uint32_t meeting = 0;
    warp->gives_way = false;
    while (!warp->gives_way) {
        Path *path = choose_path(warp, &meeting);
        if (!path)
            break;
        has_run = true;
        if (warp->worker->is_unchecked)
            run_path_unchecked(warp, path, meeting);
        else
            run_path(warp, path, meeting);
    }
    return has_run;
}
