/* Puts an edit to a kernel in force, and takes it back.
 *
 * Some edits, such as a renaming, only rewrite the function's instructions. The rest need a value
 * to be computed as the kernel runs, and patch_step does that:
 *
 * - An edited operand is pointed at the frame's spare register, REGISTER_SINK, which is filled just
 *   before the instruction runs.
 * - An edited result is overwritten just before the warp's next instruction. The operands still
 *   hold their values then, since unoptimised code sets each register once. */
#ifndef VGPU_INQUIRY_PATCH_H
#define VGPU_INQUIRY_PATCH_H

#include "vgpu/inquiry/edit.h"

typedef struct {
    const Edit *edit;
    Instruction *original;     /* a copy of the function's code from before the edit */
    const Instruction *target; /* the edited instruction; null if no value need be computed */
    Warp *waiting;             /* it has just run the target, whose result is yet to be changed */
    uint32_t lanes;            /* of that warp, which ran it */
} Patch;

void patch_apply(Patch *patch, const Edit *edit);
/* Call it just before the target runs, and before any instruction while a warp is `waiting`. */
void patch_step(Patch *patch, Warp *warp, const Instruction *instruction, uint32_t active);
/* It does nothing to a zeroed Patch. */
void patch_revert(Patch *patch);

#endif
