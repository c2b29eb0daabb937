/* Gives each instruction's results their labels, just before the instruction runs.
 *
 * A result is made from the operands that can affect it, given their values: `x + 0 * y` is made
 * from x alone. So cheap tricks tie no output to work that was done for show. Loads, stores and
 * atomics are labelled afterwards, once their addresses are known: see accesses.c. */
#include <math.h>

#include "vgpu/provenance/tracer.h"

static size_t register_index(Operand operand) {
    return operand.offset / sizeof(uint32_t);
}

static Labels *existing_labels(const Step *step, Operand operand) {
    uint32_t depth = step->warp->frame->depth;
    if (operand.kind != OPERAND_REGISTER || depth >= step->trace->frames.count)
        return NULL;
    const RegisterFile *file = &step->trace->frames.items[depth];
    return register_index(operand) < file->count ? file->items[register_index(operand)] : NULL;
}

const Labels *register_labels(const Step *step, Operand operand) {
    return existing_labels(step, operand);
}

Labels *register_labels_at(const Step *step, uint32_t depth, Operand operand) {
    /* Only malformed code writes to what is no register. */
    if (operand.kind != OPERAND_REGISTER)
        operand.offset = REGISTER_SINK;
    while (step->trace->frames.count <= depth)
        ARRAY_PUSH(step->trace->frames, (RegisterFile){0});
    RegisterFile *file = &step->trace->frames.items[depth];
    size_t index = register_index(operand);
    while (file->count <= index)
        ARRAY_PUSH(*file, NULL);
    if (!file->items[index])
        file->items[index] = alloc_zeroed(1, sizeof(Labels));
    return file->items[index];
}

/* ---- Arithmetic. */

enum {
    FIRST = 1,
    SECOND = 2,
    THIRD = 4,
    ALL_SOURCES = (1 << MAX_OPERANDS) - 1,
};

/* An integer's magnitude matters only as zero or not. */
static double magnitude(const Warp *warp, PtxType type, Operand operand, unsigned lane) {
    uint64_t bits = lane_get(warp, operand, lane);
    if (type == TYPE_F32) {
        float value = 0;
        memcpy(&value, &bits, sizeof value);
        return fabsf(value);
    }
    if (type == TYPE_F64) {
        double value = 0;
        memcpy(&value, &bits, sizeof value);
        return fabs(value);
    }
    return bits != 0;
}

/* Whether adding `term` to `sum` leaves it as it was. */
static bool is_absorbed(PtxType type, double term, double sum) {
    return term < sum * (type == TYPE_F32 ? 0x1p-25 : 0x1p-54);
}

/* A bit for each of the sources that the lane's result depends on. */
static unsigned sources_that_matter(const Warp *warp, const Instruction *instruction,
                                    unsigned lane) {
    Opcode opcode = instruction->opcode;
    bool adds = opcode == OP_ADD || opcode == OP_SUB || opcode == OP_OR || opcode == OP_XOR;
    bool accumulates = opcode == OP_MAD || opcode == OP_FMA;
    if (!adds && !accumulates && opcode != OP_MUL && opcode != OP_AND)
        return ALL_SOURCES;
    PtxType type = instruction->type;
    double a = magnitude(warp, type, instruction->operands[1], lane);
    double b = magnitude(warp, type, instruction->operands[2], lane);
    if (adds && is_absorbed(type, b, a))
        return FIRST;
    if (adds)
        return is_absorbed(type, a, b) ? SECOND : FIRST | SECOND;
    if (accumulates &&
        is_absorbed(type, a * b, magnitude(warp, type, instruction->operands[3], lane)))
        return THIRD;
    if (a == 0)
        return FIRST | THIRD;
    return b == 0 ? SECOND | THIRD : ALL_SOURCES;
}

/* As in `z - z`. */
static bool cancels(const Warp *warp, const Instruction *instruction, const Labels *const *sources,
                    unsigned lane) {
    if (instruction->opcode != OP_SUB && instruction->opcode != OP_XOR)
        return false;
    uint32_t inputs = labels_get(sources[0], lane).inputs;
    if (inputs == 0 || inputs != labels_get(sources[1], lane).inputs)
        return false;
    return lane_get(warp, instruction->operands[1], lane) ==
           lane_get(warp, instruction->operands[2], lane);
}

static bool only_moves(Opcode opcode) {
    return opcode == OP_MOV || opcode == OP_CVT || opcode == OP_CVTA || opcode == OP_PACK ||
           opcode == OP_UNPACK;
}

static Label arithmetic_label(const Step *step, const Instruction *instruction,
                              const Labels *const *sources, unsigned count, unsigned lane) {
    if (cancels(step->warp, instruction, sources, lane))
        return (Label){0};
    unsigned matter = sources_that_matter(step->warp, instruction, lane);
    bool moves = only_moves(instruction->opcode);
    Actor actor = step_actor(step, lane);
    Label label = {0};
    for (unsigned i = 0; i < count; i++) {
        if (!(matter >> i & 1) || !sources[i] || !(sources[i]->live >> lane & 1))
            continue;
        if (!label.flags && !label.host)
            label = sources[i]->lanes[lane];
        else if (moves)
            label = label_blend(label, sources[i]->lanes[lane]);
        else
            label = label_merge(label, sources[i]->lanes[lane], actor);
    }
    return moves ? label : label_computed(label, actor);
}

