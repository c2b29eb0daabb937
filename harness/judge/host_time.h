/* Checks that a timed part hides no work in host code. The model charges for the host code that its
 * hooks see, but code can avoid the hooks. It cannot avoid Linux's count of the process's processor
 * time, so the two are compared. */
#ifndef JUDGE_HOST_TIME_H
#define JUDGE_HOST_TIME_H

#include <sys/types.h>

#include "judge/call.h"

/* The processor time of all the process's threads so far; 0 if that cannot be read. */
double host_time_used(pid_t pid);

/* Whether the host work that the device knows of could have taken `used` seconds. If not, this adds
 * a finding that leaves the time to a person. `start_seconds` is how long the device took to start,
 * which shows how fast the machine is. */
bool host_time_is_explained(LabCall *call, double used, const WireHostWork *work,
                            double start_seconds);

#endif
