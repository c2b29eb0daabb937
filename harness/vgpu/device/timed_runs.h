/* Giving up a part's timed run, once it is hopeless or has used all of its steps. */
#ifndef VGPU_DEVICE_TIMED_RUNS_H
#define VGPU_DEVICE_TIMED_RUNS_H

#include "vgpu/device/state.h"

/* As the part is called. `hopeless_seconds` may be 0, for never. */
void timed_run_begin(Device *device, double hopeless_seconds);
/* Before a launch that can start at `ready` on the timeline. */
void timed_run_before_launch(Device *device, double ready);
/* Tells the judge that the call takes until `end` at least. The host is never answered again, so it
 * sees nothing of the launch that was left unfinished. */
_Noreturn void timed_run_give_up(Device *device, double end);

#endif
