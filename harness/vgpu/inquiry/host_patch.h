/* Makes an edit to a launch or a copy, as that reaches the device. */
#ifndef VGPU_INQUIRY_HOST_PATCH_H
#define VGPU_INQUIRY_HOST_PATCH_H

#include "vgpu/inquiry/edit.h"
#include "wire/call.h"

/* The call in which an edit is being tried. */
typedef struct {
    const CallRequest *request;
    const Memory *memory;
    uint64_t addresses[LAB_MAX_ARGUMENTS];
    uint64_t first_allocation; /* the number of the first one that this call makes */
} Trial;

/* Whether the argument is an integer, which may be the length of an array. */
bool argument_is_size(const CallArgument *argument);

/* Each does nothing unless the edit is for that launch or that copy. */
void host_patch_launch(const Edit *edit, const Trial *trial, Grid *grid);
void host_patch_copy(const Edit *edit, const Trial *trial, HostCopy *copy);

#endif
