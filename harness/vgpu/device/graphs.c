/* Graphs as structures: their nodes and edges, and copies of them. */
#include "vgpu/device/graphs.h"

#include <stdlib.h>
#include <string.h>

#include "vgpu/device/link.h"
#include "vgpu/device/services.h"

/* No pointer or small number looks like a handle. */
static const uint64_t FIRST_GRAPH = (uint64_t)0x6a9f << 48;
static const uint64_t FIRST_NODE = (uint64_t)0x60de << 48;

enum {
    MOST_NODES = 1 << 20,
    DEEPEST_CHILD = 64,
    STEPS_FOR_A_NODE = 20, /* copying one takes about as long as this many warp instructions */
};

Graphs *graphs_create(void) {
    return alloc_zeroed(1, sizeof(Graphs));
}

void graphs_free(Device *device) {
    Graphs *graphs = device->graphs;
    captures_free(graphs);
    /* Outer graphs go first, and take their children with them. A child is left over only if it
     * was still being made. */
    for (unsigned depth = 0; depth <= DEEPEST_CHILD; depth++)
        for (size_t i = 0; i < graphs->graphs.count; i++)
            if (graphs->graphs.items[i] && graphs->graphs.items[i]->depth == depth)
                graph_destroy(device, graphs->graphs.items[i]);
    free((void *)graphs->graphs.items);
    free((void *)graphs->nodes.items);
    free(graphs->memory.items);
    free(graphs);
}

uint64_t graphs_new_mark(Device *device) {
    return ++device->graphs->marks;
}

/* ---- Finding. */

static Graph *any_graph(const Device *device, uint64_t handle) {
    uint64_t index = handle - FIRST_GRAPH;
    return index < device->graphs->graphs.count ? device->graphs->graphs.items[index] : NULL;
}

Graph *graph_find(const Device *device, uint64_t handle) {
    Graph *graph = any_graph(device, handle);
    return graph && graph->kind < GRAPH_EXECUTABLE ? graph : NULL;
}

Graph *graph_find_executable(const Device *device, uint64_t handle) {
    Graph *graph = any_graph(device, handle);
    return graph && graph->kind == GRAPH_EXECUTABLE ? graph : NULL;
}

Node *node_find(const Device *device, uint64_t handle) {
    uint64_t index = handle - FIRST_NODE;
    Node *node = index < device->graphs->nodes.count ? device->graphs->nodes.items[index] : NULL;
    return node && node->graph->kind < GRAPH_EXECUTABLE ? node : NULL;
}

Node *node_find_copy(const Graph *graph, uint64_t original) {
    for (size_t i = 0; original && i < graph->nodes.count; i++) {
        Node *node = graph->nodes.items[i];
        if (node->original == original)
            return node;
        Node *within = node->action.child ? node_find_copy(node->action.child, original) : NULL;
        if (within)
            return within;
    }
    return NULL;
}

/* ---- Making and destroying. */

Graph *graph_create(Device *device, GraphKind kind) {
    Graph *graph = alloc_zeroed(1, sizeof *graph);
    graph->handle = FIRST_GRAPH + device->graphs->graphs.count;
    graph->kind = kind;
    ARRAY_PUSH(device->graphs->graphs, graph);
    return graph;
}

Node *graph_add(Device *device, Graph *graph, NodeAction action, const Handles *after) {
    Graphs *graphs = device->graphs;
    Node *node = alloc_zeroed(1, sizeof *node);
    *node = (Node){.handle = FIRST_NODE + graphs->nodes.count,
                   .graph = graph,
                   .place = graph->nodes.count,
                   .action = action};
    for (size_t i = 0; i < after->count; i++)
        if (node_find(device, after->items[i]))
            ARRAY_PUSH(node->after, node_find(device, after->items[i]));
    ARRAY_PUSH(graphs->nodes, node);
    ARRAY_PUSH(graph->nodes, node);
    if (++graphs->live_nodes > MOST_NODES)
        report_too_large(&device->report, "graphs with this many nodes", device->call.origin);
    serve_charge_steps(device, STEPS_FOR_A_NODE + after->count);
    return node;
}

