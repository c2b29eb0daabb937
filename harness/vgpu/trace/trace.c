#include "vgpu/trace/trace.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "vgpu/exec/exec.h"
#include "vgpu/model/counters.h"
#include "vgpu/model/patterns.h"
#include "vgpu/model/profile.h"

enum {
    MOST_GRIDS = 3000,
    MOST_TASKS = 3000,
    MOST_ACCESSES = 16000,
    MOST_ACCESSES_OF_A_GRID = 4000,
    LANES_OF_AN_SM = 128, /* that can each start an instruction in one cycle */
};

typedef struct {
    uint64_t instructions;  /* counted for each warp */
    uint64_t loads, stores; /* counted for each thread */
    uint64_t sectors, sectors_needed, passes, passes_needed;
} LineCounts;

typedef struct {
    uint64_t number, accesses;
} GridState;

typedef struct {
    Observer observer;
    const Report *report;
    const Timeline *timeline;

    Text unsent;
    ARRAY_OF(LineCounts) lines; /* by Location, since they were last sent */
    ARRAY_OF(uint64_t) arrays;
    size_t places, grids, tasks, accesses;
    uint64_t task_grid;
    double task_bytes; /* that its kernels must move, if each byte moves once */
    Timeline before_task;
    bool has_begun, has_cut_accesses;
} Trace;

void trace_restart(Observer *tracer) {
    Trace *trace = (Trace *)tracer;
    text_free(&trace->unsent);
    free(trace->lines.items);
    free(trace->arrays.items);
    *trace = (Trace){trace->observer, trace->report, trace->timeline};
}

static void put_string(Trace *trace, const char *field, const char *string) {
    text_format(&trace->unsent, ",\"%s\":\"", field);
    /* The device has no JSON library, so all but plain ASCII is replaced, and nothing
     * is escaped. */
    for (; *string; string++) {
        bool is_plain = *string >= ' ' && *string != '"' && *string != '\\';
        text_append(&trace->unsent, is_plain ? string : "?", 1);
    }
    text_format(&trace->unsent, "\"");
}

static void put_name(Trace *trace, const char *mangled) {
    char *name = ptx_source_name(mangled);
    put_string(trace, "name", name);
    free(name);
}

static void put_cut(Trace *trace, const char *what) {
    text_format(&trace->unsent, "{\"t\":\"cut\",\"what\":\"%s\"}\n", what);
}

static void put_lines(Trace *trace) {
    for (; trace->places < trace->report->source_map.count; trace->places++) {
        text_format(&trace->unsent, "{\"t\":\"place\",\"id\":%zu,\"line\":%u", trace->places + 1,
                    trace->report->source_map.items[trace->places].line);
        put_string(trace, "file", trace->report->source_map.items[trace->places].file);
        text_format(&trace->unsent, "}\n");
    }
    for (size_t place = 1; place < trace->lines.count; place++) {
        const LineCounts *counts = &trace->lines.items[place];
        if (counts->instructions || counts->loads || counts->stores)
            text_format(&trace->unsent,
                        "{\"t\":\"line\",\"place\":%zu,\"counts\":[%" PRIu64 ",%" PRIu64 ",%" PRIu64
                        ",%" PRIu64 ",%" PRIu64 ",%" PRIu64 ",%" PRIu64 "]}\n",
                        place, counts->instructions, counts->loads, counts->stores, counts->sectors,
                        counts->sectors_needed, counts->passes, counts->passes_needed);
    }
    trace->lines.count = 0;
}

static void send_unsent(Trace *trace) {
    if (!trace->has_begun)
        text_format(
            &trace->unsent,
            "{\"t\":\"device\",\"dram\":%.0f,\"pinned\":%.0f,\"pageable\":%.0f,\"managed\":%.0f,"
            "\"instructions\":%.0f}\n",
            profile.dram_bandwidth, profile.pinned_bandwidth, profile.pageable_upload_bandwidth,
            profile.prefetch_up_bandwidth, DEVICE_SMS * LANES_OF_AN_SM / profile.cycle);
    trace->has_begun = true;
    put_lines(trace);
    WireTrace piece;
    for (size_t at = 0; at < trace->unsent.length; at += sizeof piece.text) {
        memset(&piece, 0, sizeof piece);
        memcpy(piece.text, trace->unsent.data + at,
               MIN_OF(sizeof piece.text, trace->unsent.length - at));
        wire_send(trace->report->channel, WIRE_TRACE, &piece, sizeof piece);
    }
    text_free(&trace->unsent);
}

