#include "vgpu/device/inquiries.h"

#include "vgpu/device/state.h"
#include "vgpu/inquiry/inquiry.h"

void inquiries_begin(Device *device, const CallRequest *request) {
    if (request->inquiry.step == INQUIRY_NONE)
        return;
    if (!device->inquiry)
        device->inquiry = inquiry_create(&device->report, device->executor);
    inquiry_begin(device->inquiry, request);
}

void inquiries_take_arrays(Device *device, const CallRequest *request, const uint64_t *addresses) {
    if (request->inquiry.step == INQUIRY_NONE)
        return;
    size_t size = request->inquiry.brief_bytes;
    char *brief = size ? alloc_zeroed(size + 1, 1) : NULL;
    WireHeader header;
    if (brief && (!wire_read(device->setup.channel, &header, sizeof header) ||
                  header.size != size || !wire_read(device->setup.channel, brief, size)))
        report_own_fault(&device->report, "the judge has gone");
    inquiry_take_arrays(device->inquiry, addresses, brief);
}

void inquiries_see_copy(Device *device, Copy *copy) {
    if (!device->inquiry || !device->is_in_part)
        return;
    HostCopy issued = {{[COPY_TO] = copy->to.address,
                        [COPY_FROM] = copy->from.address,
                        [COPY_TO_PITCH] = copy->to.pitch,
                        [COPY_FROM_PITCH] = copy->from.pitch,
                        [COPY_TO_SLICE] = copy->to.slice,
                        [COPY_FROM_SLICE] = copy->from.slice,
                        [COPY_WIDTH] = copy->extent.width,
                        [COPY_HEIGHT] = copy->extent.height,
                        [COPY_DEPTH] = copy->extent.depth,
                        [COPY_FILL] = copy->fill},
                       copy->is_fill,
                       device->call.origin};
    bool has_moved = inquiry_issue_copy(device->inquiry, &issued);
    const uint64_t *fields = issued.fields;
    copy->to =
        (CopyEnd){fields[COPY_TO], fields[COPY_TO_PITCH], fields[COPY_TO_SLICE], copy->to.room};
    copy->from = (CopyEnd){fields[COPY_FROM], fields[COPY_FROM_PITCH], fields[COPY_FROM_SLICE],
                           copy->from.room};
    copy->extent = (struct cudaExtent){fields[COPY_WIDTH], fields[COPY_HEIGHT], fields[COPY_DEPTH]};
    copy->fill = (uint8_t)fields[COPY_FILL];
    if (has_moved && !copy->is_fill)
        copy->kind = cudaMemcpyDefault;
}

InquiryResult inquiries_conclude(Device *device, const CallRequest *request) {
    if (request->inquiry.step == INQUIRY_NONE)
        return (InquiryResult){0};
    /* An edit may well fault, and the next must find a device that works. */
    device->sticky = cudaSuccess;
    return inquiry_conclude(device->inquiry);
}
