/* Loads, stores and atomics for unchecked runs, with the same effects as those of access.c.
 * An access of whole rows of words moves as vectors, and any other that fits its window goes lane
 * by lane. The rest go to access.c. */
#include "vgpu/exec/vectors.h"
#include "vgpu/exec/windows.h"

/* Inlined, these would make their callers load every offset before choosing among them. */
#define NOT_INLINED static __attribute__((noinline))

/* Where each lane's bytes are, once the access is known to fit one window. */
typedef struct {
    uint8_t *bytes;
    bool is_global;
    union {
        uint32_t offsets[WARP_SIZE]; /* into `bytes` */
        Row rows[ROWS];
    };
} Located;

typedef struct {
    const Instruction *instruction;
    uint32_t offset; /* from the start of the group's extent */
    uint32_t result; /* in the frame */
} GroupedLoad;

/* Loads at fixed distances from one address register. Their bounds are checked once, together. */
typedef struct {
    Extent extent;
    bool loads_words;
    size_t count;
    GroupedLoad members[];
} LoadGroup;

INLINED uint32_t element_size(const Instruction *instruction) {
    return type_bits(instruction->type) / 8;
}

INLINED Extent extent_of(const Instruction *instruction, Operand address) {
    uint32_t size = element_size(instruction) * instruction->vector;
    return (Extent){instruction, address, (uint64_t)instruction->displacement, size, size};
}

/* Each of these gives the lanes' offsets from `start`, and is false if one is past `last`, or has
 * any of the bits `low`. */

INLINED bool offset_some_lanes(Located *located, const Warp *warp, Operand address, uint32_t lanes,
                               uint64_t start, uint32_t last, uint32_t low) {
    const void *values = operand_values(warp, address);
    bool is_outside = false;
    uint64_t bits = 0;
    FOR_EACH_LANE(lane, lanes) {
        uint64_t offset = address.width == WIDTH_64
                              ? ((const uint64_t *)values)[lane] - start
                              : (uint32_t)(((const Word *)values)[lane] - start);
        is_outside |= offset > last;
        bits |= offset;
        located->offsets[lane] = (uint32_t)offset;
    }
    return !is_outside && !(bits & low);
}

INLINED bool offset_all_lanes(Located *located, const Warp *warp, Operand address, uint64_t start,
                              uint32_t last, uint32_t low) {
    const Row *values = operand_values(warp, address);
    Row wrong = {0};
    FOR_ALL_ROWS(row) {
        Row offsets = values[row] - (uint32_t)start;
        if (address.width == WIDTH_64) {
            Row front = (Row)((RowOfPairs)values[2 * row] - start);
            Row back = (Row)((RowOfPairs)values[2 * row + 1] - start);
            wrong |= (Row)((RowOfPairs)(front | back) >> 32);
            offsets = SHUFFLE(front, back, 0, 2, 4, 6, 8, 10, 12, 14);
        }
        wrong |= (Row)(offsets > last) | (offsets & low);
        located->rows[row] = offsets;
    }
    return is_zero(&wrong);
}

/* False if the lanes are not all inside one window, properly aligned. */
INLINED bool locate(Located *located, Warp *warp, const Extent *extent, uint32_t lanes,
                    AccessKind kind) {
    Block *block = warp->block;
    const Instruction *instruction = extent->instruction;
    uint64_t first = lane_get(warp, extent->address, first_lane(lanes)) + extent->displacement;
    if (extent->address.width != WIDTH_64)
        first = (uint32_t)first;
    Window *window = &block->windows[instruction->window];
    if (window->instruction != instruction || first - window->start >= window->size)
        exec_find_window(window, warp, instruction, kind, first);
    uint32_t low = extent->alignment - 1;
    if (window->size < extent->span || (window->start & low) ||
        extent->address.width == WIDTH_PREDICATE)
        return false;
    uint64_t start = window->start - extent->displacement;
    uint32_t last = (uint32_t)MIN_OF(window->size - extent->span, UINT32_MAX);
    bool fits = lanes == ALL_LANES
                    ? offset_all_lanes(located, warp, extent->address, start, last, low)
                    : offset_some_lanes(located, warp, extent->address, lanes, start, last, low);
    if (!fits)
        return false;
    located->bytes = window->bytes;
    located->is_global = window->space == SPACE_GLOBAL;
    if (window->space == SPACE_LOCAL)
        FOR_EACH_LANE(lane, lanes)
            located->offsets[lane] += lane * warp->stack_stride;
    if (located->is_global && lanes == ALL_LANES) {
        uint64_t ahead = prefetch_distance(window, located->offsets[0]);
        FOR_ALL_ROWS(row)
            prefetch(located->bytes + located->offsets[row * ROW_LANES], ahead);
    }
    return true;
}

