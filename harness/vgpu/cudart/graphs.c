/* The API's graphs as structures, executable graphs, and stream capture. graph_nodes.c has what
 * each kind of node does.
 *
 * CUDA 13 gave several calls an argument for the kinds of edges, and CUDA 12 has those forms under
 * numbered names. Every edge here is a plain one, which waits for no less than any other kind. */
#include <stdlib.h>
#include <string.h>

#include "vgpu/cudart/cudart.h"

enum {
    EDGE_DATA_BYTES = 8 /* of a cudaGraphEdgeData, which the first toolkits of CUDA 12 lack */
};

cudaError_t cudaGraphCreate(cudaGraph_t *pGraph, unsigned flags) {
    return ASK_FOR(pGraph, REQUEST_GRAPH_CREATE, .flags = flags);
}

cudaError_t cudaGraphClone(cudaGraph_t *pGraphClone, cudaGraph_t originalGraph) {
    return ASK_FOR(pGraphClone, REQUEST_GRAPH_CLONE, .node.graph = NUMBER(originalGraph));
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph) {
    return ASK(REQUEST_GRAPH_DESTROY, .node.graph = NUMBER(graph));
}

cudaError_t cudaGraphDestroyNode(cudaGraphNode_t node) {
    return ASK(REQUEST_NODE_DESTROY, .node.handle = NUMBER(node));
}

cudaError_t cudaGraphNodeFindInClone(cudaGraphNode_t *pNode, cudaGraphNode_t originalNode,
                                     cudaGraph_t clonedGraph) {
    return ASK_FOR(pNode, REQUEST_NODE_FIND_IN_CLONE,
                   .node = {.graph = NUMBER(clonedGraph), .handle = NUMBER(originalNode)});
}

/* ---- Lists. With no array, `*count` gets the list's length. With one, `*count` gives the array's
 * length and gets the number of nodes stored, and the rest of the array is cleared. */

static cudaError_t list(const char *call, NodeList which, RequestNode about, cudaGraphNode_t *nodes,
                        void *edge_data, size_t *count) {
    about.nodes = NUMBER(nodes);
    about.count = nodes && count ? *count : 0;
    Request request = {REQUEST_GRAPH_LIST, .setting = (int32_t)which, .node = about};
    cudaError_t status = api_ask_for(&request, call, count, sizeof *count);
    if (status != cudaSuccess || !nodes || !count)
        return status;
    *count = MIN_OF(*count, about.count);
    for (size_t i = *count; i < about.count; i++)
        nodes[i] = NULL;
    if (edge_data)
        memset(edge_data, 0, about.count * EDGE_DATA_BYTES);
    return cudaSuccess;
}

static RequestNode whole(cudaGraph_t graph) {
    return (RequestNode){.graph = NUMBER(graph)};
}

cudaError_t cudaGraphGetNodes(cudaGraph_t graph, cudaGraphNode_t *nodes, size_t *numNodes) {
    return list(__func__, LIST_NODES, whole(graph), nodes, NULL, numNodes);
}

cudaError_t cudaGraphGetRootNodes(cudaGraph_t graph, cudaGraphNode_t *pRootNodes,
                                  size_t *pNumRootNodes) {
    return list(__func__, LIST_ROOTS, whole(graph), pRootNodes, NULL, pNumRootNodes);
}

EXPORT_AS(NEWER_FORM("cudaGraphGetEdges", "_v2"), cudaError_t, graph_list_edges, cudaGraph_t graph,
          cudaGraphNode_t *from, cudaGraphNode_t *to, void *edge_data, size_t *count) {
    static const char call[] = "cudaGraphGetEdges";
    size_t room = count && from ? *count : 0;
    cudaError_t status = list(call, LIST_EDGE_STARTS, whole(graph), from, edge_data, count);
    if (status != cudaSuccess)
        return status;
    return list(call, LIST_EDGE_ENDS, whole(graph), to, NULL, &room);
}

