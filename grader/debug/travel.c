/* Every command that moves is a Journey: a direction, a thread to follow, and a goal. One loop
 * moves through the replay an event at a time. After each, it asks in turn whether a watchpoint, a
 * finding or a breakpoint stops it, and then whether the goal is reached.
 *
 * Frames come and go as the world moves, so a goal holds no pointers to them. It keeps the CallIds
 * of the calls that the thread was in at the start, and `next` and `finish` compare
 * against those. */
#include "debug/travel.h"

#include <stdlib.h>
#include <string.h>

#include "debug/findings.h"
#include "debug/format.h"
#include "debug/triggers.h"

typedef struct Journey Journey;
typedef bool (*Goal)(Journey *journey, const Event *event);

struct Journey {
    Debugger *debugger;
    Direction direction;
    /* Asked after each move; null for a journey that only a breakpoint or the like ends. */
    Goal has_arrived;
    ThreadId thread; /* the thread that it follows; zeroed for all threads */
    bool ignores_breakpoints;

    /* What its goal needs. */
    ARRAY_OF(CallId) calls; /* the selected one, and those around it */
    SourcePlace place;
    bool has_lost_thread; /* the thread has exited or, going backwards, not yet started */
    uint64_t fallback;    /* the first position at which the thread began a line; 0 for none */
};

static const World *world_of(const Journey *journey) {
    return &journey->debugger->replay.world;
}

/* ---- The loop. */

static AccessEvent copy_of_event(const Replay *replay) {
    const Event *event = replay_event(replay);
    return event->kind == EVENT_ACCESS ? *(const AccessEvent *)event : (AccessEvent){*event};
}

/* False once the journey is over. */
static bool advance(Journey *journey, bool is_watching) {
    Debugger *debugger = journey->debugger;
    Replay *replay = &debugger->replay;
    bool is_forwards = journey->direction == FORWARDS;
    AccessEvent change;
    if (is_watching && !is_forwards)
        change = copy_of_event(replay);
    if (!debugger_move(debugger, journey->direction))
        return false;
    if (is_watching && is_forwards)
        change = copy_of_event(replay);
    if (is_watching && triggers_watchpoint(debugger, journey->direction, &change))
        return false;

    Event event = *replay_event(replay);
    if (event.kind == EVENT_FINDING && is_forwards && findings_stop_here(debugger))
        return false;
    if (event.kind == EVENT_REACH && !journey->ignores_breakpoints &&
        triggers_breakpoint(debugger, journey->direction, journey->thread, &event))
        return false;
    if (!journey->has_arrived || !journey->has_arrived(journey, &event))
        return true;
    debugger_set_stop(debugger, STOP_GOAL);
    return false;
}

/* After a stop that has no thread of its own, the focus goes to one that is running. */
static void settle_focus(Debugger *debugger) {
    const World *world = &debugger->replay.world;
    const Event *event = replay_event(&debugger->replay);
    if (event_is_of_lanes(event))
        debugger->focus = debugger_choose_thread(debugger, event, event->lanes);
    else if (world_stage(world, debugger->focus) != THREAD_LIVE)
        debugger->focus = (ThreadId){0};
}

static void travel(Journey *journey) {
    Debugger *debugger = journey->debugger;
    bool is_watching = !journey->ignores_breakpoints && triggers_refresh_watchpoints(debugger);
    while (advance(journey, is_watching))
        continue;
    StopKind kind = debugger->stop.kind;
    if (kind == STOP_INTERRUPTED || kind == STOP_OLDEST || kind == STOP_ENDED)
        settle_focus(debugger);
    debugger->level = 0;
    inferior_flush(&debugger->inferior);
    free(journey->calls.items);
}

/* ---- Goals. */

static bool at_any_line(Journey *journey, const Event *event) {
    if (event->kind != EVENT_REACH || !event->arrivals)
        return false;
    journey->debugger->focus = debugger_choose_thread(journey->debugger, event, event->arrivals);
    return true;
}

void travel_to_any_line(Debugger *debugger, Direction direction) {
    travel(&(Journey){debugger, direction, at_any_line});
}

void travel_continue(Debugger *debugger, Direction direction) {
    travel(&(Journey){debugger, direction});
    if (debugger->stop.kind != STOP_OLDEST)
        return;
    /* No thread is at a line at the very start of the history, so go on to the first that is. */
    Journey to_first_line = {debugger, FORWARDS, at_any_line, .ignores_breakpoints = true};
    bool stops_at_findings = debugger->stops_at_findings;
    debugger->stops_at_findings = false;
    travel(&to_first_line);
    debugger->stops_at_findings = stops_at_findings;
    if (debugger->stop.kind == STOP_GOAL)
        debugger_set_stop(debugger, STOP_OLDEST);
}

