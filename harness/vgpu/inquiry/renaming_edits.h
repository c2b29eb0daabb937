/* Lists the edits that put one name for another throughout a line or a function: `row` for
 * `column`, or `.y` for `.x`. */
#ifndef VGPU_INQUIRY_RENAMING_EDITS_H
#define VGPU_INQUIRY_RENAMING_EDITS_H

#include "vgpu/inquiry/lister.h"

/* `at` is the line's first instruction. For the whole function, both are 0. */
void renaming_edits_list(const Lister *lister, Location line, uint32_t at);

#endif