EXPORT_AS(NEWER_FORM("cudaGraphNodeGetDependencies", "_v2"), cudaError_t, list_dependencies,
          cudaGraphNode_t node, cudaGraphNode_t *nodes, void *edge_data, size_t *count) {
    return list("cudaGraphNodeGetDependencies", LIST_DEPENDENCIES,
                (RequestNode){.handle = NUMBER(node)}, nodes, edge_data, count);
}

EXPORT_AS(NEWER_FORM("cudaGraphNodeGetDependentNodes", "_v2"), cudaError_t, list_dependents,
          cudaGraphNode_t node, cudaGraphNode_t *nodes, void *edge_data, size_t *count) {
    return list("cudaGraphNodeGetDependentNodes", LIST_DEPENDENTS,
                (RequestNode){.handle = NUMBER(node)}, nodes, edge_data, count);
}

/* ---- Edges. */

static cudaError_t set_edges(const char *call, bool adds, cudaGraph_t graph,
                             const cudaGraphNode_t *from, const cudaGraphNode_t *to, size_t count) {
    cudaError_t status = cudaSuccess;
    for (size_t i = 0; status == cudaSuccess && i < count; i++) {
        Request request = {REQUEST_GRAPH_SET_EDGE, .flags = adds, .node = whole(graph),
                           .handle = from ? NUMBER(from[i]) : 0,
                           .second_handle = to ? NUMBER(to[i]) : 0};
        status = api_ask(&request, call, NULL, 0);
    }
    return status;
}

EXPORT_AS(NEWER_FORM("cudaGraphAddDependencies", "_v2"), cudaError_t, add_edges, cudaGraph_t graph,
          const cudaGraphNode_t *from, const cudaGraphNode_t *to, const void *edge_data,
          size_t count) {
    (void)edge_data;
    return set_edges("cudaGraphAddDependencies", true, graph, from, to, count);
}

EXPORT_AS(NEWER_FORM("cudaGraphRemoveDependencies", "_v2"), cudaError_t, remove_edges,
          cudaGraph_t graph, const cudaGraphNode_t *from, const cudaGraphNode_t *to,
          const void *edge_data, size_t count) {
    (void)edge_data;
    return set_edges("cudaGraphRemoveDependencies", false, graph, from, to, count);
}

/* ---- Executable graphs. */

static cudaError_t instantiate(const char *call, cudaGraphExec_t *made, cudaGraph_t graph,
                               cudaGraphInstantiateParams *parameters) {
    Request request = {REQUEST_GRAPH_INSTANTIATE, .refusal = refuse_unless(made != NULL),
                       .size = parameters->flags, .node = whole(graph)};
    AnswerInstance answer = {0};
    cudaError_t status = api_ask(&request, call, &answer, sizeof answer);
    parameters->errNode_out = NULL;
    if (status != cudaSuccess || !made) {
        parameters->result_out =
            answer.has_cycle ? cudaGraphInstantiateInvalidStructure : cudaGraphInstantiateError;
        return status;
    }
    parameters->result_out = cudaGraphInstantiateSuccess;
    *made = pointer_at(answer.handle);
    if (parameters->flags & cudaGraphInstantiateFlagUpload)
        return cudaGraphUpload(*made, parameters->uploadStream);
    return cudaSuccess;
}

cudaError_t cudaGraphInstantiate(cudaGraphExec_t *pGraphExec, cudaGraph_t graph,
                                 unsigned long long flags) {
    return instantiate(__func__, pGraphExec, graph, &(cudaGraphInstantiateParams){flags});
}

cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t *pGraphExec, cudaGraph_t graph,
                                          unsigned long long flags) {
    return instantiate(__func__, pGraphExec, graph, &(cudaGraphInstantiateParams){flags});
}

cudaError_t cudaGraphInstantiateWithParams(cudaGraphExec_t *pGraphExec, cudaGraph_t graph,
                                           cudaGraphInstantiateParams *instantiateParams) {
    if (!instantiateParams)
        return ASK(REQUEST_NOTHING, .refusal = cudaErrorInvalidValue);
    return instantiate(__func__, pGraphExec, graph, instantiateParams);
}

