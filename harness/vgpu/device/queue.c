/* The work that has been issued and not done. It is put off for as long as the rules allow, so that
 * a program which does not wait for a result does not get it.
 *
 * One piece of work runs at a time, and the program stands still meanwhile. That is not enough for
 * a kernel that waits for the host. The executor says when a kernel has stalled: all its threads
 * poll, and none changes anything. Then, in this order:
 *
 *   - copies that are not ordered after the kernel overtake it, since one may bring its flag;
 *   - if the host only polls, the kernel is suspended, and the host's request gets its reply. The
 *     kernel runs on a stack of its own for that, and goes on when the host next polls or waits;
 *   - if the host is waiting, another of its threads is let through its hooks.
 *
 * None of this depends on real time. The checkers follow one task at a time, so what happens in the
 * middle of a kernel is not checked for races. For that reason no copy overtakes in a lab's part.
 */
#include <stdlib.h>

#include "vgpu/device/coroutine.h"
#include "vgpu/device/link.h"
#include "vgpu/device/services.h"
#include "vgpu/device/streams.h"

/* A real queue is bounded too. */
enum {
    MOST_QUEUED = 4096
};

/* A kernel that seems to poll may only be reading a lot of volatile memory, and a copy that
 * races with it should be reported. So a copy overtakes only after this many idle rounds. */
enum {
    IDLE_ROUNDS_BEFORE_OVERTAKING = 1 << 14
};

typedef struct {
    Task task;
    Work work;
    Issue issue;
    uint32_t peers;  /* those that its GPU could reach when it was issued */
    double issued;   /* the modelled time at which it was issued */
    uint32_t thread; /* the host thread that issued it */
    bool is_taken;   /* it has been started or released, and owns nothing */
} Queued;

struct WorkQueue {
    ARRAY_OF(Queued) waiting;
    Queued current; /* `is_taken` once it has ended */
    Origin running;
    bool is_running;
    bool may_suspend; /* the request that is being served only polls */
    Coroutine *coroutine;
    bool is_in_coroutine;    /* `current` is on the coroutine, running or suspended */
    bool memory_has_changed; /* since the kernel last stalled */
};

static void release(Queued *entry) {
    if (entry->is_taken)
        return;
    entry->is_taken = true;
    work_free(&entry->work);
    free(entry->task.after.items);
}

WorkQueue *queue_create(void) {
    WorkQueue *queue = alloc_zeroed(1, sizeof *queue);
    queue->current.is_taken = true;
    return queue;
}

void queue_free(WorkQueue *queue) {
    for (size_t i = 0; i < queue->waiting.count; i++)
        release(&queue->waiting.items[i]);
    release(&queue->current);
    coroutine_free(queue->coroutine);
    free(queue->waiting.items);
    free(queue);
}

size_t queue_length(const Device *device) {
    return device->queue->waiting.count + device->queue->is_in_coroutine;
}

bool queue_is_running(const Device *device) {
    return device->queue->is_running;
}

bool queue_is_in_kernel(const Device *device) {
    const Queued *current = &device->queue->current;
    return !current->is_taken && current->work.kind == WORK_LAUNCH;
}

const Origin *queue_running_origin(const Device *device) {
    return &device->queue->running;
}

void queue_note_host_write(Device *device) {
    device->queue->memory_has_changed = true;
}

/* ---- Doing one piece of work. */

static void switch_to(Device *device, const Queued *entry) {
    device->queue->running = entry->task.origin;
    device->host.task = NULL;
    gpus_begin_work(device, entry->issue.gpu, entry->peers);
}

static void perform(Device *device, Queued *entry) {
    switch_to(device, entry);
    ANNOUNCE(device->executor, task_begins, &entry->task);
    double ready = MAX_OF(entry->issued, streams_end_time(device, &entry->task.after));
    uint64_t instructions_before = device->tally.warp_instructions;
    double end = work_perform(device, &entry->work, ready - entry->issue.head_start);
    end = MAX_OF(end, ready);
    if (entry->work.kind == WORK_LAUNCH)
        gpus_extend_chain(device, &entry->task, entry->thread,
                          device->tally.warp_instructions - instructions_before);
    gpus_end_work(device);
    ANNOUNCE(device->executor, task_ends, &entry->task, ready, end);
    ARRAY_PUSH(device->streams.items[entry->task.stream]->end_times, end);
    if (entry->work.kind == WORK_LAUNCH)
        device->kernels_ended++;
    release(entry);
}

static void perform_current(void *device) {
    perform(device, &((Device *)device)->queue->current);
}

/* A kernel whose blocks could run in any order waits for nothing. */
static bool may_wait_for_host(const Work *work) {
    return work->kind == WORK_LAUNCH && !work->launch.kernel->footprint->is_order_free;
}

static void start(Device *device, Queued *entry) {
    WorkQueue *queue = device->queue;
    queue->current = *entry;
    entry->is_taken = true;
    /* In a blind call a kernel runs on a copy of memory, so it could not hear from the host. */
    bool may_suspend = queue->may_suspend && !device->options.is_blind;
    if (!may_suspend || !may_wait_for_host(&queue->current.work)) {
        perform_current(device);
        return;
    }
    if (!queue->coroutine)
        queue->coroutine = coroutine_create();
    queue->is_in_coroutine = true; /* queue_on_stall reads this while the kernel runs */
    bool has_ended = coroutine_start(queue->coroutine, perform_current, device);
    queue->is_in_coroutine = !has_ended;
}

