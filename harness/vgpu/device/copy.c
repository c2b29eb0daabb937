/* Copies and fills. Every form of cudaMemcpy and cudaMemset arrives here as a Copy, which is a
 * box of rows (copy_requests.c).
 *
 * A copy is checked when it is issued, as cudart checks it, and its bytes move later, when its
 * turn in the stream comes. By then an end may have been freed, so each is looked up again. The
 * device holds the bytes of device, pinned and managed memory. Other host memory is in the
 * program's process, and is read or written through the link.
 *
 * An upload from pageable memory is "staged": its source is saved at the call, since the program
 * may change it as soon as the call returns. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "vgpu/checkers/describe.h"
#include "vgpu/device/graphs.h"
#include "vgpu/device/inquiries.h"
#include "vgpu/device/link.h"
#include "vgpu/device/services.h"
#include "vgpu/device/streams.h"

/* Moving this many bytes takes us about as long as running a warp instruction. */
enum {
    BYTES_PER_STEP = 128
};

static uint64_t volume_of(const Copy *copy) {
    return copy->extent.width * copy->extent.height * copy->extent.depth;
}

/* The bytes from the first of this end to just past its last; UINT64_MAX if that is absurd. */
static uint64_t span_of(const Copy *copy, CopyEnd end) {
    double span = (double)(copy->extent.depth - 1) * (double)end.slice +
                  (double)(copy->extent.height - 1) * (double)end.pitch +
                  (double)copy->extent.width;
    return span < 0x1p52 ? (uint64_t)span : UINT64_MAX;
}

static bool is_pageable(const Allocation *allocation) {
    return !allocation || allocation->kind == MEMORY_PAGEABLE;
}

static bool is_on_device(const Allocation *allocation) {
    return allocation && (!allocation_is_on_host(allocation) || allocation->kind == MEMORY_MANAGED);
}

/* Managed memory is the device's unless a copy's kind calls it the host's. Then it is copied as
 * pageable memory is, and its pages stay on the host or come to it. */
static bool is_managed_as_host(const Allocation *allocation, const Copy *copy,
                               bool is_destination) {
    enum cudaMemcpyKind own = is_destination ? cudaMemcpyDeviceToHost : cudaMemcpyHostToDevice;
    return allocation && allocation->kind == MEMORY_MANAGED &&
           (copy->kind == own || copy->kind == cudaMemcpyHostToHost);
}

/* ---- Checking. */

