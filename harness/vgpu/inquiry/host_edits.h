/* Lists the edits to launches and copies that are worth a try.
 *
 * Addresses change from one call to the next, so an edit names an allocation by its place in the
 * order in which the call makes them.
 *
 * An edit may hide a slip without mending it. For example, with a block for each row, a barrier
 * that is missing between rows is never needed. The cases would pass, and the hint would be wrong.
 * So an edit is listed only if what it changes could have caused the failure that was seen. */
#ifndef VGPU_INQUIRY_HOST_EDITS_H
#define VGPU_INQUIRY_HOST_EDITS_H

#include "vgpu/inquiry/edit.h"
#include "vgpu/inquiry/slice.h"

void host_edits_list(const Slice *slice, Edits *edits);

#endif
