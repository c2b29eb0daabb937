/* Mutation testing: tries a solution's mutants against its lab's checks, on the virtual GPU.
 * Results are cached. */
#ifndef AUTHOR_MUTATION_RUN_H
#define AUTHOR_MUTATION_RUN_H

#include "author/mutants.h"
#include "build/checks.h"

typedef enum {
    MUTANT_CAUGHT = 'c',
    MUTANT_CORRECT = 'o',  /* it passed every case; its time has not been looked at */
    MUTANT_SURVIVED = 's', /* it got full marks */
    MUTANT_INVALID = 'i',  /* it does not compile, or has no verdict, so it shows nothing */
    MUTANT_UNTRIED = 'u',
} MutantStatus;

typedef struct {
    const Machine *machine; /* with the virtual back end */
    const Lab *lab;
    const Checks *checks;
    const Mutants *mutants;
    size_t jobs;
} MutationRun;

/* Fills `statuses` with a MutantStatus for each mutant. One that is `excused`, because
 * harmless.yaml lists it, is left as MUTANT_CORRECT, and is not timed. */
bool mutation_run(const MutationRun *run, const bool *excused, Text *statuses, Error *error);

#endif
