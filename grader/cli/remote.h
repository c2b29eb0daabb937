/* --remote HOST: the work that needs a compiler or a GPU is done there, and all else here. Labs and
 * sources travel with each request, and nothing of a student's stays there. See docs/remote.md. */
#ifndef CLI_REMOTE_H
#define CLI_REMOTE_H

#include "cli/commands.h"

/* Whom a file is graded for. */
typedef enum {
    REMOTE_AS_IN_CLASS,
    REMOTE_FOR_LEARNER,
    REMOTE_FOR_PERSON, /* a learner who will read the feedback: see target_check */
} RemoteAudience;

typedef struct {
    const Lab *lab;
    const Source *source;
    Backend backend;
    uint64_t seed;
    RemoteAudience audience;
} RemoteCheck;

/* One file's record; or null, with the cause. */
json_t *remote_check(const Options *options, const RemoteCheck *check, Error *error);
/* The same on this machine, as in class. `private_folders` are as for machine_open. */
json_t *remote_check_here(const Invocation *invocation, const RemoteCheck *check,
                          const char *const *private_folders, Error *error);
/* Grades what a plan lists, and stores each run as it comes. */
bool remote_run_plan(const Options *options, const Store *store, const Course *course,
                     const json_t *plan, Error *error);
/* What `grader run` does, with its status. */
int remote_run_program(const Options *options, const Source *source);

#endif
