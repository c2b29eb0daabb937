#include "debug/replay_lanes.h"

enum {
    MOST_FRAME_BYTES = 1 << RECORDING_STACK_BITS
};

/* `wait` is as WarpState has it. */
static void set_waits(Replay *replay, WarpState *warp, uint32_t lanes, uint8_t wait) {
    uint8_t waits[LANES];
    for (unsigned lane = 0; lane < LANES; lane++)
        waits[lane] = (lanes >> lane & 1) ? wait : warp->waits[lane];
    undo_change(&replay->log, warp->waits, waits, sizeof waits);
}

bool replay_apply_open(Replay *replay, Received *record) {
    const World *world = &replay->world;
    if (!world->running)
        return false;
    for (uint32_t i = 0; i < launch_warp_count(world->launch); i++) {
        WarpState *warp = &world->running->warps[i];
        uint32_t freed = 0;
        for (unsigned lane = 0; lane < LANES; lane++)
            freed |= (uint32_t)(warp->waits[lane] == record->header.number + 1) << lane;
        set_waits(replay, warp, freed, 0);
    }
    return replay_commit(replay, (Event){EVENT_OTHER});
}

/* The lanes that a record is about. They all have one innermost frame, which is null before they
 * start. */
typedef struct {
    WarpState *warp;
    CallFrame *frame;
    Event event; /* all but its kind */
} Lanes;

static bool find_lanes(const Replay *replay, RecordHeader header, Lanes *found) {
    const World *world = &replay->world;
    if (!world->running || header.lanes == 0)
        return false;
    uint32_t threads_needed = (uint32_t)header.warp * LANES + g_bit_storage(header.lanes);
    if (threads_needed > world->launch->threads)
        return false;
    WarpState *warp = &world->running->warps[header.warp];
    *found = (Lanes){warp, warp->frames[g_bit_nth_lsf(header.lanes, -1)],
                     (Event){EVENT_OTHER, header.warp, header.lanes}};
    bool are_together = true;
    EACH_LANE(lane, header.lanes)
        are_together &= warp->frames[lane] == found->frame;
    return are_together && (found->frame || header.kind == RECORD_ENTER);
}

static bool commit_lanes(Replay *replay, Lanes *lanes, EventKind kind) {
    set_waits(replay, lanes->warp, lanes->event.lanes, 0); /* they are past any shuffle */
    lanes->event.kind = kind;
    return replay_commit(replay, lanes->event);
}

static void set_frames(Replay *replay, const Lanes *lanes, CallFrame *frame) {
    CallFrame *frames[LANES];
    memcpy(frames, lanes->warp->frames, sizeof frames);
    EACH_LANE(lane, lanes->event.lanes)
        frames[lane] = frame;
    undo_change(&replay->log, lanes->warp->frames, frames, sizeof frames);
}

static bool apply_enter(Replay *replay, Received *record, Lanes *lanes) {
    RecordFrame layout;
    if (!received_take(record, &layout, sizeof layout) || layout.size > MOST_FRAME_BYTES ||
        record->header.number >= replay->functions.count)
        return false;
    const DebugFunction *function = replay->functions.items[record->header.number];
    size_t cells = function ? function->cell_count : 0;
    size_t locals = (size_t)layout.size * LANES;
    CallFrame *frame = undo_allocate(&replay->log, sizeof *frame + cells * sizeof(Cell) + locals);
    *frame = (CallFrame){lanes->frame, function, ++replay->frames, layout, lanes->event.lanes};
    frame->locals = (uint8_t *)(frame->cells + cells);
    for (size_t lane = 0; lane < LANES; lane++)
        world_fill_with_poison(&replay->world, frame->locals + lane * layout.size, layout.size);
    set_frames(replay, lanes, frame);
    return commit_lanes(replay, lanes, EVENT_ENTER);
}

static void leave_frame(Replay *replay, CallFrame *frame, uint32_t lanes) {
    UNDO_SET(&replay->log, frame->lanes, frame->lanes & ~lanes);
    if (frame->lanes == 0)
        undo_retire(&replay->log, frame);
}

static bool apply_leave(Replay *replay, Lanes *lanes) {
    set_frames(replay, lanes, lanes->frame->caller);
    leave_frame(replay, lanes->frame, lanes->event.lanes);
    lanes->event.left = lanes->frame;
    return commit_lanes(replay, lanes, EVENT_LEAVE);
}

static bool apply_exit(Replay *replay, Lanes *lanes) {
    set_frames(replay, lanes, NULL);
    for (CallFrame *frame = lanes->frame; frame; frame = frame->caller)
        leave_frame(replay, frame, lanes->event.lanes);
    UNDO_SET(&replay->log, lanes->warp->exited, lanes->warp->exited | lanes->event.lanes);
    return commit_lanes(replay, lanes, EVENT_EXIT);
}

/* Coming back from an inlined call, to the line that made it, is no new line. */
static bool is_new_line(const Action *from, const Action *to) {
    if (!from)
        return true;
    SourcePlace place = from->place;
    const Scope *routine = from->scope->routine;
    for (; routine != to->scope->routine; routine = routine->parent->routine) {
        if (!routine->parent)
            return true;
        place = routine->call;
    }
    return !source_places_equal(place, to->place);
}

