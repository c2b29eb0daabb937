/* A part that is a whole program. Its files cross to the runner as arrays in host memory, and a
 * last argument, a CallProgram, has its command line and their sizes. runner/program.c is the other
 * side. The first three of these are steps of preparing a call, in their order. */
#ifndef JUDGE_WHOLE_PROGRAM_H
#define JUDGE_WHOLE_PROGRAM_H

#include "judge/call.h"

void whole_program_begin(LabCall *call);
/* After `prepare`: makes arrays of the text that it printed. */
void whole_program_take_inputs(LabCall *call);
/* After `reference`: gives each text output its room. */
void whole_program_expect_outputs(LabCall *call);

/* Whether every output file came back, with a size that can be right; otherwise adds a finding.
 * Each text then ends with a null. */
bool whole_program_has_outputs(LabCall *call);

#endif
