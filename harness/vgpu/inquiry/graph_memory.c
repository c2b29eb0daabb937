/* The graph of loads, stores and atomics, and the slips that show in them: see graph.h. */
#include <string.h>

#include "vgpu/inquiry/graph.h"
#include "vgpu/inquiry/shadow.h"

/* One element of one lane's access. */
typedef struct {
    const Access *access;
    unsigned lane;
    uint32_t buffer, offset, size;
    Tag *tags;
} Cell;

static uint64_t bits_in(const Cell *cell) {
    uint64_t bits = 0;
    memcpy(&bits, cell->access->storage + cell->offset, MIN_OF(cell->size, sizeof bits));
    return bits;
}

static Tag load(const Step *step, const Cell *cell, uint64_t bits) {
    Record *record = step->record;
    Tag tag = *cell->tags;
    if (tag_is_node(tag))
        return tag;
    Node node = {.kind = tag == TAG_FILLED ? NODE_NUMBER : NODE_UNKNOWN,
                 .bits = bits,
                 .type = step->instruction->type,
                 .buffer = cell->buffer,
                 .offset = cell->offset};
    if (tag >= TAG_ELEMENT) {
        node.kind = NODE_ELEMENT;
        node.offset = tag - TAG_ELEMENT;
        size_t argument = (size_t)(record_array_of(record, node.offset) - record->arrays);
        node.inputs = 1U << argument;
        if (!record->arrays[argument].is_loaded)
            record->arrays[argument].load = step_learners_location(step);
        record->arrays[argument].is_loaded = true;
        /* A wide load of narrow elements takes several. */
        for (uint32_t byte = 0; byte < cell->size; byte++)
            if (cell->tags[byte] >= TAG_ELEMENT)
                record->is_read[cell->tags[byte] - TAG_ELEMENT] = true;
        if (cell->tags[cell->size - 1] != tag)
            record->steering |= node.inputs;
    }
    return step_add_node(step, cell->lane, node);
}

static void note_collision(const Step *step, const Cell *cell, Tag earlier, Tag later) {
    Record *record = step->record;
    if (record->collision.later || !tag_is_node(earlier) || cell->access->kind == ACCESS_ATOMIC)
        return;
    const Node *first = &record->nodes.items[earlier], *second = &record->nodes.items[later];
    const WarpPlace *one = &record->warps.items[first->actor / WARP_SIZE];
    const WarpPlace *other = &record->warps.items[second->actor / WARP_SIZE];
    bool is_ordered = one->launch != other->launch ||
                      (one->block == other->block && earlier < step->block->nodes_at_barrier);
    if (!is_ordered && first->actor != second->actor && first->location == second->location)
        record->collision =
            (Collision){earlier, later, describe_accessed(cell->access, cell->offset)};
}

static void store(const Step *step, const Cell *cell, Tag value) {
    Tag tag = step_add_node(step, cell->lane,
                            (Node){.kind = NODE_STORE,
                                   .from = {value},
                                   .bits = bits_in(cell),
                                   .type = step->instruction->type,
                                   .buffer = cell->buffer,
                                   .offset = cell->offset});
    note_collision(step, cell, *cell->tags, tag);
    for (uint32_t byte = 0; byte < cell->size; byte++)
        cell->tags[byte] = tag;
}

static void apply_atomic(const Step *step, const Cell *cell) {
    const Instruction *instruction = step->instruction;
    size_t operand = instruction_result_count(instruction) + 1;
    Tag old = load(step, cell, cell->access->previous[cell->lane]);
    if (instruction->opcode == OP_ATOM)
        step_set_tag(step, instruction->operands[0], cell->lane, old);
    if (instruction->mode == MODE_CAS && (cell->access->unchanged >> cell->lane & 1))
        return;
    Tag value = step_use(step, operand + (instruction->mode == MODE_CAS), cell->lane);
    if (instruction->mode != MODE_CAS && instruction->mode != MODE_EXCH)
        value = step_add_node(
            step, cell->lane,
            (Node){.kind = NODE_OPERATION, .type = instruction->type, .from = {old, value}});
    store(step, cell, value);
}

static void note_use_of_buffer(Record *record, Buffer *buffer, const Access *access) {
    buffer->is_loaded |= access->kind != ACCESS_STORE;
    if (access->kind == ACCESS_LOAD)
        return;
    if (!buffer->is_stored)
        buffer->store = warp_location(access->warp, access->instruction);
    buffer->is_stored = true;
    buffer->stores += count_lanes(access->lanes);
    ARRAY_LAST(record->launches).has_stored = true;
}

static bool is_plain_access(const Access *access) {
    Opcode opcode = access->instruction->opcode;
    return (opcode == OP_LD || opcode == OP_ST || opcode == OP_ATOM || opcode == OP_RED) &&
           access->instruction->vector > 0;
}