static bool begins_line(const Journey *journey, const Event *event) {
    return event->kind == EVENT_REACH &&
           (event->arrivals & event_lane_bit(event, world_of(journey), journey->thread));
}

/* Whether the thread can begin no more lines in this direction. */
static bool loses_thread(Journey *journey, const Event *event) {
    const World *world = world_of(journey);
    bool is_its_own = event->lanes & event_lane_bit(event, world, journey->thread);
    if (journey->direction == FORWARDS) {
        bool exits = is_its_own && event->kind == EVENT_EXIT;
        journey->has_lost_thread = exits || event->kind == EVENT_LAUNCH_END;
    } else {
        bool starts = is_its_own && event->kind == EVENT_ENTER &&
                      !world_frame(world, journey->thread)->caller;
        journey->has_lost_thread = starts || event->kind == EVENT_LAUNCH;
    }
    return journey->has_lost_thread;
}

/* How far out from the selected call the thread's innermost call is; negative if it is within. */
static int distance_out(const Journey *journey) {
    CallId innermost = stack_call_id(stack_entry(world_of(journey), journey->thread, 0));
    for (size_t i = 0; i < journey->calls.count; i++)
        if (call_ids_equal(journey->calls.items[i], innermost))
            return (int)i;
    return -1;
}

static unsigned line_of(const Event *event) {
    return event->reach->place.line;
}

static bool at_next_line(Journey *journey, const Event *event) {
    return begins_line(journey, event) || loses_thread(journey, event);
}

/* A library's kernel may call the user's function again, with no call of the user's around it. */
static bool has_left_every_call(const Journey *journey) {
    return journey->calls.count == 0 ||
           !stack_find(world_of(journey), journey->thread, ARRAY_LAST(journey->calls)).frame;
}

static bool at_next_line_outside_calls(Journey *journey, const Event *event) {
    if (!begins_line(journey, event))
        return loses_thread(journey, event);
    return distance_out(journey) >= 0 || has_left_every_call(journey);
}

static bool at_later_line(Journey *journey, const Event *event) {
    if (!at_next_line_outside_calls(journey, event))
        return false;
    return journey->has_lost_thread || distance_out(journey) != 0 ||
           line_of(event) > journey->place.line;
}

static bool at_place_or_outside(Journey *journey, const Event *event) {
    if (!begins_line(journey, event))
        return loses_thread(journey, event);
    return source_places_equal(event->reach->place, journey->place) || distance_out(journey) > 0;
}

static bool outside_call(Journey *journey, const Event *event) {
    bool is_its_own = event->lanes & event_lane_bit(event, world_of(journey), journey->thread);
    bool may_be_out = journey->direction == FORWARDS ? is_its_own : begins_line(journey, event);
    return loses_thread(journey, event) || (may_be_out && distance_out(journey) > 0);
}

static Journey following_focus(Debugger *debugger, Direction direction, Goal has_arrived) {
    Journey journey = {debugger, direction, has_arrived, debugger->focus};
    Stack stack = stack_of(&debugger->replay.world, debugger->focus);
    for (size_t i = debugger->level; i < stack.count; i++)
        ARRAY_PUSH(journey.calls, stack_call_id(stack.items[i]));
    journey.place = debugger_selected_view(debugger).entry.place;
    free(stack.items);
    return journey;
}

/* If the thread exits, the focus goes to whichever runs next. If it has no earlier line to go back
 * to, the debugger stays where it was. */
static void follow(Journey *journey) {
    Debugger *debugger = journey->debugger;
    uint64_t origin = debugger->replay.log.position;
    travel(journey);
    bool is_at_oldest = debugger->stop.kind == STOP_OLDEST;
    if (!journey->has_lost_thread && !is_at_oldest)
        return;
    Text note = {0};
    if (journey->direction == FORWARDS) {
        travel_to_any_line(debugger, FORWARDS);
        text_format(&note, "The thread has exited.\n%s", text_string(&debugger->stop.note));
    } else {
        debugger_return_to(debugger, origin);
        debugger->focus = journey->thread;
        text_format(&note, "%s", is_at_oldest ? "" : "The thread has no earlier line.\n");
    }
    text_free(&debugger->stop.note);
    debugger->stop.note = note;
}

