/* Carries labels between registers and memory. Memory has a label for each 4 bytes: a wider value
 * gives its label to each of its words, and a narrower one shares a label with its neighbours. */
#include "vgpu/provenance/tracer.h"

/* One access, with the labels of the memory that it is in. */
typedef struct {
    Step step;
    const Access *access;
    Cell *cells; /* of the allocation, or of the block's shared memory */
    size_t element_bytes;
} TracedAccess;

static Operand address_of(const Instruction *instruction) {
    if (instruction->opcode == OP_LD)
        return instruction->operands[instruction->vector];
    return instruction->operands[instruction->opcode == OP_ATOM ? 1 : 0];
}

static Label steered(const Step *step, Label label, unsigned lane) {
    return label_steered(label, labels_get(&step->trace->steering, lane));
}

static Labels *result_labels(const Step *step, Operand operand) {
    return register_labels_at(step, step->warp->frame->depth, operand);
}

/* ---- Parameters. */

static void load_parameter(const Step *step, const Instruction *load, unsigned lane,
                           uint64_t offset) {
    Grid *grid = step->warp->block->grid;
    const Label *parameters = grid_labels(step->tracer, grid);
    size_t size = type_bits(load->type) / 8;
    if (offset >= grid->kernel->parameter_bytes ||
        size * load->vector > grid->kernel->parameter_bytes - offset)
        return;
    for (size_t i = 0; i < load->vector; i++, offset += size) {
        Label label = label_blend(parameters[offset / ORIGIN_WORD_BYTES],
                                  parameters[(offset + size - 1) / ORIGIN_WORD_BYTES]);
        labels_set(result_labels(step, load->operands[i]), lane, steered(step, label, lane));
    }
}

static void store_child_argument(const Step *step, const Instruction *store, unsigned lane,
                                 uint64_t address) {
    const Allocation *buffer = memory_find(&executor_of(step->warp)->memory, address);
    if (!buffer || buffer->kind != MEMORY_ARGUMENTS)
        return;
    size_t size = type_bits(store->type) / 8;
    size_t offset = address - buffer->address;
    for (size_t i = 0; i < store->vector; i++, offset += size)
        for (size_t word = offset / ORIGIN_WORD_BYTES; word < words_in(offset + size); word++)
            *label_array_at(&step->trace->child_arguments, word * WARP_SIZE + lane) =
                labels_get(register_labels(step, store->operands[i + 1]), lane);
}

void accesses_begin(const Step *step, const Instruction *instruction, uint32_t active) {
    Operand pointer = address_of(instruction);
    const Labels *addresses = register_labels(step, pointer);
    FOR_EACH_LANE(lane, addresses ? active & addresses->live : 0)
        labels_set(&step->trace->steering, lane,
                   label_steered(labels_get(&step->trace->steering, lane), addresses->lanes[lane]));

    bool loads = instruction->opcode == OP_LD;
    bool is_generic = instruction->space == SPACE_GENERIC;
    bool may_load_parameter = loads && (is_generic || instruction->space == SPACE_PARAM);
    bool may_store_argument = instruction->opcode == OP_ST && instruction->space <= SPACE_GLOBAL &&
                              step->warp->block->grid->kernel->footprint->launches_children;
    FOR_EACH_LANE(lane, may_load_parameter || may_store_argument ? active : 0) {
        uint64_t address =
            lane_get(step->warp, pointer, lane) + (uint64_t)instruction->displacement;
        if (may_store_argument)
            store_child_argument(step, instruction, lane, address);
        else if (!is_generic)
            load_parameter(step, instruction, lane, address);
        else if (space_of_address(address) == SPACE_PARAM)
            load_parameter(step, instruction, lane, address - window_origin(SPACE_PARAM));
    }
}

/* ---- WordArray of any memory. */

static size_t first_word(const TracedAccess *traced, unsigned lane, size_t element) {
    uint64_t offset = traced->access->offsets[lane] + element * traced->element_bytes;
    if (traced->access->space == SPACE_LOCAL)
        offset -= (uint64_t)lane * traced->step.warp->stack_stride;
    return offset / ORIGIN_WORD_BYTES;
}

