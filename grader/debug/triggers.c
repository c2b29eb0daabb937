#include "debug/triggers.h"

/* A condition that cannot be evaluated counts as true, as in gdb, and `problem` then says why. */
static bool condition_holds(const Debugger *debugger, const Breakpoint *breakpoint, ThreadId thread,
                            Error *problem) {
    problem->message[0] = '\0';
    if (!breakpoint->condition)
        return true;
    Viewpoint view = debugger_view(debugger, thread, 0);
    bool truth = true;
    Error error;
    if (!evaluate_truth(&view, breakpoint->condition, &truth, &error))
        *problem = error;
    return truth;
}

static void stop_for(Debugger *debugger, Direction direction, StopKind kind, Breakpoint *breakpoint,
                     const Error *problem) {
    debugger_set_stop(debugger, kind);
    debugger->stop.number = breakpoint->number;
    debugger->stop.is_temporary = breakpoint->is_temporary;
    if (direction == FORWARDS)
        breakpoint->hits++;
    if (problem->message[0])
        text_format(&debugger->stop.note, "The condition `%s` has no value: %s.\n",
                    breakpoint->condition_text, problem->message);
}

bool triggers_breakpoint(Debugger *debugger, Direction direction, ThreadId followed,
                         const Event *event) {
    const World *world = &debugger->replay.world;
    uint32_t lanes = event->lanes;
    if (followed.launch)
        lanes &= event_lane_bit(event, world, followed);
    for (size_t i = 0; i < debugger->breakpoints.all.count; i++) {
        Breakpoint *breakpoint = &debugger->breakpoints.all.items[i];
        if (!breakpoint->is_enabled || !breakpoint_is_at(breakpoint, event->reach))
            continue;
        /* A branch may lead back to the start of a line that a lane has not left. */
        for (uint32_t left = lanes & event->arrivals; left;) {
            ThreadId thread = debugger_choose_thread(debugger, event, left);
            left &= ~(1U << thread.thread % LANES);
            Error problem;
            if (!condition_holds(debugger, breakpoint, thread, &problem))
                continue;
            debugger->focus = thread;
            stop_for(debugger, direction, STOP_BREAKPOINT, breakpoint, &problem);
            if (breakpoint->is_temporary)
                breakpoints_delete(&debugger->breakpoints, breakpoint);
            return true;
        }
    }
    return false;
}

/* The thread that made the change; zeroed if the host did. */
static ThreadId writer_of(const Debugger *debugger, const Watch *watch, const AccessEvent *change) {
    if (change->event.kind == EVENT_MEMORY)
        return (ThreadId){0};
    if (change->event.kind != EVENT_ACCESS)
        return watch->thread;
    uint32_t writers = 0;
    EACH_LANE(lane, watch->value.is_in_memory ? change->event.lanes : 0) {
        uint64_t address = change->access.base + change->access.offsets[lane];
        if (address < watch->value.address + watch->value.type->size &&
            watch->value.address < address + change->access.size)
            writers |= 1U << lane;
    }
    return debugger_choose_thread(debugger, &change->event,
                                  writers ? writers : change->event.lanes);
}

bool triggers_watchpoint(Debugger *debugger, Direction direction, const AccessEvent *change) {
    bool stops = false;
    for (size_t i = 0; i < debugger->breakpoints.all.count; i++) {
        Breakpoint *watchpoint = &debugger->breakpoints.all.items[i];
        Watch *watch = &watchpoint->watch;
        Text before = {0};
        if (!watchpoint->text || !watchpoint->is_enabled ||
            !watch_update(watch, debugger->debuggee->info, &debugger->replay.world, &before))
            continue;
        ThreadId writer = writer_of(debugger, watch, change);
        Error problem;
        if (condition_holds(debugger, watchpoint, writer, &problem)) {
            /* If one event changes several, the stop is the first one's, and the note has all. */
            if (!stops) {
                debugger->focus = writer;
                stop_for(debugger, direction, STOP_WATCHPOINT, watchpoint, &problem);
            }
            stops = true;
            text_format(&debugger->stop.note, "Watchpoint %u: %s\nOld value = %s\nNew value = %s\n",
                        watchpoint->number, watchpoint->text, text_string(&before),
                        text_string(&watch->shown));
            if (!writer.launch)
                text_format(&debugger->stop.note,
                            "The host changed it, or work that it had queued.\n");
        }
        text_free(&before);
    }
    return stops;
}

bool triggers_refresh_watchpoints(Debugger *debugger) {
    bool has_any = false;
    for (size_t i = 0; i < debugger->breakpoints.all.count; i++) {
        Breakpoint *watchpoint = &debugger->breakpoints.all.items[i];
        if (watchpoint->text)
            watch_update(&watchpoint->watch, debugger->debuggee->info, &debugger->replay.world,
                         NULL);
        has_any |= watchpoint->text != NULL;
    }
    return has_any;
}