static cudaError_t check_end(Device *device, const Copy *copy, CopyEnd end, const char *role,
                             bool must_be_device, bool is_for_graph) {
    const char *call = device->call.name;
    Allocation *allocation = device_find(device, end.address);
    if (!allocation && address_is_on_device(end.address))
        allocation = memory_nearest(&device->executor->memory, end.address);
    bool is_one_row = copy->extent.height == 1 && copy->extent.depth == 1;
    bool has_no_pitch = is_one_row && end.pitch == 0;
    cudaError_t bad_pitch =
        copy->is_fill || is_one_row ? cudaErrorInvalidValue : cudaErrorInvalidPitchValue;
    if (copy->extent.width > end.pitch && !has_no_pitch)
        return refuse(device, bad_pitch, FINDING_INVALID_COPY, NULL,
                      "a pitch is the bytes from one row to the next, and each side has its own",
                      "`%s` is given rows of %zu bytes, and a %s pitch of only %" PRIu64, call,
                      copy->extent.width, role, end.pitch);
    if (end.address == 0)
        return refuse(device, cudaErrorInvalidValue, FINDING_INVALID_COPY, NULL,
                      "`cudaMalloc` needs the address of the pointer that it is to set",
                      "the %s of `%s` is a null pointer", role, call);
    if (must_be_device && is_pageable(allocation))
        return refuse(
            device, cudaErrorInvalidValue, FINDING_INVALID_COPY, NULL,
            copy->is_fill ? "for host memory, use `memset`"
                          : "the destination is the first argument, and the kind must agree: "
                            "`cudaMemcpyHostToDevice` uploads, `cudaMemcpyDeviceToHost` downloads",
            "the %s of `%s` should be on the device, and is in the host's memory", role, call);
    if (allocation && allocation->is_freed && !(is_for_graph && allocation->is_of_graph))
        return refuse(device, cudaErrorInvalidValue, FINDING_USE_AFTER_FREE, allocation, NULL,
                      "the %s of `%s` has been freed", role, call);
    if (allocation && allocation->kind == MEMORY_HEAP)
        return refuse(
            device, cudaErrorInvalidValue, FINDING_INVALID_COPY, allocation,
            "only kernels can use the heap: let one copy the data to memory from `cudaMalloc`",
            "the %s of `%s` is memory that a kernel allocated", role, call);
    if (allocation && !allocation_holds(allocation, end.address, span_of(copy, end)))
        return refuse(
            device, cudaErrorInvalidValue, FINDING_INVALID_COPY, allocation,
            allocation->pitch
                ? "a pitch is in bytes: row y starts at `(char *)start + y * pitch`"
                : "are all sizes in bytes, and is the last piece shorter than the others?",
            "`%s` runs outside its %s, %s: it needs %" PRIu64 " bytes from byte %" PRId64
            " on, and there are %" PRIu64 " in all",
            call, role, describe_allocation(allocation).text, span_of(copy, end),
            (int64_t)(end.address - allocation->address), allocation->size);
    if (!allocation && end.room && span_of(copy, end) > end.room)
        return refuse(device, cudaErrorInvalidValue, FINDING_INVALID_COPY, NULL,
                      "`malloc` takes bytes too. A real GPU may not notice, and corrupt the heap",
                      "`%s` runs outside its %s on the host: it needs %" PRIu64
                      " bytes, and %" PRIu64 " are left in that allocation",
                      call, role, span_of(copy, end), end.room);
    return cudaSuccess;
}

/* Whether the end's slices stay clear of each other, and its span is of a sane size. */
static bool is_a_box(const Copy *copy, CopyEnd end) {
    double slice = (double)copy->extent.height * (double)end.pitch;
    return span_of(copy, end) != UINT64_MAX &&
           (copy->extent.depth == 1 || slice <= (double)end.slice);
}

static cudaError_t check(Device *device, const Copy *copy, bool is_for_graph) {
    enum cudaMemcpyKind kind = copy->kind;
    if ((unsigned)kind > cudaMemcpyDefault)
        return cudaErrorInvalidMemcpyDirection;
    cudaError_t status =
        check_end(device, copy, copy->to, "destination",
                  kind == cudaMemcpyHostToDevice || kind == cudaMemcpyDeviceToDevice, is_for_graph);
    if (status == cudaSuccess && !copy->is_fill)
        status = check_end(device, copy, copy->from, "source",
                           kind == cudaMemcpyDeviceToHost || kind == cudaMemcpyDeviceToDevice,
                           is_for_graph);
    if (status != cudaSuccess)
        return status;
    bool are_boxes = is_a_box(copy, copy->to) && (copy->is_fill || is_a_box(copy, copy->from));
    return are_boxes ? cudaSuccess : cudaErrorInvalidValue;
}

/* ---- Moving the bytes. */

static bool fills_elements(const Copy *copy) {
    return copy->element_size == sizeof(uint16_t) || copy->element_size == sizeof(uint32_t);
}

static void fill_row(uint8_t *row, const Copy *copy) {
    if (!fills_elements(copy)) {
        memset(row, (int)copy->fill, copy->extent.width);
        return;
    }
    for (size_t at = 0; at + copy->element_size <= copy->extent.width; at += copy->element_size)
        memcpy(row + at, &copy->fill, copy->element_size);
}

/* One end of a copy that is being done. */
typedef struct {
    CopyEnd end;
    Allocation *allocation; /* null if it is memory of the program's that is not known */
    uint8_t *bytes;         /* at its address; null if only the program has them */
} Side;

