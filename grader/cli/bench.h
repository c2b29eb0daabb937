/* A target's file, built against its lab's checks, for `rerun` and `show` to run cases of. */
#ifndef CLI_BENCH_H
#define CLI_BENCH_H

#include "cli/target.h"
#include "study/cases.h"

typedef struct {
    Machine machine;
    Source source;
    Checks checks;
    Build build;
} Bench;

/* These give STATUS_FINE, or another status once they have said why. Close the bench in any case.
 * Opening builds nothing yet. */
int bench_open(Bench *bench, const Target *target, Backend backend);
int bench_build(Bench *bench, const Target *target);
/* What --case names; or else the case that fails, which takes a check. Unless `record` is null, it
 * gets that check's record in either event. */
int bench_choose(const Bench *bench, Target *target, Cases *cases, json_t **record);
void bench_close(Bench *bench);

#endif
