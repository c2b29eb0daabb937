/* Managed memory at run time: prefetches and advice, and charging for the pages that move. */
#include <inttypes.h>

#include "vgpu/checkers/describe.h"
#include "vgpu/device/services.h"
#include "vgpu/device/streams.h"

static void record(Device *device, MoveKind kind, Origin place, Move move) {
    if (move.seconds == 0)
        return;
    bottleneck_note_move(&device->ledger, kind, place, move);
    /* In a timed part, the report of the bottleneck already names faults on first use. */
    if (kind == MOVE_DEVICE_FAULT && (move.is_return || device->options.mode != RUN_SAMPLED))
        overhead_note(&device->overheads, move.is_return ? OVERHEAD_BOUNCES : OVERHEAD_FAULTS,
                      place, move.seconds);
}

double managed_charge_grid(Device *device, Grid *grid) {
    GridMoves moves = migration_after_grid(device->migration, grid);
    device->tally.managed_load_bytes += (uint64_t)moves.load_bytes;
    record(device, MOVE_DEVICE_FAULT, grid->origin, moves.faults);
    record(device, MOVE_REMOTE, grid->origin, moves.remote);
    return moves.faults.seconds + moves.remote.seconds;
}

static ManagedRange range_at(const Device *device, uint64_t address, uint64_t size) {
    Allocation *allocation = device_find(device, address);
    if (!allocation || allocation->kind != MEMORY_MANAGED || allocation->is_freed || size == 0)
        return (ManagedRange){0};
    uint64_t offset = address - allocation->address;
    return (ManagedRange){allocation, offset, MIN_OF(size, allocation->size - offset)};
}

/* The pages that the model follows there: none, if the model is off. */
static ManagedRange modelled_range(const Device *device, uint64_t address, uint64_t size) {
    if (device->options.mode == RUN_UNCHECKED)
        return (ManagedRange){0};
    return range_at(device, address, size);
}

double managed_charge_copy(Device *device, uint64_t address, uint64_t size, bool is_write,
                           bool on_host) {
    ManagedRange range = modelled_range(device, address, size);
    if (!range.allocation)
        return 0;
    Move move = on_host ? migration_host_uses(device->migration, range, is_write)
                        : migration_copy_uses(device->migration, range, is_write);
    if (on_host)
        device->tally.managed_download_bytes += (uint64_t)move.bytes;
    record(device, on_host ? MOVE_HOST_FAULT : MOVE_DEVICE_FAULT, *queue_running_origin(device),
           move);
    return move.seconds;
}

void managed_charge_host(Device *device, uint64_t address, uint64_t size, bool is_write,
                         Origin origin) {
    ManagedRange range = modelled_range(device, address, size);
    if (!range.allocation)
        return;
    Move move = migration_host_uses(device->migration, range, is_write);
    device->timeline.host += move.seconds;
    device->tally.managed_download_bytes += (uint64_t)move.bytes;
    record(device, MOVE_HOST_FAULT, origin, move);
}

static cudaError_t check_range(Device *device, uint64_t address, size_t size, ManagedRange *range) {
    *range = range_at(device, address, size);
    if (size == 0)
        return refuse(device, cudaErrorInvalidValue, FINDING_REFUSED_CALL, NULL,
                      "skip the call when there is nothing to do", "`%s` is given a size of 0",
                      device->call.name);
    if (!range->allocation)
        return refuse(device, cudaErrorInvalidValue, FINDING_REFUSED_CALL,
                      device_find(device, address),
                      "this call is only for memory from `cudaMallocManaged`",
                      "`%s` is given a pointer that is not to managed memory", device->call.name);
    if (range->size < size)
        return refuse(device, cudaErrorInvalidValue, FINDING_REFUSED_CALL, range->allocation,
                      "each array needs a call of its own, with its own size in bytes",
                      "`%s` is given %zu bytes of %s, and only %" PRIu64 " are there",
                      device->call.name, size, describe_allocation(range->allocation).text,
                      range->size);
    return cudaSuccess;
}

static cudaError_t check_side(Device *device, RequestSide side) {
    if (side.type < SIDE_DEVICE || side.type > SIDE_LAST)
        return cudaErrorInvalidValue;
    if (side.type == SIDE_DEVICE && (uint32_t)side.id >= device->options.gpus)
        return refuse(device, cudaErrorInvalidDevice, FINDING_REFUSED_CALL, NULL,
                      "`cudaGetDevice` gives the device's number",
                      "`%s` is given device %d, and the last is %u", device->call.name, side.id,
                      device->options.gpus - 1);
    return cudaSuccess;
}

