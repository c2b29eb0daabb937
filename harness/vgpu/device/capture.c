/* Stream capture: work that is put in a stream becomes a node of a graph, and is not done.
 *
 * Each stream in a capture keeps the nodes that its next work would depend on. An event that is
 * recorded there takes a copy of them, and a stream that waits for the event joins the capture
 * and adds them to its own. A call that the capture does not allow fails, and invalidates the
 * capture: all further work in it fails too, and it ends with no graph. Only that first call is
 * reported. */
#include <stdlib.h>

#include "vgpu/device/graphs.h"
#include "vgpu/device/link.h"
#include "vgpu/device/services.h"
#include "vgpu/device/streams.h"

struct Capture {
    uint64_t id;
    Graph *graph;
    bool owns_graph, is_invalidated;
    enum cudaStreamCaptureMode mode;
    uint32_t thread;
    Origin began;
    Streams streams; /* the one that it began in is first */
};

static void add_handles(Handles *set, const Handles *more) {
    for (size_t i = 0; i < more->count; i++) {
        size_t at = 0;
        while (at < set->count && set->items[at] != more->items[i])
            at++;
        if (at == set->count)
            ARRAY_PUSH(*set, more->items[i]);
    }
}

static void join(Capture *capture, Stream *stream, const Handles *nodes) {
    if (!stream->capture) {
        stream->capture = capture;
        stream->captured.count = 0;
        ARRAY_PUSH(capture->streams, stream);
    }
    add_handles(&stream->captured, nodes);
}

/* Unless `keeps_graph`, a graph that the capture made goes with it. */
static void end_capture(Device *device, Capture *capture, bool keeps_graph) {
    Graphs *graphs = device->graphs;
    for (size_t i = 0; i < graphs->captures.count; i++)
        if (graphs->captures.items[i] == capture)
            graphs->captures.items[i] = graphs->captures.items[--graphs->captures.count];
    for (size_t i = 0; i < capture->streams.count; i++)
        capture->streams.items[i]->capture = NULL;
    capture->graph->is_being_captured = false;
    if (!keeps_graph && capture->owns_graph)
        graph_destroy(device, capture->graph);
    free((void *)capture->streams.items);
    free(capture);
}

void captures_free(Graphs *graphs) {
    for (size_t i = 0; i < graphs->captures.count; i++) {
        free((void *)graphs->captures.items[i]->streams.items);
        free(graphs->captures.items[i]);
    }
    free((void *)graphs->captures.items);
}

void capture_note_destroyed(Device *device, Stream *stream) {
    if (stream->capture && stream->capture->streams.items[0] == stream)
        end_capture(device, stream->capture, false);
}

/* ---- Refusals. */

/* Invalidates the capture, and reports the call being served. `problem` follows the call's name
 * in the message. */
static cudaError_t invalidate(Device *device, Capture *capture, cudaError_t status,
                              const char *problem, const char *help) {
    Finding *finding =
        report_begin(&device->report, FINDING_INVALID_CAPTURE, device->call.origin, capture->began);
    capture->is_invalidated = true;
    if (!finding)
        return status;
    SET_FIELD(finding->message, "`%s` %s", device->call.name, problem);
    SET_FIELD(finding->other.label, "the capture began here");
    SET_FIELD(finding->note, "the call returns `%s`, and the capture gives no graph",
              cudaGetErrorName(status));
    SET_FIELD(finding->help, "%s", help);
    report_send(&device->report, finding);
    return status;
}

static cudaError_t invalidate_as_unsupported(Device *device, Capture *capture) {
    return invalidate(
        device, capture, cudaErrorStreamCaptureUnsupported,
        "is not allowed while a stream is being captured",
        "a capture records work without running it: allocate before it begins, and wait for "
        "results after `cudaGraphLaunch`");
}

cudaError_t capture_refuse(Device *device, const Stream *stream) {
    return invalidate_as_unsupported(device, stream->capture);
}

void capture_invalidate(const Stream *stream) {
    if (stream && stream->capture)
        stream->capture->is_invalidated = true;
}

