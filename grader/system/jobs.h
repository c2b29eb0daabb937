/* Runs independent jobs side by side, each in a process of its own, so that one that crashes takes
 * no other with it. A job's only effect on its caller is the JSON value that it returns. */
#ifndef SYSTEM_JOBS_H
#define SYSTEM_JOBS_H

#include <jansson.h>
#include <stdbool.h>

typedef json_t *(*Job)(const void *context, size_t index);

/* Runs jobs 0 to count - 1, at most `limit` at once. Returns an array of their results, in that
 * order. A job returns an object; one that gave none has a string there instead, saying why. */
json_t *jobs_run(Job job, const void *context, size_t count, size_t limit);

/* Hears of each result as it comes. If it returns false no more jobs start, and theirs are null. */
typedef bool (*JobWatcher)(void *context, size_t index, json_t *result);
json_t *jobs_run_watched(Job job, JobWatcher watcher, void *context, size_t count, size_t limit);

#endif