static bool reach(Replay *replay, Lanes *lanes, uint32_t number) {
    CallFrame *frame = lanes->frame;
    lanes->event.reach = &frame->function->actions.items[number];
    uint32_t reached[LANES];
    memcpy(reached, frame->reached, sizeof reached);
    EACH_LANE(lane, lanes->event.lanes) {
        if (is_new_line(frame_reached(frame, lane), lanes->event.reach))
            lanes->event.arrivals |= 1U << lane;
        reached[lane] = number + 1;
    }
    undo_change(&replay->log, frame->reached, reached, sizeof reached);
    return commit_lanes(replay, lanes, EVENT_REACH);
}

static bool assign(Replay *replay, const Received *record, Lanes *lanes, const Action *action) {
    size_t width = record->header.size / LANES;
    if (width > sizeof(uint64_t))
        return false;
    Cell *cell = &lanes->frame->cells[action->cell];
    Cell next = *cell;
    next.set |= lanes->event.lanes;
    if (action->kind == ACTION_FORGET)
        next.set &= ~lanes->event.lanes;
    EACH_LANE(lane, lanes->event.lanes) {
        uint64_t value = action->kind == ACTION_CONSTANT ? action->constant : 0;
        if (width == sizeof(uint32_t))
            memcpy(&value, record->body + lane * width, sizeof(uint32_t));
        else if (width == sizeof(uint64_t))
            memcpy(&value, record->body + lane * width, sizeof(uint64_t));
        next.low[lane] = (uint32_t)value;
        next.high[lane] = (uint32_t)(value >> 32);
    }
    bool has_changed = UNDO_SET(&replay->log, cell->set, next.set);
    has_changed |= undo_change(&replay->log, cell->low, next.low, sizeof next.low);
    has_changed |= undo_change(&replay->log, cell->high, next.high, sizeof next.high);
    return !has_changed || commit_lanes(replay, lanes, EVENT_ASSIGN);
}

static bool apply_probe(Replay *replay, const Received *record, Lanes *lanes) {
    const DebugFunction *function = lanes->frame->function;
    uint32_t number = record->header.number;
    if (!function || number >= function->actions.count)
        return false;
    if (function->actions.items[number].kind == ACTION_REACH)
        return reach(replay, lanes, number);
    return assign(replay, record, lanes, &function->actions.items[number]);
}

/* Finds where each lane's bytes go, in order. False if any are outside memory. */
static bool find_targets(const World *world, const Lanes *lanes, const RecordAccess *access,
                         uint8_t **targets, size_t *count) {
    MemoryRegion *region = NULL;
    if (access->base != 0)
        region = regions_find(world->running->shared, access->base);
    if (access->base != 0 && !region)
        region = regions_find(world->regions, access->base);
    EACH_LANE(lane, lanes->event.lanes) {
        uint64_t available = access->size;
        uint8_t *target;
        if (access->base != 0)
            target = region_bytes(region, access->base + access->offsets[lane], access->size);
        else
            target = frames_find_local(lanes->frame, lane, access->offsets[lane], &available);
        if (!target || available < access->size)
            return false;
        targets[(*count)++] = target;
    }
    return true;
}

static bool apply_access(Replay *replay, Received *record, Lanes *lanes) {
    AccessEvent made = {lanes->event};
    if (!received_take(record, &made.access, sizeof made.access))
        return false;
    uint8_t *targets[LANES];
    size_t count = 0;
    size_t size = made.access.size;
    /* The device allows a stack access that we cannot place, such as one between two frames. */
    if (made.access.is_write && !find_targets(&replay->world, lanes, &made.access, targets, &count))
        return made.access.base == 0;
    if (record->header.size != count * size)
        return false;
    /* Neighbours are changed together. Lanes that share an address all carry its final value. */
    for (size_t first = 0, end; first < count; first = end) {
        end = first + 1;
        while (end < count && targets[end] == targets[end - 1] + size)
            end++;
        undo_change(&replay->log, targets[first], record->body + first * size,
                    (end - first) * size);
    }
    if (made.access.base == 0)
        return commit_lanes(replay, lanes, EVENT_ASSIGN);
    set_waits(replay, lanes->warp, lanes->event.lanes, 0);
    made.event.kind = EVENT_ACCESS;
    undo_commit(&replay->log, &made, sizeof made);
    return true;
}

bool replay_apply_to_lanes(Replay *replay, Received *record) {
    Lanes lanes;
    if (!find_lanes(replay, record->header, &lanes))
        return false;
    switch (record->header.kind) {
    case RECORD_ENTER:
        return apply_enter(replay, record, &lanes);
    case RECORD_LEAVE:
        return apply_leave(replay, &lanes);
    case RECORD_EXIT:
        return apply_exit(replay, &lanes);
    case RECORD_PROBE:
        return apply_probe(replay, record, &lanes);
    case RECORD_ACCESS:
        return apply_access(replay, record, &lanes);
    case RECORD_WAIT:
        set_waits(replay, lanes.warp, lanes.event.lanes, (uint8_t)(record->header.number + 1));
        return replay_commit(replay, lanes.event);
    default:
        return false;
    }
}
