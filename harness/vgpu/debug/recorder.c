/* Turns the executor's events into records.
 *
 * The debugger keeps a mirror of the device's memory. Kernels' stores reach it as they happen. What
 * the host has changed is found at each launch, by comparing every allocation with a shadow that
 * holds what the debugger has been told. A load is compared with the shadow too.
 *
 * The recorder knows nothing of source lines or variables. The debugger reads those from the PTX,
 * and asks for probes at the places that matter to it.
 *
 * The device may run ahead of the debugger within a launch, as far as the socket lets it. It pauses
 * after each launch and each finding, so that the host's output never comes early. */
#include "vgpu/debug/recorder.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

#include "vgpu/debug/probes.h"

enum {
    PIECE_BYTES = 4096,
    FLUSH_BYTES = 1 << 15,
};

_Static_assert((int)RECORDING_LANES == (int)WARP_SIZE &&
                   (int)RECORDING_WINDOW_BITS == (int)WINDOW_BITS &&
                   (int)RECORDING_WARP_BARRIER == (int)BLOCK_BARRIERS,
               "the recording describes this machine");

typedef struct {
    const Function *function;
    uint32_t number;
    AttachedProbes *probes;
    size_t instructions;
} KnownFunction;

typedef struct {
    uint64_t address, number;
} KnownAllocation;

typedef struct {
    Observer observer;
    Report *report;
    int socket;
    Text pending;
    bool has_started;
    void *functions; /* a tsearch tree of KnownFunction */
    const KnownFunction *latest;
    uint32_t function_count;
    const Module *described; /* the last whose variables were sent */
    ARRAY_OF(KnownAllocation) allocations;
    ARRAY_OF(RecordRegion) shared; /* of each block of the running grid */
} Recorder;

/* ---- Sending. */

static void stop_unless(const Recorder *recorder, bool is_connected) {
    if (!is_connected)
        recorder->report->stop(recorder->report, WIRE_NO_VERDICT_STATUS);
}

static void flush(Recorder *recorder) {
    stop_unless(recorder,
                wire_write(recorder->socket, recorder->pending.data, recorder->pending.length));
    recorder->pending.length = 0;
}

/* The record's body is `header.size` bytes of `head`, and then `rest_size` bytes of `rest`. */
static void send_in_two(Recorder *recorder, RecordHeader header, const void *head, const void *rest,
                        size_t rest_size) {
    size_t head_size = header.size;
    header.size += (uint32_t)rest_size;
    text_append(&recorder->pending, (const char *)&header, sizeof header);
    if (head_size > 0)
        text_append(&recorder->pending, head, head_size);
    if (rest_size > 0)
        text_append(&recorder->pending, rest, rest_size);
    if (recorder->pending.length >= FLUSH_BYTES)
        flush(recorder);
}

static void send_record(Recorder *recorder, RecordKind kind, uint32_t number, const void *body,
                        size_t size) {
    send_in_two(recorder, (RecordHeader){(uint16_t)kind, .number = number}, NULL, body, size);
}

static void send_addressed(Recorder *recorder, RecordKind kind, uint32_t number, uint64_t address,
                           const void *bytes, size_t size) {
    send_in_two(recorder, (RecordHeader){(uint16_t)kind, .number = number, .size = sizeof address},
                &address, bytes, size);
}

/* Sends a record with no body. */
static void send_header(Recorder *recorder, RecordHeader header) {
    send_in_two(recorder, header, NULL, NULL, 0);
}

static RecordHeader header_for_lanes(const Warp *warp, uint32_t lanes, RecordKind kind,
                                     uint32_t number) {
    return (RecordHeader){(uint16_t)kind, (uint16_t)(warp->first_thread / WARP_SIZE), lanes,
                          number};
}

static void pause_for_debugger(Recorder *recorder) {
    send_record(recorder, RECORD_PAUSE, 0, NULL, 0);
    flush(recorder);
    char go_on;
    stop_unless(recorder, wire_read(recorder->socket, &go_on, sizeof go_on));
}

/* ---- Memory. */

static void send_changes(Recorder *recorder, Allocation *allocation, bool is_new) {
    uint8_t *told = memory_shadow(allocation, recorder->observer.slot, allocation->size);
    for (uint64_t offset = 0; offset < allocation->size; offset += PIECE_BYTES) {
        size_t size = MIN_OF(allocation->size - offset, (uint64_t)PIECE_BYTES);
        if (memcmp(told + offset, allocation->storage + offset, size) == 0)
            continue;
        memcpy(told + offset, allocation->storage + offset, size);
        send_addressed(recorder, RECORD_CONTENTS, is_new, allocation->address + offset,
                       told + offset, size);
    }
}