static Label *stack_label(const TracedAccess *traced, size_t word, unsigned lane) {
    return label_array_at(&traced->step.trace->stack, word * WARP_SIZE + lane);
}

static uint32_t route_through(const Access *access) {
    if (access->space == SPACE_SHARED)
        return ORIGIN_VIA_SHARED;
    if (access->allocation->kind == MEMORY_CONSTANT)
        return ORIGIN_VIA_CONSTANT;
    return access->allocation->kind == MEMORY_HEAP ? ORIGIN_VIA_HEAP : 0;
}

static Label read_cell(const TracedAccess *traced, size_t word, uint32_t value) {
    Tracer *tracer = traced->step.tracer;
    Cell *cell = &traced->cells[word];
    Label label = cell_settle(tracer, traced->access->allocation, cell, word, value);
    if (!cell->was_loaded)
        host_note_loaded(tracer, value);
    cell->was_loaded = true;
    if (traced->step.first.is_library && (label.flags & ORIGIN_FROM_INPUT))
        tracer->library_loads++;
    return label;
}

static Label load_word(const TracedAccess *traced, size_t word, unsigned lane) {
    const Allocation *allocation = traced->access->allocation;
    if (traced->access->space == SPACE_LOCAL)
        return *stack_label(traced, word, lane);
    if (!allocation)
        return label_routed(traced->cells[word].label, ORIGIN_VIA_SHARED);
    uint32_t value = word_at(allocation->storage, word * ORIGIN_WORD_BYTES, allocation->size);
    return label_routed(read_cell(traced, word, value), route_through(traced->access));
}

static Label load_element(const TracedAccess *traced, unsigned lane, size_t element) {
    size_t word = first_word(traced, lane, element);
    Label label = load_word(traced, word, lane);
    if (traced->element_bytes > ORIGIN_WORD_BYTES)
        label = label_blend(label, load_word(traced, word + 1, lane));
    return label;
}

static void write_cell(const TracedAccess *traced, size_t word, unsigned lane, Label label) {
    Allocation *allocation = traced->access->allocation;
    Cell *cell = &traced->cells[word];
    cell->label = label;
    if (!allocation)
        return;
    if (traced->element_bytes >= ORIGIN_WORD_BYTES)
        cell->leftover = 0;
    cell->label = label_stored(label, step_actor(&traced->step, lane));
    if (allocation->is_static)
        cell->label.flags |= ORIGIN_VIA_VARIABLE;
    if (traced->step.first.is_library && (label.flags & ORIGIN_FROM_INPUT))
        traced->step.tracer->library_stores++;
    cell_written(traced->step.tracer, allocation, cell, word);
}

/* ---- Updates: atomics, and stores under a lock. */

static uint32_t block_of(uint32_t thread) {
    return thread >> ORIGIN_THREAD_BITS;
}

static void count_global_update(const TracedAccess *traced, Cell *cell) {
    Tracer *tracer = traced->step.tracer;
    uint32_t block = block_of(traced->step.first.number);
    tracer->flow.global_updates++;
    if (!tracer->first_updating_block)
        tracer->first_updating_block = block;
    tracer->flow.many_blocks_update |= block != tracer->first_updating_block;
    if (cell->is_updated && block_of(cell->label.maker) != block) {
        tracer->flow.updates_after_other_block++;
        cell->is_crowded = true;
    } else if (cell->is_crowded) {
        tracer->flow.repeated_updates++;
    }
}

/* The label that a cell is to have once a thread has updated it with `brought`, to hold `result`.
 */
