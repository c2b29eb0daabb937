/* Finds two events that are meant to time some work, but are recorded in a different stream from
 * it. They then time nothing.
 *
 * All records of events are numbered in the order of issue. After each record, the first launch
 * or copy in every stream is remembered. A pair of events is reported if work was issued between
 * their records, and the second event waits for none of it. */
#include <stdlib.h>

#include "vgpu/device/services.h"
#include "vgpu/device/streams.h"

enum {
    MOST_REMEMBERED = 64
};

void event_spans_note_work(Device *device) {
    EventSpans *spans = &device->event_spans;
    uint64_t handle = device->call.request->stream;
    Stream *stream = stream_find(device, handle);
    if (!stream || stream->capture || !spans->records)
        return;
    /* Only each stream's first work since the latest record need be kept. */
    for (size_t i = spans->firsts.count;
         i > 0 && spans->firsts.items[i - 1].after_record == spans->records; i--)
        if (spans->firsts.items[i - 1].stream == handle)
            return;
    if (spans->firsts.count == MOST_REMEMBERED) {
        spans->forgotten = spans->firsts.items[0].after_record;
        free(spans->firsts.items[0].clock.items);
        for (size_t i = 1; i < MOST_REMEMBERED; i++)
            spans->firsts.items[i - 1] = spans->firsts.items[i];
        spans->firsts.count--;
    }
    ARRAY_PUSH(spans->firsts, (FirstWork){handle, spans->records, stream_now(device, stream),
                                          device->call.origin});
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
    for (size_t i = 0; i < spans->firsts.count; i++) {
        const FirstWork *work = &spans->firsts.items[i];
        if (comes_before(&work->clock, clock)) {
            mark.covered = work->after_record;
        } else {
            mark.missed = work->after_record;
            mark.missed_origin = work->origin;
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
    for (size_t i = 0; i < spans->firsts.count; i++)
        free(spans->firsts.items[i].clock.items);
    free(spans->firsts.items);
}
