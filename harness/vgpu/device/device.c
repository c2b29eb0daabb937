/* The device's start, its settings, its reset and its end. */
#include "vgpu/device/device.h"
#include "vgpu/device/link.h"
#include "vgpu/device/services.h"
#include "vgpu/device/streams.h"
#include "vgpu/device/textures.h"
#include "vgpu/model/counters.h"

#include <stdlib.h>

#include "vgpu/debug/recorder.h"
#include "vgpu/device/second_look.h"
#include "vgpu/inquiry/inquiry.h"
#include "vgpu/provenance/provenance.h"
#include "vgpu/trace/trace.h"
#include "wire/recording.h"

/* When an observer listens. */
typedef enum {
    ALWAYS,
    IF_MODELLED, /* in every mode but RUN_UNCHECKED */
    IF_CHECKED,
    IF_VALUES_TRACED,
    IF_WRITER_SOUGHT,
    IF_WHOLE_PROGRAM,
    IF_TRACED,
    IF_SEVERAL_GPUS,
} Occasion;

struct Listener {
    Observer *observer;
    Occasion occasion;
};

static Observer *add_observer(Device *device, Observer *observer, Occasion occasion) {
    ARRAY_PUSH(device->listeners, (Listener){observer, occasion});
    return observer;
}

/* A checker is one file, and one line here. They hear events in this order. */
static void create_observers(Device *device) {
    Report *report = &device->report;
    Memory *memory = &device->executor->memory;
    device->migration = migration_create();
    if (device->setup.records)
        add_observer(device, recorder_create(report, RECORDING_FD), IF_CHECKED);
    device->fault_checker = add_observer(device, fault_checker_create(report), ALWAYS);
    add_observer(device, counter_create(&device->cached), IF_MODELLED);
    add_observer(device, &device->migration->observer, IF_MODELLED);
    add_observer(device, race_checker_create(report), IF_CHECKED);
    device->uninitialized_checker =
        add_observer(device, uninitialized_checker_create(report, &device->downloads), IF_CHECKED);
    add_observer(device, unset_local_checker_create(report), IF_CHECKED);
    add_observer(device, alias_checker_create(report), IF_CHECKED);
    add_observer(device, divergence_checker_create(report), IF_CHECKED);
    add_observer(device, bypass_checker_create(report), IF_CHECKED);
    add_observer(device, absent_lane_checker_create(report), IF_CHECKED);
    add_observer(device, nondeterminism_checker_create(report), IF_CHECKED);
    add_observer(device, misuse_checker_create(report), IF_CHECKED);
    device->value_tracer = add_observer(device, provenance_create(memory), IF_VALUES_TRACED);
    device->writer_finder =
        add_observer(device, writer_finder_create(report, memory), IF_WRITER_SOUGHT);
    add_observer(device, fill_checker_create(report), IF_CHECKED);
    device->peer_checker = add_observer(device, peer_checker_create(report), IF_SEVERAL_GPUS);
    add_observer(device, progress_observer_create(report), IF_WHOLE_PROGRAM);
    device->tracer = add_observer(device, trace_create(report, &device->timeline), IF_TRACED);
}

static bool is_occasion(const Device *device, Occasion occasion) {
    const DeviceOptions *options = &device->options;
    switch (occasion) {
    case IF_MODELLED:
        return options->mode != RUN_UNCHECKED;
    case IF_CHECKED:
        return options->mode == RUN_CHECKED;
    case IF_VALUES_TRACED:
        return options->trace_values;
    case IF_WRITER_SOUGHT:
        return options->find_writer;
    case IF_WHOLE_PROGRAM:
        return options->mode == RUN_CHECKED && device_runs_whole_program(device);
    case IF_TRACED:
        return options->mode != RUN_UNCHECKED && device->setup.traces;
    case IF_SEVERAL_GPUS:
        return options->mode == RUN_CHECKED && device->uses_several_gpus;
    case ALWAYS:
        break;
    }
    return true;
}

void device_choose_listeners(Device *device) {
    exec_stop_listening(device->executor);
    for (size_t i = 0; i < device->listeners.count; i++)
        if (is_occasion(device, device->listeners.items[i].occasion))
            exec_listen(device->executor, device->listeners.items[i].observer);
}