static Label note_update(const TracedAccess *traced, Cell *cell, unsigned lane, Label brought,
                         Label result) {
    bool brings_new_data = !brought.inputs || brought.inputs != cell->label.inputs;
    if (!(brought.flags & ORIGIN_FROM_INPUT) || !brings_new_data)
        return result;
    Actor actor = step_actor(&traced->step, lane);
    if (traced->access->allocation)
        count_global_update(traced, cell);
    else
        result.flags |= ORIGIN_VIA_SHARED;
    if (cell->is_updated && cell->label.maker != actor.number)
        result.flags |= ORIGIN_CONTENDED;
    cell->is_updated = true;
    result.maker = actor.number;
    result.threads |= actor_bit(actor);
    return result;
}

/* The label of the value that the lane's atomic found in memory. */
static Label find_for_atomic(const TracedAccess *traced, size_t word, unsigned lane) {
    const Allocation *allocation = traced->access->allocation;
    Cell *cell = &traced->cells[word];
    if (!allocation)
        return cell->label;
    /* Memory holds the last lane's result by now. Only the first lane finds what the host left. */
    bool is_first = true;
    FOR_EACH_LANE(other, traced->access->lanes & ((1U << lane) - 1))
        is_first &= traced->access->offsets[other] != traced->access->offsets[lane];
    return is_first ? read_cell(traced, word, (uint32_t)traced->access->previous[lane])
                    : cell->label;
}

static void update_atomically(const TracedAccess *traced, unsigned lane) {
    const Step *step = &traced->step;
    const Instruction *atomic = traced->access->instruction;
    bool has_result = atomic->opcode == OP_ATOM;
    bool replaces = atomic->mode == MODE_CAS || atomic->mode == MODE_EXCH;
    const Operand *values = atomic->operands + (has_result ? 2 : 1); /* they follow the address */
    Operand operand = values[atomic->mode == MODE_CAS ? 1 : 0];
    Label brought = steered(step, labels_get(register_labels(step, operand), lane), lane);
    size_t word = first_word(traced, lane, 0);
    Label found = find_for_atomic(traced, word, lane);
    if (has_result)
        labels_set(result_labels(step, atomic->operands[0]), lane,
                   steered(step, label_routed(found, route_through(traced->access)), lane));

    /* A failed swap or an added zero leaves no mark. A value that loses to a minimum takes part. */
    bool compares = atomic->mode == MODE_MIN || atomic->mode == MODE_MAX ||
                    atomic->mode == MODE_AND || atomic->mode == MODE_OR;
    if (traced->access->unchanged >> lane & 1 && !(compares && brought.inputs))
        return;
    if (!brought.inputs && (atomic->flags & FLAG_RESULT_USED)) {
        step->trace->locking |= 1U << lane;
        step->tracer->flow.tickets++;
    }
    Actor actor = step_actor(step, lane);
    Label result = replaces ? brought : label_computed(label_merge(found, brought, actor), actor);
    result = note_update(traced, &traced->cells[word], lane, brought, result);
    for (size_t i = 0; i < words_in(traced->element_bytes); i++)
        write_cell(traced, word + i, lane, result);
}

/* ---- Loads and stores. */

/* A store of part of a word leaves the rest, which may be the host's work. */
static Label store_narrowly(const TracedAccess *traced, unsigned lane, size_t element,
                            Label label) {
    size_t word = first_word(traced, lane, element);
    Label old = traced->access->space == SPACE_LOCAL ? *stack_label(traced, word, lane)
                                                     : traced->cells[word].label;
    if (traced->access->allocation) {
        Cell *cell = &traced->cells[word];
        uint64_t offset = traced->access->offsets[lane] + element * traced->element_bytes;
        uint32_t bits = (1U << 8 * traced->element_bytes) - 1;
        if (!cell->is_settled)
            cell->leftover = UINT32_MAX;
        cell->leftover &= ~(bits << 8 * (offset % ORIGIN_WORD_BYTES));
    }
    /* A byte that depends on nothing does not wipe out what is known of its neighbours. */
    if (!label_is_live(label))
        return old;
    label.host = label_join_host(label.host, old.host);
    return label;
}