INLINED void count_rows(Warp *warp, const Extent *extent, size_t each) {
    if (warp->block->windows[extent->instruction->window].space == SPACE_GLOBAL)
        warp->block->work.global_accesses += WARP_SIZE * each;
}

/* False, with nothing done, unless the rows read consecutive words or one word each. */
INLINED bool load_rows(Warp *warp, const Extent *extent, bool is_wide, const GroupedLoad *members,
                       size_t count) {
    uint8_t *frame = warp->banks[OPERAND_REGISTER];
    uint8_t *rows[ROWS];
    if (first_lanes_differ(warp, extent->address, is_wide)) {
        if (!locate_rows(rows, warp, extent, is_wide, WORD))
            return false;
        for (size_t i = 0; i < count; i++) {
            GroupedLoad member = members[i];
            FOR_ALL_ROWS(row)
                ((Row *)(frame + member.result))[row] = *(const Row *)(rows[row] + member.offset);
        }
        count_rows(warp, extent, count);
        return true;
    }
    if (!locate_rows(rows, warp, extent, is_wide, 0))
        return false;
    for (size_t i = 0; i < count; i++) {
        GroupedLoad member = members[i];
        FOR_ALL_ROWS(row)
            fill_row((Row *)(frame + member.result) + row,
                     *(const Word *)(rows[row] + member.offset));
    }
    count_rows(warp, extent, count);
    return true;
}

INLINED void count_accesses(Warp *warp, const Located *located, uint32_t lanes, size_t each) {
    if (located->is_global)
        warp->block->work.global_accesses += count_lanes(lanes) * each;
}

/* ---- Loads */

NOT_INLINED void load_words(const Located *located, const uint8_t *bytes, Row *result) {
    FOR_ALL_ROWS(row)
        gather_row(&result[row], bytes, located->offsets + row * ROW_LANES);
}

static inline bool are_words(const Instruction *instruction, const Operand *operands) {
    bool all = element_size(instruction) == WORD;
    for (unsigned i = 0; i < instruction->vector; i++)
        all &= operands[i].width == WIDTH_32;
    return all;
}

/* Four words for each lane, as of a float4: a transposition, for each row. */
NOT_INLINED void load_quads(const Located *located, Warp *warp, const Operand *results) {
    Row *columns[4];
    for (size_t i = 0; i < 4; i++)
        columns[i] = operand_values(warp, results[i]);
    FOR_ALL_ROWS(row) {
        const uint32_t *at = located->offsets + row * ROW_LANES;
        Row lanes[4]; /* lanes i and i + 4 */
        for (size_t i = 0; i < 4; i++) {
            Quad front = *(const Quad *)(located->bytes + at[i]);
            Quad back = *(const Quad *)(located->bytes + at[i + 4]);
            lanes[i] =
                (Row){front[0], front[1], front[2], front[3], back[0], back[1], back[2], back[3]};
        }
        Row xy_01 = SHUFFLE(lanes[0], lanes[1], 0, 8, 1, 9, 4, 12, 5, 13);
        Row zw_01 = SHUFFLE(lanes[0], lanes[1], 2, 10, 3, 11, 6, 14, 7, 15);
        Row xy_23 = SHUFFLE(lanes[2], lanes[3], 0, 8, 1, 9, 4, 12, 5, 13);
        Row zw_23 = SHUFFLE(lanes[2], lanes[3], 2, 10, 3, 11, 6, 14, 7, 15);
        columns[0][row] = SHUFFLE(xy_01, xy_23, 0, 1, 8, 9, 4, 5, 12, 13);
        columns[1][row] = SHUFFLE(xy_01, xy_23, 2, 3, 10, 11, 6, 7, 14, 15);
        columns[2][row] = SHUFFLE(zw_01, zw_23, 0, 1, 8, 9, 4, 5, 12, 13);
        columns[3][row] = SHUFFLE(zw_01, zw_23, 2, 3, 10, 11, 6, 7, 14, 15);
    }
}

