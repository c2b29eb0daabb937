/* Calls a part on a real GPU: once, or repeatedly against the clock. See docs/timing.md. */
#include "runner/runner.h"
#include "support/clock.h"
#include "support/random.h"

/* A round ends early once it has taken this long. */
static const double ROUND_SECONDS = 0.5;

/* Device copies of the arrays that the part overwrites: quicker to restore from than the host's. */
typedef struct {
    void *arrays[LAB_MAX_ARGUMENTS];
    void *cache_filler;
    size_t cache_filler_bytes;
    cudaStream_t stream;
    uint64_t random_state;
} Bench;

static Bench bench_set_up(const RunnerCall *call) {
    Bench bench = {.random_state = call->request.seed};
    runner_check(cudaStreamCreateWithFlags(&bench.stream, cudaStreamNonBlocking), "make a stream");
    int cache_bytes = 0;
    runner_check(cudaDeviceGetAttribute(&cache_bytes, cudaDevAttrL2CacheSize, 0), "ask the device");
    bench.cache_filler_bytes = 3 * (size_t)cache_bytes;
    runner_check(cudaMalloc(&bench.cache_filler, bench.cache_filler_bytes), "flush the cache");
    for (size_t i = 0; i < call->request.argument_count; i++) {
        const CallArgument *argument = &call->request.arguments[i];
        if (argument->place == LAB_VALUE || argument->direction == LAB_IN)
            continue;
        size_t bytes = call_array_bytes(argument);
        runner_check(cudaMalloc(&bench.arrays[i], bytes), "keep a copy of an array");
        runner_check(cudaMemcpy(bench.arrays[i], call->before[i], bytes, cudaMemcpyHostToDevice),
                     "keep a copy of an array");
    }
    return bench;
}

static void bench_reset(const Bench *bench, RunnerCall *call) {
    CallStatus *status = &call->result.afterwards;
    for (size_t i = 0; i < call->request.argument_count; i++)
        if (bench->arrays[i])
            runner_note_status(status, cudaMemcpy(call->values[i], bench->arrays[i],
                                                  call_array_bytes(&call->request.arguments[i]),
                                                  cudaMemcpyDefault));
    /* Lines that were marked to persist would outlive the flush. Older cards have none. */
    if (cudaCtxResetPersistingL2Cache() != cudaSuccess)
        cudaGetLastError();
    runner_note_status(status, cudaMemset(bench->cache_filler, 0, bench->cache_filler_bytes));
    runner_note_status(status, cudaDeviceSynchronize());
}

static void bench_free(Bench *bench) {
    cudaStreamDestroy(bench->stream);
    cudaFree(bench->cache_filler);
    for (size_t i = 0; i < LAB_MAX_ARGUMENTS; i++)
        cudaFree(bench->arrays[i]);
}

/* The sync is of the whole device, so work left on any stream is counted. */
static double time_once(RunnerCall *call) {
    double start = clock_seconds();
    cudaError_t returned = (cudaError_t)call->part->call(call->values);
    cudaError_t finished = cudaDeviceSynchronize();
    double seconds = clock_seconds() - start;
    runner_note_status(&call->result.returned, returned);
    runner_note_status(&call->result.afterwards, finished);
    return seconds;
}

/* Takes a share of the arrays from the latest call, so that those which go back to the judge are a
 * patchwork of all the calls. It waits for no stream, so work that is still going is caught out. */
static void take_share(Bench *bench, RunnerCall *call, uint64_t calls_made) {
    enum {
        PATCHES = 128
    };
    for (size_t i = call->request.argument_count; i-- > 0;) {
        const CallArgument *argument = &call->request.arguments[i];
        if (!call_comes_back(argument))
            continue;
        size_t bytes = call_array_bytes(argument);
        size_t each = round_up(bytes / PATCHES + 1, sizeof(double));
        if (!call->after[i])
            call->after[i] = runner_allocate(bytes);
        for (size_t patch = PATCHES; patch-- > 0;) {
            size_t at = patch * each;
            if (at < bytes && random_next(&bench->random_state) % calls_made == 0)
                runner_note_status(
                    &call->result.afterwards,
                    cudaMemcpyAsync((char *)call->after[i] + at, (char *)call->values[i] + at,
                                    MIN_OF(each, bytes - at), cudaMemcpyDefault, bench->stream));
        }
    }
    runner_note_status(&call->result.afterwards, cudaStreamSynchronize(bench->stream));
}

static double take_turn(Bench *bench, RunnerCall *call, uint64_t calls_made) {
    bench_reset(bench, call);
    double seconds = time_once(call);
    take_share(bench, call, calls_made);
    return seconds;
}

static void measure(RunnerCall *call) {
    CallResult *result = &call->result;
    Bench bench = bench_set_up(call);
    result->first_seconds = take_turn(&bench, call, 1);
    /* Loading the kernels takes milliseconds, so a call this slow is slow for its own reasons. */
    if (result->first_seconds > 4 * ROUND_SECONDS)
        result->times[result->time_count++] = result->first_seconds;
    double total = result->times[0];
    while (result->time_count < CALL_MAX_TIMES && total < ROUND_SECONDS &&
           result->returned.code == cudaSuccess && result->afterwards.code == cudaSuccess) {
        result->times[result->time_count] = take_turn(&bench, call, result->time_count + 2);
        total += result->times[result->time_count++];
    }
    bench_free(&bench);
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

/* Only the virtual GPU can trace, and the judge does not ask this runner to. */
void runner_send_trace(const RunnerCall *call) {
    if (call->request.trace_values)
        runner_fault("trace values", "this is a real GPU");
}