void travel_step(Debugger *debugger, Direction direction, StepKind kind) {
    static const Goal goals[] = {[STEP_INTO] = at_next_line,
                                 [STEP_OVER] = at_next_line_outside_calls,
                                 [STEP_ONWARD] = at_later_line};
    ThreadStage stage = world_stage(&debugger->replay.world, debugger->focus);
    ThreadStage ahead = direction == FORWARDS ? THREAD_NOT_STARTED : THREAD_EXITED;
    if (stage != THREAD_LIVE && stage != ahead) {
        travel_to_any_line(debugger, direction);
        return;
    }
    Journey journey = following_focus(debugger, direction, goals[kind]);
    follow(&journey);
}

void travel_until(Debugger *debugger, SourcePlace place) {
    Journey journey = following_focus(debugger, FORWARDS, at_place_or_outside);
    journey.place = place;
    follow(&journey);
}

/* The function's result still lies in the frame that the thread has just left. */
static void note_result(Debugger *debugger, CallId finished) {
    const Event *event = replay_event(&debugger->replay);
    if (event->kind != EVENT_LEAVE || event->left->serial != finished.frame ||
        finished.routine->parent)
        return;
    const CallFrame *frame = event->left;
    Value result = {frame->function->result};
    uint64_t available = 0;
    const uint8_t *bytes =
        frames_find_local(frame, debugger->focus.thread % LANES, frame->layout.result, &available);
    uint64_t size = result.type->size;
    if (!bytes || result.type->kind == CTYPE_VOID || result.type->kind == CTYPE_REFERENCE ||
        size > MIN_OF(available, frame->layout.result_size) || size > sizeof result.bytes)
        return;
    memcpy(result.bytes, bytes, size);
    Viewpoint view = debugger_selected_view(debugger);
    Error ignored;
    text_format(&debugger->stop.note, "Value returned is ");
    format_value(&debugger->stop.note, &view, result, 0, &ignored);
    text_format(&debugger->stop.note, "\n");
}

bool travel_finish(Debugger *debugger, Direction direction, Error *error) {
    Journey journey = following_focus(debugger, direction, outside_call);
    if (journey.calls.count < 2) {
        free(journey.calls.items);
        return error_set(error, "this is the outermost call, so there is none to go out to");
    }
    CallId finished = journey.calls.items[0];
    follow(&journey);
    if (direction == FORWARDS && debugger->stop.kind == STOP_GOAL)
        note_result(debugger, finished);
    return true;
}

/* ---- Changing the focus. */

static bool at_same_line(Journey *journey, const Event *event) {
    if (!begins_line(journey, event))
        return loses_thread(journey, event);
    if (journey->fallback == 0)
        journey->fallback = journey->debugger->replay.log.position;
    return !journey->place.file ||
           (event->reach->starts_line && source_places_equal(event->reach->place, journey->place));
}

bool travel_to_thread(Debugger *debugger, ThreadId thread, Error *error) {
    Replay *replay = &debugger->replay;
    if (stack_entry(&replay->world, thread, 0).frame) {
        debugger->focus = thread;
        debugger->level = 0;
        debugger_set_stop(debugger, STOP_GOAL);
        return true;
    }
    bool has_exited = world_stage(&replay->world, thread) == THREAD_EXITED;
    ThreadId old_focus = debugger->focus;
    uint64_t origin = replay->log.position;
    Journey journey = {debugger,     has_exited ? BACKWARDS : FORWARDS,
                       at_same_line, thread,
                       true,         .place = debugger_selected_view(debugger).entry.place};
    travel(&journey);
    bool has_failed = journey.has_lost_thread || debugger->stop.kind == STOP_OLDEST;
    if (!has_failed && debugger->stop.kind != STOP_GOAL)
        return true; /* a finding came first, or the user would not wait */
    if (has_failed && journey.fallback <= replay->log.oldest) {
        debugger_return_to(debugger, origin);
        debugger->focus = old_focus;
        return error_set(
            error, "that thread runs no line of your code in the part of the run that is recorded");
    }
    if (has_failed)
        debugger_return_to(debugger, journey.fallback);
    debugger->focus = thread;
    debugger_set_stop(debugger, STOP_GOAL);
    const char *where = "where it is at this line";
    if (has_failed || !journey.place.file)
        where = has_exited ? "its last line" : "its first line";
    if (has_exited)
        text_format(&debugger->stop.note,
                    "That thread had exited, so the run has gone back to %s.\n", where);
    else
        text_format(&debugger->stop.note,
                    "That thread had not started, so the run has gone on to %s.\n", where);
    return true;
}
