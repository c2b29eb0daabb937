/* Executable graphs: making one of a graph, updating it, and launching it.
 *
 * The checkers and the model know only streams, so a launch lays the nodes out on streams. A node
 * may follow another in a stream only if it depends on it anyway. Where no stream allows that, the
 * graph gets one more of its own, called a branch. So two nodes are ordered exactly when a path of
 * edges joins them, and a graph that is one chain needs only the stream that it is launched in. */
#include <stdlib.h>

#include "vgpu/device/graphs.h"
#include "vgpu/device/services.h"
#include "vgpu/device/streams.h"

enum {
    /* Past this, branches are shared, which can hide a race but never invents one. */
    MOST_BRANCHES = 64,
    STEPS_FOR_A_NODE = 100, /* queueing one takes about as long as this many warp instructions */
};

/* ---- Instantiating. */

/* Sorts the nodes topologically, by depth-first search: each is listed once all that it depends
 * on are listed. Returns false if the edges form a cycle. */
static bool sort_nodes(Device *device, Graph *graph) {
    typedef struct {
        Node *node;
        size_t next_edge;
    } Step;
    uint64_t open_mark = graphs_new_mark(device);
    uint64_t listed_mark = graphs_new_mark(device);
    ARRAY_OF(Step) path = {0};
    bool has_cycle = false;
    for (size_t i = 0; i < graph->nodes.count && !has_cycle; i++) {
        if (graph->nodes.items[i]->mark != listed_mark)
            ARRAY_PUSH(path, (Step){graph->nodes.items[i]});
        while (path.count > 0 && !has_cycle) {
            Step *step = &ARRAY_LAST(path);
            step->node->mark = open_mark;
            if (step->next_edge == step->node->after.count) {
                step->node->mark = listed_mark;
                ARRAY_PUSH(graph->sorted, step->node);
                path.count--;
                continue;
            }
            Node *earlier = step->node->after.items[step->next_edge++];
            has_cycle = earlier->mark == open_mark;
            if (earlier->mark != listed_mark)
                ARRAY_PUSH(path, (Step){earlier});
        }
    }
    free(path.items);
    return !has_cycle;
}

static bool sort_with_children(Device *device, Graph *graph) {
    for (size_t i = 0; i < graph->nodes.count; i++) {
        Graph *child = graph->nodes.items[i]->action.child;
        if (child && !sort_with_children(device, child))
            return false;
    }
    return sort_nodes(device, graph);
}

static double count_nodes(const Graph *graph) {
    double count = (double)graph->nodes.count;
    for (size_t i = 0; i < graph->nodes.count; i++)
        if (graph->nodes.items[i]->action.child)
            count += count_nodes(graph->nodes.items[i]->action.child);
    return count;
}

/* The request's `size` has the flags. */
cudaError_t serve_graph_instantiate(Device *device, const Request *request) {
    Graph *graph = graph_find(device, request->node.graph);
    if (!graph)
        return cudaErrorInvalidValue;
    if (request->size & cudaGraphInstantiateFlagDeviceLaunch)
        report_unsupported(&device->report, "a graph that kernels launch", device->call.origin);
    if (graph_has_memory_nodes(graph) && graph_find_executable(device, graph->instance))
        return refuse(device, cudaErrorNotSupported, FINDING_REFUSED_CALL, NULL,
                      "destroy the other executable graph first",
                      "a graph that allocates or frees memory is instantiated twice");
    Graph *executable = graph_copy(device, graph, GRAPH_EXECUTABLE, 0);
    if (!sort_with_children(device, executable)) {
        graph_destroy(device, executable);
        ANSWER(device, AnswerInstance, {.has_cycle = true});
        return refuse(device, cudaErrorInvalidValue, FINDING_REFUSED_CALL, NULL,
                      "`cudaGraphAddDependencies` takes the earlier node first",
                      "`%s` is given a graph whose edges form a cycle", device->call.name);
    }
    executable->flags = request->size;
    graph->instance = executable->handle;
    device->timeline.host += profile.copy_call + profile.graph_node_setup * count_nodes(graph);
    return ANSWER(device, AnswerInstance, {executable->handle});
}

cudaError_t serve_executable_flags(Device *device, const Request *request) {
    const Graph *executable = graph_find_executable(device, request->node.graph);
    if (!executable)
        return cudaErrorInvalidValue;
    return ANSWER(device, uint64_t, executable->flags & ~(uint64_t)cudaGraphInstantiateFlagUpload);
}

