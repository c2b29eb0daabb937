/* What nodes do: adding one by hand, changing it, and reading it back. A request describes a node
 * with the same fields as the call that would put that work in a stream. */
#include <stdlib.h>
#include <string.h>

#include "vgpu/device/graphs.h"
#include "vgpu/device/services.h"

static cudaError_t describe_child(Device *device, const Request *request, const Graph *parent,
                                  NodeAction *action) {
    const Graph *child = graph_find(device, request->handle);
    if (!child)
        return cudaErrorInvalidValue;
    if (graph_has_memory_nodes(child))
        return cudaErrorNotSupported;
    action->child = graph_copy(device, child, GRAPH_CHILD, parent->depth + 1);
    return cudaSuccess;
}

static cudaError_t describe_memory(Device *device, const Request *request, const Graph *graph,
                                   NodeAction *action) {
    if (graph->kind != GRAPH_PLAIN)
        return cudaErrorNotSupported;
    if (action->type == cudaGraphNodeTypeMemFree)
        return graph_memory_release(device, request->address, action);
    return graph_memory_allocation(device, request->size, (uint32_t)request->ordinal, action);
}

/* The action is for a node of `graph`. On failure, it holds nothing that needs to be freed. */
static cudaError_t describe(Device *device, const Request *request, const Graph *graph,
                            NodeAction *action) {
    *action = (NodeAction){.type = (enum cudaGraphNodeType)request->node.type,
                           .work.kind = WORK_EVENT,
                           .issue = {device->call.origin, device->gpu}};
    device->timeline.host += profile.graph_node_call;
    switch (request->node.type) {
    case cudaGraphNodeTypeKernel:
        action->function = request->function;
        return launch_describe(device, request, &action->work);
    case cudaGraphNodeTypeMemcpy:
    case cudaGraphNodeTypeMemset:
        return copy_describe_node(device, request, &action->work);
    case cudaGraphNodeTypeHost:
        action->work =
            (Work){WORK_HOST_FUNCTION, .host_function = {request->function, request->address}};
        return request->function ? cudaSuccess : cudaErrorInvalidValue;
    case cudaGraphNodeTypeGraph:
        return describe_child(device, request, graph, action);
    case cudaGraphNodeTypeEmpty:
        return cudaSuccess;
    case cudaGraphNodeTypeWaitEvent:
    case cudaGraphNodeTypeEventRecord:
        action->event = request->handle;
        return event_exists(device, request->handle) ? cudaSuccess : cudaErrorInvalidValue;
    case cudaGraphNodeTypeMemAlloc:
    case cudaGraphNodeTypeMemFree:
        return describe_memory(device, request, graph, action);
    default:
        report_unsupported(&device->report, "a graph's conditional and semaphore nodes",
                           device->call.origin);
    }
}

cudaError_t serve_node_add(Device *device, const Request *request) {
    Graph *graph = graph_find(device, request->node.graph);
    if (!graph)
        return cudaErrorInvalidValue;
    /* This comes first, since a kernel's parameters are in the buffer. */
    NodeAction action;
    cudaError_t status = describe(device, request, graph, &action);
    if (status != cudaSuccess)
        return status;
    Handles after;
    if (graph_read_nodes(device, graph, &request->node, &after)) {
        ANSWER(device, uint64_t, graph_add(device, graph, action, &after)->handle);
    } else {
        node_action_free(device, &action);
        status =
            refuse(device, cudaErrorInvalidValue, FINDING_REFUSED_CALL, NULL,
                   "a node can depend only on nodes of its own graph, and may list each only once",
                   "`%s` is given dependencies that it cannot use", device->call.name);
    }
    free(after.items);
    return status;
}

/* With `is_in_executable`, the request means the copy of that node in an executable graph. */
static Node *node_meant(const Device *device, const RequestNode *named) {
    if (!named->is_in_executable)
        return node_find(device, named->handle);
    const Graph *executable = graph_find_executable(device, named->graph);
    return executable ? node_find_copy(executable, named->handle) : NULL;
}

