/* Streams and their clocks: what each new piece of work must wait for. */
#include <stdlib.h>

#include "vgpu/device/services.h"
#include "vgpu/device/streams.h"

/* A handle is this and a stream's index. No pointer or small number looks like one. */
static const uint64_t FIRST_HANDLE = (uint64_t)0x57e4 << 48;

void stream_clock_raise(StreamClock *clock, size_t stream, uint32_t position) {
    while (clock->count <= stream)
        ARRAY_PUSH(*clock, 0);
    clock->items[stream] = MAX_OF(clock->items[stream], position);
}

void stream_clock_join(StreamClock *clock, const StreamClock *other) {
    for (size_t i = other->count; i > 0; i--)
        stream_clock_raise(clock, i - 1, other->items[i - 1]);
}

static Stream *stream_at(const Device *device, size_t index) {
    return device->streams.items[index];
}

/* A destroyed stream whose work the host has waited for can stand for a new one. */
static Stream *spare_stream(Device *device) {
    for (size_t i = 0; i < device->streams.count; i++) {
        Stream *stream = stream_at(device, i);
        if (stream->is_destroyed && !stream->capture &&
            streams_have_finished(device, &stream->clock))
            return stream;
    }
    Stream *stream = alloc_zeroed(1, sizeof *stream);
    stream->index = (uint32_t)device->streams.count;
    ARRAY_PUSH(device->streams, stream);
    return stream;
}

Stream *stream_create(Device *device, StreamKind kind) {
    Stream *stream = spare_stream(device);
    stream->kind = kind;
    stream->gpu = device->gpu;
    stream->is_blocking = stream->is_destroyed = false;
    stream->hints = (StreamHints){.sync_policy = -1};
    return stream;
}

void streams_open(Device *device) {
    stream_clock_raise(&stream_create(device, STREAM_HOST)->clock, HOST_STREAM, 1);
    stream_clock_raise(&stream_find(device, 0)->clock, HOST_STREAM, 1);
}

void streams_free(Streams *streams) {
    for (size_t i = 0; i < streams->count; i++) {
        free(streams->items[i]->clock.items);
        free(streams->items[i]->end_times.items);
        free(streams->items[i]->captured.items);
        free(streams->items[i]);
    }
    free((void *)streams->items);
}

/* A default stream is made when it is first used. Until then, `*index` is 0. */
static Stream *default_stream(Device *device, uint32_t *index, StreamKind kind) {
    if (*index == 0) {
        Stream *stream = stream_create(device, kind);
        stream->is_blocking = kind == STREAM_PER_THREAD;
        *index = stream->index;
    }
    return stream_at(device, *index);
}

Stream *stream_find(Device *device, uint64_t handle) {
    if (!handle || handle == (uintptr_t)cudaStreamLegacy)
        return default_stream(device, &device->gpus[device->gpu].legacy_stream, STREAM_LEGACY);
    if (handle == (uintptr_t)cudaStreamPerThread)
        return default_stream(device, &serve_thread(device)->own_streams[device->gpu],
                              STREAM_PER_THREAD);
    uint64_t index = handle - FIRST_HANDLE;
    if (index >= device->streams.count)
        return NULL;
    Stream *stream = stream_at(device, index);
    return stream->kind == STREAM_CREATED && !stream->is_destroyed ? stream : NULL;
}

/* On each GPU, the legacy default stream and the blocking streams wait for each other. */
StreamClock stream_now(const Device *device, const Stream *stream) {
    const VirtualGpu *gpu = &device->gpus[stream->gpu];
    StreamClock clock = {0};
    stream_clock_join(&clock, &stream->clock);
    stream_clock_join(&clock, &stream_at(device, HOST_STREAM)->clock);
    stream_clock_join(&clock, &gpu->fence);
    if (stream->is_blocking && gpu->legacy_stream)
        stream_clock_join(&clock, &stream_at(device, gpu->legacy_stream)->clock);
    if (stream->kind != STREAM_LEGACY)
        return clock;
    for (size_t i = 0; i < device->streams.count; i++) {
        const Stream *other = stream_at(device, i);
        if (other->is_blocking && other->gpu == stream->gpu)
            stream_clock_join(&clock, &other->clock);
    }
    return clock;
}

