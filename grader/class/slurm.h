/* Sends a plan to Slurm as a job array, and waits for its runs. Only the run files say what is
 * done, so tasks may be lost or repeated. See docs/remote.md. */
#ifndef CLASS_SLURM_H
#define CLASS_SLURM_H

#include "class/store.h"
#include "system/layout.h"

typedef struct {
    const char *const *sbatch_options; /* may be null */
    const char *setup;                 /* a script that each task sources; may be null */
    size_t most_tasks;
} SlurmOptions;

enum {
    SLURM_DEFAULT_TASKS = 100
};

/* Whether sbatch, squeue and the set-up script are there. */
bool slurm_check(const SlurmOptions *options, Error *error);
/* A job that an earlier command left for this folder is waited for first. The store need not be
 * locked. False, with the cause, if some runs never came. */
bool slurm_run(const Store *store, const Layout *layout, const json_t *plan,
               const SlurmOptions *options, Error *error);

/* The most tasks that one array may have, by the output of `scontrol show config`. */
size_t slurm_array_limit(const char *config);

/* The items of a stored plan that this task of the array has still to grade. */
json_t *slurm_task_items(const Store *store, const json_t *plan, size_t task);
/* The items that any task has still to grade. */
json_t *slurm_items_left(const Store *store, const json_t *plan);

#endif
