#include "vgpu/trace/trace.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "vgpu/checkers/report.h"
#include "vgpu/exec/exec.h"
#include "vgpu/model/counters.h"
#include "vgpu/model/patterns.h"
#include "vgpu/model/profile.h"
#include "vgpu/model/timeline.h"

enum {
    MOST_GRIDS = 3000,
    MOST_TASKS = 3000,
    MOST_ACCESSES = 16000,
    MOST_ACCESSES_OF_A_GRID = 4000,
};

typedef struct {
    uint64_t instructions, loads, stores; /* the first are a warp's, and the others a thread's */
    uint64_t sectors, sectors_needed, passes, passes_needed;
} LineCounts;

typedef struct {
    uint64_t number, accesses;
} GridState;

static struct {
    Text unsent;
    ARRAY_OF(LineCounts) lines; /* by Location, since they were last sent */
    ARRAY_OF(uint64_t) arrays;
    size_t places, grids, tasks, accesses;
    uint64_t task_grid;
    double task_bytes; /* that its kernels must move, if each byte moves once */
    Timeline before_task;
    bool has_begun, has_cut_accesses;
} trace;

bool trace_restart(void) {
    text_free(&trace.unsent);
    free(trace.lines.items);
    free(trace.arrays.items);
    memset(&trace, 0, sizeof trace);
    return getenv(WIRE_TRACE_VARIABLE) && report_has_channel();
}

static void put_string(const char *field, const char *string) {
    text_format(&trace.unsent, ",\"%s\":\"", field);
    for (; *string; string++)
        text_append(&trace.unsent, *string < ' ' || strchr("\"\\", *string) ? "?" : string, 1);
    text_format(&trace.unsent, "\"");
}

static void put_name(const char *mangled) {
    char *name = ptx_source_name(mangled);
    put_string("name", name);
    free(name);
}

static void put_cut(const char *what) {
    text_format(&trace.unsent, "{\"t\":\"cut\",\"what\":\"%s\"}\n", what);
}

static void put_lines(void) {
    for (; trace.places < source_map.count; trace.places++) {
        text_format(&trace.unsent, "{\"t\":\"place\",\"id\":%zu,\"line\":%u", trace.places + 1,
                    source_map.items[trace.places].line);
        put_string("file", source_map.items[trace.places].file);
        text_format(&trace.unsent, "}\n");
    }
    for (size_t place = 1; place < trace.lines.count; place++) {
        const LineCounts *counts = &trace.lines.items[place];
        if (counts->instructions || counts->loads || counts->stores)
            text_format(&trace.unsent,
                        "{\"t\":\"line\",\"place\":%zu,\"counts\":[%" PRIu64 ",%" PRIu64 ",%" PRIu64
                        ",%" PRIu64 ",%" PRIu64 ",%" PRIu64 ",%" PRIu64 "]}\n",
                        place, counts->instructions, counts->loads, counts->stores, counts->sectors,
                        counts->sectors_needed, counts->passes, counts->passes_needed);
    }
    trace.lines.count = 0;
}

static void send_unsent(void) {
    if (!trace.has_begun)
        text_format(
            &trace.unsent,
            "{\"t\":\"device\",\"dram\":%.0f,\"pinned\":%.0f,\"pageable\":%.0f,\"managed\":%.0f}\n",
            profile.dram_bandwidth, profile.pinned_bandwidth, profile.pageable_upload_bandwidth,
            profile.prefetch_up_bandwidth);
    trace.has_begun = true;
    put_lines();
    WireTrace piece;
    for (size_t at = 0; at < trace.unsent.length; at += sizeof piece.text) {
        memset(&piece, 0, sizeof piece);
        memcpy(piece.text, trace.unsent.data + at,
               MIN_OF(sizeof piece.text, trace.unsent.length - at));
        wire_send(WIRE_CHANNEL_FD, WIRE_TRACE, &piece, sizeof piece);
    }
    text_free(&trace.unsent);
}