/* Launches that are still queued have their own copies of the work, so they are not affected. */
cudaError_t serve_executable_destroy(Device *device, const Request *request) {
    Graph *executable = graph_find_executable(device, request->node.graph);
    if (!executable)
        return cudaErrorInvalidValue;
    graph_destroy(device, executable);
    return cudaSuccess;
}

/* ---- Updating. Nodes are paired in the order in which they were added. */

static bool have_same_edges(const Node *old, const Node *newer) {
    if (old->after.count != newer->after.count)
        return false;
    for (size_t i = 0; i < old->after.count; i++)
        if (old->after.items[i]->place != newer->after.items[i]->place)
            return false;
    return true;
}

static cudaGraphExecUpdateResultInfo compare(const Graph *old, const Graph *newer) {
    cudaGraphExecUpdateResultInfo found = {cudaGraphExecUpdateSuccess};
    if (old->nodes.count != newer->nodes.count)
        found.result = cudaGraphExecUpdateErrorTopologyChanged;
    for (size_t i = 0; i < old->nodes.count && found.result == cudaGraphExecUpdateSuccess; i++) {
        const Node *was = old->nodes.items[i];
        const Node *node = newer->nodes.items[i];
        if (!have_same_edges(was, node))
            found.result = cudaGraphExecUpdateErrorTopologyChanged;
        else if (was->action.type != node->action.type)
            found.result = cudaGraphExecUpdateErrorNodeTypeChanged;
        else if (was->action.child)
            found = compare(was->action.child, node->action.child);
        if (found.result != cudaGraphExecUpdateSuccess && !found.errorNode)
            found.errorNode = address_as_pointer(node->handle);
    }
    return found;
}

static void take_actions(Device *device, Graph *old, const Graph *newer) {
    for (size_t i = 0; i < old->nodes.count; i++) {
        NodeAction *action = &old->nodes.items[i]->action;
        const NodeAction *wanted = &newer->nodes.items[i]->action;
        if (action->child) {
            take_actions(device, action->child, wanted->child);
            continue;
        }
        node_action_free(device, action);
        *action = *wanted;
        action->work = work_copy(&wanted->work);
    }
}

cudaError_t graph_update(Device *device, Graph *executable, const Graph *newer,
                         cudaGraphExecUpdateResultInfo *result) {
    double nodes = count_nodes(executable);
    serve_charge_steps(device, (uint64_t)nodes);
    *result = compare(executable, newer);
    if (result->result != cudaGraphExecUpdateSuccess)
        return cudaErrorGraphExecUpdateFailure;
    take_actions(device, executable, newer);
    device->timeline.host += profile.graph_node_update * nodes;
    return cudaSuccess;
}

/* The request's `handle` is the newer graph. */
cudaError_t serve_executable_update(Device *device, const Request *request) {
    Graph *executable = graph_find_executable(device, request->node.graph);
    const Graph *newer = graph_find(device, request->handle);
    cudaGraphExecUpdateResultInfo result = {cudaGraphExecUpdateError};
    cudaError_t status = cudaErrorInvalidValue;
    if (executable && newer)
        status = graph_update(device, executable, newer, &result);
    serve_answer(device, &result, sizeof result);
    return status;
}

/* ---- Launching. */

typedef struct {
    Device *device;
    Graph *executable;
    Stream *stream;
    const LaunchWork *last_kernel;
    size_t nodes_queued;
} GraphLaunch;

static bool is_idle_after(const Stream *stream, const StreamClock *clock) {
    return stream_issued(stream) <= stream_clock_at(clock, stream->index);
}

/* A stream for work that comes after the clock, and after nothing else. */
static Stream *stream_after(GraphLaunch *launch, const StreamClock *clock) {
    Streams *branches = &launch->executable->branches;
    Stream *chosen = is_idle_after(launch->stream, clock) ? launch->stream : NULL;
    for (size_t i = 0; !chosen && i < branches->count; i++)
        if (is_idle_after(branches->items[i], clock))
            chosen = branches->items[i];
    if (!chosen && branches->count == MOST_BRANCHES)
        chosen = branches->items[launch->nodes_queued % MOST_BRANCHES];
    if (!chosen) {
        chosen = stream_create(launch->device, STREAM_BRANCH);
        ARRAY_PUSH(*branches, chosen);
    }
    chosen->gpu = launch->stream->gpu;
    stream_wait_for(chosen, clock);
    return chosen;
}

