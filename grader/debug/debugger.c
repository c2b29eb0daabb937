#include "debug/debugger.h"

#include <stdlib.h>

#include "support/clock.h"

#define HISTORY_VARIABLE "CUDA_LABS_HISTORY_MIB"

enum {
    USUAL_HISTORY_MIB = 512,
    EVENTS_BETWEEN_POLLS = 4096,
};

static const double POLL_SECONDS = 0.1;

static size_t history_bytes(void) {
    const char *chosen = getenv(HISTORY_VARIABLE);
    guint64 mib = USUAL_HISTORY_MIB;
    if (chosen && !g_ascii_string_to_unsigned(chosen, 10, 1, 1 << 20, &mib, NULL))
        mib = USUAL_HISTORY_MIB;
    return (size_t)mib << 20;
}

void debugger_open(Debugger *debugger, const Debuggee *debuggee, FrontEnd front_end) {
    *debugger = (Debugger){debuggee, front_end, .stops_at_findings = true};
    replay_open(&debugger->replay, debuggee->info, history_bytes());
}

void debugger_close(Debugger *debugger) {
    inferior_kill(&debugger->inferior);
    replay_close(&debugger->replay);
    breakpoints_free(&debugger->breakpoints);
    text_free(&debugger->stop.note);
}

void debugger_kill(Debugger *debugger) {
    inferior_kill(&debugger->inferior);
    replay_close(&debugger->replay);
    replay_open(&debugger->replay, debugger->debuggee->info, history_bytes());
    Breakpoints *breakpoints = &debugger->breakpoints;
    for (size_t i = breakpoints->all.count; i > 0; i--) {
        breakpoints->all.items[i - 1].hits = 0;
        if (breakpoints->all.items[i - 1].text)
            breakpoints_delete(breakpoints, &breakpoints->all.items[i - 1]);
    }
    debugger->has_run = false;
    debugger->focus = (ThreadId){0};
    debugger->level = 0;
    debugger->finding = (FindingSite){0};
}

bool debugger_start(Debugger *debugger, const char *const *arguments, const char *input,
                    Error *error) {
    const Debuggee *debuggee = debugger->debuggee;
    debugger_kill(debugger);
    InferiorSetup setup = {debuggee->main, debuggee->context, arguments, input,
                           debugger->front_end.output};
    debugger->has_run = inferior_start(&debugger->inferior, &setup, error);
    return debugger->has_run;
}

Viewpoint debugger_view(const Debugger *debugger, ThreadId thread, size_t level) {
    const World *world = &debugger->replay.world;
    return (Viewpoint){debugger->debuggee->info, world, thread, stack_entry(world, thread, level)};
}

Viewpoint debugger_selected_view(const Debugger *debugger) {
    return debugger_view(debugger, debugger->focus, debugger->level);
}

ThreadId debugger_choose_thread(const Debugger *debugger, const Event *event, uint32_t lanes) {
    const World *world = &debugger->replay.world;
    if (lanes & event_lane_bit(event, world, debugger->focus))
        return debugger->focus;
    return world_thread_of(world, event->warp, (unsigned)g_bit_nth_lsf(lanes, -1));
}

void debugger_set_stop(Debugger *debugger, StopKind kind) {
    text_free(&debugger->stop.note);
    debugger->stop = (Stop){kind};
}

/* ---- Moving. */

static bool halt(Debugger *debugger, StopKind kind) {
    debugger_set_stop(debugger, kind);
    return false;
}

static bool is_interrupted(Debugger *debugger) {
    debugger->events_since_poll = 0;
    if (clock_seconds() - debugger->polled_at < POLL_SECONDS)
        return false;
    debugger->polled_at = clock_seconds();
    return debugger->front_end.is_interrupted(debugger->front_end.context);
}

static bool give_up(Debugger *debugger) {
    inferior_kill(&debugger->inferior);
    debugger->exit_status = WIRE_NO_VERDICT_STATUS;
    debugger_set_stop(debugger, STOP_ENDED);
    text_format(&debugger->stop.note,
                "The debugger cannot follow what the virtual GPU has sent, so "
                "it has ended the run. This is no mistake of yours.\n");
    return false;
}

/* Applies records from the device until one of them makes an event. */
static bool receive_event(Debugger *debugger) {
    Replay *replay = &debugger->replay;
    for (uint64_t end = replay->log.end; replay->log.end == end;) {
        if (!debugger->inferior.pid)
            return halt(debugger, STOP_ENDED);
        RecordHeader header;
        const uint8_t *body;
        InferiorNews news = inferior_receive(&debugger->inferior, &header, &body);
        if (news == INFERIOR_ENDED)
            debugger->exit_status = inferior_reap(&debugger->inferior);
        else if (news == INFERIOR_SILENT && is_interrupted(debugger))
            return halt(debugger, STOP_INTERRUPTED);
        else if (news == INFERIOR_RECORD && replay_apply(replay, header, body))
            inferior_answer(&debugger->inferior, replay, header.kind);
        else if (news != INFERIOR_SILENT)
            return give_up(debugger);
    }
    return true;
}

bool debugger_move(Debugger *debugger, Direction direction) {
    debugger->events_since_poll++;
    if (debugger->events_since_poll >= EVENTS_BETWEEN_POLLS && is_interrupted(debugger))
        return halt(debugger, STOP_INTERRUPTED);
    UndoLog *log = &debugger->replay.log;
    if (direction == BACKWARDS)
        return undo_back(log) || halt(debugger, STOP_OLDEST);
    if (undo_forward(log))
        return true;
    return receive_event(debugger);
}

void debugger_return_to(Debugger *debugger, uint64_t position) {
    UndoLog *log = &debugger->replay.log;
    while (log->position > position && undo_back(log))
        continue;
    while (log->position < position && undo_forward(log))
        continue;
}
