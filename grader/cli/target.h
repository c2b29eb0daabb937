/* What a learner's command is about, and checking it. The target is the file or the lab that the
 * command names, or else the workspace's current lab. */
#ifndef CLI_TARGET_H
#define CLI_TARGET_H

#include "cli/commands.h"
#include "study/terms.h"
#include "study/workspace.h"

typedef struct {
    const Invocation *invocation;
    Workspace workspace; /* open if `is_tracked` */
    bool is_tracked;     /* the file is a workspace's answer, so its results are kept */
    const Lab *lab;
    Path file;
    Policy terms;
} Target;

typedef enum {
    TARGET_ANY_FILE,
    TARGET_OR_PROGRAM, /* a file that answers no lab will do, with a null `lab` */
    TARGET_IN_WORKSPACE,
} TargetScope;

/* Close the target whether or not this succeeds. */
bool target_open(Target *target, const Invocation *invocation, TargetScope scope, Error *error);
void target_close(Target *target);

typedef int (*TargetCommand)(Target *target);
/* Finds the target, runs the command on it and returns its status; or says why there is none. */
int target_run(const Invocation *invocation, TargetScope scope, TargetCommand command);
/* Whether it is a whole program, and not an answer to a lab. */
bool target_is_program(const Target *target);
void target_switch(Target *target, const Lab *lab);

/* Grades a source, here or on --remote. Null, with the cause, if there is no machine to do it. */
json_t *target_grade(const Invocation *invocation, const Lab *lab, const Source *source,
                     Backend backend, bool for_person, Error *error);
/* Grades the file, and keeps the record if it is tracked. `for_person` adds the smallest failing
 * case. Returns STATUS_FINE with a record to release, or another status with the error. */
int target_check(Target *target, bool for_person, json_t **record, Error *error);
/* The last check's record, if that has a score and is of the file as it is now; otherwise null. */
json_t *target_fresh_record(const Target *target);
/* That record if there is one, or else target_check's. */
int target_latest(Target *target, json_t **record, Error *error);
int target_status_of(const json_t *record);
/* The smallest failing case, and the command that reruns it. */
void target_append_rerun(Text *text, const Target *target, const json_t *record);

#endif