/* Finds a capture that has a stream on that GPU. With `must_block`, the stream must be a
 * blocking one, which the legacy default stream would wait for. */
static Capture *capture_on(const Device *device, uint32_t gpu, bool must_block) {
    for (size_t i = 0; i < device->graphs->captures.count; i++) {
        Capture *capture = device->graphs->captures.items[i];
        for (size_t j = 0; j < capture->streams.count; j++) {
            const Stream *stream = capture->streams.items[j];
            if (stream->gpu == gpu && (stream->is_blocking || !must_block))
                return capture;
        }
    }
    return NULL;
}

/* The capture that forbids this thread such calls as cudaMalloc, if any does. */
static Capture *capture_forbidding(Device *device) {
    enum cudaStreamCaptureMode own_mode = serve_thread(device)->capture_mode;
    for (size_t i = 0; i < device->graphs->captures.count; i++) {
        Capture *capture = device->graphs->captures.items[i];
        bool is_own = capture->thread == device->call.request->thread;
        if (is_own && own_mode != cudaStreamCaptureModeRelaxed &&
            capture->mode != cudaStreamCaptureModeRelaxed)
            return capture;
        if (own_mode == cudaStreamCaptureModeGlobal && capture->mode == cudaStreamCaptureModeGlobal)
            return capture;
    }
    return NULL;
}

static cudaError_t admit_to_stream(Device *device, const Stream *stream, unsigned rules) {
    if (stream->capture && (rules & CAPTURE_CANNOT))
        return capture_refuse(device, stream);
    if (stream->capture && stream->capture->is_invalidated)
        return cudaErrorStreamCaptureInvalidated;
    Capture *blocking = capture_on(device, stream->gpu, true);
    if (stream->kind == STREAM_LEGACY && blocking)
        return invalidate(
            device, blocking, cudaErrorStreamCaptureImplicit,
            "uses the default stream while another stream is being captured",
            "give the captured stream to every launch, and to the `Async` form of every "
            "copy and memset");
    return cudaSuccess;
}

cudaError_t capture_admit(Device *device, const Request *request, unsigned rules) {
    if (device->graphs->captures.count == 0)
        return cudaSuccess;
    const Stream *stream = rules & CAPTURE_IN_STREAM ? stream_find(device, request->stream) : NULL;
    cudaError_t status = stream ? admit_to_stream(device, stream, rules) : cudaSuccess;
    if (status != cudaSuccess)
        return status;
    Capture *objecting = NULL;
    if (rules & CAPTURE_NEEDS_GPU)
        objecting = capture_on(device, device->gpu, false);
    else if (rules & CAPTURE_IS_UNSAFE)
        objecting = capture_forbidding(device);
    return objecting ? invalidate_as_unsupported(device, objecting) : cudaSuccess;
}

/* ---- Work. */

void capture_action(Device *device, Stream *stream, NodeAction action) {
    device->timeline.host += profile.graph_node_call;
    uint64_t node = graph_add(device, stream->capture->graph, action, &stream->captured)->handle;
    stream->captured.count = 0;
    ARRAY_PUSH(stream->captured, node);
}

/* Work that is of no other type, such as a library's, stands for kernels. */
static enum cudaGraphNodeType type_of(const Work *work) {
    if (work->kind == WORK_COPY)
        return work->copy.copy.is_fill ? cudaGraphNodeTypeMemset : cudaGraphNodeTypeMemcpy;
    return work->kind == WORK_HOST_FUNCTION ? cudaGraphNodeTypeHost : cudaGraphNodeTypeKernel;
}

void capture_work(Device *device, Stream *stream, Work work) {
    capture_action(device, stream,
                   (NodeAction){type_of(&work), work, device->call.request->function,
                                .issue = {device->call.origin, stream->gpu}});
}

/* ---- Events. */

static Capture *capture_of(const Device *device, const CapturedRecord *record) {
    for (size_t i = 0; i < device->graphs->captures.count; i++)
        if (device->graphs->captures.items[i]->id == record->capture)
            return device->graphs->captures.items[i];
    return NULL;
}

void capture_record(const Stream *stream, CapturedRecord *record) {
    record->capture = stream->capture->id;
    record->nodes.count = 0;
    add_handles(&record->nodes, &stream->captured);
}

