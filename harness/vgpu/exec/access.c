/* Loads, stores and atomics. The lanes of an instruction are served in groups, one for each
 * allocation or array that they touch, and an address in none of them is a fault. */
#include "vgpu/exec/internal.h"
#include "vgpu/exec/rehearsal.h"

/* One instruction's access. `access` describes the group of lanes that is being served. */
typedef struct {
    Access access;
    uint64_t addresses[WARP_SIZE];
    uint32_t waiting; /* the lanes that have not been served yet */
} Request;

static const SharedPlacement *find_shared(const Block *block, uint64_t address) {
    const Footprint *footprint = block->grid->kernel->footprint;
    for (size_t i = 0; i < footprint->shared.count; i++)
        if (footprint->shared.items[i].variable->address >> SHARED_SLOT_BITS ==
            address >> SHARED_SLOT_BITS)
            return &footprint->shared.items[i];
    return NULL;
}

static bool is_usable(const Allocation *allocation, AccessKind kind) {
    return allocation && !allocation->is_freed && allocation->kind != MEMORY_PAGEABLE &&
           (allocation->kind != MEMORY_CONSTANT || kind == ACCESS_LOAD);
}

static inline Space space_of_allocation(const Allocation *allocation) {
    if (allocation->kind == MEMORY_CONSTANT)
        return SPACE_CONST;
    return allocation->kind == MEMORY_ARGUMENTS ? SPACE_PARAM : SPACE_GLOBAL;
}

/* Fills in where the access goes. The region is empty if the address is in none. */
static Region find_region(Access *access, Space space, uint64_t address) {
    Warp *warp = access->warp;
    Block *block = warp->block;
    access->space = space == SPACE_GENERIC ? space_of_address(address) : space;
    uint64_t origin = space == SPACE_GENERIC ? window_origin(access->space) : 0;
    access->allocation = NULL;
    access->shared = NULL;
    if (access->space == SPACE_LOCAL) {
        access->storage = warp->stack;
        Region region = exec_local_region(warp, address - origin);
        region.start += origin;
        return region;
    }
    if (access->space == SPACE_PARAM) {
        access->storage = block->grid->parameters;
        return (Region){origin, block->grid->kernel->parameter_bytes, 0};
    }
    if (access->space == SPACE_SHARED) {
        access->storage = block->shared;
        access->shared = find_shared(block, address - origin);
        if (!access->shared)
            return (Region){0};
        const Variable *variable = access->shared->variable;
        return (Region){origin + variable->address,
                        variable->is_extern ? block->grid->dynamic_shared : variable->size,
                        access->shared->offset};
    }
    Memory *memory = &executor_of(warp)->memory;
    Allocation *allocation =
        warp->worker->is_unchecked ? memory_search(memory, address) : memory_find(memory, address);
    if (!is_usable(allocation, access->kind))
        return (Region){0};
    access->allocation = allocation;
    access->storage = allocation->storage;
    access->space = space_of_allocation(allocation);
    return (Region){allocation->address, allocation->size, 0};
}

uint8_t *exec_peek(Warp *warp, unsigned lane, uint64_t address, uint64_t *available) {
    Access access = {.warp = warp, .kind = ACCESS_LOAD};
    Region region = find_region(&access, SPACE_GENERIC, address);
    uint64_t offset = address - region.start;
    if (offset >= region.size)
        return NULL;
    *available = region.size - offset;
    return access.space == SPACE_LOCAL ? lane_stack(warp, lane) + region.storage_offset + offset
                                       : access.storage + region.storage_offset + offset;
}

static void fill_window(Window *window, const Access *access, Region region) {
    *window = (Window){.start = region.start,
                       .size = region.size,
                       .space = access->space,
                       .allocation = access->allocation,
                       .shared = access->shared};
    if (region.size == 0)
        return;
    window->bytes = access->storage + region.storage_offset;
    /* A stack moves as it grows, and a kernel can free what it allocated. */
    const Allocation *allocation = access->allocation;
    bool may_move =
        access->space == SPACE_LOCAL ||
        (allocation && (allocation->kind == MEMORY_HEAP || allocation->kind == MEMORY_ARGUMENTS));
    window->instruction = may_move ? NULL : access->instruction;
}

