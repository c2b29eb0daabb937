/* The graph of blocks, calls and instructions. graph_memory.c has loads, stores and atomics. */
#include "vgpu/inquiry/graph.h"

#include <stdlib.h>

#include "vgpu/inquiry/shadow.h"

/* ---- Blocks and barriers. */

void graph_begin_block(Record *record, Block *block) {
    if (record_is_full(record))
        return;
    BlockShadow *shadow = block_shadow_of(record, block);
    shadow->shared.count = shadow->stack_stores.count = 0;
    shadow->barriers = 0;
    shadow->nodes_at_barrier = record->nodes.count;
    for (uint32_t i = 0; i < block->warp_count; i++) {
        shadow->warps[i].number = (uint32_t)record->warps.count;
        shadow->warps[i].stack.count = 0;
        shadow->warps[i].shuffling = 0;
        shadow->warps[i].arrived = shadow->warps[i].has_read_shared = 0;
        ARRAY_PUSH(record->warps,
                   (WarpPlace){(uint32_t)record->launches.count - 1, i * WARP_SIZE, block->index});
    }
}

void graph_reach_barrier(Record *record, Warp *warp, const Path *path) {
    BlockShadow *shadow = block_shadow_of(record, warp->block);
    shadow->warps[warp->first_thread / WARP_SIZE].arrived |= path->lanes;
    shadow->barrier = warp_location(warp, &path->frame->function->code.items[path->at]);
}

void graph_pass_barrier(Record *record, Block *block) {
    BlockShadow *shadow = block_shadow_of(record, block);
    uint32_t arrived = 0, absent_readers = 0;
    for (WarpShadow *warp = shadow->warps; warp < shadow->warps + block->warp_count; warp++) {
        arrived += count_lanes(warp->arrived);
        absent_readers |= warp->has_read_shared & ~warp->arrived;
        warp->arrived = warp->has_read_shared = 0;
    }
    if (absent_readers && !record->skipped_barrier.location)
        record->skipped_barrier =
            (SkippedBarrier){shadow->barrier, arrived, (uint32_t)dim3_volume(block->grid->threads)};
    shadow->barriers++;
    shadow->nodes_at_barrier = record->nodes.count;
    ARRAY_LAST(record->launches).has_barrier = true;
}

void graph_free(Record *record) {
    for (size_t i = 0; i < record->blocks.count; i++) {
        BlockShadow *block = record->blocks.items[i];
        for (WarpShadow *warp = block->warps; warp < block->warps + COUNT_OF(block->warps);
             warp++) {
            for (size_t depth = 0; depth < warp->frames.count; depth++)
                free(warp->frames.items[depth].items);
            free(warp->frames.items);
            free(warp->stack.items);
        }
        free(block->shared.items);
        free(block->stack_stores.items);
        free(block);
    }
    free((void *)record->blocks.items);
}

/* ---- Calls. Arguments and results travel on each lane's stack. */

static void copy_slot(const Step *step, uint32_t lanes, const Frame *to_frame, Slot to,
                      const Frame *from_frame, Slot from) {
    for (size_t byte = 0; byte < MIN_OF(to.size, from.size); byte += 4) {
        FOR_EACH_LANE(lane, lanes) {
            Tag tag = *step_stack_tag(step, from_frame->local_start + from.offset + byte, lane);
            *step_stack_tag(step, to_frame->local_start + to.offset + byte, lane) = tag;
        }
    }
}

static const CallSite *site_that_called(const Frame *frame) {
    const Function *caller = frame->caller->function;
    return &caller->calls.items[caller->code.items[frame->call].target];
}

static void enter_function(const Step *step, uint32_t lanes) {
    const Frame *frame = step->warp->frame;
    Tag *tags = step_register_tags(step);
    for (uint32_t offset = RESERVED_REGISTER_BYTES; offset < frame->function->register_bytes;
         offset += WARP_SIZE)
        FOR_EACH_LANE(lane, lanes)
            tags[offset + lane] = TAG_UNSET;
    const CallSite *site = frame->caller ? site_that_called(frame) : NULL;
    for (size_t i = 0; site && i < site->arguments.count; i++)
        copy_slot(step, lanes, frame, frame->function->parameters.items[i], frame->caller,
                  site->arguments.items[i]);
}

/* What a function such as malloc returns owes nothing to an earlier call's result. */
static void begin_call(const Step *step, uint32_t lanes) {
    const Frame *frame = step->warp->frame;
    Slot result = frame->function->calls.items[step->instruction->target].result;
    for (size_t byte = 0; byte < result.size; byte += 4)
        FOR_EACH_LANE(lane, lanes)
            *step_stack_tag(step, frame->local_start + result.offset + byte, lane) = 0;
}

/* ---- Instructions. */

static void note_steering(const Step *step, Operand operand, uint32_t lanes) {
    FOR_EACH_LANE(lane, lanes)
        step->record->steering |= tag_inputs(step->record, step_tag(step, operand, lane));
}

static void note_symbol(const Step *step, Site *site) {
    uint64_t address = routine_constant(step->routine, step->instruction->operands[1]);
    const Footprint *footprint = step->warp->block->grid->kernel->footprint;
    for (size_t i = 0; i < footprint->shared.count; i++) {
        if (footprint->shared.items[i].variable->address != address)
            continue;
        site->name = source_name(footprint->shared.items[i].variable->name);
        site->is_symbol = true;
    }
    const Allocation *variable = memory_find(step->record->memory, address);
    if (variable) {
        SET_FIELD(site->name.text, "%s", variable->name);
        site->is_symbol = true;
    }
}

