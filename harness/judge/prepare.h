/* Prepares a call: picks its sizes, and runs check.c's `prepare` and `reference` to get the inputs
 * and the expected outputs. All of it follows from the seed, the part's name and the call's number,
 * so any call can be made again exactly. */
#ifndef JUDGE_PREPARE_H
#define JUDGE_PREPARE_H

#include "judge/call.h"

/* `number` tells apart calls with the same seed. False if check.c is at fault. Free the call in
 * either case. */
bool call_prepare(LabCall *call, const LabPart *part, const LabCase *lab_case, CallMode mode,
                  uint64_t seed, uint64_t number, Error *error);
/* The sizes that call_prepare would pick. */
void call_pick_sizes(const LabPart *part, const LabCase *lab_case, uint64_t seed,
                     size_t size[LAB_MAX_AXES]);

#endif
