/* Builds the subject of `grader debug`: a lab's case, one file, or several files. Each is built as
 * it would be for `rerun` or `run`, except that its kernels are compiled with `nvcc -G`. */
#ifndef CLI_DEBUG_SUBJECT_H
#define CLI_DEBUG_SUBJECT_H

#include "cli/commands.h"
#include "debug/debugger.h"

typedef void (*DebugSession)(const Debuggee *debuggee, void *context);

/* Builds the subject, runs the session and returns STATUS_FINE; or prints why it cannot. */
int debug_subject_run(const Invocation *invocation, DebugSession session, void *context);

#endif