static LineCounts *counts_at(Trace *trace, Location location) {
    while (trace->lines.count <= location)
        ARRAY_PUSH(trace->lines, (LineCounts){0});
    return &trace->lines.items[location];
}

static GridState *state_of(Trace *trace, Grid *grid) {
    return observer_state(&grid->states, trace->observer.slot, sizeof(GridState));
}

static void on_grid_begins(Observer *self, Grid *grid) {
    Trace *trace = (Trace *)self;
    static const char *const kinds[] = {[CHILD_IN_STREAM] = "in a stream",
                                        [CHILD_FIRE_AND_FORGET] = "fire-and-forget",
                                        [CHILD_TAIL] = "tail launch"};
    uint64_t number = ++trace->grids;
    state_of(trace, grid)->number = number;
    if (!grid->parent)
        trace->task_grid = number;
    if (number == MOST_GRIDS + 1)
        put_cut(trace, "grids");
    if (number > MOST_GRIDS)
        return;
    text_format(&trace->unsent,
                "{\"t\":\"grid\",\"id\":%" PRIu64 ",\"parent\":%" PRIu64
                ",\"place\":%u,\"blocks\":[%u,%u,%u],\"threads\":[%u,%u,%u]",
                number, grid->parent ? state_of(trace, grid->parent)->number : 0,
                grid->origin.location, grid->blocks.x, grid->blocks.y, grid->blocks.z,
                grid->threads.x, grid->threads.y, grid->threads.z);
    put_name(trace, grid->kernel->name);
    put_string(trace, "kind", grid->parent ? kinds[grid->kind] : "host");
    text_format(&trace->unsent, "}\n");
}

static void on_grid_ends(Observer *self, Grid *grid) {
    Trace *trace = (Trace *)self;
    const Counters *counters = counters_of(grid);
    for (size_t i = 0; i < ALLOCATIONS_COUNTED; i++) {
        const AllocationTraffic *own = &counters->allocations[i];
        trace->task_bytes += MIN_OF(own->size, own->loaded) + MIN_OF(own->size, own->stored);
    }
    const Footprint *footprint = grid->kernel->footprint;
    for (size_t i = 0; grid->executor->mode == RUN_CHECKED && i < footprint->functions.count; i++) {
        const Function *function = footprint->functions.items[i];
        for (size_t at = 0; function->prepared && at < function->code.count; at++)
            counts_at(trace, function->code.items[at].location)->instructions +=
                (uint64_t)function->prepared->executions[at];
    }
}

/* Gives the id of the access's array, and sends its description if it is new. */
static size_t describe_array(Trace *trace, const Access *access) {
    const Allocation *allocation = access->allocation;
    const SharedPlacement *shared = access->space == SPACE_SHARED ? access->shared : NULL;
    /* A pointer is even, so the two kinds of key never meet. */
    uint64_t key = shared ? (uintptr_t)shared : 2 * allocation->number + 1;
    for (size_t i = 0; i < trace->arrays.count; i++)
        if (trace->arrays.items[i] == key)
            return i;
    text_format(&trace->unsent, "{\"t\":\"array\",\"id\":%zu", trace->arrays.count);
    if (shared) {
        put_name(trace, shared->variable->name);
        text_format(&trace->unsent, ",\"shared\":true,\"start\":%u,\"bytes\":%" PRIu64 "}\n",
                    shared->offset, shared->variable->is_extern ? 0 : shared->variable->size);
    } else {
        put_string(trace, "name", allocation->name);
        text_format(&trace->unsent,
                    ",\"start\":0,\"bytes\":%" PRIu64 ",\"element\":%" PRIu64 ",\"row\":%" PRIu64
                    ",\"pitch\":%" PRIu64 "}\n",
                    allocation->size, allocation->element_size, allocation->row_length,
                    allocation->pitch);
    }
    ARRAY_PUSH(trace->arrays, key);
    return trace->arrays.count - 1;
}

