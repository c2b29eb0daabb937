/* Launches from a kernel (dynamic parallelism). nvcc turns each into three steps: the thread
 * asks for a buffer, stores the arguments in it, and launches. The child is only added to its
 * parent's list here; launch.c runs it once the parent's blocks have ended. */
#include <stdlib.h>
#include <string.h>

#include "vgpu/checkers/describe.h"
#include "vgpu/device/services.h"

/* The device runtime's special stream handles. */
enum {
    HANDLE_LEGACY = 1,
    HANDLE_PER_THREAD = 2,
    HANDLE_TAIL = 3,
    HANDLE_FIRE_AND_FORGET = 4,
    HANDLE_FIRST_NAMED = 0x100,
};

/* A launch that has its buffer, and has not been made yet. */
typedef struct {
    Allocation *buffer;
    Grid *grid;
} Configured;

struct Children {
    ARRAY_OF(Configured) configured;
    uint64_t pending;
    uint64_t handles_made; /* of streams and events */
    /* For each lane, the refusal that its next look at the last error would see. */
    Finding *awaiting_fetch[DEVICE_BLOCK_THREADS];
};

Children *children_create(void) {
    return alloc_zeroed(1, sizeof(Children));
}

void children_free(Children *children) {
    for (size_t i = 0; i < children->configured.count; i++)
        exec_free_grid(children->configured.items[i].grid);
    free(children->configured.items);
    free(children);
}

void children_reset(Device *device) {
    Children *children = device->children;
    for (size_t i = 0; i < children->configured.count; i++) {
        exec_free_grid(children->configured.items[i].grid);
        memory_release(&device->executor->memory, children->configured.items[i].buffer);
    }
    children->configured.count = 0;
}

uint64_t native_create_handle(const NativeCall *call) {
    return native_answer(call, HANDLE_FIRST_NAMED + device_of(call)->children->handles_made++, 8);
}

static Dim3 dim3_argument(const NativeCall *call, size_t index) {
    Dim3 value = {0};
    if (call->arguments[index])
        memcpy(&value, call->arguments[index], sizeof value);
    return value;
}

uint64_t native_get_parameter_buffer(const NativeCall *call) {
    Device *device = device_of(call);
    Function *kernel = exec_function_at(device->executor, native_argument(call, 0, 8));
    if (!kernel || !kernel->is_kernel || !kernel->is_defined) {
        native_status(call, cudaErrorInvalidDeviceFunction);
        return 0;
    }
    Grid grid = {.kernel = kernel,
                 .blocks = dim3_argument(call, 1),
                 .threads = dim3_argument(call, 2),
                 .dynamic_shared = native_argument(call, 3, 4)};
    Allocation *buffer = alloc_required(
        allocation_reserve(device, MEMORY_ARGUMENTS, MAX_OF(kernel->parameter_bytes, 1)));
    ARRAY_PUSH(device->children->configured, (Configured){buffer, alloc_copy(&grid, sizeof grid)});
    return buffer->address;
}

static Grid *take_configured(Device *device, uint64_t address) {
    for (size_t i = 0; i < device->children->configured.count; i++) {
        Configured entry = device->children->configured.items[i];
        if (entry.buffer->address != address)
            continue;
        device->children->configured.items[i] =
            device->children->configured.items[--device->children->configured.count];
        entry.grid->parameters = alloc_copy(entry.buffer->storage, entry.buffer->size);
        memory_release(&device->executor->memory, entry.buffer);
        return entry.grid;
    }
    return NULL;
}

/* Each block has a null stream of its own, and each thread a per-thread stream. Their keys have
 * a high bit set, so that they differ from the handles of named streams. */
static void choose_stream(Grid *child, const NativeCall *call, uint64_t handle) {
    uint64_t block = call->warp->block->index;
    if (handle == HANDLE_TAIL)
        child->kind = CHILD_TAIL;
    else if (handle == HANDLE_FIRE_AND_FORGET)
        child->kind = CHILD_FIRE_AND_FORGET;
    else
        child->kind = CHILD_IN_STREAM;

    if (handle <= HANDLE_LEGACY)
        child->stream = (uint64_t)1 << 62 | block;
    else if (handle == HANDLE_PER_THREAD)
        child->stream = (uint64_t)1 << 63 |
                        (block * DEVICE_BLOCK_THREADS + call->warp->first_thread + call->lane);
    else
        child->stream = handle;
}

static bool pool_has_room(Device *device, const Grid *child) {
    if (device->children->pending < device->limits.pending_launches)
        return true;
    Finding *finding =
        report_begin(&device->report, FINDING_INVALID_LAUNCH, child->origin, (Origin){0});
    if (finding) {
        SET_FIELD(finding->message,
                  "%s is launched while %zu child grids are pending, which is the limit",
                  describe_name(child->kernel->name).text, device->limits.pending_launches);
        SET_FIELD(finding->note, "the launch is refused on the device, and the host sees no error");
        SET_FIELD(finding->help, "every thread that reaches a launch makes one. Should only some "
                                 "threads launch? Does the recursion have a cut-off?");
        report_send(&device->report, finding);
    }
    return false;
}

static void add_child(Device *device, Grid *child) {
    ARRAY_PUSH(child->parent->children, child);
    device->children->pending++;
    Tally *tally = &device->tally;
    tally->child_launches++;
    tally->tail_launches += child->kind == CHILD_TAIL;
    tally->fire_and_forget_launches += child->kind == CHILD_FIRE_AND_FORGET;
    tally->deepest_child = MAX_OF(tally->deepest_child, child->depth);
}

void children_note_finished(Device *device, const Grid *grid) {
    if (grid->parent)
        device->children->pending--;
}

uint64_t native_launch_grid(const NativeCall *call, Grid *child, uint64_t stream) {
    Device *device = device_of(call);
    child->origin = native_origin(call);
    child->parent = call->warp->block->grid;
    child->depth = child->parent->depth + 1;
    cudaError_t status = cudaSuccess;
    if (launch_check(device, child) != cudaSuccess)
        status = cudaErrorInvalidConfiguration;
    else if (!pool_has_room(device, child))
        status = cudaErrorLaunchPendingCountExceeded;
    if (status != cudaSuccess)
        device->children->awaiting_fetch[call->warp->first_thread + call->lane] =
            device->report.latest;
    if (status != cudaSuccess || !check_child_arguments(&device->report, child)) {
        exec_free_grid(child);
        return native_status(call, status);
    }
    choose_stream(child, call, stream);
    add_child(device, child);
    ANNOUNCE(device->executor, child_launched, child, call->warp, call->lane);
    return cudaSuccess;
}

uint64_t native_launch(const NativeCall *call) {
    Device *device = device_of(call);
    Grid *child = take_configured(device, native_argument(call, 0, 8));
    if (!child)
        return native_status(call, cudaErrorInvalidValue);
    return native_launch_grid(call, child, native_argument(call, 1, 8));
}

uint64_t native_peek_last_error(const NativeCall *call) {
    Device *device = device_of(call);
    Finding **awaited = &device->children->awaiting_fetch[call->warp->first_thread + call->lane];
    int32_t status = call->warp->last_error[call->lane];
    if (*awaited && status != cudaSuccess)
        (*awaited)->seen++;
    *awaited = NULL;
    return (uint64_t)status;
}

uint64_t native_get_last_error(const NativeCall *call) {
    uint64_t status = native_peek_last_error(call);
    call->warp->last_error[call->lane] = cudaSuccess;
    return status;
}

void children_forget_findings(Children *children) {
    memset(children->awaiting_fetch, 0, sizeof children->awaiting_fetch);
}
