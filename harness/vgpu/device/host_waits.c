/* Synchronisation. The host has a vector clock like any stream (streams.h). To wait for work is
 * to run it, and then to join its clock into the host's. */
#include <stdlib.h>

#include "vgpu/device/services.h"
#include "vgpu/device/streams.h"

static StreamClock *host_clock(const Device *device) {
    return &device->streams.items[HOST_STREAM]->clock;
}

/* The work that the clock covers has been done. */
static cudaError_t finish_wait(Device *device, const StreamClock *clock) {
    double call = streams_have_finished(device, clock) ? 0 : profile.wait_call;
    stream_clock_join(host_clock(device), clock);
    device->host.task = NULL;
    device->timeline.host = MAX_OF(device->timeline.host, streams_end_time(device, clock)) + call;
    printf_flush(device);
    return device->sticky;
}

/* The model hands out the device's engines in the order in which work is done. A timed run looks
 * for no races, so there that order is the one in which the work was issued. */
static const StreamClock *work_to_run(const Device *device, const StreamClock *awaited) {
    return device->options.mode == RUN_SAMPLED ? NULL : awaited;
}

cudaError_t host_wait_for(Device *device, const StreamClock *clock) {
    uint64_t kernels_before = device->kernels_ended;
    queue_run_through(device, work_to_run(device, clock));
    device->tally.host_waits += device->kernels_ended != kernels_before;
    return finish_wait(device, clock);
}

static cudaError_t wait_and_free(Device *device, StreamClock clock) {
    cudaError_t status = host_wait_for(device, &clock);
    free(clock.items);
    return status;
}

cudaError_t host_wait_for_stream(Device *device, const Stream *stream) {
    if (!stream)
        return cudaErrorInvalidResourceHandle;
    return wait_and_free(device, stream_now(device, stream));
}

cudaError_t host_wait_for_gpu(Device *device, uint32_t gpu) {
    return wait_and_free(device, streams_now_on(device, 1U << gpu));
}

cudaError_t host_wait_for_device(Device *device) {
    return wait_and_free(device, streams_now_on(device, UINT32_MAX));
}

cudaError_t host_poll(Device *device, const StreamClock *clock) {
    host_timers_excuse(device);
    if (!streams_have_finished(device, clock) && !device->host.has_polled) {
        device->host.has_polled = true;
        return cudaErrorNotReady;
    }
    uint64_t kernels_before = device->kernels_ended;
    queue_run_for_poll(device, work_to_run(device, clock));
    device->tally.host_waits += device->kernels_ended != kernels_before;
    if (!streams_have_run(device, clock))
        return cudaErrorNotReady;
    return finish_wait(device, clock);
}

void host_learns_of_finished_work(Device *device) {
    for (size_t i = HOST_STREAM + 1; i < device->streams.count; i++)
        stream_clock_raise(host_clock(device), i,
                           (uint32_t)device->streams.items[i]->end_times.count);
    device->host.task = NULL;
    device->timeline.host =
        MAX_OF(device->timeline.host, streams_end_time(device, host_clock(device)));
}

void host_begin_task(Device *device, const char *who) {
    if (queue_is_running(device) || device->host.task == who)
        return;
    Task task = {.stream = HOST_STREAM,
                 .position = host_clock(device)->items[HOST_STREAM],
                 .after = *host_clock(device),
                 .what = who,
                 .is_harness = !device->is_in_part && !device_runs_whole_program(device)};
    ANNOUNCE(device->executor, task_begins, &task);
    device->host.task = who;
}

void host_end_task(Device *device) {
    host_clock(device)->items[HOST_STREAM]++;
    device->host.task = NULL;
}

cudaError_t serve_stream_synchronize(Device *device, const Request *request) {
    return host_wait_for_stream(device, stream_find(device, request->stream));
}

cudaError_t serve_stream_query(Device *device, const Request *request) {
    const Stream *stream = stream_find(device, request->stream);
    return stream ? host_poll(device, &stream->clock) : cudaErrorInvalidResourceHandle;
}

cudaError_t serve_synchronize(Device *device, const Request *request) {
    (void)request;
    return host_wait_for_gpu(device, device->gpu);
}
