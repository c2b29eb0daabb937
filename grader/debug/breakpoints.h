/* Breakpoints and watchpoints, which share their numbers as in gdb. */
#ifndef DEBUG_BREAKPOINTS_H
#define DEBUG_BREAKPOINTS_H

#include "debug/code_location.h"
#include "debug/evaluate.h"
#include "debug/replay.h"

typedef struct {
    /* A value that is in memory is watched at its address, whoever writes it. For any other,
     * `expression` is evaluated again after each event, in one call of one thread. */
    Value value;
    Expression *expression;
    ThreadId thread;
    CallId call;
    bool is_readable;
    Text bytes, shown; /* as last seen */
} Watch;

typedef struct {
    unsigned number, hits;
    bool is_enabled, is_temporary;
    char *text; /* what is watched; null for a breakpoint */
    char *condition_text;
    Expression *condition;
    CodeLocation location;
    Watch watch;
    int owner; /* for a front end that sets them in groups; 0 for those of commands */
} Breakpoint;

/* Empty when zeroed. Pointers into it last until one is added or deleted. */
typedef struct {
    ARRAY_OF(Breakpoint) all;
    unsigned last_number;
} Breakpoints;

/* Both give null, with the cause, on failure. `condition` may be null. breakpoints_add takes over
 * the location, and frees it if it fails. */
Breakpoint *breakpoints_add(Breakpoints *breakpoints, DebugInfo *info, CodeLocation location,
                            const char *condition, Error *error);
Breakpoint *breakpoints_watch(Breakpoints *breakpoints, const Viewpoint *view, const char *text,
                              const char *condition, Error *error);
/* A null or empty condition removes the old one. */
bool breakpoint_set_condition(Breakpoint *breakpoint, DebugInfo *info, const char *condition,
                              Error *error);
Breakpoint *breakpoints_find(Breakpoints *breakpoints, unsigned number);
void breakpoints_delete(Breakpoints *breakpoints, Breakpoint *breakpoint);
void breakpoints_free(Breakpoints *breakpoints);

bool breakpoint_is_at(const Breakpoint *breakpoint, const Action *reach);
/* Reads the watched value again, and remembers it. True if it has changed, and was readable both
 * times. `before`, unless it is null, then gets the old value as text. */
bool watch_update(Watch *watch, DebugInfo *info, const World *world, Text *before);

#endif