static uint8_t *shadow_of(const Recorder *recorder, const Allocation *allocation) {
    return memory_shadows(allocation, recorder->observer.slot).fixed.bytes;
}

static void send_allocation(Recorder *recorder, Allocation *allocation) {
    if (allocation->size > UINT32_MAX)
        report_too_large(recorder->report, "debugging with an allocation this large",
                         allocation->made);
    RecordRegion region = {allocation->address, allocation->size};
    SET_FIELD(region.name, "%s", allocation->name);
    send_record(recorder, RECORD_REGION, false, &region, sizeof region);
    send_changes(recorder, allocation, true);
    ARRAY_PUSH(recorder->allocations, (KnownAllocation){allocation->address, allocation->number});
}

static void send_memory(Recorder *recorder, Memory *memory) {
    size_t kept = 0;
    for (size_t i = 0; i < recorder->allocations.count; i++) {
        KnownAllocation known = recorder->allocations.items[i];
        const Allocation *now = memory_search(memory, known.address);
        if (now && now->number == known.number && !now->is_freed)
            recorder->allocations.items[kept++] = known;
        else
            send_addressed(recorder, RECORD_FREE, 0, known.address, NULL, 0);
    }
    recorder->allocations.count = kept;
    for (size_t i = 0; i < memory->sorted.count; i++) {
        Allocation *allocation = memory->sorted.items[i];
        if (allocation->is_freed || allocation->size == 0 || allocation->kind == MEMORY_PAGEABLE ||
            allocation->kind == MEMORY_ARGUMENTS)
            continue;
        if (shadow_of(recorder, allocation))
            send_changes(recorder, allocation, false);
        else
            send_allocation(recorder, allocation);
    }
}

static uint64_t generic_address(const Variable *variable) {
    return variable->address + (variable->space == SPACE_SHARED ? window_origin(SPACE_SHARED) : 0);
}

static void note_shared_arrays(Recorder *recorder, const Grid *grid) {
    const Footprint *footprint = grid->kernel->footprint;
    recorder->shared.count = 0;
    for (size_t i = 0; i < footprint->shared.count; i++) {
        const Variable *variable = footprint->shared.items[i].variable;
        RecordRegion region = {generic_address(variable),
                               variable->is_extern ? grid->dynamic_shared : variable->size};
        char *name = ptx_source_name(variable->name);
        SET_FIELD(region.name, "%s", name);
        free(name);
        ARRAY_PUSH(recorder->shared, region);
    }
}

/* ---- Functions. */

static void send_symbol(Recorder *recorder, const char *name, bool is_in_frame, uint64_t address) {
    send_addressed(recorder, RECORD_SYMBOL, is_in_frame, address, name,
                   strnlen(name, RECORDING_MOST_BYTES / 2));
}

static void send_symbols(Recorder *recorder, const Function *function) {
    for (size_t i = 0; i < function->declared.count; i++) {
        const Declared *declared = &function->declared.items[i];
        if (declared->kind == DECLARED_LOCAL)
            send_symbol(recorder, declared->name, true, declared->slot.offset);
        else if (declared->kind == DECLARED_KERNEL_PARAMETER)
            send_symbol(recorder, declared->name, false,
                        window_origin(SPACE_PARAM) + declared->slot.offset);
    }
    const Module *module = function->module;
    if (!module || module == recorder->described)
        return;
    recorder->described = module;
    for (size_t i = 0; i < module->variables.count; i++)
        send_symbol(recorder, module->variables.items[i]->name, false,
                    generic_address(module->variables.items[i]));
}

static AttachedProbes *receive_probes(Recorder *recorder, const Function *function) {
    flush(recorder);
    uint32_t count = 0;
    stop_unless(recorder, wire_read(recorder->socket, &count, sizeof count) &&
                              count <= RECORDING_MOST_PROBES);
    Probe *probes = alloc_zeroed(count + 1, sizeof *probes);
    stop_unless(recorder, wire_read(recorder->socket, probes, count * sizeof *probes));
    AttachedProbes *attached = probes_attach(function, probes, count);
    free(probes);
    return attached;
}

static int compare_functions(const void *left, const void *right) {
    uintptr_t a = (uintptr_t)((const KnownFunction *)left)->function;
    uintptr_t b = (uintptr_t)((const KnownFunction *)right)->function;
    return (a > b) - (a < b);
}

