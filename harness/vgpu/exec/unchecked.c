/* A run starts on the executor's own thread, on the interpreter, since most launches are over
 * before a compiler or a thread could start. Every few thousand steps each worker holds a review:
 * it adds its counts to the run's, looks at the limits, and estimates the whole launch. If that is
 * long, it translates the kernel, and the first worker starts more.
 *
 * Workers claim runs of blocks in order. Only a kernel that is order-free gets more than one, so no
 * result depends on their number, and a block that waits for another is always on the same worker,
 * which sets it aside, with up to as many others as an H100 holds at once. After a fault, workers
 * on earlier blocks go on and those on later ones stop. The fault that is announced is therefore
 * the one that a single worker would have met.
 *
 * `lock` guards the run's counts and each WorkerThread's `claimed`. A WorkerThread's other fields
 * belong to its own thread until that has been joined. */
#include "vgpu/exec/unchecked.h"

#include <pthread.h>
#include <sched.h>
#include <stdlib.h>

#include "vgpu/exec/block.h"
#include "vgpu/exec/cooperative.h"
#include "vgpu/exec/internal.h"
#include "vgpu/exec/translated.h"

enum {
    STEPS_BETWEEN_REVIEWS = 1 << 15,
    STEPS_FOR_A_THREAD = 1 << 17, /* fewer would not repay starting it */
    /* If atomics are more frequent than this, more cores would only take cache lines from each
     * other. */
    LEAST_STEPS_PER_ATOMIC = 2,
};

static const uint64_t NO_BLOCK = UINT64_MAX;

typedef struct {
    Worker worker;
    UncheckedRun *run;
    pthread_t id;
    bool is_started;
    uint64_t claimed; /* the first of the blocks that it is working on */
    uint64_t blocks_started, blocks_ended;
    BlockWork ended; /* of those blocks */
    uint64_t heaviest_block;
    BlockWork heaviest_work;
    /* What its reviews have added to the run's counts. */
    uint64_t steps_published, blocks_published;
} WorkerThread;

struct UncheckedRun {
    Executor *executor;
    Grid *grid;
    UncheckedOptions options;
    size_t resident;     /* how many blocks the device holds at once */
    uint64_t first_step; /* workers count from here, so that clocks never go back */
    WorkerThread *threads[MOST_WORKERS];
    uint32_t thread_count;

    pthread_mutex_t lock;
    pthread_cond_t claims_changed;
    uint64_t next, end;
    uint64_t stop_at; /* no claim that starts here or later is worked on */
    WorkerThread *faulted;
    bool is_cut_short;
    uint64_t steps, blocks_ended;
};

static void add_thread(UncheckedRun *run) {
    WorkerThread *thread = alloc_apart(1, sizeof *thread);
    thread->run = run;
    thread->claimed = NO_BLOCK;
    thread->steps_published = run->first_step;
    thread->worker = (Worker){.executor = run->executor,
                              .steps = run->first_step,
                              .step_limit = UINT64_MAX,
                              .block_allowance = run->executor->worker.block_allowance,
                              .is_unchecked = true,
                              .number = run->thread_count,
                              .review_at = run->first_step + STEPS_BETWEEN_REVIEWS};
    worker_note_progress(&thread->worker);
    run->threads[run->thread_count++] = thread;
}

static void add_work(BlockWork *total, BlockWork work) {
    total->instructions += work.instructions;
    total->global_accesses += work.global_accesses;
}

/* A tie goes to the earlier block, so that the answer does not depend on the number of threads. */
static bool is_heavier(BlockWork work, uint64_t block, BlockWork other_work, uint64_t other_block) {
    if (work.instructions != other_work.instructions)
        return work.instructions > other_work.instructions;
    return block < other_block;
}

static void note_work(WorkerThread *thread, const Block *block) {
    add_work(&thread->ended, block->work);
    if (thread->run->options.block_work)
        thread->run->options.block_work[block->index] = block->work;
    if (is_heavier(block->work, block->index, thread->heaviest_work, thread->heaviest_block)) {
        thread->heaviest_block = block->index;
        thread->heaviest_work = block->work;
    }
}

/* ---- Reviews */

static void *work_on_thread(void *argument);