void exec_find_window(Window *window, Warp *warp, const Instruction *instruction, AccessKind kind,
                      uint64_t address) {
    Access access;
    access.warp = warp;
    access.instruction = instruction;
    access.kind = kind;
    Region region = find_region(&access, instruction->space, address);
    fill_window(window, &access, region);
}

static inline void begin(Request *request, Warp *warp, const Instruction *instruction,
                         uint32_t lanes, AccessKind kind, Operand address) {
    Access *access = &request->access;
    access->warp = warp;
    access->instruction = instruction;
    access->kind = kind;
    access->is_by_rows = false;
    access->size = type_bits(instruction->type) / 8 * instruction->vector;
    request->waiting = lanes;
    uint64_t displacement = (uint64_t)instruction->displacement;
    if (address.width == WIDTH_64) {
        const uint64_t *values = operand_values(warp, address);
        FOR_ALL_LANES(lane)
            request->addresses[lane] = values[lane] + displacement;
    } else {
        const uint32_t *values = operand_values(warp, address);
        FOR_ALL_LANES(lane)
            request->addresses[lane] = (uint32_t)(values[lane] + displacement);
    }
}

static void fault_at_lane(const Request *request, FaultKind kind, unsigned lane) {
    const Access *access = &request->access;
    /* A rehearsal skips iterations, so its addresses may be wrong. The true run finds real faults.
     */
    if (access->warp->worker->rehearsal)
        return;
    bool is_generic = access->instruction->space == SPACE_GENERIC;
    exec_fault(&(Fault){.kind = kind,
                        .warp = access->warp,
                        .instruction = access->instruction,
                        .lane = lane,
                        .access = access->kind,
                        .space = access->space,
                        .address = request->addresses[lane] -
                                   (is_generic ? window_origin(access->space) : 0),
                        .size = access->size,
                        .shared = access->shared});
}

/* The waiting lanes whose access lies inside the region, properly aligned. */
static inline uint32_t lanes_inside(Request *request, Region region) {
    Access *access = &request->access;
    if (region.size < access->size)
        return 0;
    uint64_t last = region.size - access->size;
    uint64_t misalignment = access->space == SPACE_LOCAL ? 0 : access->size - 1;
    /* An offset is inside if neither it nor `last - offset` has wrapped below 0. So the top bit of
     * `outside` tests all the lanes at once, with no branch. */
    uint64_t outside = 0;
    uint64_t low_bits = 0;
    uint64_t gaps = 0;
    uint64_t if_dense = request->addresses[0];
    uint64_t size = access->size;
    FOR_ALL_LANES(lane) {
        gaps |= request->addresses[lane] ^ if_dense;
        if_dense += size;
        uint64_t offset = request->addresses[lane] - region.start;
        outside |= offset | (last - offset);
        low_bits |= request->addresses[lane];
        access->offsets[lane] = offset + region.storage_offset;
    }
    access->is_dense = !gaps && access->space != SPACE_LOCAL;
    if (outside >> 63 == 0 && !(low_bits & misalignment))
        return request->waiting;
    uint32_t inside = 0;
    FOR_EACH_LANE(lane, request->waiting)
        if (request->addresses[lane] - region.start <= last &&
            !(request->addresses[lane] & misalignment))
            inside |= 1U << lane;
    return inside;
}

static inline void complete_offsets(Access *access) {
    if (access->space == SPACE_LOCAL)
        FOR_ALL_LANES(lane)
            access->offsets[lane] += (uint64_t)lane * access->warp->stack_stride;
    if (access->lanes == ALL_LANES)
        return;
    access->is_dense = false;
    uint64_t first = access->offsets[first_lane(access->lanes)];
    uint64_t lanes = access->lanes;
    for (uint64_t lane = 0; lane < WARP_SIZE; lane++)
        access->offsets[lane] = lanes >> lane & 1 ? access->offsets[lane] : first;
}