static const KnownFunction *know_function(Recorder *recorder, const Function *function) {
    KnownFunction wanted = {function, recorder->function_count, NULL, function->code.count};
    KnownFunction *const *known = tfind(&wanted, &recorder->functions, compare_functions);
    if (known)
        return *known;
    recorder->function_count++;
    send_record(recorder, RECORD_FUNCTION, function->code.items[0].text_line, function->name,
                strnlen(function->name, RECORDING_MOST_BYTES));
    wanted.probes = receive_probes(recorder, function);
    send_symbols(recorder, function);
    KnownFunction *added = alloc_copy(&wanted, sizeof wanted);
    alloc_required(tsearch(added, &recorder->functions, compare_functions));
    return added;
}

/* ---- Events. */

static void on_grid_begins(Observer *self, Grid *grid) {
    Recorder *recorder = (Recorder *)self;
    if (!recorder->has_started) {
        RecordStart start = {window_origin(SPACE_LOCAL), POISON, grid->executor->is_reversed};
        send_record(recorder, RECORD_START, 0, &start, sizeof start);
        recorder->has_started = true;
    }
    RecordGrid record = {{grid->blocks.x, grid->blocks.y, grid->blocks.z},
                         {grid->threads.x, grid->threads.y, grid->threads.z}};
    char *name = ptx_source_name(grid->kernel->name);
    SET_FIELD(record.kernel, "%s", name);
    free(name);
    send_record(recorder, RECORD_GRID, 0, &record, sizeof record);
    send_memory(recorder, &grid->executor->memory);
    note_shared_arrays(recorder, grid);

    RecordRegion parameters = {window_origin(SPACE_PARAM), grid->kernel->parameter_bytes};
    if (parameters.size == 0)
        return;
    send_record(recorder, RECORD_REGION, false, &parameters, sizeof parameters);
    send_addressed(recorder, RECORD_CONTENTS, true, parameters.address, grid->parameters,
                   parameters.size);
}

static void on_grid_ends(Observer *self, Grid *grid) {
    (void)grid;
    send_record((Recorder *)self, RECORD_GRID_END, 0, NULL, 0);
    pause_for_debugger((Recorder *)self);
}

static void on_block_begins(Observer *self, Block *block) {
    Recorder *recorder = (Recorder *)self;
    send_addressed(recorder, RECORD_BLOCK, false, block->index, NULL, 0);
    for (size_t i = 0; i < recorder->shared.count; i++)
        send_record(recorder, RECORD_REGION, true, &recorder->shared.items[i],
                    sizeof(RecordRegion));
}

static void on_block_resumes(Observer *self, Block *block) {
    send_addressed((Recorder *)self, RECORD_BLOCK, true, block->index, NULL, 0);
}

static void on_block_ends(Observer *self, Block *block) {
    (void)block;
    send_record((Recorder *)self, RECORD_BLOCK_END, 0, NULL, 0);
}

static void send_entry(Recorder *recorder, const Warp *warp, uint32_t lanes) {
    const Frame *frame = warp->frame;
    const Function *function = frame->function;
    RecordFrame record = {frame->local_start, function->local_bytes,
                          frame->local_start + function->result.offset, function->result.size};
    send_in_two(recorder, header_for_lanes(warp, lanes, RECORD_ENTER, recorder->latest->number),
                NULL, &record, sizeof record);
}

static void send_probe(Recorder *recorder, const Warp *warp, uint32_t lanes,
                       const AttachedProbe *probe) {
    RecordHeader header = header_for_lanes(warp, lanes, RECORD_PROBE, probe->number);
    if (!probe->has_register) {
        send_header(recorder, header);
    } else if (probe->value.width == WIDTH_PREDICATE) {
        uint32_t truths[WARP_SIZE];
        FOR_ALL_LANES(lane)
            truths[lane] = (uint32_t)lane_get(warp, probe->value, lane);
        send_in_two(recorder, header, NULL, truths, sizeof truths);
    } else {
        send_in_two(recorder, header, NULL, operand_values(warp, probe->value),
                    (size_t)probe->value.width * WARP_SIZE);
    }
}

static void on_instruction(Observer *self, Warp *warp, const Instruction *instruction,
                           uint32_t lanes, uint32_t active) {
    Recorder *recorder = (Recorder *)self;
    const Function *function = warp->frame->function;
    if (!recorder->latest || recorder->latest->function != function)
        recorder->latest = know_function(recorder, function);
    /* A compiler never branches to a function's first instruction. */
    if (instruction == function->code.items)
        send_entry(recorder, warp, lanes);
    const AttachedProbes *probes = &recorder->latest->probes[instruction - function->code.items];
    for (size_t i = 0; i < probes->count; i++)
        send_probe(recorder, warp, lanes, &probes->items[i]);

    bool returns = instruction->opcode == OP_RET;
    if (active && returns && warp->frame->caller)
        send_header(recorder, header_for_lanes(warp, active, RECORD_LEAVE, 0));
    else if (active && (returns || instruction->opcode == OP_EXIT))
        send_header(recorder, header_for_lanes(warp, active, RECORD_EXIT, 0));
    else if (active && instruction_is_collective(instruction))
        send_header(recorder, header_for_lanes(warp, active, RECORD_WAIT, RECORDING_WARP_BARRIER));
    /* Only one observer hears of instructions, and this one has taken the follower's place. */
    if (warp->follower)
        warp->follower->instruction(warp->follower, warp, instruction, lanes, active);
}

