/* Streams, and the queue of work that has not been done yet.
 *
 * Order is kept with vector clocks. Each stream numbers its work from 1, and a StreamClock has
 * one entry for each stream. The clock {5, 0, 2} "covers" the first two pieces of work in stream
 * 2, and none in stream 1: it says that they happen before whatever has this clock. Stream 0
 * stands for the host. All of the program's threads share it, so what one has waited for counts
 * for them all.
 *
 * Every clock is transitively closed: if it covers some work, it covers all that this work waits
 * for. The queue is in the order of issue, so doing the work that a clock covers, in that order,
 * is always right.
 *
 * Work has "run" once the device has done it, and has "finished" only once the host has waited
 * for it too. Host code that uses the result of unfinished work has a race. */
#ifndef VGPU_DEVICE_STREAMS_H
#define VGPU_DEVICE_STREAMS_H

#include "vgpu/device/state.h"
#include "vgpu/device/work.h"

/* ---- streams.c */

void stream_clock_raise(StreamClock *clock, size_t stream, uint32_t position);
void stream_clock_join(StreamClock *clock, const StreamClock *other);

static inline uint32_t stream_issued(const Stream *stream) {
    return stream_clock_at(&stream->clock, stream->index);
}

void streams_open(Device *device);
void streams_free(Streams *streams);
/* Makes a non-blocking stream on the current GPU. */
Stream *stream_create(Device *device, StreamKind kind);
/* Null if the handle is not a stream's. The default streams are the current GPU's. */
Stream *stream_find(Device *device, uint64_t handle);
/* Queues the work, or adds it to the graph that the stream is being captured into. It takes over
 * what the work points to. */
void stream_enqueue(Device *device, Stream *stream, Work work);
/* What the next work in the stream would wait for. Free its items. */
StreamClock stream_now(const Device *device, const Stream *stream);
/* All that has been issued to a set of GPUs, with a bit for each. Free its items. */
StreamClock streams_now_on(const Device *device, uint32_t gpus);
void stream_wait_for(Stream *stream, const StreamClock *clock);
bool streams_have_run(const Device *device, const StreamClock *clock);
bool streams_have_finished(const Device *device, const StreamClock *clock);
/* The modelled time at which the work that the clock covers ended. It must all have run. */
double streams_end_time(const Device *device, const StreamClock *clock);
/* Launches and copies that the host has not waited for. */
uint64_t streams_unfinished(const Device *device);

/* ---- queue.c: work is done only when something waits for it. */

/* How a piece of work came to be queued. */
typedef struct {
    Origin origin;
    uint32_t gpu;
    double head_start; /* modelled seconds of its start that overlap the work before it */
} Issue;

WorkQueue *queue_create(void);
void queue_free(WorkQueue *queue);
/* It takes over what the work points to. */
void queue_add(Device *device, Stream *stream, Work work, Issue issue);
/* The pieces of work that have not ended, including a kernel that is suspended. */
size_t queue_length(const Device *device);
/* Whether queued work is being carried out. */
bool queue_is_running(const Device *device);
/* Whether a kernel has begun and not ended. Only the polling host then runs beside it. */
bool queue_is_in_kernel(const Device *device);
/* Where the work that is being done, or was done last, had been issued. */
const Origin *queue_running_origin(const Device *device);
/* Lets the device do what is queued, without the host having waited for it. */
void queue_run_all(Device *device);
/* The same, for only the work that the clock covers. */
void queue_run_through(Device *device, const StreamClock *clock);
/* The same, for a host that only polls: a kernel which waits for the host is left suspended. With
 * no clock, it is for all the work. */
void queue_run_for_poll(Device *device, const StreamClock *clock);
/* The running kernel can get no further by itself: see Executor.on_stall. */
void queue_on_stall(Worker *worker);
/* Host code has written memory that the unfinished kernel may be waiting for. */
void queue_note_host_write(Device *device);

/* ---- host_waits.c */

/* The host has seen, by polling memory or from a host function, that the work which has run is
 * done. */
void host_learns_of_finished_work(Device *device);
/* These give the sticky error, if the work has caused one. */
cudaError_t host_wait_for(Device *device, const StreamClock *clock);
cudaError_t host_wait_for_stream(Device *device, const Stream *stream);
cudaError_t host_wait_for_gpu(Device *device, uint32_t gpu);
cudaError_t host_wait_for_device(Device *device); /* for every GPU */
/* For cudaStreamQuery and cudaEventQuery. The first query says "not ready", and the second lets
 * the work finish, so that a loop which polls comes to an end. */
cudaError_t host_poll(Device *device, const StreamClock *clock);
/* Announces that host code, which findings call `who`, is about to use memory. */
void host_begin_task(Device *device, const char *who);
/* What host code does from now on comes after all that it has issued or released. */
void host_end_task(Device *device);

#endif