static void store_word(const TracedAccess *traced, size_t word, unsigned lane, Label label) {
    WarpTrace *trace = traced->step.trace;
    if (traced->access->space == SPACE_LOCAL) {
        *stack_label(traced, word, lane) = label;
        if (label.flags & ORIGIN_FROM_INPUT)
            trace->has_stacked_data |= 1U << lane;
        return;
    }
    Cell *cell = &traced->cells[word];
    if (trace->locking >> lane & 1 && label.inputs)
        label = note_update(traced, cell, lane, label, label);
    else
        cell->is_updated = false;
    write_cell(traced, word, lane, label);
}

static void store(const TracedAccess *traced, size_t element) {
    const Step *step = &traced->step;
    const Instruction *instruction = traced->access->instruction;
    const Labels *source = register_labels(
        step, instruction->operands[instruction->operand_count - instruction->vector + element]);
    FOR_EACH_LANE(lane, traced->access->lanes) {
        Label label = steered(step, labels_get(source, lane), lane);
        size_t word = first_word(traced, lane, element);
        if (traced->element_bytes < ORIGIN_WORD_BYTES)
            label = store_narrowly(traced, lane, element, label);
        for (size_t i = 0; i < words_in(traced->element_bytes); i++)
            store_word(traced, word + i, lane, label);
    }
}

static void load(const TracedAccess *traced, size_t element) {
    Labels *result = result_labels(&traced->step, traced->access->instruction->operands[element]);
    FOR_EACH_LANE(lane, traced->access->lanes)
        labels_set(result, lane, steered(&traced->step, load_element(traced, lane, element), lane));
}

/* ---- Textures and surfaces. */

/* Which of its operands is the first value that it stores; past them all if it stores none. */
static size_t first_stored(const Instruction *instruction) {
    size_t stored = instruction->opcode == OP_SUST ? instruction->vector : 0;
    return instruction->operand_count - stored;
}

void accesses_begin_texels(const Step *step, const Instruction *instruction, uint32_t active) {
    unsigned results = instruction_result_count(instruction);
    Labels *steering = &step->trace->steering;
    for (size_t i = results; i < first_stored(instruction); i++) {
        const Labels *coordinate = register_labels(step, instruction->operands[i]);
        FOR_EACH_LANE(lane, coordinate ? active & coordinate->live : 0)
            labels_set(steering, lane,
                       label_steered(labels_get(steering, lane), coordinate->lanes[lane]));
    }
    for (size_t i = 0; i < results; i++)
        result_labels(step, instruction->operands[i])->live &= ~active;
}

/* A fetch is made from every texel that it reads, with no regard to channels. */
static void fetch_texels(const TracedAccess *traced) {
    const Step *step = &traced->step;
    const Instruction *fetch = traced->access->instruction;
    FOR_EACH_LANE(lane, traced->access->lanes) {
        Label texel = {0};
        for (size_t word = 0; word < words_in(traced->access->size); word++)
            texel = label_blend(texel, load_word(traced, first_word(traced, lane, 0) + word, lane));
        for (size_t i = 0; i < fetch->vector; i++) {
            Labels *result = result_labels(step, fetch->operands[i]);
            Label label = label_merge(labels_get(result, lane), texel, step_actor(step, lane));
            labels_set(result, lane, steered(step, label, lane));
        }
    }
}

void provenance_on_access(Observer *self, const Access *access) {
    TracedAccess traced = {step_of(self, access->warp), access, NULL,
                           type_bits(access->instruction->type) / 8};
    if (access->allocation)
        traced.cells = cells_of(traced.step.tracer, access->allocation);
    else
        traced.cells = traced.step.block->shared;
    if (access->instruction->opcode == OP_TEX) {
        fetch_texels(&traced);
        return;
    }
    if (access->kind == ACCESS_ATOMIC) {
        FOR_EACH_LANE(lane, access->space == SPACE_LOCAL ? 0 : access->lanes)
            update_atomically(&traced, lane);
        return;
    }
    for (size_t element = 0; element < access->instruction->vector; element++) {
        if (access->kind == ACCESS_LOAD)
            load(&traced, element);
        else
            store(&traced, element);
    }
}
