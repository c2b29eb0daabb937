#include "vgpu/checkers/races/sync_log.h"

enum {
    RING_STEPS = 1 << 16,
    MOST_SIGNALS_TRIED = 64,
};

static SyncStep *step_at(const SyncLog *log, uint64_t index) {
    return &log->ring[index % RING_STEPS];
}

static uint64_t oldest(const SyncLog *log) {
    return log->count - MIN_OF(log->count, (uint64_t)RING_STEPS);
}

void sync_log_add(SyncLog *log, SyncStep step) {
    if (!log->ring)
        log->ring = alloc_zeroed(RING_STEPS, sizeof(SyncStep));
    /* A loop that polls would fill the ring, and only its last look counts. */
    SyncStep *last = step_at(log, log->count - 1);
    bool only_reads = (step.kind & STEP_OBSERVES) && !(step.kind & STEP_SIGNALS);
    bool is_by_same_lanes =
        step.block == last->block && step.warp == last->warp && step.lanes == last->lanes;
    bool is_repeat =
        only_reads && is_by_same_lanes && step.kind == last->kind && step.address == last->address;
    if (is_repeat)
        *last = step;
    else
        *step_at(log, log->count++) = step;
}

static bool is_by(const SyncStep *step, Endpoint end) {
    return step->block == end.block && step->warp == end.thread / WARP_SIZE &&
           (step->lanes >> end.thread % WARP_SIZE & 1);
}

/* What to look for. A kind matches if it has any of these bits. */
typedef struct {
    unsigned kind;
    Endpoint who;
    bool by_any_thread; /* of that block */
    uint32_t from, to;  /* ticks, both included */
    uint64_t address;   /* 0 for any */
} Wanted;

static bool matches(const SyncStep *step, const Wanted *wanted) {
    return (step->kind & wanted->kind) && step->block == wanted->who.block &&
           step->tick >= wanted->from && step->tick <= wanted->to &&
           (wanted->by_any_thread || !step->lanes || is_by(step, wanted->who)) &&
           (!wanted->address || step->address == wanted->address);
}

static const SyncStep *find_latest(const SyncLog *log, Wanted wanted) {
    for (uint64_t i = log->count; i > oldest(log) && step_at(log, i - 1)->tick >= wanted.from; i--)
        if (matches(step_at(log, i - 1), &wanted))
            return step_at(log, i - 1);
    return NULL;
}

static Endpoint end_of(const SyncStep *step) {
    return (Endpoint){step->tick, step->block, step->warp * WARP_SIZE + first_lane(step->lanes)};
}

/* The lock that the thread had taken and not yet dropped at its access, if there is one. */
static const SyncStep *lock_held(const SyncLog *log, Endpoint end) {
    const SyncStep *take = find_latest(log, (Wanted){STEP_LOCKS, end, .to = end.tick - 1});
    if (!take || find_latest(log, (Wanted){STEP_SIGNALS, end, .from = take->tick + 1,
                                           .to = end.tick - 1, .address = take->address}))
        return NULL;
    /* A swap that claims a slot for good is no lock. A lock is dropped later, or fenced. */
    Wanted drop = {STEP_SIGNALS, end, .from = end.tick, .to = UINT32_MAX, .address = take->address};
    Wanted fence = {STEP_FENCE, end, .from = take->tick, .to = end.tick};
    return find_latest(log, drop) || find_latest(log, fence) ? take : NULL;
}

static const SyncStep *observation_of(const SyncLog *log, const SyncStep *signal,
                                      Endpoint current) {
    Wanted observation = {STEP_OBSERVES, current, .from = signal->tick, .to = current.tick,
                          .address = signal->address};
    const SyncStep *own = find_latest(log, observation);
    observation.by_any_thread = true;
    const SyncStep *found = own ? own : find_latest(log, observation);
    return found == signal ? NULL : found;
}

static bool waits_between(const SyncLog *log, Endpoint who, uint32_t from, uint32_t to) {
    return find_latest(log, (Wanted){STEP_BARRIER, who, .from = from + 1, .to = to});
}

