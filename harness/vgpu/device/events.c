/* CUDA's events and host functions: marks and calls that wait their turn in a stream. */
#include <stdlib.h>

#include "vgpu/device/graphs.h"
#include "vgpu/device/services.h"
#include "vgpu/device/streams.h"

/* No pointer or small number looks like a handle, and none is given out twice. */
static const uint64_t FIRST_HANDLE = (uint64_t)0xe7e7 << 48;

typedef struct {
    uint64_t handle;
    StreamClock clock; /* empty until it is recorded */
    unsigned flags;
    uint32_t gpu;
    EventMark mark;
    CapturedRecord captured;
} Event;

struct Events {
    ARRAY_OF(Event) live;
    uint64_t made;
    StreamClock host_functions; /* covers all that have been queued */
};

Events *events_create(void) {
    return alloc_zeroed(1, sizeof(Events));
}

static void free_event(const Event *event) {
    free(event->clock.items);
    free(event->captured.nodes.items);
}

void events_free(Events *events) {
    for (size_t i = 0; i < events->live.count; i++)
        free_event(&events->live.items[i]);
    free(events->live.items);
    free(events->host_functions.items);
    free(events);
}

/* Valid until an event is made or destroyed. */
static Event *find(const Device *device, uint64_t handle) {
    for (size_t i = device->events->live.count; i > 0; i--)
        if (device->events->live.items[i - 1].handle == handle)
            return &device->events->live.items[i - 1];
    return NULL;
}

cudaError_t serve_event_create(Device *device, const Request *request) {
    unsigned known = cudaEventBlockingSync | cudaEventDisableTiming | cudaEventInterprocess;
    if (request->flags & ~known)
        return cudaErrorInvalidValue;
    Event event = {.handle = FIRST_HANDLE + device->events->made++,
                   .flags = request->flags,
                   .gpu = device->gpu};
    ARRAY_PUSH(device->events->live, event);
    device->timeline.host += profile.small_call;
    return ANSWER(device, uint64_t, event.handle);
}

cudaError_t serve_event_destroy(Device *device, const Request *request) {
    Event *event = find(device, request->handle);
    if (!event)
        return cudaErrorInvalidResourceHandle;
    free_event(event);
    *event = device->events->live.items[--device->events->live.count];
    return cudaSuccess;
}

bool event_exists(const Device *device, uint64_t handle) {
    return find(device, handle) != NULL;
}

void event_note_record(Device *device, uint64_t handle, const Stream *stream) {
    Event *event = find(device, handle);
    if (!event)
        return;
    free(event->clock.items);
    event->clock = stream_now(device, stream);
    event->captured.capture = 0;
    event->mark = event_spans_mark(device, &event->clock);
}

void event_join_record(const Device *device, uint64_t handle, StreamClock *clock) {
    const Event *event = find(device, handle);
    if (event)
        stream_clock_join(clock, &event->clock);
}

/* With a flag for "external", a record or a wait in a capture is a node of its own. */
static cudaError_t capture_as_node(Device *device, Stream *stream, enum cudaGraphNodeType type) {
    capture_action(device, stream,
                   (NodeAction){type, .work.kind = WORK_EVENT,
                                .event = device->call.request->handle,
                                .issue = {device->call.origin, stream->gpu}});
    return cudaSuccess;
}

cudaError_t serve_event_record(Device *device, const Request *request) {
    Stream *stream = stream_find(device, request->stream);
    Event *event = find(device, request->handle);
    if (!event || !stream)
        return cudaErrorInvalidResourceHandle;
    if (event->gpu != stream->gpu)
        return refuse(device, cudaErrorInvalidResourceHandle, FINDING_INVALID_HANDLE, NULL,
                      "an event belongs to the device that was current when it was created",
                      "an event of device %u is recorded in a stream of device %u", event->gpu,
                      stream->gpu);
    if (stream->capture && request->flags == cudaEventRecordExternal)
        return capture_as_node(device, stream, cudaGraphNodeTypeEventRecord);
    if (stream->capture) {
        capture_record(stream, &event->captured);
        return cudaSuccess;
    }
    device->timeline.host += profile.small_call;
    stream_enqueue(device, stream, (Work){WORK_EVENT});
    event_note_record(device, request->handle, stream);
    return cudaSuccess;
}

