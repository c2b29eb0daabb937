/* The heap behind malloc and free in a kernel, and its limit. */
#include <string.h>

#include "vgpu/device/services.h"

/* As an H100 adjusts the limit that it is given. */
static const size_t LEAST_LIMIT = 4 << 20, MOST_LIMIT = 17681179680, LIMIT_UNIT = 64 << 10;
/* The demand counts each allocation as a multiple of this many bytes. */
static const uint64_t BLOCK_UNIT = 64;

/* How large a heap the kernel needs on hardware. Threads run one after another here, so the
 * bytes in use at any moment would understate it. The demand is what was held when the grid
 * began, plus the most that each of its threads holds at once. */
typedef struct {
    uint64_t held;  /* now */
    uint64_t bytes; /* the demand of the grid so far */
    uint64_t block; /* the index, plus one, of the block that `returned` is for */
    uint64_t returned[DEVICE_BLOCK_THREADS]; /* what each thread has freed, and could reuse */
} Demand;

struct Heap {
    uint64_t in_use;
    bool is_fixed;
    Origin fixed_by;
    Demand demand;
};

Heap *device_heap_create(void) {
    return alloc_zeroed(1, sizeof(Heap));
}

void device_heap_reset(Device *device) {
    *device->heap = (Heap){0};
    fault_checker_note_malloc(device->fault_checker, (FailedMalloc){0});
}

cudaError_t device_heap_set_limit(Device *device, size_t bytes) {
    if (!device->heap->is_fixed) {
        size_t clamped = MIN_OF(MAX_OF(bytes, LEAST_LIMIT), MOST_LIMIT);
        device->limits.heap = MIN_OF(round_up(clamped, LIMIT_UNIT), MOST_LIMIT);
        return cudaSuccess;
    }
    Finding *finding = report_begin(&device->report, FINDING_REFUSED_CALL, device->call.origin,
                                    device->heap->fixed_by);
    if (finding) {
        SET_FIELD(
            finding->message,
            "the heap's limit cannot be set once a kernel that uses the heap has been launched");
        SET_FIELD(finding->other.label, "launched here");
        SET_FIELD(finding->note,
                  "the call returns `cudaErrorInvalidValue`, even for the same size");
        SET_FIELD(finding->help, "set it once, before the first such launch, with room for all of "
                                 "them; `cudaDeviceGetLimit` tells whether that has been done");
        report_send(&device->report, finding);
    }
    return cudaErrorInvalidValue;
}

static bool calls_the_heap(const Function *function) {
    for (size_t i = 0; i < function->calls.count; i++) {
        const Function *callee = function->calls.items[i].callee;
        if (callee && (callee->native == native_malloc || callee->native == native_cuda_malloc ||
                       callee->native == native_free))
            return true;
    }
    return false;
}

void device_heap_note_launch(Device *device, const Grid *grid) {
    const Footprint *footprint = exec_footprint(device->executor, grid->kernel);
    for (size_t i = 0; !device->heap->is_fixed && i < footprint->functions.count; i++) {
        device->heap->is_fixed = calls_the_heap(footprint->functions.items[i]);
        device->heap->fixed_by = grid->origin;
    }
}

void device_heap_begin_grid(Device *device) {
    device->heap->demand.bytes = device->heap->demand.held;
    device->heap->demand.block = 0;
}

/* What the calling thread has freed, and so could use again. */
static uint64_t *returned_by(const NativeCall *call) {
    Device *device = device_of(call);
    if (device->heap->demand.block != call->warp->block->index + 1)
        memset(device->heap->demand.returned, 0, sizeof device->heap->demand.returned);
    device->heap->demand.block = call->warp->block->index + 1;
    return &device->heap->demand.returned[call->warp->first_thread + call->lane];
}

static void count_allocation(const NativeCall *call, uint64_t size) {
    Device *device = device_of(call);
    uint64_t *returned = returned_by(call);
    uint64_t room = round_up(size, BLOCK_UNIT);
    uint64_t reused = MIN_OF(*returned, room);
    *returned -= reused;
    device->heap->demand.held += room;
    device->heap->demand.bytes += room - reused;
    device->tally.heap_demand = MAX_OF(device->tally.heap_demand, device->heap->demand.bytes);
}

/* A block starts as poison, so what is no longer poison has been written. */
static void count_written(Device *device, const Allocation *block) {
    for (uint64_t at = 0; at + sizeof POISON <= block->size; at += sizeof POISON)
        if (memcmp(block->storage + at, &POISON, sizeof POISON) != 0)
            device->tally.heap_written_bytes += sizeof POISON;
}

void device_heap_conclude(Device *device, uint64_t first_number) {
    size_t count = device->executor->memory.sorted.count;
    Allocation *const *all = device->executor->memory.sorted.items;
    for (size_t i = 0; i < count; i++)
        if (all[i]->kind == MEMORY_HEAP && !all[i]->is_freed && all[i]->number >= first_number)
            count_written(device, all[i]);
    device->tally.heap_limit = device->limits.heap;
}

static uint64_t allocate(const NativeCall *call, uint64_t size) {
    Device *device = device_of(call);
    if (size > device->limits.heap - MIN_OF(device->heap->in_use, device->limits.heap)) {
        fault_checker_note_malloc(device->fault_checker,
                                  (FailedMalloc){native_origin(call), size, device->limits.heap});
        return 0;
    }
    Allocation *block = allocation_make(device, MEMORY_HEAP, MAX_OF(size, 1), native_origin(call));
    if (!block)
        return 0;
    device->heap->in_use += block->size;
    count_allocation(call, block->size);
    return block->address;
}

uint64_t native_malloc(const NativeCall *call) {
    return allocate(call, native_argument(call, 0, 8));
}

uint64_t native_cuda_malloc(const NativeCall *call) {
    uint64_t address = allocate(call, native_argument(call, 1, 8));
    return address ? native_answer(call, address, 8)
                   : native_status(call, cudaErrorMemoryAllocation);
}

static void report_bad_free(const NativeCall *call, const Allocation *block) {
    Report *report = &device_of(call)->report;
    Finding *finding = report_begin(report, FINDING_INVALID_FREE, native_origin(call), (Origin){0});
    if (!finding)
        return;
    const char *freed = "memory that no kernel allocated";
    if (block && block->is_freed)
        freed = "memory that is already freed";
    else if (block && block->kind == MEMORY_HEAP)
        freed = "a pointer into the middle of an allocation";
    SET_FIELD(finding->message, "a kernel frees %s", freed);
    report_send(report, finding);
}

uint64_t native_free(const NativeCall *call) {
    Device *device = device_of(call);
    uint64_t address = native_argument(call, 0, 8);
    Allocation *block = device_find(device, address);
    bool is_on_heap = block && block->kind == MEMORY_HEAP;
    if (is_on_heap && !block->is_freed && block->address == address) {
        device->heap->in_use -= block->size;
        device->heap->demand.held -= round_up(block->size, BLOCK_UNIT);
        *returned_by(call) += round_up(block->size, BLOCK_UNIT);
        count_written(device, block);
        allocation_free(device, block, native_origin(call));
    } else if (address) {
        report_bad_free(call, block);
    }
    return cudaSuccess;
}
