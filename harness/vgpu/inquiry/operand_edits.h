/* Lists the edits that change one value: `i` to `i + 1`, to `j`, or to 0. */
#ifndef VGPU_INQUIRY_OPERAND_EDITS_H
#define VGPU_INQUIRY_OPERAND_EDITS_H

#include "vgpu/inquiry/lister.h"

void operand_edits_list(const Lister *lister, uint32_t at, uint32_t operand);
void operand_edits_list_of_result(const Lister *lister, uint32_t at);
/* For a load or a store of `*p` or `p[0]`, which has no instruction for its index. */
void operand_edits_list_subscripts(const Lister *lister, uint32_t at);

#endif
