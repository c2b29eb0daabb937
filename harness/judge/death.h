/* Says why a runner ended in the middle of a call. */
#ifndef JUDGE_DEATH_H
#define JUDGE_DEATH_H

#include "judge/session.h"

enum {
    DEATH_OUTPUT_MIB = 256
};

/* Adds a finding, unless the virtual GPU has already sent the cause. False, with the reason, if
 * the submission is not to blame. */
bool death_explain(LabCall *call, SessionTrouble trouble, int wait_status, uint64_t seconds_allowed,
                   Error *error);

#endif