StreamClock streams_now_on(const Device *device, uint32_t gpus) {
    StreamClock clock = {0};
    for (size_t i = HOST_STREAM + 1; i < device->streams.count; i++) {
        const Stream *stream = stream_at(device, i);
        if (!device->uses_several_gpus) /* every stream is wanted, so no join is needed */
            stream_clock_raise(&clock, i, stream_issued(stream));
        else if (gpus >> stream->gpu & 1)
            stream_clock_join(&clock, &stream->clock);
    }
    return clock;
}

void stream_wait_for(Stream *stream, const StreamClock *clock) {
    stream_clock_join(&stream->clock, clock);
}

void stream_enqueue(Device *device, Stream *stream, Work work) {
    if (stream->capture)
        capture_work(device, stream, work);
    else
        queue_add(device, stream, work, (Issue){device->call.origin, stream->gpu});
}

double streams_end_time(const Device *device, const StreamClock *clock) {
    double end = 0;
    for (size_t i = HOST_STREAM + 1; i < clock->count; i++)
        if (clock->items[i] > 0)
            end = MAX_OF(end, stream_at(device, i)->end_times.items[clock->items[i] - 1]);
    return end;
}

uint64_t streams_unfinished(const Device *device) {
    const StreamClock *host = &stream_at(device, HOST_STREAM)->clock;
    uint64_t count = 0;
    for (size_t i = HOST_STREAM + 1; i < device->streams.count; i++)
        count += stream_issued(stream_at(device, i)) - stream_clock_at(host, i);
    return count;
}

bool streams_have_run(const Device *device, const StreamClock *clock) {
    for (size_t i = HOST_STREAM + 1; i < clock->count; i++)
        if (clock->items[i] > stream_at(device, i)->end_times.count)
            return false;
    return true;
}

bool streams_have_finished(const Device *device, const StreamClock *clock) {
    for (size_t i = HOST_STREAM + 1; i < clock->count; i++)
        if (clock->items[i] > stream_clock_at(&stream_at(device, HOST_STREAM)->clock, i))
            return false;
    return true;
}

/* ---- The services. */

static int nearest_priority(int wanted) {
    return MAX_OF(MIN_OF(wanted, 0), DEVICE_HIGHEST_PRIORITY);
}

/* The request's `value` is its priority. */
cudaError_t serve_stream_create(Device *device, const Request *request) {
    if (request->flags > cudaStreamNonBlocking)
        return cudaErrorInvalidValue;
    Stream *stream = stream_create(device, STREAM_CREATED);
    stream->hints.priority = nearest_priority(request->value);
    stream->is_blocking = !(request->flags & cudaStreamNonBlocking);
    device->timeline.host += profile.copy_call;
    return ANSWER(device, uint64_t, FIRST_HANDLE + stream->index);
}

cudaError_t serve_stream_destroy(Device *device, const Request *request) {
    Stream *stream = stream_find(device, request->stream);
    if (!stream || stream->kind != STREAM_CREATED)
        return cudaErrorInvalidResourceHandle;
    capture_note_destroyed(device, stream);
    stream->is_destroyed = true;
    device->timeline.host += profile.small_call;
    return cudaSuccess;
}

cudaError_t serve_stream_describe(Device *device, const Request *request) {
    const Stream *stream = stream_find(device, request->stream);
    if (!stream)
        return cudaErrorInvalidResourceHandle;
    bool blocks = stream->is_blocking || stream->kind == STREAM_LEGACY;
    return ANSWER(device, AnswerStream,
                  {.hints = stream->hints,
                   .flags = blocks ? 0 : cudaStreamNonBlocking,
                   .gpu = (int)stream->gpu,
                   .id = stream->index});
}

cudaError_t serve_stream_set_hints(Device *device, const Request *request) {
    Stream *stream = stream_find(device, request->stream);
    if (!stream)
        return cudaErrorInvalidResourceHandle;
    stream->hints = request->hints;
    stream->hints.priority = nearest_priority(request->hints.priority);
    return cudaSuccess;
}
