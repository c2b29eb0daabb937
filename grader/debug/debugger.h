/* A debugging session, for either front end: the prompt's commands, or the Debug Adapter Protocol.
 *
 * The program runs once, and its device sends a recording (wire/recording.h). The debugger replays
 * that into a World through an undo log. To go forwards it redoes an event, or else reads the next
 * record; to go backwards it undoes one. So every command that moves is the same loop, with a
 * direction and a goal, and nothing is ever executed twice.
 *
 * Threads run in the order in which `check` runs them: a block at a time, and each warp up to its
 * next barrier. Stepping one thread lets the others run for as long as that order requires. */
#ifndef DEBUG_DEBUGGER_H
#define DEBUG_DEBUGGER_H

#include "debug/breakpoints.h"
#include "debug/inferior.h"

/* What is debugged. Whoever fills it in has built the program. */
typedef struct {
    DebugInfo *info;
    const char *folder; /* the source's files are named from here */
    char title[200];    /* "`saxpy` with n = 1000" */
    bool takes_arguments;
    const char *const *arguments;
    InferiorMain main;
    /* Turns addresses in the host's code into lines. */
    void (*place_findings)(void *context, Findings *findings);
    void *context;
} Debuggee;

typedef struct {
    OutputSink output;
    /* Asked several times a second while the program runs. */
    bool (*is_interrupted)(void *context);
    void *context;
} FrontEnd;

typedef enum {
    STOP_GOAL, /* a step, or the like, has got to where it was going */
    STOP_BREAKPOINT,
    STOP_WATCHPOINT,
    STOP_FINDING,
    STOP_INTERRUPTED,
    STOP_OLDEST, /* the history goes back no further */
    STOP_ENDED,
} StopKind;

typedef struct {
    StopKind kind;
    unsigned number; /* of the breakpoint or watchpoint */
    bool is_temporary;
    Text note; /* lines that explain it; may be empty */
} Stop;

/* Where a finding was made. */
typedef struct {
    size_t index; /* among the replay's */
    uint64_t position;
    ThreadId thread;
} FindingSite;

typedef struct {
    const Debuggee *debuggee;
    FrontEnd front_end;
    Inferior inferior;
    Replay replay;
    Breakpoints breakpoints;
    bool has_run;
    bool stops_at_findings;
    int exit_status; /* once the inferior has ended */

    ThreadId focus;
    size_t level;        /* of the selected call in its stack */
    Stop stop;           /* the latest */
    FindingSite finding; /* the latest one stopped at; its position is 0 if there is none */
    uint64_t events_since_poll;
    double polled_at;
} Debugger;

/* The debugger must then stay where it is in memory. */
void debugger_open(Debugger *debugger, const Debuggee *debuggee, FrontEnd front_end);
void debugger_close(Debugger *debugger);
/* Starts the program afresh, and leaves it before its first event. Watchpoints are deleted. */
bool debugger_start(Debugger *debugger, const char *const *arguments, const char *input,
                    Error *error);
void debugger_kill(Debugger *debugger);

Viewpoint debugger_view(const Debugger *debugger, ThreadId thread, size_t level);
/* From the selected call of the thread in focus. */
Viewpoint debugger_selected_view(const Debugger *debugger);

/* One of those lanes of the event's warp: the thread in focus if it is among them, or else the
 * first. */
ThreadId debugger_choose_thread(const Debugger *debugger, const Event *event, uint32_t lanes);

typedef enum {
    FORWARDS,
    BACKWARDS,
} Direction;

/* Moves by one event. If it cannot, it sets the stop and is false. */
bool debugger_move(Debugger *debugger, Direction direction);
/* To a position that the log holds, or as near to it as it can. */
void debugger_return_to(Debugger *debugger, uint64_t position);
/* Replaces the stop with one of that kind, with no note. */
void debugger_set_stop(Debugger *debugger, StopKind kind);

#endif