cudaError_t capture_refuse_event(Device *device, const CapturedRecord *record) {
    static const char help[] =
        "in a capture, an event only joins streams. To time a graph or to wait for it, record the "
        "event around `cudaGraphLaunch`";
    Capture *capture = capture_of(device, record);
    if (capture)
        return invalidate(device, capture, cudaErrorCapturedEvent,
                          "is given an event that was recorded in a capture", help);
    return refuse(device, cudaErrorInvalidValue, FINDING_INVALID_CAPTURE, NULL, help,
                  "`%s` is given an event that was last recorded in a capture", device->call.name);
}

cudaError_t capture_wait(Device *device, Stream *stream, const CapturedRecord *record) {
    Capture *capture = capture_of(device, record);
    if (!capture)
        return capture_refuse_event(device, record);
    if (stream->kind == STREAM_LEGACY)
        return invalidate(device, capture, cudaErrorStreamCaptureImplicit,
                          "would bring the default stream into a capture",
                          "use a stream of your own");
    if (stream->capture && stream->capture != capture) {
        capture->is_invalidated = true;
        return invalidate(
            device, stream->capture, cudaErrorStreamCaptureMerge, "would join two captures",
            "begin one capture only: other streams enter it by waiting for its events");
    }
    join(capture, stream, &record->nodes);
    return cudaSuccess;
}

cudaError_t capture_refuse_outside_wait(Device *device, const Stream *stream) {
    return invalidate(
        device, stream->capture, cudaErrorStreamCaptureIsolation,
        "makes captured work wait for an event from outside the capture",
        "first bring the other stream into the capture, by making it wait for an event "
        "that is recorded in this one");
}

/* ---- The services. */

/* The `setting` is the mode. The request's node may name a graph to add to, and nodes of it. */
cudaError_t serve_capture_begin(Device *device, const Request *request) {
    Stream *stream = stream_find(device, request->stream);
    if (!stream)
        return cudaErrorInvalidResourceHandle;
    if (stream->kind == STREAM_LEGACY)
        return refuse(device, cudaErrorStreamCaptureUnsupported, FINDING_INVALID_CAPTURE, NULL,
                      "capture a stream from `cudaStreamCreate`",
                      "the default stream cannot be captured");
    if (stream->capture)
        return cudaErrorIllegalState;
    if ((unsigned)request->setting > cudaStreamCaptureModeRelaxed)
        return cudaErrorInvalidValue;
    Graph *given = graph_find(device, request->node.graph);
    Handles after = {0};
    if (request->node.graph && (!given || given->kind != GRAPH_PLAIN || given->is_being_captured ||
                                !graph_read_nodes(device, given, &request->node, &after))) {
        free(after.items);
        return cudaErrorInvalidValue;
    }
    Capture *capture = alloc_zeroed(1, sizeof *capture);
    *capture = (Capture){.id = ++device->graphs->captures_begun,
                         .graph = given ? given : graph_create(device, GRAPH_PLAIN),
                         .owns_graph = !given,
                         .mode = (enum cudaStreamCaptureMode)request->setting,
                         .thread = request->thread,
                         .began = device->call.origin};
    capture->graph->is_being_captured = true;
    ARRAY_PUSH(device->graphs->captures, capture);
    join(capture, stream, &after);
    free(after.items);
    device->timeline.host += profile.small_call;
    return cudaSuccess;
}

/* Whether the first stream has waited for the last work of each of the others. */
static bool is_joined(Device *device, const Capture *capture) {
    uint64_t mark = graphs_new_mark(device);
    Handles open = {0};
    add_handles(&open, &capture->streams.items[0]->captured);
    while (open.count > 0) {
        Node *node = node_find(device, open.items[--open.count]);
        if (!node || node->mark == mark)
            continue;
        node->mark = mark;
        for (size_t i = 0; i < node->after.count; i++)
            ARRAY_PUSH(open, node->after.items[i]->handle);
    }
    free(open.items);
    for (size_t i = 1; i < capture->streams.count; i++) {
        const Handles *last = &capture->streams.items[i]->captured;
        for (size_t j = 0; j < last->count; j++) {
            const Node *node = node_find(device, last->items[j]);
            if (node && node->mark != mark)
                return false;
        }
    }
    return true;
}

