/* Runs a callback of check.c so that its misusing the API, or crashing, is an error at its line. */
#ifndef JUDGE_GUARD_H
#define JUDGE_GUARD_H

#include "judge/call.h"

typedef void (*CheckStep)(LabCall *call, const size_t *size);

bool guard_run(LabCall *call, CheckStep step, Error *error);
/* Leaves the step that is running. It is blamed on the innermost line of check.c on the stack, or
 * else on the first line of `culprit`. */
_Noreturn void guard_escape(const char *why, CheckStep culprit);

/* Zeroed memory for an array that check.c is handed. A store past its end crashes there and then,
 * and not later in the heap. Null when there is no room. Release it with the same size. */
void *guard_allocate(size_t size);
void guard_release(void *array, size_t size);

#endif