static LineCounts *counts_at(Location location) {
    while (trace.lines.count <= location)
        ARRAY_PUSH(trace.lines, (LineCounts){0});
    return &trace.lines.items[location];
}

static GridState *state_of(Grid *grid) {
    return observer_state(grid->states, trace_observer.slot, sizeof(GridState));
}

static void on_grid_begins(Grid *grid) {
    static const char *const kinds[] = {[CHILD_IN_STREAM] = "in a stream",
                                        [CHILD_FIRE_AND_FORGET] = "fire-and-forget",
                                        [CHILD_TAIL] = "tail launch"};
    uint64_t number = state_of(grid)->number = ++trace.grids;
    trace.task_grid = grid->parent ? trace.task_grid : number;
    if (number == MOST_GRIDS + 1)
        put_cut("grids");
    if (number > MOST_GRIDS)
        return;
    text_format(&trace.unsent,
                "{\"t\":\"grid\",\"id\":%" PRIu64 ",\"parent\":%" PRIu64
                ",\"place\":%u,\"blocks\":[%u,%u,%u],\"threads\":[%u,%u,%u]",
                number, grid->parent ? state_of(grid->parent)->number : 0, grid->origin.location,
                grid->blocks.x, grid->blocks.y, grid->blocks.z, grid->threads.x, grid->threads.y,
                grid->threads.z);
    put_name(grid->kernel->name);
    put_string("kind", grid->parent ? kinds[grid->kind] : "host");
    text_format(&trace.unsent, "}\n");
}

static void on_grid_ends(Grid *grid) {
    const Counters *counters = counters_of(grid);
    for (size_t i = 0; i < ALLOCATIONS_COUNTED; i++) {
        const AllocationTraffic *own = &counters->allocations[i];
        trace.task_bytes += MIN_OF(own->size, own->loaded) + MIN_OF(own->size, own->stored);
    }
    const Footprint *footprint = grid->kernel->footprint;
    for (size_t i = 0; !execution.sample && i < footprint->functions.count; i++) {
        const Function *function = footprint->functions.items[i];
        for (size_t at = 0; function->prepared && at < function->code.count; at++)
            counts_at(function->code.items[at].location)->instructions +=
                (uint64_t)function->prepared->executions[at];
    }
}

/* Its index among those described so far. */
static size_t describe_array(const Access *access) {
    const Allocation *allocation = access->allocation;
    const SharedPlacement *shared = access->space == SPACE_SHARED ? access->shared : NULL;
    /* A pointer is even, so the two kinds of key never meet. */
    uint64_t key = shared ? (uintptr_t)shared : 2 * allocation->number + 1;
    for (size_t i = 0; i < trace.arrays.count; i++)
        if (trace.arrays.items[i] == key)
            return i;
    text_format(&trace.unsent, "{\"t\":\"array\",\"id\":%zu", trace.arrays.count);
    if (shared) {
        put_name(shared->variable->name);
        text_format(&trace.unsent, ",\"shared\":true,\"start\":%u,\"bytes\":%" PRIu64 "}\n",
                    shared->offset, shared->variable->is_extern ? 0 : shared->variable->size);
    } else {
        put_string("name", allocation->name);
        text_format(&trace.unsent,
                    ",\"start\":0,\"bytes\":%" PRIu64 ",\"element\":%" PRIu64 ",\"row\":%" PRIu64
                    ",\"pitch\":%" PRIu64 "}\n",
                    allocation->size, allocation->element_size, allocation->row_length,
                    allocation->pitch);
    }
    ARRAY_PUSH(trace.arrays, key);
    return trace.arrays.count - 1;
}

