/* A sandboxed command whose output is collected. Several can run at once: start each, then finish
 * each. */
#ifndef SANDBOX_TASK_H
#define SANDBOX_TASK_H

#include "sandbox/start.h"

/* A zeroed Task was never started, and finishes at once with status 0. */
typedef struct {
    pid_t pid;
    int capture;
    int status;           /* once finished: the exit status, or TASK_NOT_STARTED */
    Text output;          /* once finished: the start of stdout and stderr together */
    bool had_full_memory; /* see sandbox_grants_memory */
    char *folder;         /* the command's, until it has finished */
    Error error;          /* with TASK_NOT_STARTED */
} Task;

enum {
    TASK_NOT_STARTED = -1
};

Task task_start(const Sandbox *sandbox, const SandboxCommand *command);
/* Whether it ran and gave status 0. */
bool task_finish(Task *task);
void task_free(Task *task);

/* Runs a tool that is expected to work. `output` may be null. */
bool task_run_tool(const Sandbox *sandbox, const char *folder, const char *const *argv,
                   Text *output, Error *error);
/* Why a finished task failed, in one line. */
void task_explain(const Task *task, const char *name, Error *error);

#endif
