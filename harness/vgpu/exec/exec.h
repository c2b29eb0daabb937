/* The executor runs grids. It knows nothing of checks or times: it announces events (events.h), and
 * observers subscribe to them.
 *
 * A grid runs in one of three ways, by the RunMode: grid.c runs it for the observers, unchecked.c
 * as fast as it can, and sample.c does some of each. All three run a block through block.c, which
 * gives its warps turns, and a warp through warp.c, which runs each instruction for all of its
 * lanes. machine.h has the state that they share.
 *
 * A fault leaves the running grid by longjmp, through exec_fault. So whatever a running block owns
 * must be reachable from its Worker, to be freed afterwards. */
#ifndef VGPU_EXEC_EXEC_H
#define VGPU_EXEC_EXEC_H

#include <setjmp.h>

#include "vgpu/exec/events.h"
#include "vgpu/exec/texture.h"

typedef enum {
    RUN_CHECKED,   /* all of every grid, for the checkers and the model */
    RUN_SAMPLED,   /* all of every grid for its results, and a sample of it for the model */
    RUN_UNCHECKED, /* all of every grid, for its results alone */
} RunMode;

/* When an unchecked run has a kernel translated. */
typedef enum {
    TRANSLATE_IF_IT_PAYS,
    TRANSLATE_ALWAYS, /* and use every core, however small the grid */
    TRANSLATE_NEVER,
} TranslationPolicy;

/* The bounds of the local variables that pointers have been taken to: see locals.c. */
typedef struct {
    void *by_bounds; /* a tsearch tree */
    Slots by_tag;    /* from 1 */
} LocalTags;

/* What running blocks needs. */
struct Worker {
    Executor *executor;
    uint64_t steps, step_limit; /* warp instructions */
    /* Unless this is 0, `step_limit` is moved this far ahead whenever a block ends, and slow
     * instructions count as several steps. So a large grid may run for long, but an endless block
     * is stopped. */
    uint64_t block_allowance, steps_at_progress;

    Block *current;
    ARRAY_OF(Block *) parked; /* set aside, since they seem to wait for other blocks */
    uint64_t idle_rounds;     /* in a row, in which a block only polled memory */
    uint32_t rounds_stuck;    /* in a row, in which all parked blocks waited at grid.sync() */
    jmp_buf escape;           /* a fault abandons the grid through this */
    FaultKind fault;
    const Warp *faulted_warp;
    LocalTags local_tags;
    struct Rehearsal *rehearsal; /* null unless the running block is only being rehearsed */

    /* For a worker of an unchecked run. */
    bool is_unchecked;
    bool is_parallel;        /* other workers are running blocks of the grid too */
    uint32_t number;         /* 0 on the executor's own thread */
    uint64_t review_at;      /* the count of steps at which unchecked_review is due */
    uint64_t global_atomics; /* summed over threads */
    Fault fault_to_announce;
};

/* For RUN_SAMPLED. A run is *hopeless* if the model shows that it will take longer than
 * `seconds_left`, and it may then be stopped early. Without a `forecast`, none is hopeless. */
typedef struct {
    uint64_t random_state;      /* chooses the sample */
    bool takes_every_block;     /* nothing is rehearsed: observers hear of the true run */
    uint64_t steps, most_steps; /* of the true runs; 0 for no limit */
    /* The seconds that the grid would take, by the counts so far and by its `sample`. */
    double (*forecast)(const Grid *grid);
    double seconds_left;         /* of modelled time */
    double hopeless_block_steps; /* more steps than one SM could make in that time */
    bool has_stopped; /* a grid was left unfinished, so memory no longer holds true values */
} Sampling;

/* The part of a device that runs grids: its memory, its code, and who listens. */
struct Executor {
    Memory memory;
    ARRAY_OF(Function *) functions; /* by address */
    Observers observers;            /* those that hear events now */
    Observers accessors;            /* those that had an `access` hook when the grid had begun */
    Observer *stepper;              /* the one of them that hears of each instruction, if any */
    Textures textures;
    size_t slots_given;
    Worker worker;

    void *owner; /* the device, for the native functions that it supplies */
    /* Called, unless it is null, now and then while all of a grid's running blocks only poll. It
     * may change memory, since the grid must be waiting for something outside it. */
    void (*on_stall)(Worker *worker);

