/* Tries a solution's mutants against its lab's checks, on the virtual GPU. Results are cached. */
#ifndef AUTHOR_HUNT_H
#define AUTHOR_HUNT_H

#include "author/mutants.h"
#include "build/checks.h"

typedef enum {
    FATE_CAUGHT = 'c',
    FATE_CORRECT = 'o',  /* it passed every case; its time has not been looked at */
    FATE_SURVIVED = 's', /* it got full marks */
    FATE_INVALID = 'i',  /* it does not compile, or has no verdict, so it shows nothing */
    FATE_UNTRIED = 'u',
} Fate;

typedef struct {
    const Machine *machine; /* with the virtual back end */
    const Lab *lab;
    const Checks *checks;
    const Mutants *mutants;
    size_t jobs;
} Hunt;

/* Gives `fates` a Fate for each mutant. First all are screened, from one build. Then each that is
 * not caught is built and graded as a student's file is, unless it is FATE_CORRECT and `excused`.
 */
bool hunt_mutants(const Hunt *hunt, const bool *excused, Text *fates, Error *error);

#endif
