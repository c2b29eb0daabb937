/* What a replay keeps, and the steps that replay.c and replay_lanes.c share. */
#ifndef DEBUG_REPLAY_STATE_H
#define DEBUG_REPLAY_STATE_H

#include <string.h>

#include "debug/undo.h"
#include "debug/world.h"
#include "wire/finding.h"

typedef enum {
    EVENT_OTHER,
    EVENT_LAUNCH, /* a launch begins */
    EVENT_LAUNCH_END,
    EVENT_MEMORY, /* the host has changed it */
    EVENT_FINDING,
    /* The rest are about lanes of a warp of the running block. */
    EVENT_ENTER,
    EVENT_LEAVE,
    EVENT_EXIT,
    EVENT_REACH,
    EVENT_ASSIGN, /* to a variable in a register, or on the stack */
    EVENT_ACCESS, /* of shared or global memory */
} EventKind;

/* The undo log's description of an event. */
typedef struct {
    EventKind kind;
    uint32_t warp, lanes;
    uint32_t arrivals; /* of EVENT_REACH: the lanes for which it is a new line */
    union {
        const Action *reach;
        const CallFrame *left;
        size_t finding;
    };
} Event;

typedef struct {
    Event event;
    RecordAccess access;
} AccessEvent;

typedef struct {
    const DebugInfo *info;
    UndoLog log;
    World world;
    ARRAY_OF(const DebugFunction *) functions; /* by the device's numbers; each may be null */
    const DebugModule *module;                 /* whose symbols the device is sending */
    Findings findings;
    uint64_t launches, frames;
} Replay;

static inline bool event_is_of_lanes(const Event *event) {
    return event->kind >= EVENT_ENTER;
}

/* The thread's bit among the event's lanes, or 0 if the event is not about its warp. */
static inline uint32_t event_lane_bit(const Event *event, const World *world, ThreadId thread) {
    if (!event_is_of_lanes(event))
        return 0;
    bool is_its_block =
        world->launch->number == thread.launch && world->running->index == thread.block;
    return is_its_block && event->warp == thread.thread / LANES ? 1U << thread.thread % LANES : 0;
}

/* A record from the device. Its body shrinks as it is read. */
typedef struct {
    RecordHeader header;
    const uint8_t *body;
} Received;

/* Takes the front of the body. False if the body is too short. */
static inline bool received_take(Received *record, void *into, size_t size) {
    if (record->header.size < size)
        return false;
    memcpy(into, record->body, size);
    record->body += size;
    record->header.size -= (uint32_t)size;
    return true;
}

/* Ends an event. It is always true, so that a function that applies a record can return it. */
static inline bool replay_commit(Replay *replay, Event event) {
    undo_commit(&replay->log, &event, sizeof event);
    return true;
}

#endif