/* Sets up the next group of lanes; false when all have been served. */
VECTORISED static bool next_group(Request *request) {
    Access *access = &request->access;
    while (request->waiting) {
        unsigned lane = first_lane(request->waiting);
        uint64_t address = request->addresses[lane];
        Region region = find_region(access, access->instruction->space, address);
        Window *window = &access->warp->block->windows[access->instruction->window];
        if (window->instruction != access->instruction || window->start != region.start)
            fill_window(window, access, region);
        access->lanes = lanes_inside(request, region);
        access->unchanged = 0;
        if (access->lanes >> lane & 1) {
            request->waiting &= ~access->lanes;
            complete_offsets(access);
            if (access->warp->worker->rehearsal)
                rehearsal_note_access(access->warp->worker->rehearsal, access);
            return true;
        }
        bool fits =
            region.size >= access->size && address - region.start <= region.size - access->size;
        fault_at_lane(request, fits ? FAULT_MISALIGNED : FAULT_ADDRESS, lane);
        request->waiting &= request->waiting - 1;
    }
    return false;
}

/* A loop of compare-and-swap is right only if it survives another warp's update between any two of
 * its turns. So in the reversed schedule, a warp gives way after each swap that works. That
 * multiplies the retries, so it does so only for its first few, and in the first blocks. */
static void give_way_after_swap(const Access *access) {
    enum {
        BLOCKS_THAT_GIVE_WAY = 8,
        SWAPS_THAT_GIVE_WAY = 4
    };
    Warp *warp = access->warp;
    if (!executor_of(warp)->is_reversed || warp->block->index >= BLOCKS_THAT_GIVE_WAY)
        return;
    bool has_swapped = access->instruction->mode == MODE_CAS && access->unchanged != access->lanes;
    if (has_swapped) {
        warp->gives_way = warp->swaps < SWAPS_THAT_GIVE_WAY;
        warp->swaps++;
    }
}

void access_finish(const Access *access) {
    Warp *warp = access->warp;
    if (access->space == SPACE_LOCAL)
        ANNOUNCE(executor_of(warp), local_access, access);
    if (access->space == SPACE_LOCAL || access->space == SPACE_PARAM)
        return;
    uint32_t flags = access->instruction->flags;
    if (access->space == SPACE_GLOBAL)
        warp->block->work.global_accesses += count_lanes(access->lanes);
    if (access->kind != ACCESS_LOAD && access->unchanged != access->lanes)
        warp->block->has_changed_memory = true;
    else if (access->kind == ACCESS_ATOMIC ||
             (access->kind == ACCESS_LOAD && (flags & (FLAG_VOLATILE | FLAG_RELAXED))))
        warp->polls++;
    if (access->kind == ACCESS_ATOMIC)
        give_way_after_swap(access);
    uint32_t half_steps_per_lane = access->kind == ACCESS_ATOMIC ? 8 : 1;
    worker_surcharge(warp->worker, 4 + count_lanes(access->lanes) * half_steps_per_lane / 2);
    const Executor *executor = executor_of(warp);
    if (executor->observers.count == 0)
        return;
    Observer *const *end = executor->accessors.items + executor->accessors.count;
    for (Observer *const *next = executor->accessors.items; next < end; next++)
        (*next)->access(*next, access);
}

/* Whether the lanes' bytes lie in memory as they do in the register. */
static bool is_contiguous(const Access *access, Operand operand) {
    return access->is_dense && operand.width == access->size && access->instruction->vector == 1;
}

static inline void load_element(const Access *access, Operand result, const uint8_t *storage) {
    PtxType type = access->instruction->type;
    if (is_contiguous(access, result)) {
        memcpy(operand_values(access->warp, result), storage + access->offsets[0],
               (size_t)access->size * WARP_SIZE);
        return;
    }
    if (type_bits(type) == 32 && result.width == WIDTH_32 && access->lanes == ALL_LANES) {
        uint32_t *words = operand_values(access->warp, result);
        FOR_ALL_LANES(lane)
            words[lane] = (uint32_t)read_element(storage + access->offsets[lane], 4);
        return;
    }
    FOR_EACH_LANE(lane, access->lanes)
        lane_set(access->warp, result, lane,
                 extend(read_element(storage + access->offsets[lane], type_bits(type) / 8), type));
}

