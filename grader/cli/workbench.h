/* What `rerun`, `show` and `debug` need in order to run single cases: a target's file, built
 * against its lab's checks, and the machine to run it on. A target with no lab is built as a whole
 * program. */
#ifndef CLI_WORKBENCH_H
#define CLI_WORKBENCH_H

#include "cli/target.h"
#include "study/cases.h"

typedef struct {
    Machine machine;
    Source source;
    Checks checks;
    Build build;
    bool for_debugger; /* set it before building */
} Workbench;

/* These return STATUS_FINE, or else print why not and return another status. Opening builds nothing
 * yet. Close the workbench whether or not it succeeds. */
int workbench_open(Workbench *bench, const Target *target, Backend backend);
int workbench_build(Workbench *bench, const Target *target);
/* Sets `cases` to what --case names, or else to the case that fails, for which the file may have to
 * be checked. If `record` is not null, the file is always checked, and the record is put there. */
int workbench_choose(const Workbench *bench, Target *target, Cases *cases, json_t **record);
/* Runs the cases, and says on stderr how the last one did. Gives the exit status. */
int workbench_run(const Workbench *bench, const CaseRunner *runner, Cases cases);
void workbench_close(Workbench *bench);

#endif
