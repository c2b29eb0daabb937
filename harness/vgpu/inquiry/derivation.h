/* Tells how the wrong element was made: "thread 3 made `out[3]` as `a[3] + b[2]`, on line 12". */
#ifndef VGPU_INQUIRY_DERIVATION_H
#define VGPU_INQUIRY_DERIVATION_H

#include "vgpu/inquiry/slice.h"

/* Appends one line for that, and one for the elements that the right value depends on. */
void derivation_append(Text *text, const Slice *slice);

#endif