static int location_of(RequestSide side) {
    return side.type == SIDE_DEVICE ? side.id : cudaCpuDeviceId;
}

static void note_attribute(Device *device, const Request *request,
                           enum cudaMemRangeAttribute attribute, int value) {
    int about = attribute == cudaMemRangeAttributeAccessedBy ? location_of(request->side) : 0;
    managed_note(device, (ManagedNote){request->address, request->address + request->size,
                                       (int)attribute, about, value});
}

double prefetch_perform(Device *device, const PrefetchWork *prefetch, double ready) {
    ManagedRange range = modelled_range(device, prefetch->address, prefetch->size);
    if (!range.allocation)
        return ready;
    Move move = migration_prefetch(device->migration, range, prefetch->to_device);
    record(device, MOVE_PREFETCH, *queue_running_origin(device), move);
    if (!prefetch->to_device)
        device->tally.managed_download_bytes += (uint64_t)move.bytes;
    return timeline_prefetch(&device->timeline, ready, prefetch->to_device, move);
}

cudaError_t serve_prefetch(Device *device, const Request *request) {
    Stream *stream = stream_find(device, request->stream);
    ManagedRange range;
    if (!stream)
        return cudaErrorInvalidResourceHandle;
    cudaError_t status = check_side(device, request->side);
    if (status == cudaSuccess)
        status = check_range(device, request->address, request->size, &range);
    if (status != cudaSuccess)
        return status;
    device->timeline.host += profile.copy_call;
    note_attribute(device, request, cudaMemRangeAttributeLastPrefetchLocation,
                   location_of(request->side));
    PrefetchWork prefetch = {request->address, request->size, request->side.type == SIDE_DEVICE};
    stream_enqueue(device, stream, (Work){WORK_PREFETCH, .prefetch = prefetch});
    return cudaSuccess;
}

/* Preferring the device changes nothing until it is full, and the host always reaches its pages. */
cudaError_t serve_advise(Device *device, const Request *request) {
    int advice = request->setting;
    ManagedRange range;
    cudaError_t status = check_range(device, request->address, request->size, &range);
    if (status != cudaSuccess)
        return status;
    bool is_device = request->side.type == SIDE_DEVICE;
    Move move = {0};
    switch (advice) {
    case cudaMemAdviseSetReadMostly:
    case cudaMemAdviseUnsetReadMostly:
        move = migration_advise(device->migration, range, ADVICE_READ_MOSTLY,
                                advice == cudaMemAdviseSetReadMostly);
        note_attribute(device, request, cudaMemRangeAttributeReadMostly,
                       advice == cudaMemAdviseSetReadMostly);
        break;
    case cudaMemAdviseSetPreferredLocation:
    case cudaMemAdviseUnsetPreferredLocation:
        move = migration_advise(device->migration, range, ADVICE_PREFERS_HOST,
                                advice == cudaMemAdviseSetPreferredLocation && !is_device);
        note_attribute(device, request, cudaMemRangeAttributePreferredLocation,
                       advice == cudaMemAdviseSetPreferredLocation ? location_of(request->side)
                                                                   : cudaInvalidDeviceId);
        break;
    case cudaMemAdviseSetAccessedBy:
    case cudaMemAdviseUnsetAccessedBy:
        if (is_device)
            move = migration_advise(device->migration, range, ADVICE_ACCESSED_BY_DEVICE,
                                    advice == cudaMemAdviseSetAccessedBy);
        note_attribute(device, request, cudaMemRangeAttributeAccessedBy,
                       advice == cudaMemAdviseSetAccessedBy);
        break;
    default:
        return cudaErrorInvalidValue;
    }
    device->timeline.host += move.seconds;
    record(device, MOVE_ADVICE, device->call.origin, move);
    return cudaSuccess;
}

/* A length of 0 stands for the whole allocation. */
cudaError_t serve_attach(Device *device, const Request *request) {
    uint64_t size = MAX_OF(request->size, 1);
    if (!stream_find(device, request->stream))
        return cudaErrorInvalidResourceHandle;
    return range_at(device, request->address, size).size == size ? cudaSuccess
                                                                 : cudaErrorInvalidValue;
}