/* False if what was there when the copy was issued has gone. */
static bool find_side(Device *device, const Copy *copy, CopyEnd end, Side *side) {
    Allocation *allocation = device_find(device, end.address);
    *side = (Side){end, allocation};
    if (allocation &&
        (allocation->is_freed || !allocation_holds(allocation, end.address, span_of(copy, end))))
        return false;
    if (!allocation || mirrors_is_remote(device, allocation))
        mirrors_store(device);
    else
        side->bytes = allocation->storage + (end.address - allocation->address);
    return true;
}

static Side packed(const Copy *copy, uint8_t *bytes) {
    uint64_t width = copy->extent.width;
    return (Side){{0, width, width * copy->extent.height}, NULL, bytes};
}

static void announce_rows(Device *device, const Copy *copy, const Side *to, const Side *from) {
    const Origin *origin = queue_running_origin(device);
    size_t width = copy->extent.width;
    for (uint64_t row = 0; row < copy->extent.height * copy->extent.depth; row++) {
        uint64_t target = copy_row_address(to->end, copy->extent, row);
        uint64_t source_offset = 0;
        if (from->allocation)
            source_offset =
                copy_row_address(from->end, copy->extent, row) - from->allocation->address;
        if (!is_pageable(from->allocation))
            ANNOUNCE(device->executor, transfer,
                     &(Transfer){.allocation = from->allocation,
                                 .offset = source_offset,
                                 .size = width,
                                 .destination = is_on_device(to->allocation) ? 0 : target,
                                 .origin = origin});
        if (!is_pageable(to->allocation))
            ANNOUNCE(device->executor, transfer,
                     &(Transfer){.allocation = to->allocation,
                                 .offset = target - to->allocation->address,
                                 .size = width,
                                 .is_write = true,
                                 .source = from->allocation,
                                 .source_offset = source_offset,
                                 .fill = fills_elements(copy) ? 0 : (uint8_t)copy->fill,
                                 .origin = origin});
    }
}

static HostRows slice_rows(const Copy *copy, const Side *remote, const Side *own, uint64_t slice) {
    return (HostRows){.address = remote->end.address + slice * remote->end.slice,
                      .pitch = remote->end.pitch,
                      .own = own->bytes + slice * own->end.slice,
                      .own_pitch = own->end.pitch,
                      .width = copy->extent.width,
                      .count = copy->extent.height};
}

/* The device has the bytes of one side at least; a fill's source is nothing. */
static void move_slice(Device *device, const Copy *copy, const Side *to, const Side *from,
                       uint64_t slice) {
    if (!to->bytes) {
        link_write(device, slice_rows(copy, to, from, slice));
        return;
    }
    if (!from->bytes && !copy->is_fill) {
        link_read(device, slice_rows(copy, from, to, slice));
        return;
    }
    for (uint64_t row = 0; row < copy->extent.height; row++) {
        uint8_t *target = to->bytes + slice * to->end.slice + row * to->end.pitch;
        if (copy->is_fill)
            fill_row(target, copy);
        else
            memmove(target, from->bytes + slice * from->end.slice + row * from->end.pitch,
                    copy->extent.width);
    }
}

static void move(Device *device, const Copy *copy, const Side *to, const Side *from) {
    for (uint64_t slice = 0; slice < copy->extent.depth; slice++)
        move_slice(device, copy, to, from, slice);
}

/* The source's rows, packed, for the caller to free. */
static uint8_t *stage(Device *device, const Copy *copy, const Side *from) {
    Side staged = packed(copy, alloc_resize(NULL, volume_of(copy), 1));
    move(device, copy, &staged, from);
    return staged.bytes;
}

static void carry_out(Device *device, const CopyWork *work) {
    const Copy *copy = &work->copy;
    Side to;
    Side from = packed(copy, work->staged);
    bool has_own_source = !copy->is_fill && !work->staged;
    if (!find_side(device, copy, copy->to, &to) ||
        (has_own_source && !find_side(device, copy, copy->from, &from)))
        return;
    announce_rows(device, copy, &to, &from);
    uint8_t *between = NULL;
    if (!to.bytes && !from.bytes) {
        between = stage(device, copy, &from);
        from = packed(copy, between);
    }
    move(device, copy, &to, &from);
    free(between);
}

