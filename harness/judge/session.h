/* The judge's side of the conversation with one runner, under limits of time and output. On the
 * virtual GPU it is the device that answers, and the runner is only watched.
 * Zero a Session and set its `program`; the processes start with the first call. */
#ifndef JUDGE_SESSION_H
#define JUDGE_SESSION_H

#include "judge/call.h"
#include "judge/death.h"
#include "judge/judge.h"
#include "judge/stopwatch.h"

typedef struct {
    const JudgeProgram *program;
    bool on_gpu;
    Text *trace; /* for a program that was asked for one; otherwise null */
    Text output; /* the start of what the latest call printed */
    Error fault;
    double marked_seconds; /* of the latest CALL_MEASURE: see wire/marks.h */

    Processes processes; /* its `program` is 0 when they are not running */
    int channel, output_pipe;
    size_t output_bytes;
    pid_t runner, device; /* the processes within their sandboxes; 0 if not known */
    Stopwatch watch, device_watch;
    double seconds_allowed, device_seconds_allowed;
    double device_start_seconds; /* of processor time, which shows how fast the machine is */
    WireHostWork host_work;
    Trouble trouble;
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