cudaError_t cudaGraphExecGetFlags(cudaGraphExec_t graphExec, unsigned long long *flags) {
    return ASK_FOR(flags, REQUEST_EXECUTABLE_FLAGS, .node.graph = NUMBER(graphExec));
}

cudaError_t cudaGraphExecUpdate(cudaGraphExec_t hGraphExec, cudaGraph_t hGraph,
                                cudaGraphExecUpdateResultInfo *resultInfo) {
    return ASK_FOR(resultInfo, REQUEST_EXECUTABLE_UPDATE, .node.graph = NUMBER(hGraphExec),
                   .handle = NUMBER(hGraph));
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t graphExec) {
    return ASK(REQUEST_EXECUTABLE_DESTROY, .node.graph = NUMBER(graphExec));
}

cudaError_t cudaGraphUpload(cudaGraphExec_t graphExec, cudaStream_t stream) {
    return ASK(REQUEST_GRAPH_UPLOAD, .node.graph = NUMBER(graphExec), .stream = NUMBER(stream));
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t graphExec, cudaStream_t stream) {
    link_lock();
    cudaError_t status =
        ASK(REQUEST_GRAPH_LAUNCH, .node.graph = NUMBER(graphExec), .stream = NUMBER(stream));
    if (device_link.reply.has_host_functions)
        host_functions_watch();
    link_unlock();
    return status;
}

cudaError_t cudaDeviceGraphMemTrim(int device) {
    return ASK(REQUEST_NOTHING, .ordinal = device);
}

cudaError_t cudaDeviceGetGraphMemAttribute(int device, enum cudaGraphMemAttributeType attr,
                                           void *value) {
    return ASK_FOR((uint64_t *)value, REQUEST_GRAPH_MEMORY, .ordinal = device,
                   .setting = (int32_t)attr);
}

/* Only the high-water marks can be set, and only to 0. */
cudaError_t cudaDeviceSetGraphMemAttribute(int device, enum cudaGraphMemAttributeType attr,
                                           void *value) {
    bool is_mark = attr == cudaGraphMemAttrUsedMemHigh || attr == cudaGraphMemAttrReservedMemHigh;
    return ASK(REQUEST_GRAPH_MEMORY, .ordinal = device, .setting = (int32_t)attr, .flags = true,
               .refusal = refuse_unless(is_mark && value && *(uint64_t *)value == 0));
}

/* ---- Capture. */

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, enum cudaStreamCaptureMode mode) {
    return ASK(REQUEST_CAPTURE_BEGIN, .stream = NUMBER(stream), .setting = (int32_t)mode);
}

EXPORT_AS("cudaStreamBeginCaptureToGraph", cudaError_t, begin_capture_to_graph, cudaStream_t stream,
          cudaGraph_t graph, const cudaGraphNode_t *after, const void *edge_data, size_t count,
          enum cudaStreamCaptureMode mode) {
    (void)edge_data;
    Request request = {REQUEST_CAPTURE_BEGIN, .refusal = refuse_unless(graph != NULL),
                       .stream = NUMBER(stream), .setting = (int32_t)mode,
                       .node = {.graph = NUMBER(graph), .nodes = NUMBER(after), .count = count}};
    return api_ask(&request, "cudaStreamBeginCaptureToGraph", NULL, 0);
}

cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t *pGraph) {
    Request request = {REQUEST_CAPTURE_END, .stream = NUMBER(stream)};
    return api_ask(&request, __func__, (void *)pGraph, sizeof(uint64_t));
}

cudaError_t cudaThreadExchangeStreamCaptureMode(enum cudaStreamCaptureMode *mode) {
    return ASK_FOR(mode, REQUEST_CAPTURE_MODE, .setting = mode ? (int32_t)*mode : 0);
}

