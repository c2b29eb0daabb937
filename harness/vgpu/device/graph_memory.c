/* Memory that a graph allocates. Its address is fixed when the node is added, and is the same in
 * every launch. Between a free and the next launch it is an allocation that has been freed, so a
 * use of it then is found like any other use after a free.
 *
 * Calls are checked when they are issued, and work is done later. So the memory comes back as soon
 * as a launch is issued, and a free leaves it alone while a later launch is waiting in the queue.
 */
#include "vgpu/device/graphs.h"
#include "vgpu/device/services.h"

static GraphMemory *memory_at(const Device *device, uint64_t address) {
    for (size_t i = device->graphs->memory.count; i > 0; i--)
        if (device->graphs->memory.items[i - 1].address == address)
            return &device->graphs->memory.items[i - 1];
    return NULL;
}

cudaError_t graph_memory_allocation(Device *device, uint64_t size, uint32_t gpu,
                                    NodeAction *action) {
    Allocation *made = NULL;
    cudaError_t status = allocation_serve(device, MEMORY_DEVICE, size, &made);
    if (!made)
        return status == cudaSuccess ? cudaErrorInvalidValue : status;
    made->gpu = gpu;
    made->is_of_graph = true;
    allocation_free(device, made, device->call.origin);
    ARRAY_PUSH(device->graphs->memory, (GraphMemory){made->address});
    *action = (NodeAction){cudaGraphNodeTypeMemAlloc,
                           {WORK_ALLOCATE, .address = made->address},
                           .issue = {device->call.origin, gpu}};
    return cudaSuccess;
}

cudaError_t graph_memory_release(Device *device, uint64_t address, NodeAction *action) {
    GraphMemory *memory = memory_at(device, address);
    if (!memory || memory->has_free_node)
        return refuse(device, cudaErrorInvalidValue, FINDING_INVALID_FREE, NULL,
                      "a graph can free only what a graph has allocated, and with one node",
                      "`%s` is given memory that this graph cannot free", device->call.name);
    memory->has_free_node = true;
    *action = (NodeAction){cudaGraphNodeTypeMemFree,
                           {WORK_FREE, .address = address},
                           .issue = {device->call.origin, device->gpu}};
    return cudaSuccess;
}

static bool has_work(const Graph *graph, WorkKind kind, uint64_t address) {
    for (size_t i = 0; i < graph->nodes.count; i++) {
        const Work *work = &graph->nodes.items[i]->action.work;
        if (work->kind == kind && (!address || work->address == address))
            return true;
    }
    return false;
}

bool graph_has_memory_nodes(const Graph *graph) {
    return has_work(graph, WORK_ALLOCATE, 0) || has_work(graph, WORK_FREE, 0);
}

cudaError_t graph_memory_check(Device *device, const Graph *executable) {
    bool frees_first = executable->flags & cudaGraphInstantiateFlagAutoFreeOnLaunch;
    for (size_t i = 0; i < executable->nodes.count; i++) {
        const Work *work = &executable->nodes.items[i]->action.work;
        if (work->kind != WORK_ALLOCATE && work->kind != WORK_FREE)
            continue;
        const Allocation *allocation = device_find(device, work->address);
        bool is_allocated = memory_at(device, work->address)->is_allocated;
        if (work->kind == WORK_ALLOCATE && is_allocated && !frees_first)
            return refuse(device, cudaErrorInvalidValue, FINDING_INVALID_LAUNCH, allocation,
                          "free it in the graph or between launches, or instantiate the graph with "
                          "`cudaGraphInstantiateFlagAutoFreeOnLaunch`",
                          "a graph is launched again before the memory that it allocated is freed");
        if (work->kind == WORK_FREE && !is_allocated &&
            !has_work(executable, WORK_ALLOCATE, work->address))
            return refuse(
                device, cudaErrorInvalidValue, FINDING_INVALID_FREE, allocation,
                "launch the graph that allocates it before each launch of the one that frees it",
                "a graph is launched that frees memory which is not allocated");
    }
    return cudaSuccess;
}

static uint64_t bytes_allocated(const Device *device) {
    uint64_t bytes = 0;
    for (size_t i = 0; i < device->graphs->memory.count; i++)
        if (device->graphs->memory.items[i].is_allocated)
            bytes += device_find(device, device->graphs->memory.items[i].address)->size;
    return bytes;
}

static Allocation *bring_back(Device *device, uint64_t address) {
    Allocation *allocation = device_find(device, address);
    if (allocation->is_freed && !memory_revive(&device->executor->memory, allocation))
        report_too_large(&device->report, "this much memory", allocation->made);
    return allocation;
}

void graph_memory_note_queued(Device *device, const Work *work) {
    if (work->kind == WORK_FREE)
        graph_memory_note_free(device, work->address);
    if (work->kind != WORK_ALLOCATE)
        return;
    GraphMemory *memory = memory_at(device, work->address);
    memory->is_allocated = true;
    memory->allocations_queued++;
    bring_back(device, work->address);
    device->graphs->most_memory = MAX_OF(device->graphs->most_memory, bytes_allocated(device));
}

void graph_memory_note_free(Device *device, uint64_t address) {
    GraphMemory *memory = memory_at(device, address);
    if (memory)
        memory->is_allocated = false;
}

bool graph_memory_is_wanted_again(const Device *device, uint64_t address) {
    const GraphMemory *memory = memory_at(device, address);
    return memory && memory->allocations_queued > 0;
}

void graph_memory_perform(Device *device, uint64_t address) {
    memory_at(device, address)->allocations_queued--;
    Allocation *allocation = bring_back(device, address);
    memory_drop_shadows(allocation);
    if (device->options.mode != RUN_UNCHECKED)
        memory_poison(allocation->storage, allocation->size);
}

/* If `flags` is set, the high-water mark is reset. No memory is reserved beyond what is in use. */
cudaError_t serve_graph_memory(Device *device, const Request *request) {
    if (request->flags)
        device->graphs->most_memory = 0;
    switch (request->setting) {
    case cudaGraphMemAttrUsedMemCurrent:
    case cudaGraphMemAttrReservedMemCurrent:
        return ANSWER(device, uint64_t, bytes_allocated(device));
    case cudaGraphMemAttrUsedMemHigh:
    case cudaGraphMemAttrReservedMemHigh:
        return ANSWER(device, uint64_t, device->graphs->most_memory);
    default:
        return cudaErrorInvalidValue;
    }
}
