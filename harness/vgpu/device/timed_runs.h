/* Stops a part's timed run early: when its modelled time has passed `hopeless_seconds`, beyond
 * which the judge needs no exact figure, or when it has used all of its steps. */
#ifndef VGPU_DEVICE_TIMED_RUNS_H
#define VGPU_DEVICE_TIMED_RUNS_H

#include "vgpu/device/state.h"

/* Call it when the clock starts. A `hopeless_seconds` of 0 means no limit on the time. */
void timed_run_begin(Device *device, double hopeless_seconds);
/* Before a launch that can start at `ready` on the timeline. */
void timed_run_before_launch(Device *device, double ready);
/* Tells the judge that the call takes until `end` at least. The host is never answered again, so it
 * sees nothing of the launch that was left unfinished. */
_Noreturn void timed_run_give_up(Device *device, double end);

#endif