VECTORISED void run_load(Warp *warp, const Instruction *instruction, uint32_t lanes) {
    Request request;
    const Access *access = &request.access;
    begin(&request, warp, instruction, lanes, ACCESS_LOAD,
          instruction->operands[instruction->vector]);
    while (next_group(&request)) {
        for (size_t i = 0; i < instruction->vector; i++)
            load_element(access, instruction->operands[i],
                         access->storage + i * type_bits(instruction->type) / 8);
        access_finish(access);
    }
}

/* Returns the lanes that changed memory. */
static inline uint32_t store_element(const Access *access, Operand source, uint8_t *storage) {
    unsigned size = type_bits(access->instruction->type) / 8;
    uint32_t changed = 0;
    if (size == 4 && source.width == WIDTH_32) {
        const uint32_t *words = operand_values(access->warp, source);
        if (is_contiguous(access, source)) {
            uint32_t before[WARP_SIZE];
            memcpy(before, storage + access->offsets[0], sizeof before);
            memcpy(storage + access->offsets[0], words, sizeof before);
            FOR_ALL_LANES(lane)
                changed |= (uint32_t)(before[lane] != words[lane]) << lane;
            return changed;
        }
        FOR_EACH_LANE(lane, access->lanes)
            changed |= (uint32_t)write_element(storage + access->offsets[lane], 4, words[lane])
                       << lane;
        return changed;
    }
    FOR_EACH_LANE(lane, access->lanes)
        changed |= (uint32_t)write_element(storage + access->offsets[lane], size,
                                           lane_get(access->warp, source, lane))
                   << lane;
    return changed;
}

VECTORISED void run_store(Warp *warp, const Instruction *instruction, uint32_t lanes) {
    Request request;
    Access *access = &request.access;
    begin(&request, warp, instruction, lanes, ACCESS_STORE, instruction->operands[0]);
    while (next_group(&request)) {
        uint32_t changed = 0;
        for (size_t i = 0; i < instruction->vector; i++)
            changed |= store_element(access, instruction->operands[i + 1],
                                     access->storage + i * type_bits(instruction->type) / 8);
        access->unchanged = access->lanes & ~changed;
        access_finish(access);
    }
}

void access_texels(Warp *warp, const Instruction *instruction, AccessKind kind,
                   TexelAccess *texels) {
    Request request = {.access = {warp, instruction, kind, .size = texels->size},
                       .waiting = texels->lanes};
    Access *access = &request.access;
    memcpy(request.addresses, texels->addresses, sizeof request.addresses);
    while (next_group(&request)) {
        FOR_EACH_LANE(lane, access->lanes) {
            uint8_t *stored = access->storage + access->offsets[lane];
            if (kind == ACCESS_LOAD)
                memcpy(texels->bytes[lane], stored, access->size);
            else if (memcmp(stored, texels->bytes[lane], access->size) == 0)
                access->unchanged |= 1U << lane;
            else
                memcpy(stored, texels->bytes[lane], access->size);
        }
        access_finish(access);
    }
}

/* `count` threads arrive at an mbarrier, or that many bytes are expected or have come. The phase
 * ends once no thread and no byte is missing. */
static uint64_t update_barrier(uint64_t barrier, Mode mode, uint64_t count) {
    const uint64_t threads = (1 << MBARRIER_COUNT_BITS) - 1;
    const uint64_t bytes = threads << 2 * MBARRIER_COUNT_BITS;
    if (mode == MODE_EXPECT_BYTES || mode == MODE_COMPLETE_BYTES) {
        uint64_t change = (mode == MODE_EXPECT_BYTES ? count : 0 - count)
                          << 2 * MBARRIER_COUNT_BITS;
        barrier = (barrier & ~bytes) | ((barrier + change) & bytes);
    } else {
        barrier -= mode == MODE_ARRIVE_AND_DROP ? count + (count << MBARRIER_COUNT_BITS) : count;
    }
    if (count == 0 || (barrier & (threads | bytes)))
        return barrier;
    return (barrier | (barrier >> MBARRIER_COUNT_BITS & threads)) ^ (uint64_t)1 << 63;
}

