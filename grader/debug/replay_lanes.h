/* Applies the records about threads: their calls, lines, variables, accesses and waits. Each is
 * false if the record makes no sense. */
#ifndef DEBUG_REPLAY_LANES_H
#define DEBUG_REPLAY_LANES_H

#include "debug/replay_state.h"

/* For RECORD_ENTER and the kinds after it. */
bool replay_apply_to_lanes(Replay *replay, Received *record);
/* For RECORD_OPEN. */
bool replay_apply_open(Replay *replay, Received *record);

#endif
