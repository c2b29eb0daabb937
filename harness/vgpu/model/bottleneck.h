/* Says where a watched call's modelled time went, and what held up the part that took longest. */
#ifndef VGPU_MODEL_BOTTLENECK_H
#define VGPU_MODEL_BOTTLENECK_H

#include "vgpu/model/migration.h"
#include "vgpu/model/timeline.h"

/* Nothing is noted between bottleneck_report and the next bottleneck_begin. */
void bottleneck_begin(void);
/* A launch from the host, once its children have run. */
void bottleneck_note_launch(Grid *grid, GridTime own, GridTime with_children);
void bottleneck_note_copy(Origin place, Route route, uint64_t bytes, bool is_pageable);
void bottleneck_note_allocation(Origin place, double seconds);
void bottleneck_note_move(MoveKind kind, Origin place, Move move);
void bottleneck_report(double total_seconds);

#endif
