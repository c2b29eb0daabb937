/* Runs a callback of a lab's check.c, and survives its mistakes.
 *
 * check.c is an instructor's code, and runs inside the grader. If it crashes or misuses lab.h, the
 * grader must report that line of check.c and blame no student. So the callback runs under handlers
 * for the fatal signals, and both a crash and guard_escape leave it by longjmp, after noting the
 * stack. The judge has one thread, and guarded callbacks do not nest. */
#ifndef JUDGE_GUARD_H
#define JUDGE_GUARD_H

#include "include/lab.h"
#include "support/text.h"

typedef void (*CheckStep)(LabCall *call, const size_t *size);

typedef struct {
    Error place; /* "file:line: ", or empty if it is not known */
    Error why;
} GuardFailure;

/* Calls step(call, size). False, with `failure` filled in, if the step did not return. */
bool guard_run(CheckStep step, LabCall *call, const size_t *size, GuardFailure *failure);
/* Leaves the step that is running. The mistake is placed at the innermost line of check.c on the
 * stack or, if there is none, at the first line of `culprit`. */
_Noreturn void guard_escape(const char *why, CheckStep culprit);

#endif