NOT_INLINED void load_elements(const Located *located, const uint8_t *bytes, Warp *warp,
                               Operand result, PtxType type, uint32_t lanes) {
    Word *words = operand_values(warp, result);
    Pair *pairs = operand_values(warp, result);
    const uint32_t *offsets = located->offsets;
    if (type_bits(type) == 32 && result.width == WIDTH_32)
        FOR_EACH_LANE(lane, lanes)
            words[lane] = *(const Word *)(bytes + offsets[lane]);
    else if (type_bits(type) == 64 && result.width == WIDTH_64)
        FOR_EACH_LANE(lane, lanes)
            pairs[lane] = *(const Pair *)(bytes + offsets[lane]);
    else if (type == TYPE_U8 && result.width == WIDTH_32)
        FOR_EACH_LANE(lane, lanes)
            words[lane] = bytes[offsets[lane]];
    else
        FOR_EACH_LANE(lane, lanes)
            lane_set(warp, result, lane,
                     extend(read_element(bytes + offsets[lane], type_bits(type) / 8), type));
}

NOT_INLINED void direct_load(Warp *warp, const Instruction *instruction, uint32_t lanes) {
    Extent extent = extent_of(instruction, instruction->operands[instruction->vector]);
    Located located;
    if (!locate(&located, warp, &extent, lanes, ACCESS_LOAD)) {
        run_load(warp, instruction, lanes);
        return;
    }
    count_accesses(warp, &located, lanes, 1);
    if (instruction->flags & (FLAG_VOLATILE | FLAG_RELAXED))
        warp->polls++;
    bool is_of_words = lanes == ALL_LANES && are_words(instruction, instruction->operands);
    if (is_of_words && instruction->vector == 4) {
        load_quads(&located, warp, instruction->operands);
        return;
    }
    for (size_t i = 0; i < instruction->vector; i++) {
        const uint8_t *bytes = located.bytes + i * element_size(instruction);
        if (is_of_words)
            load_words(&located, bytes, operand_values(warp, instruction->operands[i]));
        else
            load_elements(&located, bytes, warp, instruction->operands[i], instruction->type,
                          lanes);
    }
}

INLINED void load_word(Warp *warp, const Instruction *instruction, uint32_t lanes, bool is_wide) {
    Extent extent = {instruction, instruction->operands[1], (uint64_t)instruction->displacement,
                     WORD};
    GroupedLoad member = {.result = instruction->operands[0].offset};
    if (lanes != ALL_LANES || !load_rows(warp, &extent, is_wide, &member, 1))
        direct_load(warp, instruction, lanes);
}

NOT_INLINED void load_word_narrow(Warp *warp, const Instruction *instruction, uint32_t lanes) {
    load_word(warp, instruction, lanes, false);
}

NOT_INLINED void load_word_wide(Warp *warp, const Instruction *instruction, uint32_t lanes) {
    load_word(warp, instruction, lanes, true);
}

/* Nobody observes these, so this serves every kind of run. */
NOT_INLINED void load_parameter(Warp *warp, const Instruction *instruction, uint32_t lanes) {
    const Grid *grid = warp->block->grid;
    Operand result = instruction->operands[0];
    uint64_t offset = *(const Pair *)operand_values(warp, instruction->operands[1]) +
                      (uint64_t)instruction->displacement;
    if (lanes != ALL_LANES || offset > grid->kernel->parameter_bytes ||
        result.width > grid->kernel->parameter_bytes - offset) {
        run_load(warp, instruction, lanes);
        return;
    }
    Row *rows = operand_values(warp, result);
    if (result.width == WIDTH_32) {
        uint32_t word = *(const Word *)(grid->parameters + offset);
        FOR_ALL_ROWS(row)
            fill_row(&rows[row], word);
        return;
    }
    uint64_t pair = *(const Pair *)(grid->parameters + offset);
    FOR_ALL_ROWS(row)
        rows[2 * row] = rows[2 * row + 1] = (Row)(RowOfPairs){pair, pair, pair, pair};
}

static bool is_parameter_load(const Instruction *load) {
    return load->space == SPACE_PARAM && load->vector == 1 &&
           load->operands[1].kind == OPERAND_CONSTANT &&
           load->operands[0].width == element_size(load);
}

