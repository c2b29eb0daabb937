/* Calls a part on a real GPU, with or without the clock. docs/timing.md has the reasons.
 *
 * A timed call is warmed up on the previous call's arrays, so the part first sees new data with the
 * clock running. The L2 cache is flushed before the clock starts, and the clock stops only when the
 * whole device is idle. The outputs are then copied at once, so that no work can be left for
 * later. */
#include <string.h>
#include <unistd.h>

#include "runner/entry.h"
#include "runner/runner.h"
#include "support/clock.h"
#include "wire/marks.h"

enum {
    NO_MARKS = -1
};

/* A call that takes longer than this gains nothing from a warm-up. */
static const double LONG_SECONDS = 0.05;

/* What lasts from one timed call to the next. */
static struct {
    RunnerCall earlier; /* the last one's arrays, for the warm-up; its `part` is null without any */
    void *cache_filler;
    size_t cache_filler_bytes;
    cudaStream_t stream;
} bench;

typedef struct {
    int marks;
    CallStatus *status;
    double start, seconds;
} Lap;

/* While a timed call with LAB_TIMED runs, the lap whose clock its stub starts and stops; else
 * null. */
static Lap *marked_lap;

static void set_up_bench(void) {
    runner_check(cudaStreamCreateWithFlags(&bench.stream, cudaStreamNonBlocking), "make a stream");
    int cache_bytes = 0;
    runner_check(cudaDeviceGetAttribute(&cache_bytes, cudaDevAttrL2CacheSize, 0), "ask the device");
    bench.cache_filler_bytes = 3 * (size_t)cache_bytes;
    runner_check(cudaMalloc(&bench.cache_filler, bench.cache_filler_bytes), "flush the cache");
}

static void flush_cache(CallStatus *status) {
    /* Lines that were marked to persist would outlive the flush. Older cards have none. */
    if (cudaCtxResetPersistingL2Cache() != cudaSuccess)
        cudaGetLastError();
    runner_note_status(status, cudaMemset(bench.cache_filler, 0, bench.cache_filler_bytes));
    runner_note_status(status, cudaDeviceSynchronize());
}

static void mark(int marks) {
    if (marks != NO_MARKS && !marks_send(marks))
        runner_fault("mark the time", "the judge's socket has gone");
}

static void start_clock(Lap *lap) {
    flush_cache(lap->status);
    mark(lap->marks);
    lap->start = clock_seconds();
}

/* The sync is of the whole device, so work left on any stream is counted. */
static void stop_clock(Lap *lap) {
    cudaError_t finished = cudaDeviceSynchronize();
    lap->seconds = clock_seconds() - lap->start;
    mark(lap->marks);
    runner_note_status(lap->status, finished);
}

void runner_mark_time(bool begins) {
    if (!marked_lap || begins)
        cudaDeviceSynchronize(); /* an error stays, for the next sync to find */
    if (marked_lap && begins)
        start_clock(marked_lap);
    else if (marked_lap)
        stop_clock(marked_lap);
}

static double time_once(const RunnerCall *call, CallResult *result, int marks) {
    Lap lap = {marks, &result->afterwards};
    if (call->request.has_timed_statements)
        marked_lap = &lap;
    else
        start_clock(&lap);
    cudaError_t returned = (cudaError_t)call->part->call(call->values);
    if (marked_lap)
        runner_note_status(lap.status, cudaDeviceSynchronize());
    else
        stop_clock(&lap);
    marked_lap = NULL;
    runner_note_status(&result->returned, returned);
    return lap.seconds;
}

/* Copies the outputs without waiting for any stream. It starts with the elements that a kernel
 * would write last, so that work which is still running gives a wrong answer. */
static void take_arrays_at_once(RunnerCall *call) {
    enum {
        PIECE_BYTES = 1 << 22
    };
    CallStatus *status = &call->result.afterwards;
    for (size_t i = call->request.argument_count; i-- > 0;) {
        const CallArgument *argument = &call->request.arguments[i];
        if (!call_comes_back(argument))
            continue;
        size_t end = call_array_bytes(argument);
        call->after[i] = runner_allocate(end);
        while (end > 0) {
            size_t size = MIN_OF(end, (size_t)PIECE_BYTES);
            end -= size;
            runner_note_status(status, cudaMemcpyAsync((char *)call->after[i] + end,
                                                       (char *)call->values[i] + end, size,
                                                       cudaMemcpyDefault, bench.stream));
        }
    }
    runner_note_status(status, cudaStreamSynchronize(bench.stream));
}

static void keep_for_warm_up(RunnerCall *call) {
    runner_release_arrays(&bench.earlier);
    bench.earlier =
        (RunnerCall){.request = call->request, .result = call->result, .part = call->part};
    memcpy(bench.earlier.values, call->values, sizeof call->values);
    memcpy(bench.earlier.before, call->before, sizeof call->before);
    memset(call->values, 0, sizeof call->values);
    memset(call->before, 0, sizeof call->before);
}

/* Times one call, after warming up on the previous call's arrays. */
static void measure(RunnerCall *call) {
    enum {
        WARM_UPS = 2
    };
    int marks = marks_accept(WIRE_CHANNEL_FD);
    if (marks == NO_MARKS)
        runner_fault("mark the time", "the judge gave no socket");
    if (!bench.stream)
        set_up_bench();
    RunnerCall *earlier = &bench.earlier;
    for (int i = 0; i < WARM_UPS && earlier->part && earlier->result.seconds < LONG_SECONDS; i++) {
        runner_restore_arrays(earlier, &call->result.afterwards);
        time_once(earlier, &call->result, NO_MARKS);
    }
    call->result.seconds = time_once(call, &call->result, marks);
    take_arrays_at_once(call);
    close(marks);
    keep_for_warm_up(call);
}

void runner_make_call(RunnerCall *call) {
    runner_place_arrays(call);
    if (call->request.mode == CALL_MEASURE) {
        measure(call);
        return;
    }
    runner_note_status(&call->result.returned, (cudaError_t)call->part->call(call->values));
    runner_collect_host_arrays(call);
    runner_collect_device_arrays(call);
}
