/* Lists the edits to kernels that are worth a try. Only code that ran and is the student's own is
 * edited, and only at places that the source has too: an index, but not the multiplication that
 * turns it into bytes. */
#ifndef VGPU_INQUIRY_KERNEL_EDITS_H
#define VGPU_INQUIRY_KERNEL_EDITS_H

#include "vgpu/inquiry/edit.h"
#include "vgpu/inquiry/record.h"

void kernel_edits_list(const Record *record, Edits *edits);

#endif
