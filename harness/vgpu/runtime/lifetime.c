/* The virtual GPU's start, reset and end, and the watching of one call at a time (vgpu.h). */
#include "vgpu/checkers/checkers.h"
#include "vgpu/model/advice.h"
#include "vgpu/model/bottleneck.h"
#include "vgpu/model/caches.h"
#include "vgpu/model/counters.h"
#include "vgpu/runtime/runtime.h"
#include "vgpu/trace/trace.h"

static struct {
    uint64_t first_allocation;
    double start, returned, kernels_busy;
} watch;

/* A checker is one file, and one line here. */
static void subscribe(const VgpuOptions *options) {
    bool checks = !options->sample;
    const struct {
        Observer *observer;
        bool is_on;
    } all[] = {
        {&fault_checker, true},
        {&counter_observer, true},
        {&migration_observer, true},
        {&ordering_observer, checks},
        {&race_checker, checks},
        {&uninitialized_checker, checks},
        {&luck_checker, checks},
        {&value_tracer, options->trace_values},
        {&writer_finder, options->find_writer},
        {&fill_checker, checks},
        {&progress_observer, !options->step_limit},
        {&trace_observer, trace_restart()},
    };
    _Static_assert(COUNT_OF(all) <= MAX_OBSERVERS, "each observer needs a slot");
    observers.count = 0;
    for (size_t i = 0; i < COUNT_OF(all); i++) {
        all[i].observer->slot = i;
        if (all[i].is_on)
            observers.items[observers.count++] = all[i].observer;
    }
}

static void run_out_of_memory(void) {
    if (runtime_is_unwatched())
        report_too_large("this much memory", origin_here());
    report_own_fault("it ran out of memory");
}

__attribute__((constructor)) static void start(void) {
    alloc_on_failure(run_out_of_memory);
    device_limits_reset();
    subscribe(&runtime.options);
    host_faults_install();
}

/* Work that nobody waited for still runs, so that its mistakes are found. */
__attribute__((destructor)) static void finish(void) {
    api_lock();
    streams_run_queued();
    printf_check_lost();
    host_timers_conclude();
    host_access_charge();
    if (runtime_is_unwatched())
        advise_on_overheads(timeline.host);
    if (runtime.sticky == cudaSuccess)
        check_leaks(0);
    report_flush();
    api_unlock();
}

cudaError_t cudaDeviceReset(void) {
    api_enter(__func__, NEVER_FAILS);
    host_wait_for_device();
    allocation_free_all();
    device_heap_reset();
    device_limits_reset();
    runtime.sticky = cudaSuccess;
    return api_leave(cudaSuccess);
}

void vgpu_configure(const VgpuOptions *options) {
    runtime.options = *options;
    runtime.is_quiet = true;
    subscribe(options);
    values_forget();
    execution.sample = options->sample;
    execution.is_contrary = options->contrary;
    execution.random_state = options->seed;
    execution.has_skipped = execution.has_stale_memory = false;
}

void vgpu_name_array(const void *start_address, size_t bytes, const char *name, size_t element_size,
                     size_t row_length) {
    if (bytes == 0)
        return;
    Allocation *allocation = memory_find((uintptr_t)start_address);
    if (!allocation)
        allocation = memory_adopt(MEMORY_PAGEABLE, start_address, bytes);
    SET_FIELD(allocation->name, "%s", name);
    allocation->element_size = element_size;
    allocation->row_length = row_length;
}

/* One that the watched code left registered is dropped too, as its memory is about to go. */
void vgpu_forget_array(const void *start_address) {
    Allocation *allocation = memory_find((uintptr_t)start_address);
    if (allocation && allocation->kind >= MEMORY_REGISTERED)
        memory_release(allocation);
}

void vgpu_watch_begin(void) {
    api_forget_findings();
    overhead_forget();
    model_leave_in_cache(NULL);
    if (runtime.options.sample)
        bottleneck_begin();
    text_free(printf_watched());
    watch.first_allocation = memory_next_number();
    host_access_charge();
    watch.start = timeline.host;
    watch.kernels_busy = timeline.kernels_busy;
    execution.steps = execution.steps_at_progress = 0;
    execution.step_limit = runtime.options.step_limit;
    runtime.tally = (Tally){0};
    runtime.injected = cudaSuccess;
    runtime.is_watching = true;
    runtime.is_quiet = false;
    host_faults_limit_time(runtime.options.host_seconds);
}

void vgpu_watch_returned(void) {
    host_faults_limit_time(0);
    runtime.is_watching = false;
    runtime.is_quiet = true;
    runtime.tally.unfinished_work = streams_unfinished();
    host_access_charge();
    watch.returned = timeline.host;
}

void vgpu_watch_end(VgpuWatched *watched) {
    api_lock();
    uint64_t host_waits = runtime.tally.host_waits;
    /* What the watcher has done since the return is not part of the time. */
    host_access_charge();
    timeline.host = watch.returned;
    if (host_wait_for_device() == cudaSuccess)
        check_leaks(watch.first_allocation);
    if (runtime.options.sample) {
        advise_on_overheads(timeline.host - watch.start);
        bottleneck_report(timeline.host - watch.start);
    }
    writers_answer();
    report_flush();
    device_heap_conclude(watch.first_allocation);
    runtime.tally.managed_bytes_left = migration_results_on_device();
    *watched = (VgpuWatched){runtime.tally, (int)runtime.injected, text_string(printf_watched()),
                             printf_watched()->length};
    watched->tally.host_waits = host_waits;
    watched->tally.seconds = timeline.host - watch.start;
    watched->tally.kernel_seconds = timeline.kernels_busy - watch.kernels_busy;
    api_unlock();
}

void vgpu_trace_inputs(const void *values, size_t bytes) {
    values_note_inputs(values, bytes);
}

void vgpu_trace_writer(const void *array, const WrongElement *wrong) {
    writers_ask(memory_find((uintptr_t)array), wrong);
}

void vgpu_value_origins(const void *values, size_t bytes, uint8_t *origins) {
    values_origins(values, bytes, origins);
}
