/* Says what an edit with which the cases pass has changed, in the source's own words. */
#ifndef VGPU_INQUIRY_EDIT_WORDS_H
#define VGPU_INQUIRY_EDIT_WORDS_H

#include "vgpu/inquiry/edit.h"
#include "vgpu/inquiry/facts.h"

Fact edit_describe(const Record *record, const Edit *edit);

#endif