uint64_t atomic_result(const Instruction *instruction, uint64_t old, uint64_t b, uint64_t c) {
    static const Opcode as_opcode[] = {
        [MODE_AND] = OP_AND, [MODE_OR] = OP_OR,   [MODE_XOR] = OP_XOR,
        [MODE_ADD] = OP_ADD, [MODE_MIN] = OP_MIN, [MODE_MAX] = OP_MAX};
    PtxType type = instruction->type;
    Mode mode = instruction->mode;
    b = extend(b, type);
    if (mode >= MODE_ARRIVE)
        return update_barrier(old, mode, (uint32_t)b);
    if (mode == MODE_INC)
        return old >= b ? 0 : old + 1;
    if (mode == MODE_DEC)
        return old == 0 || old > b ? b : old - 1;
    if (mode == MODE_CAS)
        return old == b ? c : old;
    if (mode == MODE_NONE || mode >= COUNT_OF(as_opcode))
        return b;
    if (mode == MODE_ADD && !type_is_float(type))
        return old + b;
    if (mode == MODE_ADD && type == TYPE_F32)
        return float_result(F32_of_bits((uint32_t)old) + F32_of_bits((uint32_t)b));
    Instruction plain = {.opcode = (uint8_t)as_opcode[mode], .type = (uint8_t)type};
    Semantics compute = semantics_of(&plain);
    return compute ? compute(&plain, &(Inputs){.a = old, .b = b}) : old;
}

/* Only atomics of 4 and 8 bytes run on several cores: see is_order_free in footprint.c. */
static bool swap_element(void *bytes, unsigned size, uint64_t old, uint64_t value) {
    if (size == 8)
        return __sync_bool_compare_and_swap((uint64_t *)bytes, old, value);
    return __sync_bool_compare_and_swap((uint32_t *)bytes, (uint32_t)old, (uint32_t)value);
}

bool atomic_update(Warp *warp, const Instruction *instruction, unsigned lane, uint8_t *bytes,
                   bool is_contended, uint64_t *old) {
    bool has_result = instruction->opcode == OP_ATOM;
    const Operand *sources = instruction->operands + (has_result ? 2 : 1);
    unsigned size = type_bits(instruction->type) / 8;
    uint64_t b = lane_get(warp, sources[0], lane);
    uint64_t c = lane_get(warp, sources[1], lane);
    uint64_t value = 0;
    do {
        *old = extend(read_element(bytes, size), instruction->type);
        value = extend(atomic_result(instruction, *old, b, c), instruction->type);
    } while (is_contended && value != *old && !swap_element(bytes, size, *old, value));
    if (!is_contended)
        write_element(bytes, size, value);
    if (has_result)
        lane_set(warp, instruction->operands[0], lane, *old);
    return value != *old;
}

void run_atomic(Warp *warp, const Instruction *instruction, uint32_t lanes) {
    Request request;
    Access *access = &request.access;
    uint64_t previous[WARP_SIZE];
    begin(&request, warp, instruction, lanes, ACCESS_ATOMIC,
          instruction->operands[instruction->opcode == OP_ATOM ? 1 : 0]);
    access->previous = previous;
    while (next_group(&request)) {
        bool is_contended = access->space == SPACE_GLOBAL && warp->worker->is_parallel;
        FOR_EACH_LANE(lane, access->lanes)
            if (!atomic_update(warp, instruction, lane, access->storage + access->offsets[lane],
                               is_contended, &previous[lane]))
                access->unchanged |= 1U << lane;
        access_finish(access);
    }
}
