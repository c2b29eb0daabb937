/* The gradings that a class still needs. Each is stored as it ends, under a key made of all that it
 * depends on, so that none is done twice and any may be interrupted. */
#ifndef CLASS_WORK_H
#define CLASS_WORK_H

#include "build/machine.h"
#include "class/class.h"

typedef struct {
    /* The ids of the labs to bring up to date. In any other, only missing runs are made. */
    const json_t *labs;
    Backend backend;
    bool has_seed, again;
    uint64_t seed;
} WorkRequest;

/* Notes in the ledger which run each entry's hand-in needs. Returns a plan: {backend, toolkit,
 * items: [{key, lab, seed, files}]}, of those that are not there yet. */
json_t *work_plan(Class *class, const Layout *layout, const json_t *entries,
                  const WorkRequest *request);

/* Opens a machine that suits the plan. Close it whether or not this succeeds. */
bool work_open_machine(Machine *machine, const Layout *layout, const json_t *plan,
                       const char *const *private_folders, Error *error);

/* Takes each record as it ends. If it fails, no more gradings start. */
typedef bool (*WorkSink)(void *context, const char *key, const json_t *record, Error *error);

typedef struct {
    const Course *course;
    const Machine *machine;
    const char *blobs; /* the folder with the items' files */
    size_t jobs;
    WorkSink sink;
    void *context;
} Work;

bool work_grade(const Work *work, const json_t *items, Error *error);
/* Grades `items` into a store, and shows its progress. False, with the cause, if a result could not
 * be stored. */
bool work_run(const Store *store, const Course *course, const Machine *machine, const json_t *items,
              size_t jobs, Error *error);

#endif
