/* Says why a call ended without a result, and decides whether the submission is to blame. */
#ifndef JUDGE_DEATH_H
#define JUDGE_DEATH_H

#include "judge/call.h"

enum {
    DEATH_OUTPUT_MIB = 256
};

/* Why the judge gave up on a call. */
typedef enum {
    TROUBLE_NONE,
    TROUBLE_CLOSED,         /* the program closed its end, most likely by ending */
    TROUBLE_LATE,           /* the program ran out of time */
    TROUBLE_FLOOD,          /* it printed more than DEATH_OUTPUT_MIB */
    TROUBLE_GARBLED,        /* it sent what a runner never would */
    TROUBLE_FAULT,          /* the runner, the device or the judge reported a failure of its own */
    TROUBLE_DEVICE_GONE,    /* the device ended, and did not say that the program had */
    TROUBLE_DEVICE_SLOW,    /* the device used up its processor time */
    TROUBLE_DEVICE_STALLED, /* the device neither computed nor answered */
} Trouble;

/* Adds a finding, unless the virtual GPU has already sent the cause. False, with the reason, if
 * the submission is not to blame. */
bool death_explain(LabCall *call, Trouble trouble, int wait_status, uint64_t seconds_allowed,
                   Error *error);

#endif
