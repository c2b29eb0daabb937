/* A timed size's arrays are so large that the judge cannot hold them while the device does too.
 *
 * So it gives up each input once that is sent, and keeps only a fingerprint of each piece. What
 * comes back is compared a piece at a time, and dropped. Only if a piece is wrong are the inputs
 * made again, so that the mistake can be described like any other. */
#ifndef JUDGE_TIMED_ARRAYS_H
#define JUDGE_TIMED_ARRAYS_H

#include "judge/call.h"

/* Zero one and set its `call`. */
typedef struct {
    LabCall *call;
    uint64_t *fingerprints[LAB_MAX_ARGUMENTS];
    size_t right_bytes[LAB_MAX_ARGUMENTS]; /* how many arrived right, and were dropped */
    bool has_wrong;
} TimedArrays;

void timed_arrays_note_sent(TimedArrays *arrays, size_t argument);

/* Fills `bytes` with the next of an array's; false if they do not come. */
typedef bool (*ArraySource)(void *context, void *bytes, size_t size);
bool timed_arrays_receive(TimedArrays *arrays, size_t argument, ArraySource source, void *context);

/* After all have come. If they were right, the call's result no longer `has_data`. Otherwise the
 * call is left with all its arrays, to be compared. False if check.c is at fault. */
bool timed_arrays_conclude(TimedArrays *arrays, Error *error);
void timed_arrays_free(TimedArrays *arrays);

#endif
