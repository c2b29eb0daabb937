/* Par: the lab's solution, as the yardstick for one part. Its build and its modelled time are
 * cached. */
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

/* Puts its program in a folder of its own, for the caller to remove. */
bool par_install(const Par *par, ProgramKind kind, Path *folder, Error *error);
bool par_model(const Par *par, Timing *timing, Error *error);

#endif
