/* A finding names threads in its labels, such as "thread (3, 1) of block 2 reads here". The
 * debugger takes them from there, so that it shows the very threads that the message speaks of. */
#include "debug/findings.h"

#include <stdlib.h>
#include <string.h>

#include "report/feedback.h"
#include "score/record.h"

enum {
    MOST_EVENTS_AHEAD = 100000
};

bool finding_is_race(const Finding *finding) {
    return finding->kind == FINDING_SHARED_RACE || finding->kind == FINDING_GLOBAL_RACE ||
           finding->kind == FINDING_STREAM_RACE;
}

const Finding *findings_latest(const Debugger *debugger) {
    if (debugger->finding.position == 0)
        return NULL;
    return &debugger->replay.findings.items[debugger->finding.index];
}

/* ---- Labels. */

typedef struct {
    bool has_thread, has_block, is_read;
    Coordinates thread, block;
} Label;

static bool read_position(const char *label, const char *noun, Coordinates *position) {
    const char *at = strstr(label, noun);
    if (!at)
        return false;
    at += strlen(noun);
    at += *at == '(';
    size_t axes = 0;
    for (; axes < 3 && g_ascii_isdigit(*at); axes++) {
        char *end;
        position->axis[axes] = (uint32_t)strtoul(at, &end, 10);
        at = text_starts_with(end, ", ") ? end + strlen(", ") : "";
    }
    return axes > 0;
}

static Label read_label(const Place *place) {
    Label label = {.is_read = strstr(place->label, " reads") != NULL};
    label.has_thread = read_position(place->label, "thread ", &label.thread);
    label.has_block = read_position(place->label, "block ", &label.block);
    return label;
}

static ThreadId thread_named(const World *world, const Label *label) {
    if (!world->running)
        return (ThreadId){0};
    const RecordGrid *shape = &world->launch->shape;
    ThreadId id = world_thread_of(world, 0, 0);
    uint64_t thread = coordinates_index(shape->threads, label->thread);
    if (label->has_thread && thread < world->launch->threads)
        id.thread = (uint32_t)thread;
    if (label->has_block)
        id.block = coordinates_index(shape->blocks, label->block);
    return id;
}

/* If the label names no thread, this takes the first of the lanes that ran last. */
static ThreadId thread_of_finding(Debugger *debugger, const Finding *finding) {
    Replay *replay = &debugger->replay;
    Label label = read_label(&finding->place);
    ThreadId id = thread_named(&replay->world, &label);
    if (label.has_thread || !replay->world.running || !undo_back(&replay->log))
        return id;
    const Event *event = replay_event(replay);
    if (event_is_of_lanes(event))
        id.thread = event->warp * LANES + (uint32_t)g_bit_nth_lsf(event->lanes, -1);
    undo_forward(&replay->log);
    return id;
}

/* ---- Stopping. */

/* A read that comes before the write that it races with is first reported as uninitialised. The
 * race is found a little later, and is the better place to stop. So this looks ahead, and then
 * returns. */
static bool is_explained_by_race(Debugger *debugger, size_t index) {
    Replay *replay = &debugger->replay;
    uint64_t position = replay->log.position;
    bool is_explained =
        finding_follows_from_race(&replay->findings, &replay->findings.items[index]);
    for (int i = 0; !is_explained && i < MOST_EVENTS_AHEAD && replay->world.launch; i++) {
        /* Stop before the history grows so long that it forgets the finding itself. */
        bool is_filling =
            replay->log.bytes > replay->log.budget / 2 &&
            position - replay->log.oldest < (replay->log.end - replay->log.oldest) / 2;
        if (is_filling || !debugger_move(debugger, FORWARDS))
            break;
        is_explained = replay_event(replay)->kind == EVENT_FINDING &&
                       finding_follows_from_race(&replay->findings, &replay->findings.items[index]);
    }
    debugger_return_to(debugger, position);
    return is_explained;
}

static bool is_worth_stopping_for(Debugger *debugger, size_t index) {
    const Finding *finding = &debugger->replay.findings.items[index];
    if (!debugger->stops_at_findings || finding->seen >= finding->count)
        return false;
    if (finding->kind == FINDING_UNINITIALIZED_READ)
        return debugger->replay.world.running && !is_explained_by_race(debugger, index);
    return finding_severity(finding->kind) == SEVERITY_ERROR ||
           finding->kind == FINDING_UNSUPPORTED;
}

