/* Lists the edits that rearrange an expression, and bring nothing new into it: they move its
 * brackets, or swap its subscripts, its `&&` and `||`, or a call's arguments. */
#ifndef VGPU_INQUIRY_SHAPE_EDITS_H
#define VGPU_INQUIRY_SHAPE_EDITS_H

#include "vgpu/inquiry/lister.h"

void shape_edits_list(const Lister *lister, uint32_t at);

#endif
