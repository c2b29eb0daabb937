/* Records a run for `grader show`, as lines of JSON sent in WireTrace pieces. "t" says what each
 * is:
 *
 *   device  the model's bandwidths            grid    a launch, and its parent
 *   place   a Location's file and line        task    a launch or a copy in a stream, with its
 * times array   an allocation or a shared array   line    counts to add to a place's access  one
 * warp's addresses              cut     a kind of which there were too many
 *
 * Unless WIRE_TRACE_VARIABLE is set, the observer is not subscribed, and costs nothing. */
#ifndef VGPU_TRACE_TRACE_H
#define VGPU_TRACE_TRACE_H

#include "vgpu/exec/events.h"

extern Observer trace_observer;

/* Forgets what has been sent. True if a trace is wanted. */
bool trace_restart(void);

#endif