/* The arrays that it points to last until the thread next calls it. */
EXPORT_AS(NEWER_FORM("cudaStreamGetCaptureInfo", "_v3"), cudaError_t, describe_capture,
          cudaStream_t stream, enum cudaStreamCaptureStatus *status, unsigned long long *id,
          cudaGraph_t *graph, const cudaGraphNode_t **last, const void **edge_data, size_t *count) {
    static _Thread_local uint64_t *nodes; /* and after them, as many zeroes for the edges' kinds */
    AnswerCapture answer = {0};
    Request request = {REQUEST_CAPTURE_DESCRIBE, .refusal = refuse_unless(status != NULL),
                       .stream = NUMBER(stream)};
    cudaError_t result = api_ask(&request, "cudaStreamGetCaptureInfo", &answer, sizeof answer);
    if (result != cudaSuccess || !status)
        return result;
    *status = (enum cudaStreamCaptureStatus)answer.status;
    if (id)
        *id = answer.id;
    if (graph)
        *graph = pointer_at(answer.graph);
    if (count)
        *count = answer.node_count;
    if (!last)
        return cudaSuccess;
    free(nodes);
    nodes = alloc_zeroed(2 * answer.node_count + 1, sizeof *nodes);
    *last = (const cudaGraphNode_t *)nodes;
    if (edge_data)
        *edge_data = nodes + answer.node_count;
    request.node = (RequestNode){.nodes = NUMBER(nodes), .count = answer.node_count};
    return api_ask(&request, "cudaStreamGetCaptureInfo", NULL, 0);
}

cudaError_t cudaStreamIsCapturing(cudaStream_t stream,
                                  enum cudaStreamCaptureStatus *pCaptureStatus) {
    return ASK_FOR(pCaptureStatus, REQUEST_CAPTURE_DESCRIBE, .stream = NUMBER(stream));
}

EXPORT_AS(NEWER_FORM("cudaStreamUpdateCaptureDependencies", "_v2"), cudaError_t, depend_in_capture,
          cudaStream_t stream, const cudaGraphNode_t *nodes, const void *edge_data, size_t count,
          unsigned flags) {
    (void)edge_data;
    Request request = {REQUEST_CAPTURE_DEPEND, .stream = NUMBER(stream), .flags = flags,
                       .node = {.nodes = NUMBER(nodes), .count = count}};
    return api_ask(&request, "cudaStreamUpdateCaptureDependencies", NULL, 0);
}

/* ---- CUDA 12's plain forms. */

#if CUDART_VERSION < 13000
cudaError_t cudaGraphGetEdges(cudaGraph_t graph, cudaGraphNode_t *from, cudaGraphNode_t *to,
                              size_t *numEdges) {
    return graph_list_edges(graph, from, to, NULL, numEdges);
}

cudaError_t cudaGraphNodeGetDependencies(cudaGraphNode_t node, cudaGraphNode_t *pDependencies,
                                         size_t *pNumDependencies) {
    return list_dependencies(node, pDependencies, NULL, pNumDependencies);
}

cudaError_t cudaGraphNodeGetDependentNodes(cudaGraphNode_t node, cudaGraphNode_t *pDependentNodes,
                                           size_t *pNumDependentNodes) {
    return list_dependents(node, pDependentNodes, NULL, pNumDependentNodes);
}

cudaError_t cudaGraphAddDependencies(cudaGraph_t graph, const cudaGraphNode_t *from,
                                     const cudaGraphNode_t *to, size_t numDependencies) {
    return add_edges(graph, from, to, NULL, numDependencies);
}

cudaError_t cudaGraphRemoveDependencies(cudaGraph_t graph, const cudaGraphNode_t *from,
                                        const cudaGraphNode_t *to, size_t numDependencies) {
    return remove_edges(graph, from, to, NULL, numDependencies);
}

cudaError_t cudaStreamGetCaptureInfo(cudaStream_t stream, enum cudaStreamCaptureStatus *status,
                                     unsigned long long *id, cudaGraph_t *graph,
                                     const cudaGraphNode_t **last, size_t *count) {
    return describe_capture(stream, status, id, graph, last, NULL, count);
}

cudaError_t cudaStreamUpdateCaptureDependencies(cudaStream_t stream, cudaGraphNode_t *dependencies,
                                                size_t numDependencies, unsigned flags) {
    return depend_in_capture(stream, dependencies, NULL, numDependencies, flags);
}
#endif