void graph_access(Record *record, const Access *access) {
    const Instruction *instruction = access->instruction;
    record->has_unseen_work |= !is_plain_access(access);
    if (record->has_unseen_work)
        return;
    Cell cell = {access, .size = access->size / instruction->vector};
    if (access->allocation) {
        cell.buffer = record_buffer(record, access->allocation);
        note_use_of_buffer(record, buffer_at(record, cell.buffer), access);
    }
    if (record_is_full(record) || (cell.buffer && !buffer_at(record, cell.buffer)->tags))
        return;
    Step step = shadow_step_of(record, access->warp, instruction);
    if (!cell.buffer) {
        tags_at(&step.block->shared, access->warp->block->shared_bytes);
        if (access->kind == ACCESS_LOAD)
            step.shadow->has_read_shared |= access->lanes;
        else if (access->kind == ACCESS_STORE && !record->shared_store)
            record->shared_store = step_learners_location(&step);
    }
    Tag *tags = cell.buffer ? buffer_at(record, cell.buffer)->tags : step.block->shared.items;
    FOR_EACH_LANE(lane, access->lanes) {
        for (uint32_t i = 0; i < instruction->vector; i++) {
            cell.lane = lane;
            cell.offset = (uint32_t)access->offsets[lane] + i * cell.size;
            cell.tags = tags + cell.offset;
            if (access->kind == ACCESS_LOAD)
                step_set_tag(&step, instruction->operands[i], lane,
                             load(&step, &cell, bits_in(&cell)));
            else if (access->kind == ACCESS_STORE)
                store(&step, &cell, step_use(&step, 1 + i, lane));
            else
                apply_atomic(&step, &cell);
        }
    }
}

static size_t stack_offset(const Access *access, unsigned lane) {
    return access->offsets[lane] - (uint64_t)lane * access->warp->stack_stride;
}

/* Looks for an array that should be `__shared__`: each thread fills a different cell of its own
 * copy, and after a barrier reads a cell that only another thread has filled. */
static void watch_for_sharing(const Step *step, const Access *access) {
    size_t first = stack_offset(access, first_lane(access->lanes));
    bool varies = false;
    FOR_EACH_LANE(lane, access->lanes)
        varies |= stack_offset(access, lane) != first;
    BlockShadow *block = step->block;
    FOR_EACH_LANE(lane, access->lanes) {
        size_t offset = stack_offset(access, lane);
        while (block->stack_stores.count <= offset / 4)
            ARRAY_PUSH(block->stack_stores, (StackStore){0});
        StackStore *stored = &block->stack_stores.items[offset / 4];
        StackStore own = {step->shadow->number * WARP_SIZE + lane, block->barriers,
                          warp_location(access->warp, access->instruction)};
        if (access->kind == ACCESS_STORE && varies)
            *stored = own;
        if (access->kind != ACCESS_LOAD || !stored->location || step->record->private_array.store)
            continue;
        bool expects_anothers = stored->actor != own.actor && stored->barriers < own.barriers;
        bool has_own_data = tag_inputs(step->record, *step_stack_tag(step, offset, lane)) != 0;
        if (expects_anothers && !has_own_data)
            step->record->private_array =
                (PrivateArray){stored->location, own.location, step->routine->start};
    }
}

/* The executor fills a new stack frame with POISON. */
static bool holds_poison(const Access *access, unsigned lane) {
    uint32_t word = 0;
    memcpy(&word, access->warp->stack + access->offsets[lane], MIN_OF(access->size, sizeof word));
    return word == POISON;
}

void graph_local_access(Record *record, const Access *access) {
    record->has_unseen_work |= !is_plain_access(access);
    if (record_is_full(record) || record->has_unseen_work)
        return;
    const Instruction *instruction = access->instruction;
    Step step = shadow_step_of(record, access->warp, instruction);
    if (instruction->space == SPACE_GENERIC)
        watch_for_sharing(&step, access);
    FOR_EACH_LANE(lane, access->lanes) {
        for (uint32_t i = 0; i < instruction->vector; i++) {
            size_t offset = stack_offset(access, lane) + i * access->size / instruction->vector;
            Tag *tag = step_stack_tag(&step, offset, lane);
            if (access->kind == ACCESS_LOAD && *tag == 0 && holds_poison(access, lane))
                step_set_tag(&step, instruction->operands[i], lane, TAG_UNSET);
            else if (access->kind == ACCESS_LOAD)
                step_set_tag(&step, instruction->operands[i], lane, *tag);
            else
                *tag = step_tag(&step, instruction->operands[1 + i], lane);
        }
    }
}
