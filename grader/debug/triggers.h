/* Decides whether an event sets off a breakpoint or a watchpoint. If it does, these set the stop
 * and the focus. */
#ifndef DEBUG_TRIGGERS_H
#define DEBUG_TRIGGERS_H

#include "debug/debugger.h"

/* For an EVENT_REACH. Only the `followed` thread can stop, unless that is zeroed. */
bool triggers_breakpoint(Debugger *debugger, Direction direction, ThreadId followed,
                         const Event *event);
/* `change` is the event that has just been done or undone. */
bool triggers_watchpoint(Debugger *debugger, Direction direction, const AccessEvent *change);
/* Reads the watched values again, since the debugger may have moved without looking at them. False
 * if there are no watchpoints. */
bool triggers_refresh_watchpoints(Debugger *debugger);

#endif