/* The host has seen some of what the kernel did, and how much cannot be told. So when the kernel
 * ends, the host counts as having waited for it. */
static void resume(Device *device) {
    WorkQueue *queue = device->queue;
    switch_to(device, &queue->current);
    queue->is_in_coroutine = !coroutine_resume(queue->coroutine);
    if (!queue->is_in_coroutine)
        host_learns_of_finished_work(device);
}

/* ---- Work that overtakes a kernel. */

static bool is_ready(const Device *device, const Queued *entry) {
    return !entry->is_taken && streams_have_run(device, &entry->task.after);
}

static bool can_overtake(const Device *device, const Queued *entry) {
    bool is_small = entry->work.kind == WORK_COPY || entry->work.kind == WORK_EVENT;
    return is_small && is_ready(device, entry);
}

/* A kernel never overtakes another, but the one that has stalled may be waiting for it. */
static bool is_other_stream_kept_waiting(const Device *device) {
    const WorkQueue *queue = device->queue;
    for (size_t i = 0; i < queue->waiting.count; i++)
        if (is_ready(device, &queue->waiting.items[i]))
            return true;
    return false;
}

/* Runs the copies and events that need not wait for the stalled kernel. The checkers are in the
 * middle of that kernel, so only the one for uninitialized reads is told of them. */
static void overtake(Device *device) {
    WorkQueue *queue = device->queue;
    if (!device_runs_whole_program(device))
        return;
    Observers everyone = device->executor->observers;
    device->executor->observers =
        (Observers){&device->uninitialized_checker, device->options.mode == RUN_CHECKED};
    for (size_t i = 0; i < queue->waiting.count; i++) {
        if (can_overtake(device, &queue->waiting.items[i])) {
            perform(device, &queue->waiting.items[i]);
            queue->memory_has_changed = true;
        }
    }
    device->executor->observers = everyone;
    switch_to(device, &queue->current);
}

void queue_on_stall(Worker *worker) {
    Device *device = worker->executor->owner;
    WorkQueue *queue = device->queue;
    if (worker->idle_rounds >= IDLE_ROUNDS_BEFORE_OVERTAKING)
        overtake(device);
    worker->executor->may_await_kernel =
        device_runs_whole_program(device) && is_other_stream_kept_waiting(device);
    if (queue->is_in_coroutine && queue->may_suspend && !queue->memory_has_changed) {
        coroutine_yield(queue->coroutine);
    } else if (device->link.mailbox->hooks_waiting > 0) {
        mirrors_store(device);
        link_lend(device);
    }
    mirrors_load(device);
    /* A kernel that is being answered is no runaway. Without hooks, answers cannot be seen. */
    if (queue->memory_has_changed || (queue->may_suspend && device->options.mode == RUN_UNCHECKED))
        worker_note_progress(worker);
    queue->memory_has_changed = false;
}

/* ---- Running the queue. */

static bool is_wanted(const Queued *entry, const StreamClock *clock) {
    return !entry->is_taken &&
           (!clock || entry->task.position <= stream_clock_at(clock, entry->task.stream));
}

static bool is_any_wanted(const WorkQueue *queue, const StreamClock *clock) {
    for (size_t i = 0; i < queue->waiting.count; i++)
        if (is_wanted(&queue->waiting.items[i], clock))
            return true;
    return is_wanted(&queue->current, clock);
}

static void drop_taken(WorkQueue *queue) {
    size_t kept = 0;
    for (size_t i = 0; i < queue->waiting.count; i++)
        if (!queue->waiting.items[i].is_taken)
            queue->waiting.items[kept++] = queue->waiting.items[i];
    queue->waiting.count = kept;
}

/* Does the work that the clock covers; without a clock, all of it. A host function may not use the
 * device, so nothing is queued meanwhile. */
static void run(Device *device, const StreamClock *clock, bool may_suspend) {
    WorkQueue *queue = device->queue;
    if (queue->is_running)
        return;
    uint32_t callers_gpu = device->gpu;
    queue->is_running = true;
    queue->may_suspend = may_suspend;
    if (queue->is_in_coroutine) {
        overtake(device);
        if (is_any_wanted(queue, clock))
            resume(device);
    }
    for (size_t i = 0; i < queue->waiting.count && !queue->is_in_coroutine; i++)
        if (is_wanted(&queue->waiting.items[i], clock))
            start(device, &queue->waiting.items[i]);
    drop_taken(queue);
    mirrors_store(device);
    queue->is_running = false;
    gpus_select(device, callers_gpu);
}

void queue_run_all(Device *device) {
    run(device, NULL, false);
}

void queue_run_through(Device *device, const StreamClock *clock) {
    run(device, clock, false);
}

void queue_run_for_poll(Device *device, const StreamClock *clock) {
    run(device, clock, true);
}

void queue_add(Device *device, Stream *stream, Work work, Issue issue) {
    WorkQueue *queue = device->queue;
    if (queue->waiting.count >= MOST_QUEUED)
        queue_run_all(device);
    Task task = {.stream = stream->index,
                 .position = stream_issued(stream) + 1,
                 .after = stream_now(device, stream),
                 .what = work_name(&work),
                 .origin = issue.origin};
    stream_clock_join(&stream->clock, &task.after);
    stream_clock_raise(&stream->clock, stream->index, task.position);
    ARRAY_PUSH(queue->waiting, (Queued){task, work, issue, device->gpus[issue.gpu].peers,
                                        device->timeline.host, device->call.request->thread});
    host_end_task(device);
    device->host.has_polled = false;
}
