/* Applies a device's records to a World, through an undo log, so that the World can then be moved
 * to any moment that the log still holds.
 *
 * The device has run a stranger's code, so no record is trusted. Each is checked whole before it
 * changes anything, and then becomes at most one event of the log. */
#ifndef DEBUG_REPLAY_H
#define DEBUG_REPLAY_H

#include "debug/replay_state.h"

/* The replay must then stay where it is in memory. */
void replay_open(Replay *replay, const DebugInfo *info, size_t history_bytes);
void replay_close(Replay *replay);
/* The log must be at its end. It gains one event at most. False if the record makes no sense, and
 * then nothing has changed. */
bool replay_apply(Replay *replay, RecordHeader header, const uint8_t *body);
/* The latest event that is in effect; an EVENT_OTHER before the first. */
const Event *replay_event(const Replay *replay);

#endif