static uint32_t most_workers(const Executor *executor) {
    cpu_set_t allowed;
    uint32_t most = executor->most_workers;
    if (most == 0 && sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        most = (uint32_t)CPU_COUNT(&allowed);
    return MIN_OF(MAX_OF(most, 1U), (uint32_t)MOST_WORKERS);
}

/* With the lock, on the first worker. A thread that cannot be started is done without. */
static void start_threads(UncheckedRun *run, uint64_t wanted) {
    wanted = MIN_OF(MIN_OF(wanted, most_workers(run->executor)), run->end - run->next + 1);
    for (uint32_t i = 1; i < wanted; i++) {
        if (i == run->thread_count)
            add_thread(run);
        WorkerThread *thread = run->threads[i];
        thread->worker.is_parallel = true;
        thread->is_started = pthread_create(&thread->id, NULL, work_on_thread, thread) == 0;
        run->threads[0]->worker.is_parallel |= thread->is_started;
    }
}

static bool wants_threads(const WorkerThread *thread) {
    const Worker *worker = &thread->worker;
    uint64_t steps = worker->steps - thread->run->first_step;
    bool is_alone = worker->number == 0 && !worker->is_parallel;
    bool has_few_atomics = worker->global_atomics <= steps / LEAST_STEPS_PER_ATOMIC;
    return is_alone && has_few_atomics && thread->run->grid->kernel->footprint->is_order_free;
}

/* With the lock. Only one worker is told to translate, and the others interpret meanwhile. */
static bool claim_translation(const UncheckedRun *run, uint64_t estimate) {
    const Executor *executor = run->executor;
    Footprint *footprint = run->grid->kernel->footprint;
    if (footprint->is_translation_tried || executor->translation == TRANSLATE_NEVER ||
        executor->translation_failure.message[0])
        return false;
    footprint->is_translation_tried =
        executor->translation == TRANSLATE_ALWAYS ||
        translation_pays(footprint, footprint->steps_so_far + estimate);
    return footprint->is_translation_tried;
}

static void translate(const UncheckedRun *run) {
    translate_footprint(run->grid->kernel->footprint, &run->executor->translation_failure);
}

static bool is_over(uint64_t count, uint64_t limit) {
    return limit && count > limit;
}

/* With the lock. */
static void publish_counts(WorkerThread *thread, const Block *running) {
    UncheckedRun *run = thread->run;
    const Worker *worker = &thread->worker;
    run->steps += worker->steps - thread->steps_published;
    run->blocks_ended += thread->blocks_ended - thread->blocks_published;
    thread->steps_published = worker->steps;
    thread->blocks_published = thread->blocks_ended;
    uint64_t heaviest = MAX_OF(running->work.instructions, thread->heaviest_work.instructions);
    if (is_over(run->steps, run->options.most_for_grid) ||
        is_over(heaviest, run->options.most_for_block)) {
        run->is_cut_short = true;
        run->stop_at = 0;
    }
}

void unchecked_review(Warp *warp, const Instruction *instruction) {
    WorkerThread *thread = (WorkerThread *)warp->worker;
    UncheckedRun *run = thread->run;
    thread->worker.review_at = thread->worker.steps + STEPS_BETWEEN_REVIEWS;
    pthread_mutex_lock(&run->lock);
    publish_counts(thread, warp->block);
    bool must_stop = thread->claimed >= run->stop_at;
    bool is_runaway = is_over(run->steps, run->options.most_steps);
    uint64_t blocks = dim3_volume(run->grid->blocks);
    double share = (double)MIN_OF(run->blocks_ended + run->thread_count, blocks) / (double)blocks;
    uint64_t estimate = (uint64_t)MIN_OF((double)run->steps / share, 0x1p62);
    if (!must_stop && wants_threads(thread))
        start_threads(run, estimate / STEPS_FOR_A_THREAD);
    bool must_translate = !must_stop && !is_runaway && claim_translation(run, estimate);
    pthread_mutex_unlock(&run->lock);
    if (must_stop)
        longjmp(thread->worker.escape, 1);
    if (is_runaway)
        exec_fault(&(Fault){.kind = FAULT_RUNAWAY, .warp = warp, .instruction = instruction});
    if (must_translate)
        translate(run);
}

static bool is_first(const WorkerThread *thread) {
    const UncheckedRun *run = thread->run;
    for (uint32_t i = 0; i < run->thread_count; i++)
        if (run->threads[i]->claimed < thread->claimed)
            return false;
    return true;
}

void unchecked_await_turn(Worker *worker) {
    WorkerThread *thread = (WorkerThread *)worker;
    UncheckedRun *run = thread->run;
    pthread_mutex_lock(&run->lock);
    while (!is_first(thread))
        pthread_cond_wait(&run->claims_changed, &run->lock);
    bool must_stop = thread->claimed >= run->stop_at;
    pthread_mutex_unlock(&run->lock);
    if (must_stop)
        longjmp(worker->escape, 1);
}

/* ---- Running blocks */

/* About a review's worth of blocks, and fewer towards the end so that workers finish together.
 * Returns how many, from `thread->claimed`. */
static uint64_t claim_blocks(WorkerThread *thread) {
    UncheckedRun *run = thread->run;
    uint64_t steps = thread->worker.steps - run->first_step;
    uint64_t wanted = thread->blocks_ended * STEPS_BETWEEN_REVIEWS / (steps + 1);
    pthread_mutex_lock(&run->lock);
    uint64_t left = run->next < run->stop_at ? run->end - run->next : 0;
    uint64_t count = MIN_OF(MIN_OF(wanted, left / ((uint64_t)2 * run->thread_count)) + 1, left);
    thread->claimed = count ? run->next : NO_BLOCK;
    run->next += count;
    pthread_cond_broadcast(&run->claims_changed);
    pthread_mutex_unlock(&run->lock);
    return count;
}

static bool run_block(WorkerThread *thread, Block *block) {
    while (!block_run(block))
        if (!block->grid->kernel->footprint->is_order_free)
            return false;
    note_work(thread, block);
    thread->blocks_ended++;
    block->work = (BlockWork){0};
    return true;
}

/* True if any ended. */
static bool resume_parked(WorkerThread *thread) {
    Worker *worker = &thread->worker;
    size_t before = worker->parked.count;
    for (size_t i = 0; i < worker->parked.count;) {
        Block *block = worker->parked.items[i];
        if (!run_block(thread, block)) {
            i++;
            continue;
        }
        memmove(worker->parked.items + i, worker->parked.items + i + 1,
                (--worker->parked.count - i) * sizeof(Block *));
        block_destroy(block);
    }
    return worker->parked.count < before;
}

static void start_block(WorkerThread *thread, uint64_t index) {
    Worker *worker = &thread->worker;
    if (!worker->current)
        worker->current = block_create(worker, thread->run->grid);
    block_start(worker->current, index);
    thread->blocks_started++;
    /* A kernel without a loop has no other place for a review. */
    if (worker->steps >= worker->review_at) {
        Warp *warp = worker->current->warps;
        warp_enter(warp, warp->paths[0].frame);
        unchecked_review(warp, path_instruction(&warp->paths[0]));
    }
    if (!run_block(thread, worker->current)) {
        ARRAY_PUSH(worker->parked, worker->current);
        worker->current = NULL;
    }
    while (worker->parked.count >= thread->run->resident)
        resume_parked(thread);
}

static void run_claims(WorkerThread *thread) {
    for (uint64_t count = claim_blocks(thread); count > 0; count = claim_blocks(thread))
        for (uint64_t i = 0; i < count; i++)
            start_block(thread, thread->claimed + i);
    if (thread->worker.parked.count == 0)
        return;
    thread->claimed = 0;
    bool is_last = thread->run->end == dim3_volume(thread->run->grid->blocks);
    while (thread->worker.parked.count > 0 && (resume_parked(thread) || is_last))
        cooperative_check_progress(&thread->worker);
    thread->claimed = NO_BLOCK;
}

static void *work_on_thread(void *argument) {
    WorkerThread *thread = argument;
    UncheckedRun *run = thread->run;
    if (setjmp(thread->worker.escape) == 0) {
        run_claims(thread);
        return NULL;
    }
    pthread_mutex_lock(&run->lock);
    if (thread->worker.fault != FAULT_NONE && thread->claimed < run->stop_at) {
        run->faulted = thread;
        run->stop_at = thread->claimed;
    }
    thread->claimed = NO_BLOCK;
    pthread_cond_broadcast(&run->claims_changed);
    pthread_mutex_unlock(&run->lock);
    return NULL;
}

UncheckedRun *unchecked_begin(Executor *executor, Grid *grid, UncheckedOptions options) {
    UncheckedRun *run = alloc_zeroed(1, sizeof *run);
    *run = (UncheckedRun){.executor = executor,
                          .grid = grid,
                          .options = options,
                          .first_step = executor->worker.steps,
                          .lock = PTHREAD_MUTEX_INITIALIZER,
                          .claims_changed = PTHREAD_COND_INITIALIZER,
                          .stop_at = NO_BLOCK};
    grid->executor = executor;
    exec_footprint(executor, grid->kernel);
    run->resident =
        (size_t)DEVICE_SMS *
        exec_resident_blocks(grid->kernel, dim3_volume(grid->threads), grid->dynamic_shared);
    run->resident = MAX_OF(run->resident, 1);
    add_thread(run);
    if (claim_translation(run, 0))
        translate(run);
    return run;
}

static void run_threads(UncheckedRun *run) {
    WorkerThread *first = run->threads[0];
    if (run->executor->translation == TRANSLATE_ALWAYS && wants_threads(first)) {
        pthread_mutex_lock(&run->lock);
        start_threads(run, MOST_WORKERS);
        pthread_mutex_unlock(&run->lock);
    }
    work_on_thread(first);
    for (uint32_t i = 1; i < run->thread_count; i++) {
        if (run->threads[i]->is_started)
            pthread_join(run->threads[i]->id, NULL);
        run->threads[i]->is_started = false;
    }
    first->worker.is_parallel = false;
}

bool unchecked_advance(UncheckedRun *run, uint64_t end) {
    Executor *executor = run->executor;
    if (run->stop_at != NO_BLOCK)
        return false;
    run->end = MAX_OF(run->end, MIN_OF(end, dim3_volume(run->grid->blocks)));
    size_t listening = executor->observers.count;
    executor->observers.count = 0;
    run_threads(run);
    executor->observers.count = listening;
    run->grid->blocks_run = 0;
    for (uint32_t i = 0; i < run->thread_count; i++)
        run->grid->blocks_run += run->threads[i]->blocks_started;
    if (run->faulted)
        ANNOUNCE(executor, fault, &run->faulted->worker.fault_to_announce);
    return run->stop_at == NO_BLOCK;
}

uint64_t unchecked_steps(const UncheckedRun *run) {
    uint64_t steps = 0;
    for (uint32_t i = 0; i < run->thread_count; i++)
        steps += run->threads[i]->worker.steps - run->first_step;
    return steps;
}

/* Blocks that did not end count for what they had done. */
static void retire(WorkerThread *thread, UncheckedResult *result) {
    Worker *worker = &thread->worker;
    if (worker->current)
        ARRAY_PUSH(worker->parked, worker->current);
    for (size_t i = 0; i < worker->parked.count; i++) {
        if (worker->parked.items[i]->live_threads > 0)
            note_work(thread, worker->parked.items[i]);
        block_destroy(worker->parked.items[i]);
    }
    add_work(&result->work, thread->ended);
    if (is_heavier(thread->heaviest_work, thread->heaviest_block, result->heaviest_work,
                   result->heaviest_block)) {
        result->heaviest_block = thread->heaviest_block;
        result->heaviest_work = thread->heaviest_work;
    }
    worker_release(worker);
    free(thread);
}

UncheckedResult unchecked_finish(UncheckedRun *run) {
    UncheckedResult result = {.is_cut_short = run->is_cut_short};
    if (run->faulted)
        result.fault = run->faulted->worker.fault;
    for (uint32_t i = 0; i < run->thread_count; i++)
        retire(run->threads[i], &result);
    run->grid->kernel->footprint->steps_so_far += result.work.instructions;
    pthread_mutex_destroy(&run->lock);
    pthread_cond_destroy(&run->claims_changed);
    free(run);
    return result;
}