static bool is_word_load(const Instruction *load) {
    return load->vector == 1 && are_words(load, load->operands) &&
           load->operands[0].kind == OPERAND_REGISTER &&
           load->operands[1].width != WIDTH_PREDICATE &&
           !(load->flags & (FLAG_VOLATILE | FLAG_RELAXED));
}

static LoadGroup *load_group_create(const Instruction *const *loads, size_t count) {
    LoadGroup *group = alloc_zeroed(1, sizeof *group + count * sizeof(GroupedLoad));
    const Instruction *leader = loads[0];
    int64_t lowest = 0;
    int64_t highest = 0;
    group->loads_words = true;
    for (size_t i = 0; i < count; i++) {
        int64_t distance =
            (int64_t)((uint64_t)loads[i]->displacement - (uint64_t)leader->displacement);
        lowest = MIN_OF(lowest, distance);
        highest = MAX_OF(highest, distance);
        group->members[i] =
            (GroupedLoad){loads[i], (uint32_t)distance, loads[i]->operands[0].offset};
        group->loads_words &= is_word_load(loads[i]);
    }
    for (size_t i = 0; i < count; i++)
        group->members[i].offset -= (uint32_t)lowest;
    group->count = count;
    group->extent = extent_of(leader, leader->operands[leader->vector]);
    group->extent.displacement += (uint64_t)lowest;
    group->extent.span += (uint32_t)(highest - lowest);
    return group;
}

NOT_INLINED void load_group_by_lanes(Warp *warp, const LoadGroup *group, uint32_t lanes) {
    const GroupedLoad *end = group->members + group->count;
    Located located;
    if (!group->loads_words || !locate(&located, warp, &group->extent, lanes, ACCESS_LOAD)) {
        for (const GroupedLoad *member = group->members; member < end; member++)
            direct_load(warp, member->instruction, lanes);
        return;
    }
    count_accesses(warp, &located, lanes, group->count);
    for (const GroupedLoad *member = group->members; member < end; member++) {
        const uint8_t *bytes = located.bytes + member->offset;
        void *result = warp->banks[OPERAND_REGISTER] + member->result;
        if (lanes == ALL_LANES)
            load_words(&located, bytes, result);
        else
            FOR_EACH_LANE(lane, lanes)
                ((Word *)result)[lane] = *(const Word *)(bytes + located.offsets[lane]);
    }
}

static void direct_load_group(Warp *warp, const void *argument, uint32_t lanes) {
    const LoadGroup *group = argument;
    bool is_done = false;
    if (group->loads_words && lanes == ALL_LANES && group->extent.address.width == WIDTH_64)
        is_done = load_rows(warp, &group->extent, true, group->members, group->count);
    else if (group->loads_words && lanes == ALL_LANES)
        is_done = load_rows(warp, &group->extent, false, group->members, group->count);
    if (!is_done)
        load_group_by_lanes(warp, group, lanes);
}

/* ---- Stores and atomics */

NOT_INLINED void store_elements(const Located *located, uint8_t *bytes, Warp *warp, Operand source,
                                uint32_t size, uint32_t lanes) {
    const uint32_t *offsets = located->offsets;
    const Word *words = operand_values(warp, source);
    if (size != WORD || source.width != WIDTH_32) {
        FOR_EACH_LANE(lane, lanes)
            write_element(bytes + offsets[lane], size, lane_get(warp, source, lane));
    } else if (lanes == ALL_LANES) {
#pragma GCC unroll 8
        FOR_ALL_LANES(lane)
            *(Word *)(bytes + offsets[lane]) = words[lane];
    } else {
        FOR_EACH_LANE(lane, lanes)
            *(Word *)(bytes + offsets[lane]) = words[lane];
    }
}

NOT_INLINED void direct_store(Warp *warp, const Instruction *instruction, uint32_t lanes) {
    Extent extent = extent_of(instruction, instruction->operands[0]);
    Located located;
    if (!locate(&located, warp, &extent, lanes, ACCESS_STORE)) {
        run_store(warp, instruction, lanes);
        return;
    }
    count_accesses(warp, &located, lanes, 1);
    warp->block->has_changed_memory = true;
    uint32_t size = element_size(instruction);
    for (size_t i = 0; i < instruction->vector; i++)
        store_elements(&located, located.bytes + i * size, warp, instruction->operands[i + 1], size,
                       lanes);
}