double copy_perform(Device *device, const CopyWork *work, double ready) {
    const Copy *copy = &work->copy;
    if (device->sticky == cudaSuccess)
        carry_out(device, work);
    const Allocation *to = device_find(device, copy->to.address);
    ready += managed_charge_copy(device, copy->to.address, span_of(copy, copy->to), true,
                                 is_managed_as_host(to, copy, true));
    if (!copy->is_fill) {
        const Allocation *from = device_find(device, copy->from.address);
        ready += managed_charge_copy(device, copy->from.address, span_of(copy, copy->from), false,
                                     is_managed_as_host(from, copy, false));
    }
    /* Two GPUs are taken to be joined by no more than the bus to the host. */
    Route route = work->is_between_gpus ? ROUTE_DOWNLOAD : work->route;
    return timeline_copy(&device->timeline, ready, route, volume_of(copy), work->is_pageable);
}

/* ---- Issuing. */

static Route route_of(const Copy *copy, bool to_device, bool from_device) {
    if (copy->is_fill)
        return to_device ? ROUTE_FILL : ROUTE_ON_HOST;
    if (to_device)
        return from_device ? ROUTE_ON_DEVICE : ROUTE_UPLOAD;
    return from_device ? ROUTE_DOWNLOAD : ROUTE_ON_HOST;
}

/* A fill's source is its destination. */
static const Allocation *source_of(const Device *device, const Copy *copy) {
    return device_find(device, copy->is_fill ? copy->to.address : copy->from.address);
}

/* A bit for the GPU that has it; none for the host's memory and for managed memory. */
static uint32_t gpu_bit(const Allocation *allocation) {
    return allocation && !allocation_is_on_host(allocation) ? 1U << allocation->gpu : 0;
}

cudaError_t copy_describe(Device *device, const Copy *copy, bool is_for_graph, Work *work) {
    cudaError_t status = check(device, copy, is_for_graph);
    if (status != cudaSuccess)
        return status;
    const Allocation *to = device_find(device, copy->to.address);
    const Allocation *from = source_of(device, copy);
    bool to_pageable = is_pageable(to) || is_managed_as_host(to, copy, true);
    bool from_pageable = is_pageable(from) || is_managed_as_host(from, copy, false);
    *work = (Work){WORK_COPY, .copy.copy = *copy};
    work->copy.route =
        route_of(copy, is_on_device(to) && !to_pageable, is_on_device(from) && !from_pageable);
    work->copy.is_pageable = to_pageable || from_pageable;
    work->copy.is_between_gpus = gpu_bit(to) && gpu_bit(from) && to->gpu != from->gpu;
    return cudaSuccess;
}

static void count(Device *device, const CopyWork *work) {
    Tally *tally = &device->tally;
    uint64_t bytes = volume_of(&work->copy);
    tally->copies += !work->copy.is_fill;
    if (work->copy.is_fill)
        tally->memset_bytes += bytes;
    else if (work->route == ROUTE_UPLOAD)
        tally->upload_bytes += bytes;
    else if (work->route == ROUTE_DOWNLOAD)
        tally->download_bytes += bytes;
    else if (work->route == ROUTE_ON_DEVICE)
        tally->device_copy_bytes += bytes;
    if (device->options.mode == RUN_SAMPLED && device->is_in_part)
        bottleneck_note_copy(&device->ledger, device->call.origin, work->route, bytes,
                             work->is_pageable);
    serve_charge_steps(device, bytes / BYTES_PER_STEP);
}

/* The host stages pageable memory for a graph's copies too, which takes its time. */
void copy_charge_replay(Device *device, const CopyWork *work) {
    count(device, work);
    if (work->is_pageable)
        timeline_issue_copy(&device->timeline, work->route, volume_of(&work->copy), true);
}

