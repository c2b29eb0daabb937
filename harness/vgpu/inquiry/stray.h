/* Notes the fault that ends a recorded call. If it is a stray access, one outside any array, this
 * puts it into the source's words at once, while the thread's registers still hold
 * its variables. */
#ifndef VGPU_INQUIRY_STRAY_H
#define VGPU_INQUIRY_STRAY_H

#include "vgpu/inquiry/record.h"

void stray_note_fault(Record *record, const Fault *fault);

#endif