static void put_access(const Access *access, Location location, unsigned taken, unsigned needed) {
    const Block *block = access->warp->block;
    GridState *grid = state_of(block->grid);
    if (grid->number > MOST_GRIDS || trace.accesses >= MOST_ACCESSES ||
        grid->accesses >= MOST_ACCESSES_OF_A_GRID) {
        if (!trace.has_cut_accesses)
            put_cut("accesses");
        trace.has_cut_accesses = true;
        return;
    }
    trace.accesses++;
    grid->accesses++;
    size_t array = describe_array(access);
    text_format(&trace.unsent,
                "{\"t\":\"access\",\"grid\":%" PRIu64 ",\"block\":%" PRIu64
                ",\"thread\":%u,\"array\":%zu,\"place\":%u,\"kind\":%d,\"size\":%u,\"taken\":%u,"
                "\"needed\":%u,\"offsets\":[",
                grid->number, block->index, access->warp->first_thread, array, location,
                (int)access->kind, access->size, taken, needed);
    FOR_ALL_LANES(lane)
        text_format(&trace.unsent, "%s%" PRId64, lane ? "," : "",
                    access->lanes >> lane & 1 ? (int64_t)access->offsets[lane] : -1);
    text_format(&trace.unsent, "]}\n");
}

static void on_access(const Access *access) {
    bool is_shared = access->space == SPACE_SHARED;
    if (execution.sample || (is_shared ? !access->shared : !access->allocation))
        return;
    uint64_t sectors[WARP_SIZE];
    unsigned lanes = count_lanes(access->lanes);
    unsigned unit = is_shared ? DEVICE_LINE_BYTES : DEVICE_SECTOR_BYTES;
    unsigned taken = is_shared ? pattern_wavefronts(access)
                               : pattern_pieces(access, access->lanes, SECTOR_BITS, sectors);
    unsigned needed = MIN_OF(taken, (lanes * access->size + unit - 1) / unit);
    Location location = warp_location(access->warp, access->instruction);
    LineCounts *counts = counts_at(location);
    counts->loads += access->kind == ACCESS_STORE ? 0 : lanes;
    counts->stores += access->kind == ACCESS_LOAD ? 0 : lanes;
    if (access->space != SPACE_CONST) {
        *(is_shared ? &counts->passes : &counts->sectors) += taken;
        *(is_shared ? &counts->passes_needed : &counts->sectors_needed) += needed;
    }
    put_access(access, location, taken, needed);
}

static void on_task_begins(const Task *task) {
    (void)task;
    trace.before_task = timeline;
    trace.task_bytes = 0;
    trace.task_grid = 0;
}

/* The engine whose clock has moved did the work, and began it as soon as it was free. */
static void put_task(const Task *task, double ready, double end) {
    const Timeline *before = &trace.before_task;
    const char *engine = task->what ? "host" : "kernel";
    if (timeline.upload_free != before->upload_free) {
        engine = "upload";
        ready = MAX_OF(ready, before->upload_free);
    } else if (timeline.download_free != before->download_free) {
        engine = "download";
        ready = MAX_OF(ready, before->download_free);
    } else if (timeline.device_free != before->device_free) {
        engine = task->what ? "on-device" : "kernel";
        ready = MAX_OF(ready, before->device_free);
    }
    text_format(&trace.unsent,
                "{\"t\":\"task\",\"stream\":%u,\"grid\":%" PRIu64
                ",\"bytes\":%.0f,\"start_ns\":%.0f,\"end_ns\":%.0f",
                task->stream, trace.task_grid, trace.task_bytes, ready * 1e9, end * 1e9);
    put_string("engine", engine);
    put_string("what", task->what ? task->what : "a kernel");
    text_format(&trace.unsent, "}\n");
}

static void on_task_ends(const Task *task, double ready, double end) {
    if (task->is_harness || end <= ready)
        return;
    if (++trace.tasks <= MOST_TASKS)
        put_task(task, ready, end);
    else if (trace.tasks == MOST_TASKS + 1)
        put_cut("tasks");
    send_unsent();
}

/* The process may not outlive it. */
static void on_fault(const Fault *fault) {
    (void)fault;
    send_unsent();
}

Observer trace_observer = {.task_begins = on_task_begins,
                           .task_ends = on_task_ends,
                           .grid_begins = on_grid_begins,
                           .grid_ends = on_grid_ends,
                           .access = on_access,
                           .fault = on_fault};