Graph *graph_copy(Device *device, const Graph *graph, GraphKind kind, unsigned depth) {
    if (depth > DEEPEST_CHILD)
        report_too_large(&device->report, "graphs within graphs this deep", device->call.origin);
    Graph *copy = graph_create(device, kind);
    copy->depth = depth;
    GraphKind child_kind = kind < GRAPH_EXECUTABLE ? GRAPH_CHILD : GRAPH_EXECUTABLE_CHILD;
    for (size_t i = 0; i < graph->nodes.count; i++) {
        const Node *node = graph->nodes.items[i];
        NodeAction action = node->action;
        if (action.child)
            action.child = graph_copy(device, action.child, child_kind, depth + 1);
        action.work = work_copy(&action.work);
        graph_add(device, copy, action, &(Handles){0})->original = node->handle;
    }
    for (size_t i = 0; i < graph->nodes.count; i++) {
        const Nodes *after = &graph->nodes.items[i]->after;
        for (size_t j = 0; j < after->count; j++)
            ARRAY_PUSH(copy->nodes.items[i]->after, copy->nodes.items[after->items[j]->place]);
        serve_charge_steps(device, after->count);
    }
    return copy;
}

void node_action_free(Device *device, NodeAction *action) {
    work_free(&action->work);
    if (action->child)
        graph_destroy(device, action->child);
}

static void free_node(Device *device, Node *node) {
    device->graphs->nodes.items[node->handle - FIRST_NODE] = NULL;
    device->graphs->live_nodes--;
    node_action_free(device, &node->action);
    free((void *)node->after.items);
    free(node);
}

void graph_destroy(Device *device, Graph *graph) {
    device->graphs->graphs.items[graph->handle - FIRST_GRAPH] = NULL;
    for (size_t i = 0; i < graph->nodes.count; i++)
        free_node(device, graph->nodes.items[i]);
    for (size_t i = 0; i < graph->branches.count; i++)
        graph->branches.items[i]->is_destroyed = true;
    free((void *)graph->nodes.items);
    free((void *)graph->sorted.items);
    free((void *)graph->branches.items);
    free(graph->launched.items);
    free(graph);
}

cudaError_t serve_graph_create(Device *device, const Request *request) {
    if (request->flags != 0)
        return cudaErrorInvalidValue;
    return ANSWER(device, uint64_t, graph_create(device, GRAPH_PLAIN)->handle);
}

cudaError_t serve_graph_clone(Device *device, const Request *request) {
    const Graph *graph = graph_find(device, request->node.graph);
    if (!graph)
        return cudaErrorInvalidValue;
    if (graph_has_memory_nodes(graph))
        return cudaErrorNotSupported;
    device->timeline.host += profile.graph_node_call * (double)graph->nodes.count;
    return ANSWER(device, uint64_t, graph_copy(device, graph, GRAPH_PLAIN, 0)->handle);
}

cudaError_t serve_graph_destroy(Device *device, const Request *request) {
    Graph *graph = graph_find(device, request->node.graph);
    if (!graph || graph->kind != GRAPH_PLAIN)
        return cudaErrorInvalidValue;
    if (graph->is_being_captured)
        return cudaErrorIllegalState;
    graph_destroy(device, graph);
    return cudaSuccess;
}

cudaError_t serve_node_find_in_clone(Device *device, const Request *request) {
    const Graph *clone = graph_find(device, request->node.graph);
    const Node *node = clone ? node_find_copy(clone, request->node.handle) : NULL;
    return node ? ANSWER(device, uint64_t, node->handle) : cudaErrorInvalidValue;
}

/* ---- Edges. */