/* The GPU has the whole graph, so it prepares a node while those before it run. */
static void queue_work(GraphLaunch *launch, const NodeAction *action, bool is_root,
                       StreamClock *clock) {
    Device *device = launch->device;
    Issue issue = action->issue;
    issue.head_start = is_root ? 0 : profile.kernel_start - profile.graph_node_start;
    if (action->work.kind == WORK_COPY)
        copy_charge_replay(device, &action->work.copy);
    if (action->work.kind == WORK_BLAS || action->work.kind == WORK_RANDOM)
        serve_charge_steps(device, action->work.library.steps);
    if (action->work.kind == WORK_LAUNCH)
        launch->last_kernel = &action->work.launch;
    graph_memory_note_queued(device, &action->work);
    Stream *stream = stream_after(launch, clock);
    queue_add(device, stream, work_copy(&action->work), issue);
    launch->nodes_queued++;
    stream_clock_join(clock, &stream->clock);
    if (action->type == cudaGraphNodeTypeEventRecord)
        event_note_record(device, action->event, stream);
    if (action->type == cudaGraphNodeTypeHost)
        events_note_host_function(device, stream);
}

/* Each of these two takes the clock of all that comes before, and adds its own work to it. */
static void queue_graph(GraphLaunch *launch, const Graph *graph, StreamClock *clock);

static void queue_node(GraphLaunch *launch, const Node *node, StreamClock *clock) {
    const NodeAction *action = &node->action;
    serve_charge_steps(launch->device, STEPS_FOR_A_NODE + node->after.count);
    if (action->child)
        queue_graph(launch, action->child, clock);
    else if (action->type == cudaGraphNodeTypeWaitEvent)
        event_join_record(launch->device, action->event, clock);
    else if (action->type != cudaGraphNodeTypeEmpty && !node->is_disabled)
        queue_work(launch, action, node->after.count == 0, clock);
}

static void queue_graph(GraphLaunch *launch, const Graph *graph, StreamClock *clock) {
    StreamClock *ends = alloc_zeroed(graph->nodes.count + 1, sizeof *ends);
    for (size_t i = 0; i < graph->sorted.count; i++) {
        const Node *node = graph->sorted.items[i];
        StreamClock *own = &ends[node->place];
        stream_clock_join(own, clock);
        for (size_t j = 0; j < node->after.count; j++)
            stream_clock_join(own, &ends[node->after.items[j]->place]);
        queue_node(launch, node, own);
    }
    for (size_t i = 0; i < graph->nodes.count; i++) {
        stream_clock_join(clock, &ends[i]);
        free(ends[i].items);
    }
    free(ends);
}

static void upload(Device *device, Graph *executable) {
    if (!executable->is_uploaded)
        device->timeline.host += profile.graph_node_setup * count_nodes(executable);
    executable->is_uploaded = true;
}

cudaError_t serve_graph_upload(Device *device, const Request *request) {
    Graph *executable = graph_find_executable(device, request->node.graph);
    if (!executable)
        return cudaErrorInvalidValue;
    if (!stream_find(device, request->stream))
        return cudaErrorInvalidResourceHandle;
    upload(device, executable);
    return cudaSuccess;
}

/* A launch comes after the graph's own launch before it, whichever stream that was in. */
cudaError_t serve_graph_launch(Device *device, const Request *request) {
    GraphLaunch launch = {device, graph_find_executable(device, request->node.graph),
                          stream_find(device, request->stream)};
    if (!launch.executable)
        return refuse(device, cudaErrorInvalidValue, FINDING_INVALID_LAUNCH, NULL,
                      "did `cudaGraphInstantiate` succeed, and has the result been destroyed?",
                      "`%s` is not given an executable graph", device->call.name);
    if (!launch.stream)
        return cudaErrorInvalidResourceHandle;
    cudaError_t status = graph_memory_check(device, launch.executable);
    if (status != cudaSuccess)
        return status;
    upload(device, launch.executable);
    device->timeline.host += profile.graph_launch_call;
    printf_flush(device);
    host_timers_conclude(device);

    StreamClock clock = stream_now(device, launch.stream);
    stream_clock_join(&clock, &launch.executable->launched);
    queue_graph(&launch, launch.executable, &clock);
    stream_wait_for(launch.stream, &clock);
    free(launch.executable->launched.items);
    launch.executable->launched = clock;
    if (launch.last_kernel)
        launch_note_queued(device, launch.last_kernel, launch.stream);
    else
        event_spans_note_work(device);
    return cudaSuccess;
}