static bool is_about_memory(enum cudaGraphNodeType type) {
    return type == cudaGraphNodeTypeMemAlloc || type == cudaGraphNodeTypeMemFree;
}

cudaError_t serve_node_set(Device *device, const Request *request) {
    Node *node = node_meant(device, &request->node);
    if (!node || node->action.type != request->node.type || is_about_memory(node->action.type))
        return cudaErrorInvalidValue;
    if (node->action.child && request->node.is_in_executable) {
        const Graph *newer = graph_find(device, request->handle);
        cudaGraphExecUpdateResultInfo unused;
        return newer ? graph_update(device, node->action.child, newer, &unused)
                     : cudaErrorInvalidValue;
    }
    NodeAction action;
    cudaError_t status = describe(device, request, node->graph, &action);
    if (status != cudaSuccess)
        return status;
    node_action_free(device, &node->action);
    node->action = action;
    return cudaSuccess;
}

/* Answers whether the node is enabled. If `flags` is set, the request's `value` sets that first. */
cudaError_t serve_node_enable(Device *device, const Request *request) {
    Node *node = node_meant(device, &request->node);
    if (!node || !request->node.is_in_executable || node->action.type > cudaGraphNodeTypeMemset)
        return cudaErrorInvalidValue;
    if (request->flags)
        node->is_disabled = request->value == 0;
    return ANSWER(device, unsigned, !node->is_disabled);
}

/* ---- Reading a node back. */

static struct cudaPitchedPtr volume_at(CopyEnd end) {
    size_t rows = end.pitch ? end.slice / end.pitch : 0;
    return (struct cudaPitchedPtr){address_as_pointer(end.address), end.pitch, end.pitch, rows};
}

static void answer_copy(const Copy *copy, AnswerNode *answer) {
    unsigned element_size = MAX_OF(copy->element_size, 1U);
    answer->copy = (struct cudaMemcpy3DParms){.srcPtr = volume_at(copy->from),
                                              .dstPtr = volume_at(copy->to),
                                              .extent = copy->extent,
                                              .kind = copy->kind};
    answer->fill = (struct cudaMemsetParams){.dst = address_as_pointer(copy->to.address),
                                             .pitch = copy->to.pitch,
                                             .value = copy->fill,
                                             .elementSize = element_size,
                                             .width = copy->extent.width / element_size,
                                             .height = copy->extent.height};
}

static dim3 as_dim3(Dim3 shape) {
    return (dim3){shape.x, shape.y, shape.z};
}

cudaError_t serve_node_describe(Device *device, const Request *request) {
    const Node *node = node_find(device, request->node.handle);
    if (!node)
        return cudaErrorInvalidValue;
    const NodeAction *action = &node->action;
    const Work *work = &action->work;
    AnswerNode answer = {.type = action->type,
                         .gpu = (int)action->issue.gpu,
                         .function = action->function,
                         .handle = action->child ? action->child->handle : action->event};
    if (work->kind == WORK_LAUNCH) {
        answer.blocks = as_dim3(work->launch.blocks);
        answer.threads = as_dim3(work->launch.threads);
        answer.size = work->launch.dynamic_shared;
        answer.parameter_bytes = work->launch.kernel->parameter_bytes;
        memcpy(device->link.mailbox->buffer + sizeof answer, work->launch.parameters,
               answer.parameter_bytes);
    } else if (work->kind == WORK_COPY) {
        answer_copy(&work->copy.copy, &answer);
    } else if (work->kind == WORK_HOST_FUNCTION) {
        answer.function = work->host_function.function;
        answer.address = work->host_function.data;
    } else if (is_about_memory(action->type)) {
        answer.address = work->address;
        answer.size = device_find(device, work->address)->size;
    }
    return serve_answer(device, &answer, sizeof answer);
}
