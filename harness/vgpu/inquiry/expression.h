/* Writes instructions back as the C expressions that they came from, down to variables and
 * constants. Casts are left out, a named constant shows as its value, and whatever cannot be read
 * back shows as "...". */
#ifndef VGPU_INQUIRY_EXPRESSION_H
#define VGPU_INQUIRY_EXPRESSION_H

#include "vgpu/inquiry/edit.h"

/* Appends an operand of the instruction `at`, or with EDIT_RESULT its result. `edit` may be null;
 * otherwise the expression is written as that edit would have it. */
void expression_append(Text *text, const Routine *routine, uint32_t at, uint32_t operand,
                       const Edit *edit);
/* Appends the element whose address is in that operand, such as `tile[y][x]`. */
void expression_append_element(Text *text, const Routine *routine, uint32_t at, uint32_t operand);

#endif
