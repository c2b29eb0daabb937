/* Connects an inquiry (vgpu/inquiry/inquiry.h), which looks into why a case failed, to the
 * device's calls of parts and to its copies. */
#ifndef VGPU_DEVICE_INQUIRIES_H
#define VGPU_DEVICE_INQUIRIES_H

#include "vgpu/device/state.h"
#include "vgpu/device/work.h"
#include "wire/call.h"

/* Each does nothing unless the request is a step of an inquiry. */
void inquiries_begin(Device *device, const CallRequest *request);
/* Once the arrays are filled: reads the brief, if there is one. */
void inquiries_take_arrays(Device *device, const CallRequest *request, const uint64_t *addresses);
/* The host is issuing the copy or fill, which an edit may change. */
void inquiries_see_copy(Device *device, Copy *copy);
InquiryResult inquiries_conclude(Device *device, const CallRequest *request);

#endif
