/* The judge's side of the conversation with one runner process, under limits of time and output.
 * Zero a Session and set its `program`; the process starts with the first call. */
#ifndef JUDGE_SESSION_H
#define JUDGE_SESSION_H

#include "judge/call.h"
#include "judge/judge.h"
#include "judge/stopwatch.h"

typedef enum {
    TROUBLE_NONE,
    TROUBLE_CLOSED,
    TROUBLE_LATE,
    TROUBLE_FLOOD,
    TROUBLE_GARBLED,
    TROUBLE_FAULT,
} SessionTrouble;

typedef struct {
    const JudgeProgram *program;
    bool on_gpu;
    Text *trace; /* for a program that was asked for one; otherwise null */
    Text output; /* the start of what the latest call printed */
    Error fault;

    pid_t pid; /* 0 when not running */
    int channel, output_pipe;
    size_t output_bytes;
    pid_t runner; /* the process within the sandbox; 0 if it is not known */
    Stopwatch watch;
    double seconds_allowed;
    SessionTrouble trouble;
} Session;

typedef enum {
    SESSION_RETURNED, /* the call's `result` is filled in */
    SESSION_DIED,     /* a finding says why; the next call starts a new process */
    SESSION_FAULT,    /* not the submission's doing: see `fault` */
} SessionStatus;

SessionStatus session_call(Session *session, LabCall *call);
/* Ends the process, if there is one. */
void session_stop(Session *session);
void session_free(Session *session);

#endif
