/* Passes on what a grid counted: to the tally for a lab's rules, and to `grader run`'s report. */
#include <stdlib.h>

#include "vgpu/device/services.h"
#include "vgpu/model/arithmetic.h"
#include "vgpu/model/issue.h"
#include "vgpu/model/loading.h"

static TallyLaunch describe_launch(Grid *grid, const Traffic *traffic) {
    uint64_t threads = dim3_volume(grid->threads);
    uint64_t shared = exec_shared_bytes(grid->kernel, grid->dynamic_shared);
    return (TallyLaunch){.grid = {grid->blocks.x, grid->blocks.y, grid->blocks.z},
                         .block = {grid->threads.x, grid->threads.y, grid->threads.z},
                         .shared_bytes = (uint32_t)shared,
                         .resident_warps =
                             exec_resident_blocks(grid->kernel, threads, grid->dynamic_shared) *
                             (uint32_t)((threads + WARP_SIZE - 1) / WARP_SIZE),
                         .global_store_bytes = (uint64_t)traffic->global_store_bytes,
                         .storing_threads = (uint64_t)traffic->storing_threads};
}

static void keep_if_worse(Device *device, TallyLine *worst, Location location, double count) {
    if (!location || (uint64_t)count <= worst->count)
        return;
    SET_FIELD(worst->file, "%s", device->report.source_map.items[location - 1].file);
    worst->line = device->report.source_map.items[location - 1].line;
    worst->count = (uint64_t)count;
}

static void count_wastes(Device *device, const Counters *counters, Tally *tally) {
    tally->wasted_load_sectors += (uint64_t)counters->traffic.wasted_load_sectors;
    tally->wasted_store_sectors += (uint64_t)counters->traffic.wasted_store_sectors;
    tally->wasted_wavefronts += (uint64_t)counters->traffic.wasted_wavefronts;
    for (const Waste *waste = counters->wastes; waste < counters->wastes + WASTES_COUNTED; waste++)
        keep_if_worse(device, waste->is_shared ? &tally->most_conflicted : &tally->most_scattered,
                      waste->location, waste->taken - waste->needed);
}

static void find_most_loading(Device *device, const Grid *grid, bool with_shared,
                              TallyLine *worst) {
    LoadingLine line = model_most_loading(grid, with_shared);
    keep_if_worse(device, worst, line.location, line.bytes);
}

void tally_grid(Device *device, Grid *grid) {
    const Traffic *traffic = &counters_of(grid)->traffic;
    Tally *tally = &device->tally;
    if (!grid->parent) {
        if (tally->host_launches < TALLY_LAUNCHES_KEPT)
            tally->launches[tally->host_launches] = describe_launch(grid, traffic);
        tally->host_launches++;
    }
    tally->global_load_bytes += (uint64_t)traffic->global_load_bytes;
    tally->global_store_bytes += (uint64_t)traffic->global_store_bytes;
    tally->shared_load_bytes += (uint64_t)traffic->shared_load_bytes;
    tally->shared_store_bytes += (uint64_t)traffic->shared_store_bytes;
    tally->constant_load_bytes += (uint64_t)traffic->constant_load_bytes;
    tally->heap_load_bytes += (uint64_t)traffic->heap_load_bytes;
    tally->variable_store_bytes += (uint64_t)traffic->variable_store_bytes;
    if (grid->kernel->is_from_header) {
        tally->library_load_bytes += (uint64_t)traffic->global_load_bytes;
        tally->library_store_bytes += (uint64_t)traffic->global_store_bytes;
    }
    tally->warp_instructions += (uint64_t)traffic->instructions;
    tally->float_operations += (uint64_t)model_float_operations(grid);
    tally->atomics += (uint64_t)traffic->atomics;
    tally->shared_atomics += (uint64_t)traffic->shared_atomics;
    tally->signalling_grids += grid->kernel->footprint->signals;
    tally->barriers += (uint64_t)traffic->barriers;
    tally->shuffles += (uint64_t)model_issue(grid).shuffles;
    tally->shared_requests += (uint64_t)traffic->shared_requests;
    tally->shared_wavefronts +=
        (uint64_t)(traffic->shared_load_wavefronts + traffic->shared_store_wavefronts);
    tally->global_load_sectors += (uint64_t)traffic->global_load_sectors;
    tally->global_store_sectors += (uint64_t)traffic->global_store_sectors;
    tally->pinned_load_bytes += (uint64_t)traffic->host_load_bytes;
    count_wastes(device, counters_of(grid), tally);
    find_most_loading(device, grid, false, &tally->most_global_loads);
    find_most_loading(device, grid, true, &tally->most_loads);
}

void tally_report_grid(const Device *device, Grid *grid) {
    const Traffic *traffic = &counters_of(grid)->traffic;
    WireKernel record = {.global_load_sectors = (uint64_t)traffic->global_load_sectors,
                         .global_store_sectors = (uint64_t)traffic->global_store_sectors,
                         .shared_load_wavefronts = (uint64_t)traffic->shared_load_wavefronts,
                         .shared_store_wavefronts = (uint64_t)traffic->shared_store_wavefronts};
    char *name = ptx_source_name(grid->kernel->name);
    SET_FIELD(record.name, "%s", name);
    free(name);
    wire_send(device->setup.channel, WIRE_KERNEL, &record, sizeof record);
}