bool findings_stop_here(Debugger *debugger) {
    Replay *replay = &debugger->replay;
    size_t index = replay_event(replay)->finding;
    if (!is_worth_stopping_for(debugger, index))
        return false;
    Finding *finding = &replay->findings.items[index];
    const Debuggee *debuggee = debugger->debuggee;
    debuggee->place_findings(debuggee->context, &(Findings){finding, 1, 1});
    debugger->focus = thread_of_finding(debugger, finding);
    debugger->finding = (FindingSite){index, replay->log.position, debugger->focus};

    debugger_set_stop(debugger, STOP_FINDING);
    json_t *entries = json_pack("[o]", record_finding(finding, NULL, debuggee->info->source));
    feedback_append_findings(&debugger->stop.note, entries);
    json_decref(entries);
    return true;
}

/* ---- Races. */

typedef struct {
    uint64_t address, size; /* the size is 0 if the host or a copy made the access */
} Bytes;

static bool bytes_of_access(const Replay *replay, ThreadId thread, Bytes *bytes, bool *is_read) {
    const Event *event = replay_event(replay);
    unsigned lane = thread.thread % LANES;
    if (event->kind != EVENT_ACCESS || replay->world.running->index != thread.block ||
        event->warp != thread.thread / LANES || !(event->lanes >> lane & 1))
        return false;
    const RecordAccess *access = &((const AccessEvent *)event)->access;
    *bytes = (Bytes){access->base + access->offsets[lane], access->size};
    *is_read = !access->is_write;
    return true;
}

static bool is_first_access(const Debugger *debugger, const Finding *race, const Label *label,
                            Bytes second, ThreadId *thread) {
    const Replay *replay = &debugger->replay;
    ThreadId later = debugger->finding.thread;
    *thread = thread_named(&replay->world, label);
    if (!label->has_block && later.launch)
        thread->block = later.block;
    Bytes first;
    bool is_read;
    if (!bytes_of_access(replay, *thread, &first, &is_read) || is_read != label->is_read)
        return false;
    bool is_same_launch = thread->launch == later.launch;
    if (is_same_launch && (race->kind == FINDING_STREAM_RACE ||
                           (thread->block == later.block && thread->thread == later.thread)))
        return false;
    if (second.size > 0)
        return first.address < second.address + second.size &&
               second.address < first.address + first.size;
    unsigned line = stack_entry(&replay->world, *thread, 0).place.line;
    return line == race->other.line || line == race->place.line;
}

/* Searches backwards from the finding, which comes just after the second access. */
static bool seek_first_access(Debugger *debugger, const Finding *race, const Label *label) {
    Replay *replay = &debugger->replay;
    while (replay_event(replay)->kind == EVENT_FINDING && undo_back(&replay->log))
        continue;
    Bytes second = {0};
    bool is_read;
    if (debugger->finding.thread.launch)
        bytes_of_access(replay, debugger->finding.thread, &second, &is_read);
    ThreadId thread;
    do {
        if (replay_event(replay)->kind == EVENT_ACCESS &&
            is_first_access(debugger, race, label, second, &thread)) {
            debugger->focus = thread;
            return true;
        }
    } while (undo_back(&replay->log));
    return false;
}

bool findings_go_to_race(Debugger *debugger, RaceSide side, Error *error) {
    const Finding *race = findings_latest(debugger);
    if (!race || !finding_is_race(race))
        return error_set(error, "the debugger has not stopped at a race");
    UndoLog *log = &debugger->replay.log;
    uint64_t origin = log->position;
    bool wants_first =
        side == SIDE_FIRST || (side == SIDE_OTHER && origin >= debugger->finding.position);
    /* A finding's `place` is the second access, except that the host's line always goes there. */
    bool is_reversed = debugger->finding.thread.launch && !read_label(&race->place).has_thread;
    const Place *place = wants_first != is_reversed ? &race->other : &race->place;
    Label label = read_label(place);
    if (wants_first && !label.has_thread)
        return error_set(error,
                         "the first access is not a kernel's, and only kernels are recorded");

    debugger_return_to(debugger, debugger->finding.position);
    if (log->position != debugger->finding.position ||
        (wants_first && !seek_first_access(debugger, race, &label))) {
        debugger_return_to(debugger, origin);
        return error_set(error,
                         "that access is no longer in the history; to stop at it, set a "
                         "breakpoint on line %u and `run` again",
                         place->line);
    }
    if (!wants_first)
        debugger->focus = debugger->finding.thread;
    debugger->level = 0;
    debugger_set_stop(debugger, STOP_GOAL);
    text_format(&debugger->stop.note, "The %s access of the race: %s.\n",
                wants_first ? "first" : "second", place->label);
    return true;
}
