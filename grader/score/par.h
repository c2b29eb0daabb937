/* Par is the time that the lab's solution takes for one part, against which a submission's time
 * is scored. The solution's program and its modelled time are cached. */
#ifndef SCORE_PAR_H
#define SCORE_PAR_H

#include "build/program.h"

/* Par's modelled time has a seed of its own, so that one par holds for every student. */
enum {
    MODEL_SEED = 1
};

typedef struct {
    const Machine *machine;
    const Checks *checks;
    const Lab *lab;
    const LabPart *part;
    ModelExtent extent;
} Par;

/* Puts the solution's program in a new folder, for the caller to remove. */
bool par_install(const Par *par, ProgramKind kind, Path *folder, Error *error);
bool par_model(const Par *par, Timing *timing, Error *error);

#endif