/* The earlier access came before `signal`, which `observation` read before the current one. */
static Gap gap_along(const SyncLog *log, Endpoint earlier, const SyncStep *signal,
                     const SyncStep *observation, Endpoint current) {
    bool is_own_signal = is_by(signal, earlier);
    if (!is_own_signal && !waits_between(log, earlier, earlier.tick, signal->tick))
        return (Gap){GAP_WRITER_BARRIER, signal->location};
    Wanted wanted = {STEP_FENCE, earlier, .from = earlier.tick + 1, .to = signal->tick};
    const SyncStep *fence = signal->kind & STEP_RELEASES ? signal : find_latest(log, wanted);
    wanted.who = end_of(signal);
    if (!fence && !is_own_signal) {
        fence = find_latest(log, wanted);
        if (fence && !waits_between(log, earlier, earlier.tick, fence->tick))
            fence = NULL;
    }
    if (!fence) {
        const SyncStep *lock = lock_held(log, is_own_signal ? earlier : end_of(signal));
        bool is_unlock = lock && lock->address == signal->address;
        return (Gap){is_unlock ? GAP_UNLOCK_FENCE : GAP_WRITER_FENCE, signal->location};
    }
    const SyncStep *acquire =
        find_latest(log, (Wanted){STEP_FENCE, end_of(observation), .from = observation->tick + 1,
                                  .to = current.tick});
    const SyncStep *steps[] = {fence, signal, observation, acquire};
    for (size_t i = 0; earlier.block != current.block && i < COUNT_OF(steps); i++)
        if (steps[i] && (steps[i]->kind & STEP_BLOCK_SCOPE))
            return (Gap){GAP_SCOPE, steps[i]->location};
    if (!is_by(observation, current) &&
        !waits_between(log, current, observation->tick, current.tick))
        return (Gap){GAP_READER_BARRIER, observation->location};
    return (Gap){acquire ? GAP_UNKNOWN : GAP_READER_FENCE, observation->location};
}

static Gap gap_after_signals(const SyncLog *log, Endpoint earlier, Endpoint current,
                             Wanted wanted) {
    unsigned tried = 0;
    for (uint64_t i = oldest(log); i < log->count && tried < MOST_SIGNALS_TRIED; i++) {
        const SyncStep *signal = step_at(log, i);
        if (!matches(signal, &wanted))
            continue;
        tried++;
        const SyncStep *observation = observation_of(log, signal, current);
        if (observation && signal->tick < earlier.tick)
            return (Gap){GAP_EARLY_FLAG, signal->location};
        if (observation)
            return gap_along(log, earlier, signal, observation, current);
    }
    return (Gap){GAP_UNKNOWN, 0};
}

Gap sync_log_find_gap(const SyncLog *log, Endpoint earlier, Endpoint current) {
    if (!earlier.block || !current.block)
        return (Gap){GAP_UNKNOWN, 0};
    const SyncStep *earlier_lock = lock_held(log, earlier);
    const SyncStep *current_lock = lock_held(log, current);
    Wanted signals = {STEP_SIGNALS, earlier, .from = earlier.tick, .to = current.tick};
    Gap gap = gap_after_signals(log, earlier, current, signals);
    if (gap.kind != GAP_UNKNOWN && (gap.kind != GAP_READER_BARRIER || !earlier_lock))
        return gap;
    if (earlier_lock && (!current_lock || current_lock->address != earlier_lock->address))
        return (Gap){GAP_LOCK, earlier_lock->location};
    if (current_lock && !earlier_lock)
        return (Gap){GAP_LOCK, current_lock->location};
    /* Within a block, what is missing is the barrier itself. */
    if (earlier.block != current.block) {
        signals.by_any_thread = true;
        gap = gap_after_signals(log, earlier, current, signals);
    }
    Wanted last_signal = {STEP_SIGNALS, earlier, .to = earlier.tick - 1};
    const SyncStep *early = find_latest(log, last_signal);
    if (gap.kind == GAP_UNKNOWN && early && !(early->kind & STEP_OBSERVES)) {
        last_signal.from = early->tick;
        gap = gap_after_signals(log, earlier, current, last_signal);
    }
    const SyncStep *fence = find_latest(
        log, (Wanted){STEP_FENCE, earlier, .from = earlier.tick + 1, .to = current.tick});
    if (gap.kind == GAP_UNKNOWN && fence)
        return (Gap){GAP_NO_WAIT, fence->location};
    return gap;
}
