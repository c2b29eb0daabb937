/* Turns each form of cudaMemcpy and cudaMemset into a Copy. */
#include <inttypes.h>

#include "vgpu/device/services.h"
#include "vgpu/device/textures.h"

static CopyEnd corner(struct cudaPitchedPtr volume, struct cudaPos at, uint64_t room) {
    uint64_t slice = volume.pitch * volume.ysize;
    uint64_t offset = at.z * slice + at.y * volume.pitch + at.x;
    return (CopyEnd){(uintptr_t)volume.ptr + offset, volume.pitch, slice,
                     offset < room ? room - offset : 0};
}

static Copy copy_of(const Request *request) {
    const struct cudaMemcpy3DParms *box = &request->copy.box;
    return (Copy){.to = corner(box->dstPtr, box->dstPos, request->copy.to_room),
                  .from = corner(box->srcPtr, box->srcPos, request->copy.from_room),
                  .extent = box->extent,
                  .kind = box->kind};
}

/* Whether the source and the destination share a byte. The copy has been checked, so each end's
 * rows are in the order of their addresses, and the two lists can be merged. A copy onto itself
 * does not count, since it changes nothing. */
static bool overlaps(const Copy *copy) {
    struct cudaExtent extent = copy->extent;
    uint64_t rows = extent.height * extent.depth;
    bool is_onto_itself =
        copy->to.address == copy->from.address && (rows == 1 || copy->to.pitch == copy->from.pitch);
    if (copy->is_fill || extent_is_empty(extent) || is_onto_itself)
        return false;
    for (uint64_t to = 0, from = 0; to < rows && from < rows;) {
        uint64_t target = copy_row_address(copy->to, extent, to);
        uint64_t source = copy_row_address(copy->from, extent, from);
        if (target + extent.width <= source)
            to++;
        else if (source + extent.width <= target)
            from++;
        else
            return true;
    }
    return false;
}

static void report_overlap(Device *device) {
    Finding *finding =
        report_begin(&device->report, FINDING_INVALID_COPY, device->call.origin, (Origin){0});
    if (!finding)
        return;
    SET_FIELD(finding->message, "the source and the destination of `%s` overlap",
              device->call.name);
    SET_FIELD(finding->note, "CUDA leaves the result undefined: a GPU copies many pieces at once");
    SET_FIELD(finding->help, "copy to a second array, and swap the two pointers or copy back");
    report_send(&device->report, finding);
}

/* Checks an end that is a variable of the host's. copy_issue checks one that came from malloc. */
static cudaError_t check_variable(Device *device, struct cudaExtent extent, CopyEnd end,
                                  uint32_t place, const char *role) {
    if (place == ROOM_IN_HEAP || !end.room || extent_is_empty(extent))
        return cudaSuccess;
    uint64_t needed = copy_row_address(end, extent, extent.height * extent.depth - 1) +
                      extent.width - end.address;
    if (needed <= end.room)
        return cudaSuccess;
    return refuse(
        device, cudaErrorInvalidValue, FINDING_INVALID_COPY, NULL,
        "is the host's array as long as the device's, and is this the array itself and not the "
        "address of a pointer to it? A real GPU may not notice, and overwrite what follows it",
        "`%s` runs outside its %s, %s: it needs %" PRIu64 " bytes, and at most %" PRIu64
        " are left",
        device->call.name, role,
        place == ROOM_IN_FRAME ? "a variable on the host's stack" : "a static variable on the host",
        needed, end.room);
}

static cudaError_t check_variables(Device *device, const Request *request, const Copy *copy) {
    cudaError_t status = cudaSuccess;
    if (copy->kind != cudaMemcpyDeviceToDevice && copy->kind != cudaMemcpyHostToDevice)
        status =
            check_variable(device, copy->extent, copy->to, request->copy.to_place, "destination");
    if (status == cudaSuccess && copy->kind != cudaMemcpyDeviceToDevice &&
        copy->kind != cudaMemcpyDeviceToHost)
        status =
            check_variable(device, copy->extent, copy->from, request->copy.from_place, "source");
    return status;
}

/* Warns of a memset whose value is not one byte. A value such as 0x7f7f7f7f does get stored. */
static void check_fill(Device *device, int value) {
    if ((value >= INT8_MIN && value <= UINT8_MAX) ||
        (unsigned)value == (uint8_t)value * 0x01010101U)
        return;
    Finding *finding =
        report_begin(&device->report, FINDING_BYTE_FILL, device->call.origin, (Origin){0});
    if (!finding)
        return;
    SET_FIELD(finding->message,
              "`%s` cannot store %d: it sets every byte to %u, the value's lowest byte",
              device->call.name, value, (uint8_t)value);
    SET_FIELD(finding->help, "to store any number other than zero, use a kernel or a copy");
    report_send(&device->report, finding);
}