INLINED void store_word(Warp *warp, const Instruction *instruction, uint32_t lanes, bool is_wide) {
    Extent extent = {instruction, instruction->operands[0], (uint64_t)instruction->displacement,
                     WORD};
    uint8_t *rows[ROWS];
    if (lanes != ALL_LANES || !locate_rows(rows, warp, &extent, is_wide, WORD)) {
        direct_store(warp, instruction, lanes);
        return;
    }
    const Row *values = operand_values(warp, instruction->operands[1]);
    FOR_ALL_ROWS(row)
        *(Row *)rows[row] = values[row];
    count_rows(warp, &extent, 1);
    warp->block->has_changed_memory = true;
}

NOT_INLINED void store_word_narrow(Warp *warp, const Instruction *instruction, uint32_t lanes) {
    store_word(warp, instruction, lanes, false);
}

NOT_INLINED void store_word_wide(Warp *warp, const Instruction *instruction, uint32_t lanes) {
    store_word(warp, instruction, lanes, true);
}

NOT_INLINED void direct_atomic(Warp *warp, const Instruction *instruction, uint32_t lanes) {
    bool has_result = instruction->opcode == OP_ATOM;
    const Operand *operands = instruction->operands + (has_result ? 1 : 0);
    Extent extent = extent_of(instruction, operands[0]);
    Located located;
    if (!locate(&located, warp, &extent, lanes, ACCESS_ATOMIC)) {
        run_atomic(warp, instruction, lanes);
        return;
    }
    count_accesses(warp, &located, lanes, 1);
    Worker *worker = warp->block->worker;
    worker->global_atomics += located.is_global ? count_lanes(lanes) : 0;
    bool is_contended = located.is_global && worker->is_parallel;
    bool is_count = instruction->mode == MODE_ADD && extent.span == WORD &&
                    !type_is_float(instruction->type) && operands[1].width == WIDTH_32 &&
                    !(instruction->flags & FLAG_RESULT_USED);
    if (is_count) {
        const Word *amounts = operand_values(warp, operands[1]);
        FOR_EACH_LANE(lane, lanes) {
            void *cell = located.bytes + located.offsets[lane];
            if (is_contended)
                __atomic_fetch_add((uint32_t *)cell, amounts[lane], __ATOMIC_RELAXED);
            else
                *(Word *)cell += amounts[lane];
        }
        warp->block->has_changed_memory = true;
        return;
    }
    bool has_changed = false;
    FOR_EACH_LANE(lane, lanes) {
        uint64_t old = 0;
        has_changed |= atomic_update(warp, instruction, lane, located.bytes + located.offsets[lane],
                                     is_contended, &old);
    }
    if (has_changed)
        warp->block->has_changed_memory = true;
    else
        warp->polls++;
}

static bool is_word_store(const Instruction *store) {
    return store->vector == 1 && are_words(store, store->operands + 1) &&
           store->operands[0].width != WIDTH_PREDICATE;
}

static Callout load_group(const Instruction *const *loads, size_t count) {
    return (Callout){direct_load_group, load_group_create(loads, count)};
}

static void choose_handlers(Instruction *instruction) {
    const Operand *operands = instruction->operands;
    if (instruction->run == run_atomic) {
        instruction->run_unchecked = direct_atomic;
    } else if (instruction->run == run_load && is_parameter_load(instruction)) {
        instruction->run = instruction->run_unchecked = load_parameter;
    } else if (instruction->run == run_load && is_word_load(instruction)) {
        instruction->run = IN_THIS_COPY(observed_load);
        instruction->run_unchecked =
            operands[1].width == WIDTH_64 ? load_word_wide : load_word_narrow;
    } else if (instruction->run == run_load) {
        instruction->run_unchecked = direct_load;
    } else if (instruction->run == run_store && is_word_store(instruction)) {
        instruction->run = IN_THIS_COPY(observed_store);
        instruction->run_unchecked =
            operands[0].width == WIDTH_64 ? store_word_wide : store_word_narrow;
    } else if (instruction->run == run_store) {
        instruction->run_unchecked = direct_store;
    }
}

const DirectAccesses IN_THIS_COPY(direct_accesses) = {choose_handlers, load_group};
