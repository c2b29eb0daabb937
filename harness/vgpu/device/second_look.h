/* A whole program's launches are tried unoptimised too: see second_look.c. */
#ifndef VGPU_DEVICE_SECOND_LOOK_H
#define VGPU_DEVICE_SECOND_LOOK_H

#include "vgpu/device/state.h"

/* Runs a grid and its children. */
typedef GridTime FamilyRunner(Device *device, Grid *grid);

/* Runs the grid, after a second look at it if one is due. */
GridTime second_look_and_run(Device *device, Grid *grid, FamilyRunner *run);
/* It may be null. */
void second_looks_free(SecondLooks *looks);

#endif