    RunMode mode;
    TranslationPolicy translation;
    uint32_t most_workers; /* of an unchecked run; 0 for as many as there are cores */
    Error
        translation_failure; /* why kernels are being interpreted instead; empty if they are not */
    size_t stack_limit;
    bool is_running;
    bool may_await_host; /* the host is polling, and would answer a kernel that polled it too */
    /* Runs another schedule that CUDA allows, to show results that depend on the schedule: warps
     * and the first blocks run last to first, a warp gives way after a swap, and a shuffle from a
     * lane that takes no part gives poison. */
    bool is_reversed;
    bool may_await_kernel;    /* the grid has stalled, and a GPU could run another beside it */
    uint64_t most_blocks;     /* unless it is 0, a checked run leaves out the middle of a grid */
    bool has_unoptimised_run; /* the launch also runs unoptimised, which is closer to the source */

    Sampling sampling;
};

/* It starts in RUN_CHECKED, with no limits and no observers. */
Executor *exec_create(void);
/* Its observers and functions remain their owners'. */
void exec_destroy(Executor *executor);
/* The observer hears events, after those that listen already, until exec_stop_listening. */
void exec_listen(Executor *executor, Observer *observer);
void exec_stop_listening(Executor *executor);
/* The same, for one observer that does not hear of each instruction. */
void exec_stop_telling(Executor *executor, const Observer *observer);

static inline void worker_note_progress(Worker *worker) {
    if (worker->block_allowance) {
        worker->steps_at_progress = worker->steps;
        worker->step_limit = worker->steps + worker->block_allowance;
    }
}

/* For work that takes as long as this many plain instructions. */
static inline void worker_surcharge(Worker *worker, uint64_t steps) {
    if (worker->block_allowance)
        worker->step_limit -= MIN_OF(worker->step_limit, steps);
}

static inline Executor *executor_of(const Warp *warp) {
    return warp->worker->executor;
}

/* Makes a function callable through a pointer. */
void exec_give_address(Executor *executor, Function *function);
Function *exec_function_at(const Executor *executor, uint64_t address);
/* With its symbol's address, if it has one. */
uint64_t exec_literal_value(Literal literal);
/* Its variables and functions must have their addresses. The functions below need it made. */
const Footprint *exec_footprint(const Executor *executor, Function *kernel);
uint64_t exec_shared_bytes(const Function *kernel, uint64_t dynamic_bytes);
uint32_t exec_registers(const Function *kernel);
/* The largest block that its registers and launch bounds allow. */
uint32_t exec_most_threads(const Function *kernel);
/* How many such blocks one SM holds at once. */
uint32_t exec_resident_blocks(const Function *kernel, uint64_t threads, uint64_t dynamic_shared);

/* Runs the grid's own blocks. Children that they launch are left in `grid->children`. */
FaultKind exec_run_grid(Executor *executor, Grid *grid);
/* Frees a grid that was allocated, with its parameters and what observers kept about it. */
void exec_free_grid(Grid *grid);
/* Announces the fault and abandons the running grid. */
_Noreturn void exec_fault(const Fault *fault);

/* A hash of the calls that led to the frame. */
uint64_t frame_calls(const Frame *frame);
/* Whether the frame's barrier, collective or call is in unoptimised code, or was called from it. */
bool frame_is_as_written(const Frame *frame, const Instruction *instruction);
/* That of the first thread to come to the barrier; null if it has exited since. */
const Path *barrier_first_path(const Block *block, const Barrier *barrier);

/* The lane whose value a shuffle gives to this one. */
unsigned exec_shuffle_source(const Warp *warp, const Instruction *instruction, unsigned lane);

/* One piece of memory, as an instruction's addresses see it. */
typedef struct {
    uint64_t start, size;
    uint64_t storage_offset; /* of its first byte */
} Region;

/* The variable that a local address was derived from; if that is not known, the whole stack. */
Region exec_local_region(const Warp *warp, uint64_t address);

/* For native functions: the bytes at a generic address, null if there are none. `available` is
 * how many follow it in the same piece of memory. */
uint8_t *exec_peek(Warp *warp, unsigned lane, uint64_t address, uint64_t *available);

#endif