cudaError_t serve_stream_wait(Device *device, const Request *request) {
    Stream *stream = stream_find(device, request->stream);
    const Event *event = find(device, request->handle);
    if (!event || !stream)
        return cudaErrorInvalidResourceHandle;
    if (stream->capture && request->flags == cudaEventWaitExternal)
        return capture_as_node(device, stream, cudaGraphNodeTypeWaitEvent);
    if (event->captured.capture)
        return capture_wait(device, stream, &event->captured);
    bool was_recorded = event->clock.count > 0;
    if (stream->capture)
        return was_recorded ? capture_refuse_outside_wait(device, stream) : cudaSuccess;
    device->timeline.host += profile.small_call;
    stream_wait_for(stream, &event->clock);
    stream_enqueue(device, stream, (Work){WORK_EVENT});
    return cudaSuccess;
}

static cudaError_t await_event(Device *device, const Request *request,
                               cudaError_t (*wait)(Device *device, const StreamClock *clock)) {
    const Event *event = find(device, request->handle);
    if (!event)
        return cudaErrorInvalidResourceHandle;
    if (event->captured.capture)
        return capture_refuse_event(device, &event->captured);
    cudaError_t status = capture_admit(device, request, CAPTURE_IS_UNSAFE);
    return status == cudaSuccess ? wait(device, &event->clock) : status;
}

cudaError_t serve_event_synchronize(Device *device, const Request *request) {
    return await_event(device, request, host_wait_for);
}

cudaError_t serve_event_query(Device *device, const Request *request) {
    return await_event(device, request, host_poll);
}

static bool can_time(const Event *event) {
    return event && event->clock.count > 0 && !(event->flags & cudaEventDisableTiming);
}

cudaError_t serve_event_elapsed(Device *device, const Request *request) {
    const Event *start = find(device, request->handle);
    const Event *end = find(device, request->second_handle);
    if (start && start->captured.capture)
        return capture_refuse_event(device, &start->captured);
    if (end && end->captured.capture)
        return capture_refuse_event(device, &end->captured);
    if (!can_time(start) || !can_time(end))
        return cudaErrorInvalidResourceHandle;
    if (start->gpu != end->gpu)
        return refuse(device, cudaErrorInvalidResourceHandle, FINDING_INVALID_HANDLE, NULL,
                      "each device has a clock of its own: time them one by one, or on the host",
                      "`%s` is given events of two devices", device->call.name);
    if (!streams_have_finished(device, &start->clock) ||
        !streams_have_finished(device, &end->clock))
        return refuse(device, cudaErrorNotReady, FINDING_EARLY_TIMER, NULL,
                      "call `cudaEventSynchronize` on the later event first",
                      "`%s` is called before its events have happened", device->call.name);
    event_spans_check(device, &start->mark, &end->mark);
    double seconds =
        streams_end_time(device, &end->clock) - streams_end_time(device, &start->clock);
    device->tally.event_timings++;
    device->tally.event_seconds += seconds;
    return ANSWER(device, float, (float)(1000 * seconds));
}

/* Its `flags` say whether it is a callback, which is told the stream and its status too. */
cudaError_t serve_host_function(Device *device, const Request *request) {
    Stream *stream = stream_find(device, request->stream);
    if (!stream)
        return cudaErrorInvalidResourceHandle;
    if (!request->function)
        return cudaErrorInvalidValue;
    if (stream->capture && request->flags)
        return capture_refuse(device, stream);
    HostFunctionWork call = {request->function, request->address, request->stream,
                             request->flags != 0};
    stream_enqueue(device, stream, (Work){WORK_HOST_FUNCTION, .host_function = call});
    if (!stream->capture)
        events_note_host_function(device, stream);
    return cudaSuccess;
}

void events_note_host_function(Device *device, const Stream *stream) {
    stream_clock_join(&device->events->host_functions, &stream->clock);
}

bool events_have_host_functions(const Device *device) {
    return !streams_have_finished(device, &device->events->host_functions);
}

/* The program seems to be waiting for its host functions, so they are run. That alone orders
 * nothing: the host comes after one only when it reads what that one wrote. */
cudaError_t serve_run_host_functions(Device *device, const Request *request) {
    (void)request;
    queue_run_through(device, &device->events->host_functions);
    return cudaSuccess;
}
