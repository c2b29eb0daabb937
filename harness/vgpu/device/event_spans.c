/* Finds two events that are meant to time some work, and are recorded in another stream than that
 * work's. They then time nothing: work was issued between them, and none of it comes before the
 * second. */
#include <stdlib.h>

#include "vgpu/device/services.h"
#include "vgpu/device/streams.h"

enum {
    MOST_RUNS = 64
};

void event_spans_note_work(Device *device) {
    EventSpans *spans = &device->event_spans;
    uint64_t handle = device->call.request->stream;
    Stream *stream = stream_find(device, handle);
    if (!stream || stream->capture || !spans->records)
        return;
    /* Only each stream's first work since the latest record need be kept. */
    for (size_t i = spans->runs.count;
         i > 0 && spans->runs.items[i - 1].after_record == spans->records; i--)
        if (spans->runs.items[i - 1].stream == handle)
            return;
    if (spans->runs.count == MOST_RUNS) {
        spans->forgotten = spans->runs.items[0].after_record;
        free(spans->runs.items[0].clock.items);
        for (size_t i = 1; i < MOST_RUNS; i++)
            spans->runs.items[i - 1] = spans->runs.items[i];
        spans->runs.count--;
    }
    ARRAY_PUSH(spans->runs,
               (WorkRun){handle, spans->records, stream_now(device, stream), device->call.origin});
}

static bool comes_before(const StreamClock *work, const StreamClock *event) {
    for (size_t stream = 1; stream < work->count; stream++)
        if (work->items[stream] > stream_clock_at(event, stream))
            return false;
    return true;
}

EventMark event_spans_mark(Device *device, const StreamClock *clock) {
    EventSpans *spans = &device->event_spans;
    EventMark mark = {.record = ++spans->records, .covered = spans->forgotten};
    for (const WorkRun *run = spans->runs.items; run < spans->runs.items + spans->runs.count;
         run++) {
        if (comes_before(&run->clock, clock)) {
            mark.covered = run->after_record;
        } else {
            mark.missed = run->after_record;
            mark.missed_origin = run->origin;
        }
    }
    return mark;
}

void event_spans_check(Device *device, const EventMark *start, const EventMark *end) {
    if (end->missed < start->record || end->covered >= start->record)
        return;
    Finding *finding =
        report_begin(&device->report, FINDING_EARLY_TIMER, device->call.origin, end->missed_origin);
    if (!finding)
        return;
    SET_FIELD(finding->message, "these events do not time the work that was issued between them: "
                                "it is in another stream");
    SET_FIELD(finding->other.label, "issued here");
    SET_FIELD(finding->help, "record both events in the stream that does the work: "
                             "`cudaEventRecord(event, stream)`");
    report_send(&device->report, finding);
}

void event_spans_free(EventSpans *spans) {
    for (size_t i = 0; i < spans->runs.count; i++)
        free(spans->runs.items[i].clock.items);
    free(spans->runs.items);
}