/* A copy in a default stream that uses another GPU's memory is ordered with all the work of the
 * GPUs that it involves. This gives their set, and for any other copy nothing. */
static uint32_t gpus_to_fence(const Device *device, const Copy *copy, const Stream *stream,
                              bool is_async) {
    uint32_t own = 1U << stream->gpu;
    uint32_t gpus =
        own | gpu_bit(device_find(device, copy->to.address)) | gpu_bit(source_of(device, copy));
    bool is_default = stream->kind == STREAM_LEGACY || !is_async;
    return is_default && gpus != own ? gpus : 0;
}

static void queue_copy(Device *device, Stream *stream, Work work, uint32_t fenced_gpus) {
    if (fenced_gpus) {
        StreamClock before = streams_now_on(device, fenced_gpus);
        stream_wait_for(stream, &before);
        free(before.items);
    }
    stream_enqueue(device, stream, work);
    gpus_raise_fence(device, fenced_gpus, &stream->clock);
}

/* Whether the call returns only once the copy has finished. Even cudaMemcpy need not wait. */
static bool blocks_host(const Device *device, const CopyWork *work, bool is_staged, bool is_async) {
    const Allocation *to = device_find(device, work->copy.to.address);
    const Allocation *from = source_of(device, &work->copy);
    if (is_pageable(to) || (work->route == ROUTE_ON_HOST && !work->copy.is_fill))
        return true;
    if (is_async)
        return false;
    if (to->kind == MEMORY_MANAGED || (from && from->kind == MEMORY_MANAGED))
        return true;
    bool stays_on_device = work->route == ROUTE_ON_DEVICE || work->route == ROUTE_FILL;
    return !stays_on_device && !is_staged;
}

static cudaError_t queue_and_wait(Device *device, Stream *stream, Work work, bool is_async) {
    CopyWork *issued = &work.copy;
    const Copy *copy = &issued->copy;
    Route route = issued->route;
    bool is_staged = route == ROUTE_UPLOAD && is_pageable(source_of(device, copy));
    bool waits = blocks_host(device, issued, is_staged, is_async);
    uint32_t fenced_gpus = gpus_to_fence(device, copy, stream, is_async);
    count(device, issued);
    cudaError_t status = cudaSuccess;
    if (is_staged && !is_async)
        status = host_wait_for_stream(device, stream);

    /* With nothing ahead of it, a pageable upload may as well happen now, and save the staging. */
    bool runs_now = is_staged && queue_length(device) == 0;
    Side source;
    if (is_staged && !runs_now && find_side(device, copy, copy->from, &source))
        issued->staged = stage(device, copy, &source);
    host_timers_conclude(device);
    timeline_issue_copy(&device->timeline, route, volume_of(copy), issued->is_pageable);
    queue_copy(device, stream, work, fenced_gpus);
    if (runs_now)
        queue_run_all(device);
    return waits ? host_wait_for_stream(device, stream) : status;
}

cudaError_t copy_issue(Device *device, Copy copy, uint64_t handle, bool is_async) {
    Stream *stream = stream_find(device, handle);
    if (!stream)
        return cudaErrorInvalidResourceHandle;
    if (stream->capture && !is_async)
        return capture_refuse(device, stream);
    inquiries_see_copy(device, &copy);
    if (extent_is_empty(copy.extent))
        return cudaSuccess;
    Work work;
    cudaError_t status = copy_describe(device, &copy, stream->capture != NULL, &work);
    if (status != cudaSuccess)
        return status;
    if (stream->capture) {
        capture_work(device, stream, work);
        return cudaSuccess;
    }
    bool is_in_own_stream = handle && handle != (uintptr_t)cudaStreamPerThread;
    if (is_async && is_in_own_stream && work.copy.is_pageable && work.copy.route != ROUTE_ON_HOST)
        overhead_note(&device->overheads, OVERHEAD_PAGEABLE_COPIES, device->call.origin,
                      (double)volume_of(&copy) / profile.pageable_upload_bandwidth);
    return queue_and_wait(device, stream, work, is_async);
}