void device_configure(Device *device, const DeviceOptions *options) {
    Executor *executor = device->executor;
    device->options = *options;
    device->options.gpus = MIN_OF(MAX_OF(options->gpus, 1), (uint32_t)MOST_GPUS);
    gpus_select(device, 0);
    executor->mode = options->mode;
    executor->is_reversed = options->is_reversed;
    executor->sampling =
        (Sampling){.random_state = options->seed, .takes_every_block = options->models_every_block};
    trace_restart(device->tracer);
    provenance_forget(device->value_tracer);
    if (options->trace_values)
        provenance_begin(device->value_tracer);
    device_choose_listeners(device);
}

_Noreturn void device_end(Device *device, WireEnding ending) {
    report_flush(&device->report);
    wire_send(device->setup.channel, WIRE_ENDED, &(WireEnded){ending}, sizeof(WireEnded));
    device->setup.exit(0);
    abort();
}

static void stop_program(Report *report, int status) {
    Device *device = (Device *)report;
    link_order_exit(device, status);
    device_end(device, WIRE_PROGRAM_CLOSED);
}

Device *device_create(const DeviceSetup *setup) {
    Device *device = alloc_zeroed(1, sizeof *device);
    device->setup = *setup;
    device->report.channel = setup->channel;
    device->report.stop = stop_program;
    device->call.name = "";
    link_open(device);
    device->executor = exec_create();
    device->executor->owner = device;
    device->executor->on_stall = queue_on_stall;
    streams_open(device);
    device->queue = queue_create();
    device->graphs = graphs_create();
    device->events = events_create();
    device->modules = modules_create();
    device->pools = pools_create();
    device->mirrors = mirrors_create();
    device->heap = device_heap_create();
    device->children = children_create();
    device->libraries = libraries_create();
    create_observers(device);
    device_limits_reset(device);
    device_configure(device, &(DeviceOptions){RUN_CHECKED});
    return device;
}

void device_destroy(Device *device) {
    for (size_t i = 0; i < device->listeners.count; i++)
        observer_free(device->listeners.items[i].observer);
    free(device->listeners.items);
    if (device->inquiry)
        inquiry_destroy(device->inquiry);
    downloads_free(&device->downloads);
    graphs_free(device);
    queue_free(device->queue);
    streams_free(&device->streams);
    gpus_free(device);
    free(device->managed_notes.items);
    events_free(device->events);
    event_spans_free(&device->event_spans);
    texture_tables_free(&device->textures);
    pools_free(device->pools);
    mirrors_free(device->mirrors);
    free(device->heap);
    children_free(device->children);
    libraries_free(device->libraries);
    exec_destroy(device->executor);
    modules_free(device->modules);
    second_looks_free(device->second_looks);
    SourceMap *lines = &device->report.source_map;
    for (size_t i = 0; i < lines->count; i++)
        free(lines->items[i].file);
    free(lines->items);
    text_free(&device->printed.waiting);
    text_free(&device->printed.flushed_in_part);
    free(device->timer.launched.items);
    free((void *)device->error_strings.items);
    free(device->threads.items);
    free(device->caller_arrays.items);
    tokens_free(&device->tokens);
    link_close(device);
    free(device);
}

cudaError_t serve_reset(Device *device, const Request *request) {
    (void)request;
    host_wait_for_device(device);
    children_reset(device);
    allocation_free_all(device);
    device->last_reset = device->call.origin;
    device->gpus[device->gpu].peers = 0;
    for (size_t gpu = 0; gpu < MOST_GPUS; gpu++)
        device->gpus[gpu].peers &= ~(1U << device->gpu);
    device_heap_reset(device);
    device_limits_reset(device);
    device->sticky = cudaSuccess;
    return cudaSuccess;
}

/* The program is exiting. Work that nobody waited for still runs, to find its mistakes. */
cudaError_t serve_finish(Device *device, const Request *request) {
    (void)request;
    if (queue_is_in_kernel(device))
        queue_run_for_poll(device, NULL); /* a kernel that still waits for the host is abandoned */
    else
        queue_run_all(device);
    printf_check_lost(device);
    host_timers_conclude(device);
    if (device->options.mode == RUN_CHECKED && device_runs_whole_program(device)) {
        advise_on_overheads(&device->report, &device->overheads, device->timeline.host);
        if (device->sticky == cudaSuccess)
            check_leaks(&device->report, &device->executor->memory, 0);
    }
    report_flush(&device->report);
    return cudaSuccess;
}