static void put_access(Trace *trace, const Access *access, Location location, unsigned taken,
                       unsigned needed) {
    const Block *block = access->warp->block;
    GridState *grid = state_of(trace, block->grid);
    if (grid->number > MOST_GRIDS || trace->accesses >= MOST_ACCESSES ||
        grid->accesses >= MOST_ACCESSES_OF_A_GRID) {
        if (!trace->has_cut_accesses)
            put_cut(trace, "accesses");
        trace->has_cut_accesses = true;
        return;
    }
    trace->accesses++;
    grid->accesses++;
    size_t array = describe_array(trace, access);
    text_format(&trace->unsent,
                "{\"t\":\"access\",\"grid\":%" PRIu64 ",\"block\":%" PRIu64
                ",\"thread\":%u,\"array\":%zu,\"place\":%u,\"kind\":%d,\"size\":%u,\"taken\":%u,"
                "\"needed\":%u,\"offsets\":[",
                grid->number, block->index, access->warp->first_thread, array, location,
                (int)access->kind, access->size, taken, needed);
    FOR_ALL_LANES(lane)
        text_format(&trace->unsent, "%s%" PRId64, lane ? "," : "",
                    access->lanes >> lane & 1 ? (int64_t)access->offsets[lane] : -1);
    text_format(&trace->unsent, "]}\n");
}

static void on_access(Observer *self, const Access *access) {
    Trace *trace = (Trace *)self;
    bool is_shared = access->space == SPACE_SHARED;
    bool is_of_array = is_shared ? access->shared != NULL : access->allocation != NULL;
    if (executor_of(access->warp)->mode != RUN_CHECKED || !is_of_array)
        return;
    uint64_t sectors[WARP_SIZE];
    unsigned lanes = count_lanes(access->lanes);
    unsigned unit = is_shared ? DEVICE_LINE_BYTES : DEVICE_SECTOR_BYTES;
    unsigned taken = is_shared ? pattern_wavefronts(access)
                               : pattern_pieces(access, access->lanes, SECTOR_BITS, sectors);
    unsigned needed = MIN_OF(taken, (lanes * access->size + unit - 1) / unit);
    Location location = warp_location(access->warp, access->instruction);
    LineCounts *counts = counts_at(trace, location);
    counts->loads += access->kind == ACCESS_STORE ? 0 : lanes;
    counts->stores += access->kind == ACCESS_LOAD ? 0 : lanes;
    if (is_shared) {
        counts->passes += taken;
        counts->passes_needed += needed;
    } else if (access->space != SPACE_CONST) {
        counts->sectors += taken;
        counts->sectors_needed += needed;
    }
    put_access(trace, access, location, taken, needed);
}

static void on_task_begins(Observer *self, const Task *task) {
    Trace *trace = (Trace *)self;
    (void)task;
    trace->before_task = *trace->timeline;
    trace->task_bytes = 0;
    trace->task_grid = 0;
}

/* The engine whose clock has moved did the work, and began it as soon as it was free. */
static void put_task(Trace *trace, const Task *task, double ready, double end) {
    const Timeline *before = &trace->before_task;
    const char *engine = task->what ? "host" : "kernel";
    if (trace->timeline->upload_free != before->upload_free) {
        engine = "upload";
        ready = MAX_OF(ready, before->upload_free);
    } else if (trace->timeline->download_free != before->download_free) {
        engine = "download";
        ready = MAX_OF(ready, before->download_free);
    } else if (trace->timeline->device_free != before->device_free) {
        engine = task->what ? "on-device" : "kernel";
        ready = MAX_OF(ready, before->device_free);
    }
    text_format(&trace->unsent,
                "{\"t\":\"task\",\"stream\":%u,\"grid\":%" PRIu64
                ",\"bytes\":%.0f,\"start_ns\":%.0f,\"end_ns\":%.0f",
                task->stream, trace->task_grid, trace->task_bytes, ready * 1e9, end * 1e9);
    put_string(trace, "engine", engine);
    put_string(trace, "what", task->what ? task->what : "a kernel");
    text_format(&trace->unsent, "}\n");
}

static void on_task_ends(Observer *self, const Task *task, double ready, double end) {
    Trace *trace = (Trace *)self;
    if (task->is_harness || end <= ready)
        return;
    if (++trace->tasks <= MOST_TASKS)
        put_task(trace, task, ready, end);
    else if (trace->tasks == MOST_TASKS + 1)
        put_cut(trace, "tasks");
    send_unsent(trace);
}

/* The process may end with the fault, so send what there is now. */
static void on_fault(Observer *self, const Fault *fault) {
    Trace *trace = (Trace *)self;
    (void)fault;
    send_unsent(trace);
}

Observer *trace_create(const Report *report, const Timeline *timeline) {
    Observer hooks = {.task_begins = on_task_begins,
                      .task_ends = on_task_ends,
                      .grid_begins = on_grid_begins,
                      .grid_ends = on_grid_ends,
                      .access = on_access,
                      .fault = on_fault,
                      .release = trace_restart};
    return alloc_copy(&(Trace){hooks, report, timeline}, sizeof(Trace));
}