bool graph_read_nodes(Device *device, const Graph *graph, const RequestNode *list, Handles *nodes) {
    *nodes = (Handles){0};
    if (list->count == 0)
        return true;
    if (!list->nodes || list->count > graph->nodes.count)
        return false;
    *nodes = (Handles){alloc_zeroed(list->count, sizeof(uint64_t)), list->count, list->count};
    link_read(device, (HostRows){list->nodes, .own = (uint8_t *)nodes->items,
                                 .width = list->count * sizeof(uint64_t), .count = 1});
    uint64_t mark = graphs_new_mark(device);
    for (size_t i = 0; i < nodes->count; i++) {
        Node *node = node_find(device, nodes->items[i]);
        if (!node || node->graph != graph || node->mark == mark)
            return false;
        node->mark = mark;
    }
    return true;
}

static bool has_node(const Nodes *nodes, const Node *node) {
    for (size_t i = 0; i < nodes->count; i++)
        if (nodes->items[i] == node)
            return true;
    return false;
}

static void remove_node(Nodes *nodes, const Node *node) {
    size_t kept = 0;
    for (size_t i = 0; i < nodes->count; i++)
        if (nodes->items[i] != node)
            nodes->items[kept++] = nodes->items[i];
    nodes->count = kept;
}

/* The edge is from the request's `handle` to its `second_handle`. It is added if `flags` is set,
 * and otherwise removed. */
cudaError_t serve_graph_set_edge(Device *device, const Request *request) {
    const Graph *graph = graph_find(device, request->node.graph);
    Node *from = node_find(device, request->handle);
    Node *to = node_find(device, request->second_handle);
    bool adds = request->flags != 0;
    if (!from || !to || from == to || from->graph != graph || to->graph != graph ||
        has_node(&to->after, from) == adds)
        return cudaErrorInvalidValue;
    if (adds)
        ARRAY_PUSH(to->after, from);
    else if (graph_has_memory_nodes(graph))
        return cudaErrorNotSupported;
    else
        remove_node(&to->after, from);
    return cudaSuccess;
}

cudaError_t serve_node_destroy(Device *device, const Request *request) {
    Node *node = node_find(device, request->node.handle);
    if (!node)
        return cudaErrorInvalidValue;
    Graph *graph = node->graph;
    if (graph_has_memory_nodes(graph))
        return cudaErrorNotSupported;
    remove_node(&graph->nodes, node);
    for (size_t i = 0; i < graph->nodes.count; i++) {
        graph->nodes.items[i]->place = i;
        remove_node(&graph->nodes.items[i]->after, node);
    }
    free_node(device, node);
    return cudaSuccess;
}

/* ---- Lists. */

/* Adds what `node` contributes to the list, which may be about one node, `subject`. */
static void add_to_list(Handles *list, NodeList which, const Node *node, const Node *subject) {
    bool is_listed = which == LIST_NODES || (which == LIST_ROOTS && node->after.count == 0) ||
                     (which == LIST_DEPENDENTS && has_node(&node->after, subject));
    if (is_listed)
        ARRAY_PUSH(*list, node->handle);
    for (size_t i = 0; i < node->after.count; i++) {
        if (which == LIST_EDGE_STARTS || (which == LIST_DEPENDENCIES && node == subject))
            ARRAY_PUSH(*list, node->after.items[i]->handle);
        else if (which == LIST_EDGE_ENDS)
            ARRAY_PUSH(*list, node->handle);
    }
}

/* The `setting` is a NodeList. As many as there is room for go to the program's array, and the
 * answer is how many there are. */
cudaError_t serve_graph_list(Device *device, const Request *request) {
    const Node *subject = node_find(device, request->node.handle);
    const Graph *graph = subject ? subject->graph : graph_find(device, request->node.graph);
    if (!graph)
        return cudaErrorInvalidValue;
    serve_charge_steps(device, graph->nodes.count);
    Handles list = {0};
    for (size_t i = 0; i < graph->nodes.count; i++)
        add_to_list(&list, (NodeList)request->setting, graph->nodes.items[i], subject);
    uint64_t given = request->node.nodes ? MIN_OF(list.count, request->node.count) : 0;
    link_write(device, (HostRows){request->node.nodes, .own = (uint8_t *)list.items,
                                  .width = given * sizeof(uint64_t), .count = 1});
    free(list.items);
    return ANSWER(device, size_t, list.count);
}
