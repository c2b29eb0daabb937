/* Gives a wrong answer its line, by making the call again while the virtual GPU follows the first
 * wrong element. It never changes a verdict. */
#ifndef JUDGE_WRITER_H
#define JUDGE_WRITER_H

#include "judge/session.h"

/* `program` is the optimised one on the virtual GPU. The call's `wrong-output`, among `findings`,
 * stays without a place if none is found. */
void writer_locate(const JudgeProgram *program, const LabCall *call, Findings *findings);

#endif