/* cudart takes a `ysize` of 0 to mean that there is only one slice. */
static cudaError_t check_box(Device *device, struct cudaPitchedPtr volume, struct cudaPos at,
                             struct cudaExtent extent, cudaError_t if_slices_overlap) {
    bool rows_fit =
        at.y + extent.height <= volume.ysize || (volume.ysize == 0 && extent.depth == 1);
    bool width_fits = at.x == 0 || at.x + extent.width <= volume.pitch;
    if (extent_is_empty(extent) || (rows_fit && width_fits))
        return cudaSuccess;
    bool slices_overlap = volume.ptr && extent.depth > 1 && extent.height > volume.ysize;
    return refuse(
        device, slices_overlap ? if_slices_overlap : cudaErrorInvalidValue, FINDING_INVALID_COPY,
        NULL, "positions and extents are in bytes along x, and in rows and slices along y and z",
        "the box that `%s` is given does not fit in its volume's rows", device->call.name);
}

static cudaError_t read_boxes(Device *device, const Request *request, Copy *copy) {
    Request resolved = *request;
    struct cudaMemcpy3DParms *box = &resolved.copy.box;
    bool is_node = request->operation != REQUEST_COPY_BOX;
    cudaError_t status =
        arrays_resolve(device, box, is_node ? ARRAY_IN_TEXELS : (ArrayUnits)request->flags);
    *copy = copy_of(&resolved);
    if (status == cudaSuccess)
        status =
            check_box(device, box->dstPtr, box->dstPos, box->extent, cudaErrorInvalidPitchValue);
    if (status == cudaSuccess)
        status =
            check_box(device, box->srcPtr, box->srcPos, box->extent, cudaErrorInvalidPitchValue);
    return status;
}

/* The request's `address` is the symbol, and its `size` the offset into that. */
static cudaError_t place_symbol(Device *device, const Request *request, bool to_symbol,
                                Copy *copy) {
    const Allocation *variable = module_variable(device, request->address);
    if (!variable)
        return refuse(device, cudaErrorInvalidSymbol, FINDING_INVALID_COPY, NULL,
                      "pass the variable itself, with no `&` and no quotes",
                      "`%s` is not given a `__device__` or `__constant__` variable",
                      device->call.name);
    if (copy->kind == cudaMemcpyHostToHost ||
        copy->kind == (to_symbol ? cudaMemcpyDeviceToHost : cudaMemcpyHostToDevice))
        return refuse(device, cudaErrorInvalidMemcpyDirection, FINDING_INVALID_COPY, NULL,
                      "the variable is on the device", "`%s` is given the wrong direction",
                      device->call.name);
    CopyEnd *end = to_symbol ? &copy->to : &copy->from;
    end->address = variable->address + request->size;
    return cudaSuccess;
}

/* Reads the request as one of that operation, which is a form of copy or of fill. */
static cudaError_t read_copy(Device *device, const Request *request, uint32_t form, Copy *copy) {
    const struct cudaMemcpy3DParms *box = &request->copy.box;
    *copy = copy_of(request);
    if (form == REQUEST_FILL || form == REQUEST_FILL_BOX) {
        copy->kind = cudaMemcpyDeviceToDevice;
        copy->is_fill = true;
        copy->fill = (uint32_t)request->value;
    }
    cudaError_t status = cudaSuccess;
    if (form == REQUEST_FILL_BOX)
        status = check_box(device, box->dstPtr, box->dstPos, box->extent, cudaErrorInvalidValue);
    else if (form == REQUEST_COPY_BOX)
        status = read_boxes(device, request, copy);
    else if (form == REQUEST_COPY_TO_SYMBOL || form == REQUEST_COPY_FROM_SYMBOL)
        status = place_symbol(device, request, form == REQUEST_COPY_TO_SYMBOL, copy);
    return status == cudaSuccess ? check_variables(device, request, copy) : status;
}

cudaError_t serve_copy(Device *device, const Request *request) {
    if (request->copy.is_between_peers && (uint32_t)request->value >= device->options.gpus)
        return cudaErrorInvalidDevice;
    Copy copy;
    cudaError_t status = read_copy(device, request, request->operation, &copy);
    if (status != cudaSuccess)
        return status;
    if (copy.is_fill)
        check_fill(device, request->value);
    status = copy_issue(device, copy, request->stream, request->copy.is_async != 0);
    if (status != cudaSuccess)
        return status;
    event_spans_note_work(device);
    if (overlaps(&copy))
        report_overlap(device);
    return cudaSuccess;
}

/* A fill's `size` is that of its elements. */
cudaError_t copy_describe_node(Device *device, const Request *request, Work *work) {
    Copy copy;
    cudaError_t status = read_copy(device, request, request->node.form, &copy);
    if (status != cudaSuccess)
        return status;
    if (copy.is_fill != (request->node.type == cudaGraphNodeTypeMemset))
        return cudaErrorInvalidValue;
    if (extent_is_empty(copy.extent))
        return cudaErrorInvalidValue;
    if (copy.is_fill && request->size != 1 && request->size != 2 && request->size != 4)
        return refuse(device, cudaErrorInvalidValue, FINDING_INVALID_COPY, NULL,
                      "`elementSize` is 1, 2 or 4, and `width` counts elements",
                      "`%s` is given elements of %" PRIu64 " bytes", device->call.name,
                      request->size);
    if (copy.is_fill)
        copy.element_size = (uint32_t)request->size;
    status = copy_describe(device, &copy, true, work);
    if (status == cudaSuccess && overlaps(&copy))
        report_overlap(device);
    return status;
}