static void note_first_run(const Step *step, Site *site, unsigned lane) {
    const Instruction *instruction = step->instruction;
    site->has_run = true;
    site->location = warp_location(step->warp, instruction);
    for (unsigned i = instruction_result_count(instruction); i < instruction->operand_count; i++) {
        Operand operand = instruction->operands[i];
        if (operand.width == WIDTH_64 && operand.kind == OPERAND_REGISTER &&
            looks_like_address(lane_get(step->warp, operand, lane)))
            site->addresses |= 1U << i;
    }
    if (instruction->opcode == OP_MOV && instruction->operands[1].kind == OPERAND_CONSTANT)
        note_symbol(step, site);
}

static void compute(const Step *step, unsigned lane) {
    const Instruction *instruction = step->instruction;
    unsigned results = instruction_result_count(instruction);
    /* Integers that owe nothing to memory get no node. A quotient does, so that `1 / 2` can be
     * blamed if it goes on into a float. */
    bool is_data = type_is_float(instruction->type) || instruction->opcode == OP_DIV;
    for (unsigned i = results; i < instruction->operand_count; i++)
        is_data |= tag_is_node(step_tag(step, instruction->operands[i], lane));
    Node node = {.kind = NODE_OPERATION, .type = routine_result_type(instruction)};
    for (unsigned i = 0; is_data && i < MIN_OF(instruction->operand_count - results, 3U); i++)
        node.from[i] = step_use(step, results + i, lane);
    Tag tag = is_data ? step_add_node(step, lane, node) : 0;
    for (unsigned i = 0; i < results; i++)
        step_set_tag(step, instruction->operands[i], lane, tag);
}

static void begin_load(const Step *step, uint32_t active) {
    const Instruction *instruction = step->instruction;
    int parameter = routine_parameter_loaded(step->routine, instruction);
    bool is_data =
        instruction->space == SPACE_PARAM && parameter >= 0 && type_is_float(instruction->type);
    Tag tag = 0;
    if (is_data)
        tag = step_add_node(step, 0,
                            (Node){.kind = NODE_PARAMETER,
                                   .type = instruction->type,
                                   .offset = (uint32_t)parameter,
                                   .bits = launch_argument(&ARRAY_LAST(step->record->launches),
                                                           (size_t)parameter)});
    note_steering(step, instruction->operands[instruction->vector], active);
    for (size_t i = 0; i < instruction->vector; i++)
        FOR_EACH_LANE(lane, active)
            step_set_tag(step, instruction->operands[i], lane, tag);
}

static void begin_shuffle(const Step *step, uint32_t active) {
    Operand offer = step->instruction->operands[instruction_result_count(step->instruction)];
    FOR_EACH_LANE(lane, active)
        step->shadow->offered[lane] = step_tag(step, offer, lane);
    step->shadow->shuffling |= active;
    step->shadow->shuffle_result = step->instruction->operands[0];
}

static void finish_shuffle(const Step *step, uint32_t lanes) {
    WarpShadow *shadow = step->shadow;
    FOR_EACH_LANE(lane, lanes)
        step_set_tag(step, shadow->shuffle_result, lane,
                     shadow->offered[step->warp->shuffled_from[lane] % WARP_SIZE]);
    shadow->shuffling &= ~lanes;
}

static void follow(const Step *step, uint32_t active) {
    const Instruction *instruction = step->instruction;
    const Operand *operands = instruction->operands;
    const Frame *frame = step->warp->frame;
    switch (instruction->opcode) {
    case OP_MOV:
        FOR_EACH_LANE(lane, active)
            step_set_tag(step, operands[0], lane, step_tag(step, operands[1], lane));
        break;
    case OP_SELP:
        FOR_EACH_LANE(lane, active) {
            Operand chosen = operands[lane_get(step->warp, operands[3], lane) ? 1 : 2];
            step_set_tag(step, operands[0], lane, step_tag(step, chosen, lane));
        }
        break;
    case OP_SETP:
        note_steering(step, operands[instruction_result_count(instruction)], active);
        note_steering(step, operands[instruction_result_count(instruction) + 1], active);
        break;
    case OP_LD:
        begin_load(step, active);
        break;
    case OP_ST:
    case OP_RED:
    case OP_ATOM:
        note_steering(step, operands[instruction_result_count(instruction)], active);
        break;
    case OP_SHFL:
        begin_shuffle(step, active);
        break;
    case OP_CALL:
        begin_call(step, active);
        break;
    case OP_RET:
        if (frame->caller)
            copy_slot(step, active, frame->caller, site_that_called(frame)->result, frame,
                      frame->function->result);
        break;
    default:
        /* A vote or a reduction takes in other lanes' values, for which the graph has no edges. So
         * any input may have affected the result. */
        if (instruction_is_collective(instruction) && !(instruction->flags & FLAG_WARP))
            step->record->steering = UINT32_MAX;
        if (instruction_result_count(instruction) > 0 && operand_has_tag(operands[0]))
            FOR_EACH_LANE(lane, active)
                compute(step, lane);
    }
}

void graph_step(Record *record, Warp *warp, const Instruction *instruction, uint32_t active) {
    if (!active)
        return;
    Step step = shadow_step_of(record, warp, instruction);
    size_t at = (size_t)(instruction - step.routine->function->code.items);
    if (!step.routine->sites[at].has_run)
        note_first_run(&step, &step.routine->sites[at], first_lane(active));
    if (instruction->opcode > OP_JUMP) /* asynchronous copies, tensor cores and textures */
        record->has_unseen_work = true;
    if (record_is_full(record) || record->has_unseen_work)
        return;
    if (at == 0)
        enter_function(&step, active);
    if (step.shadow->shuffling & active)
        finish_shuffle(&step, step.shadow->shuffling & active);
    follow(&step, active);
}