static cudaError_t check_ending(Device *device, Capture *capture) {
    if (capture->mode != cudaStreamCaptureModeRelaxed &&
        capture->thread != device->call.request->thread)
        return invalidate(device, capture, cudaErrorStreamCaptureWrongThread,
                          "ends a capture that another thread began",
                          "only a capture in `cudaStreamCaptureModeRelaxed` may change threads");
    if (capture->is_invalidated)
        return cudaErrorStreamCaptureInvalidated;
    if (!is_joined(device, capture))
        return invalidate(device, capture, cudaErrorStreamCaptureUnjoined,
                          "ends a capture while another stream has work that nothing waits for",
                          "record an event after the last work of each other stream, and make the "
                          "first stream wait for it");
    return cudaSuccess;
}

cudaError_t serve_capture_end(Device *device, const Request *request) {
    Stream *stream = stream_find(device, request->stream);
    ANSWER(device, uint64_t, 0);
    if (!stream)
        return cudaErrorInvalidResourceHandle;
    Capture *capture = stream->capture;
    if (!capture)
        return cudaErrorIllegalState;
    if (capture->streams.items[0] != stream)
        return invalidate(device, capture, cudaErrorStreamCaptureUnmatched,
                          "is not given the stream in which the capture began",
                          "join this stream to that one with an event, and end the capture there");
    cudaError_t status = check_ending(device, capture);
    if (status == cudaSuccess)
        ANSWER(device, uint64_t, capture->graph->handle);
    end_capture(device, capture, status == cudaSuccess);
    return status;
}

/* As many of its last nodes as there is room for go to the program's array. */
cudaError_t serve_capture_describe(Device *device, const Request *request) {
    const Stream *stream = stream_find(device, request->stream);
    if (!stream)
        return cudaErrorInvalidResourceHandle;
    if (stream->kind == STREAM_LEGACY && capture_on(device, stream->gpu, true))
        return cudaErrorStreamCaptureImplicit;
    const Capture *capture = stream->capture;
    if (!capture)
        return ANSWER(device, AnswerCapture, {cudaStreamCaptureStatusNone});
    if (capture->is_invalidated)
        return ANSWER(device, AnswerCapture, {cudaStreamCaptureStatusInvalidated, capture->id});
    const Handles *last = &stream->captured;
    uint64_t given = MIN_OF(last->count, request->node.count);
    link_write(device, (HostRows){request->node.nodes, .own = (uint8_t *)last->items,
                                  .width = given * sizeof(uint64_t), .count = 1});
    return ANSWER(
        device, AnswerCapture,
        {cudaStreamCaptureStatusActive, capture->id, capture->graph->handle, last->count});
}

cudaError_t serve_capture_depend(Device *device, const Request *request) {
    Stream *stream = stream_find(device, request->stream);
    if (!stream)
        return cudaErrorInvalidResourceHandle;
    if (!stream->capture)
        return cudaErrorIllegalState;
    Handles nodes;
    bool are_sound = graph_read_nodes(device, stream->capture->graph, &request->node, &nodes) &&
                     request->flags <= cudaStreamSetCaptureDependencies;
    if (are_sound && request->flags == cudaStreamSetCaptureDependencies)
        stream->captured.count = 0;
    if (are_sound)
        add_handles(&stream->captured, &nodes);
    free(nodes.items);
    return are_sound ? cudaSuccess : cudaErrorInvalidValue;
}

/* The `setting` is the thread's new mode, and the answer its old one. */
cudaError_t serve_capture_mode(Device *device, const Request *request) {
    HostThread *thread = serve_thread(device);
    if ((unsigned)request->setting > cudaStreamCaptureModeRelaxed)
        return cudaErrorInvalidValue;
    ANSWER(device, int, (int)thread->capture_mode);
    thread->capture_mode = (enum cudaStreamCaptureMode)request->setting;
    return cudaSuccess;
}
