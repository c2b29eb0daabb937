/* Reads what a failed compiler or linker said, and decides whose fault it was.
 * Only an error that can be laid to the source is the student's. */
#ifndef BUILD_DIAGNOSE_H
#define BUILD_DIAGNOSE_H

#include "build/state.h"
#include "sandbox/task.h"

/* Sets the build's status, and its finding or fault. */
void diagnose(Build *build, const Task *failed);
/* Fails the build if a task that succeeded gave a warning that counts as an error. */
void diagnose_warnings(Build *build, const Task *succeeded);
/* Notes the first line, if any, of which the compiler said that it needs relaxed constexpr. */
void diagnose_relaxation(Build *build, const Task *finished);
/* Whether the task did not start, was killed from outside, or ran out of memory or disk. */
bool diagnose_blames_machine(const Task *failed);

#endif