/* selp d, a, b, p */
static Label selected_label(const Step *step, const Instruction *instruction,
                            const Labels *const *sources, bool has_varied, unsigned lane) {
    bool holds = lane_get(step->warp, instruction->operands[3], lane);
    Label label = labels_get(sources[holds ? 0 : 1], lane);
    return has_varied ? label_steered(label, labels_get(sources[2], lane)) : label;
}

unsigned register_result_count(const Instruction *instruction) {
    if (instruction->opcode == OP_UNPACK)
        return instruction->vector;
    return instruction->flags & FLAG_PAIR ? 2 : 1;
}

static void label_results(const Step *step, const Instruction *instruction, uint32_t active) {
    unsigned results = register_result_count(instruction);
    if (instruction->operand_count < results)
        return;
    unsigned count = instruction->operand_count - results;
    const Labels *sources[MAX_OPERANDS] = {0};
    const Labels *steering = &step->trace->steering;
    uint32_t with_data = 0;
    for (unsigned i = 0; i < count; i++) {
        sources[i] = register_labels(step, instruction->operands[results + i]);
        with_data |= sources[i] ? sources[i]->live : 0;
    }
    uint32_t live = active & (with_data | steering->live);
    bool selects = instruction->opcode == OP_SELP;
    bool has_varied = selects && sources[2] && (sources[2]->live & active) &&
                      test_has_varied(step, instruction, active,
                                      operand_predicate(step->warp, instruction->operands[3]));

    Label labels[WARP_SIZE];
    FOR_EACH_LANE(lane, live) {
        Label label = {0};
        if (selects)
            label = selected_label(step, instruction, sources, has_varied, lane);
        else if (with_data >> lane & 1)
            label = arithmetic_label(step, instruction, sources, count, lane);
        labels[lane] = label_steered(label, labels_get(steering, lane));
    }
    for (unsigned i = 0; i < results; i++) {
        Operand operand = instruction->operands[i];
        Labels *result = live ? register_labels_at(step, step->warp->frame->depth, operand)
                              : existing_labels(step, operand);
        if (result)
            result->live &= ~active;
        FOR_EACH_LANE(lane, live)
            labels_set(result, lane, labels[lane]);
    }
}

/* ---- Every instruction. */

static bool is_branch(Opcode opcode) {
    return opcode == OP_BRA || opcode == OP_RET || opcode == OP_EXIT;
}

static void note_steering(const Step *step, const Instruction *instruction, uint32_t lanes,
                          uint32_t active) {
    WarpTrace *trace = step->trace;
    if (trace->branches.live & lanes)
        branches_leave(step, instruction, lanes);
    trace->steering.live = trace->branches.live & active;
    FOR_EACH_LANE(lane, trace->steering.live)
        trace->steering.lanes[lane] = trace->branches.lanes[lane];

    const Labels *guard =
        instruction->is_guarded ? register_labels(step, instruction->guard) : NULL;
    if (!guard || !(guard->live & lanes) || !test_has_varied(step, instruction, lanes, active))
        return;
    if (is_branch(instruction->opcode)) {
        branches_enter(step, instruction, lanes);
        return;
    }
    FOR_EACH_LANE(lane, active & guard->live)
        labels_set(&trace->steering, lane,
                   label_steered(labels_get(&trace->steering, lane), guard->lanes[lane]));
}

void provenance_on_instruction(Observer *self, Warp *warp, const Instruction *instruction,
                               uint32_t lanes, uint32_t active) {
    Step step = step_of(self, warp);
    if (step.trace->exchanging)
        collectives_finish(&step);
    if (step.trace->calling & lanes)
        calls_pass_arguments(&step, instruction, step.trace->calling & lanes);
    note_steering(&step, instruction, lanes, active);
    if (!active)
        return;
    switch (instruction->opcode) {
    case OP_LD:
    case OP_ST:
    case OP_ATOM:
    case OP_RED:
        accesses_begin(&step, instruction, active);
        break;
    case OP_TEX:
    case OP_SULD:
    case OP_SUST:
        accesses_begin_texels(&step, instruction, active);
        break;
    case OP_MMA:
    case OP_REARRANGE:
        matrices_label_results(&step, instruction);
        break;
    case OP_SHFL:
    case OP_VOTE:
    case OP_MATCH:
    case OP_REDUX:
        collectives_begin(&step, instruction, active);
        break;
    case OP_BAR:
    case OP_BARRIER:
        if (instruction->flags & FLAG_REDUCE)
            collectives_count_at_barrier(&step, instruction, active);
        break;
    case OP_CALL:
        calls_begin(&step, instruction, active);
        break;
    case OP_RET:
        calls_pass_result(&step, active);
        break;
    case OP_NANOSLEEP:
    case OP_PREFETCH:
        break;
    default:
        if (instruction->run)
            label_results(&step, instruction, active);
    }
}
