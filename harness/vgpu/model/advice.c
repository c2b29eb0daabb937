#include "vgpu/model/advice.h"

#include <inttypes.h>
#include <string.h>

#include "vgpu/checkers/describe.h"
#include "vgpu/model/counts.h"
#include "vgpu/model/profile.h"

static const double SHARE_WORTH_ADVICE = 0.15;

static void advise_on_waste(Report *report, const Waste *waste) {
    Finding *finding =
        report_begin(report, waste->is_shared ? FINDING_BANK_CONFLICT : FINDING_UNCOALESCED,
                     origin_at(waste->location), (Origin){0});
    if (!finding)
        return;
    double times = waste->taken / waste->needed;
    if (waste->is_shared) {
        SET_FIELD(finding->message,
                  "this access to shared memory takes %.0f passes where one would do", times);
        SET_FIELD(finding->help, "lanes that use different words of one bank take turns: give "
                                 "neighbouring lanes neighbouring words, or pad the rows");
    } else {
        SET_FIELD(finding->message,
                  "this access moves %.0f sectors of memory for each one it needs", times);
        SET_FIELD(finding->help, "let neighbouring threads use neighbouring elements");
    }
    report_send(report, finding);
}

static void advise_on_shape(Report *report, Grid *grid, GridTime time) {
    static const double LEAST_SECONDS = 100e-6, LEAST_BYTES = 1 << 18;
    const Traffic *traffic = &counters_of(grid)->traffic;
    uint64_t blocks = dim3_volume(grid->blocks);
    uint64_t threads = dim3_volume(grid->threads);
    bool has_few_blocks = blocks < DEVICE_SMS / 8 && time.alone > 4 * time.device;
    bool has_thin_blocks = blocks >= DEVICE_SMS && 5 * threads <= 3 * round_up(threads, WARP_SIZE);
    bool is_small = time.alone < LEAST_SECONDS ||
                    traffic->global_load_bytes + traffic->global_store_bytes < LEAST_BYTES;
    /* Spinning for a lock looks like work, and more threads would not help. */
    if (is_small || grid->kernel->footprint->has_locks || !(has_few_blocks || has_thin_blocks))
        return;
    Finding *finding = report_begin(report, FINDING_IDLE_DEVICE, grid->origin, (Origin){0});
    if (!finding)
        return;
    Words name = describe_name(grid->kernel->name);
    if (has_few_blocks) {
        SET_FIELD(finding->message, "%s keeps only %" PRIu64 " of the %d multiprocessors busy",
                  name.text, blocks, DEVICE_SMS);
        SET_FIELD(finding->help,
                  "each block runs on one multiprocessor: spread the work over many more blocks");
    } else {
        SET_FIELD(finding->message, "a block of %s uses only %" PRIu64 " of its %" PRIu64 " lanes",
                  name.text, threads, (uint64_t)round_up(threads, WARP_SIZE));
        SET_FIELD(finding->help, "threads run in warps of 32: use a block of 128 or 256");
    }
    report_send(report, finding);
}

void advise_on_grid(Report *report, Grid *grid, GridTime time) {
    if (!grid->parent)
        advise_on_shape(report, grid, time);
    advise_on_doubles(report, grid, time);
    const Counters *counters = counters_of(grid);
    for (const Waste *waste = counters->wastes; waste < counters->wastes + WASTES_COUNTED;
         waste++) {
        double l2_bandwidth =
            waste->is_store ? profile.l2_write_bandwidth : profile.l2_read_bandwidth;
        double beyond_l1 = waste->is_shared ? 0 : DEVICE_SECTOR_BYTES / l2_bandwidth;
        double lost = (waste->taken - waste->needed) * (profile.cycle / DEVICE_SMS + beyond_l1);
        if (lost > SHARE_WORTH_ADVICE * (time.alone + profile.launch_call + profile.kernel_start))
            advise_on_waste(report, waste);
    }
}

void overhead_note(Overheads *spent, Overhead kind, Origin place, double seconds) {
    Spent *entry = spent->items;
    while (entry < spent->items + spent->count &&
           (entry->kind != kind || !origins_equal(&entry->place, &place)))
        entry++;
    if (entry == spent->items + COUNT_OF(spent->items))
        return;
    if (entry == spent->items + spent->count)
        spent->items[spent->count++] = (Spent){kind, place, 0, 0};
    entry->count++;
    entry->seconds += seconds;
}

void advise_on_overheads(Report *report, const Overheads *spent, double total_seconds) {
    static const double LEAST_SECONDS = 1e-3;
    static const struct {
        unsigned least_count;
        const char *message, *help;
    } words[] = {
        [OVERHEAD_ALLOCATIONS] = {16, "allocating and freeing here again and again",
                                  "allocate once, before the loop"},
        [OVERHEAD_WAITS] = {100, "waiting for the device between these launches",
                            "launches in one stream run in order: wait once, after the last"},
        [OVERHEAD_PAGEABLE_COPIES] = {2, "copying pageable memory here, which makes the host wait,",
                                      "only pinned memory is copied asynchronously: allocate it "
                                      "with `cudaMallocHost`"},
        [OVERHEAD_FAULTS] = {1, "waiting here for managed memory to arrive, a fault at a time,",
                             "move it before it is needed, with `cudaMemPrefetchAsync`"},
        [OVERHEAD_BOUNCES] = {2, "fetching managed pages here that the host keeps taking back",
                              "a page is on the host or the device, and moves when the other uses "
                              "it: let the host read it once, after the last launch"},
    };
    for (const Spent *entry = spent->items; entry < spent->items + spent->count; entry++) {
        if (entry->count < words[entry->kind].least_count ||
            entry->seconds < MAX_OF(LEAST_SECONDS, SHARE_WORTH_ADVICE * total_seconds))
            continue;
        Finding *finding = report_begin(report, FINDING_HOST_OVERHEAD, entry->place, (Origin){0});
        if (!finding)
            continue;
        SET_FIELD(finding->message, "%s takes about %.0f%% of the time", words[entry->kind].message,
                  100 * MIN_OF(entry->seconds / total_seconds, 1));
        SET_FIELD(finding->help, "%s", words[entry->kind].help);
        report_send(report, finding);
    }
}