/* The array that was accessed, and each lane's offset in it. */
static RecordAccess describe_access(const Access *access) {
    RecordAccess record = {.size = access->size, .is_write = access->kind != ACCESS_LOAD};
    if (access->shared)
        record.base = generic_address(access->shared->variable);
    else if (access->allocation)
        record.base = access->allocation->address;
    FOR_EACH_LANE(lane, access->lanes) {
        uint64_t start = access->shared ? access->shared->offset : 0;
        if (access->space == SPACE_LOCAL)
            start = (uint64_t)lane * access->warp->stack_stride;
        record.offsets[lane] = (uint32_t)(access->offsets[lane] - start);
    }
    return record;
}

/* The host, or work in another stream, may change memory while a kernel waits for that. */
static bool reads_untold_change(const Recorder *recorder, const Access *access) {
    const uint8_t *told = shadow_of(recorder, access->allocation);
    FOR_EACH_LANE(lane, access->lanes) {
        uint64_t offset = access->offsets[lane];
        if (memcmp(told + offset, access->storage + offset, access->size) != 0)
            return true;
    }
    return false;
}

static void on_access(Observer *self, const Access *access) {
    Recorder *recorder = (Recorder *)self;
    if (access->space == SPACE_LOCAL && access->kind == ACCESS_LOAD)
        return;
    if (access->allocation && !shadow_of(recorder, access->allocation))
        send_allocation(recorder, access->allocation); /* a kernel has just allocated it */
    if (access->allocation && access->kind == ACCESS_LOAD && reads_untold_change(recorder, access))
        send_changes(recorder, access->allocation, false);
    RecordAccess record = describe_access(access);
    Text written = {0};
    FOR_EACH_LANE(lane, record.is_write ? access->lanes : 0) {
        const uint8_t *bytes = access->storage + access->offsets[lane];
        text_append(&written, (const char *)bytes, access->size);
        if (access->allocation)
            memcpy(shadow_of(recorder, access->allocation) + access->offsets[lane], bytes,
                   access->size);
    }
    RecordHeader header = header_for_lanes(access->warp, access->lanes, RECORD_ACCESS, 0);
    header.size = sizeof record;
    send_in_two(recorder, header, &record, written.data, written.length);
    text_free(&written);
}

static void on_barrier_reached(Observer *self, Warp *warp, const Path *path) {
    if (!(path->frame->function->code.items[path->at].flags & FLAG_ARRIVE))
        send_header((Recorder *)self,
                    header_for_lanes(warp, path->lanes, RECORD_WAIT, path->barrier));
}

static void on_barrier_opens(Observer *self, Block *block, unsigned barrier) {
    (void)block;
    send_record((Recorder *)self, RECORD_OPEN, barrier, NULL, 0);
}

static void on_finding(void *self, const Finding *finding) {
    send_record(self, RECORD_FINDING, 0, finding, sizeof *finding);
    pause_for_debugger(self);
}

static void free_known_function(void *item) {
    KnownFunction *known = item;
    for (size_t i = 0; i < known->instructions; i++)
        free(known->probes[i].items);
    free(known->probes);
    free(known);
}

static void release(Observer *self) {
    Recorder *recorder = (Recorder *)self;
    tdestroy(recorder->functions, free_known_function);
    text_free(&recorder->pending);
    free(recorder->allocations.items);
    free(recorder->shared.items);
}

Observer *recorder_create(Report *report, int socket) {
    Recorder *recorder = alloc_zeroed(1, sizeof *recorder);
    *recorder = (Recorder){{.grid_begins = on_grid_begins,
                            .grid_ends = on_grid_ends,
                            .block_begins = on_block_begins,
                            .block_resumes = on_block_resumes,
                            .block_ends = on_block_ends,
                            .instruction = on_instruction,
                            .access = on_access,
                            .local_access = on_access,
                            .barrier_reached = on_barrier_reached,
                            .barrier_opens = on_barrier_opens,
                            .release = release},
                           report,
                           socket};
    report->listener = recorder;
    report->tell_listener = on_finding;
    return &recorder->observer;
}
