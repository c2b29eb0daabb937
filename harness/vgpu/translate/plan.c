/* Decides the shape of a function's translation.
 *
 * Arithmetic is fastest in long loops over a warp's lanes, where values stay in vector registers,
 * but every access is a call that ends such a loop. So the instructions of each basic block are
 * sorted into phases: even ones of arithmetic, and odd ones of callouts. Each goes in the earliest
 * phase that its registers allow. An unrolled inner product thus becomes one loop for all its
 * addresses, then its loads, and then one loop for its sums. Callouts keep their order, except that
 * loads which share an address register join the first of them, and are checked once.
 *
 * Then each register is classified, so that emit.c can leave out work that nobody could see. */
#include "vgpu/translate/plan.h"

#include <stdlib.h>
#include <string.h>

enum {
    /* The compiler's time grows with the square of a loop's length. */
    LONGEST_LOOP = 32,
    /* A uniform value is computed again in each loop that uses it, if it costs no more than this.
     */
    MOST_UNIFORM_COST = 12,
    FURTHEST_JOIN = 256,
    WIDEST_GROUP = 1 << 20,
};

typedef struct {
    uint32_t phase, leader, instruction;
} Placement;

/* The latest phases that have used a register. They are numbered through the whole function. */
typedef struct {
    uint32_t read, written;
} Phases;

uint64_t plan_constant(const Plan *plan, Operand operand) {
    uint64_t bits = 0;
    memcpy(&bits, plan->constants + operand.offset, MAX_OF(operand.width, (size_t)WIDTH_32));
    return bits;
}

bool plan_parameter_offset(const Plan *plan, const Instruction *instruction, uint64_t *offset) {
    Operand result = instruction->operands[0];
    Operand address = instruction->operands[1];
    if (instruction->opcode != OP_LD || instruction->space != SPACE_PARAM ||
        instruction->vector != 1 || address.kind != OPERAND_CONSTANT ||
        result.kind != OPERAND_REGISTER || result.width * 8U != type_bits(instruction->type))
        return false;
    *offset = plan_constant(plan, address) + (uint64_t)instruction->displacement;
    uint32_t bytes = plan->function->parameter_bytes;
    return *offset < bytes && result.width <= bytes - *offset && *offset % result.width == 0;
}

static bool is_arithmetic(const Plan *plan, const Instruction *instruction) {
    uint64_t offset = 0;
    if (instruction->is_guarded || !instruction->run)
        return false;
    if (instruction->form)
        return instruction->form->is_vector;
    return plan_parameter_offset(plan, instruction, &offset);
}

static bool ends_block(const Instruction *instruction) {
    /* A clock reads the count of steps, which only the interpreter keeps up to date. */
    return !instruction->run || instruction->opcode == OP_CLOCK;
}

typedef struct {
    size_t number;
    bool is_read, is_written;
    Kind kind; /* KIND_NONE unless a loop uses it */
} Use;

typedef struct {
    Use items[MAX_OPERANDS + 1];
    size_t count;
} Uses;

/* Sources come first. A handler's results count as read too: that is safe whatever it does. */
static Uses uses_of(const Plan *plan, const Instruction *instruction) {
    Uses uses = {.count = 0};
    bool in_loop = is_arithmetic(plan, instruction);
    bool keeps_nothing = in_loop || (instruction->opcode == OP_LD && !instruction->is_guarded);
    unsigned results = instruction_result_count(instruction);
    if (instruction->is_guarded)
        uses.items[uses.count++] = (Use){register_number(instruction->guard), .is_read = true};
    for (unsigned i = instruction->operand_count; i-- > 0;) {
        if (instruction->operands[i].kind != OPERAND_REGISTER)
            continue;
        uses.items[uses.count++] =
            (Use){.number = register_number(instruction->operands[i]),
                  .is_read = i >= results || !keeps_nothing,
                  .is_written = i < results,
                  .kind = in_loop && instruction->form ? instruction->form->kinds[i] : KIND_NONE};
    }
    return uses;
}

static void find_blocks(Plan *plan) {
    const Instruction *code = plan->function->code.items;
    uint32_t count = (uint32_t)plan->function->code.count;
    bool *starts = alloc_zeroed(count + 1, sizeof *starts);
    starts[0] = true;
    for (uint32_t i = 0; i < count; i++) {
        starts[i + 1] |= ends_block(&code[i]);
        if (code[i].opcode == OP_BRA || code[i].opcode == OP_JUMP)
            starts[code[i].target] = true;
    }
    for (uint32_t i = 0; i < count; i++) {
        if (starts[i])
            ARRAY_PUSH(plan->blocks, (BasicBlock){.first = i});
        ARRAY_LAST(plan->blocks).end = i + 1;
    }
    free(starts);
}

/* ---- Phases and stages */

static bool is_plain_load(const Instruction *instruction) {
    return instruction->opcode == OP_LD && !instruction->is_guarded &&
           !(instruction->flags & (FLAG_VOLATILE | FLAG_RELAXED));
}

static bool can_join(const Instruction *leader, const Instruction *load) {
    Operand base = leader->operands[leader->vector];
    Operand other = load->operands[load->vector];
    uint64_t distance = (uint64_t)load->displacement - (uint64_t)leader->displacement;
    return leader->type == load->type && leader->vector == load->vector &&
           leader->space == load->space && base.kind == other.kind && base.offset == other.offset &&
           distance + WIDEST_GROUP < (uint64_t)2 * WIDEST_GROUP &&
           distance % ((uint64_t)type_bits(load->type) / 8 * load->vector) == 0;
}

/* The first load of this phase that it can join, with nothing but loads between; else itself. */
static uint32_t find_leader(const Plan *plan, const Placement *placed, size_t count) {
    const Instruction *code = plan->function->code.items;
    Placement load = placed[count];
    for (size_t back = 1; back <= MIN_OF(count, (size_t)FURTHEST_JOIN); back++) {
        Placement earlier = placed[count - back];
        if (earlier.phase % 2 == 0)
            continue;
        if (earlier.phase != load.phase || !is_plain_load(&code[earlier.instruction]))
            break;
        if (can_join(&code[earlier.leader], &code[load.instruction]))
            return earlier.leader;
    }
    return load.instruction;
}

static uint32_t earliest_phase(const Uses *uses, const Phases *phases) {
    uint32_t phase = 0;
    for (size_t i = 0; i < uses->count; i++) {
        Use use = uses->items[i];
        phase = MAX_OF(phase, phases[use.number].written);
        if (use.is_written)
            phase = MAX_OF(phase, phases[use.number].read);
    }
    return phase;
}

static void note_phase(const Uses *uses, Phases *phases, uint32_t phase) {
    for (size_t i = 0; i < uses->count; i++) {
        Phases *latest = &phases[uses->items[i].number];
        latest->read = MAX_OF(latest->read, phase);
        if (uses->items[i].is_written)
            latest->written = phase;
    }
}

static int compare_placements(const void *left, const void *right) {
    const Placement *a = left;
    const Placement *b = right;
    if (a->phase != b->phase)
        return a->phase < b->phase ? -1 : 1;
    if (a->leader != b->leader)
        return a->leader < b->leader ? -1 : 1;
    return (a->instruction > b->instruction) - (a->instruction < b->instruction);
}

static void add_stages(Plan *plan, Placement *placed, size_t count) {
    qsort(placed, count, sizeof *placed, compare_placements);
    for (size_t i = 0; i < count; i++) {
        bool is_loop = placed[i].phase % 2 == 0;
        uint32_t position = (uint32_t)plan->order.count;
        bool continues = i > 0 && placed[i].phase == placed[i - 1].phase;
        if (continues && is_loop)
            continues = position - ARRAY_LAST(plan->stages).first < LONGEST_LOOP;
        else if (continues)
            continues = placed[i].leader == placed[i - 1].leader;
        if (!continues)
            ARRAY_PUSH(plan->stages, (Stage){is_loop, position, position});
        ARRAY_PUSH(plan->order, placed[i].instruction);
        ARRAY_LAST(plan->stages).end++;
    }
}

/* `first_phase` is even. Returns the next block's. */
static uint32_t schedule_block(Plan *plan, BasicBlock *block, Phases *phases,
                               uint32_t first_phase) {
    const Instruction *code = plan->function->code.items;
    size_t count = block->end - block->first - (ends_block(&code[block->end - 1]) ? 1 : 0);
    Placement *placed = alloc_zeroed(count, sizeof *placed);
    uint32_t callout_phase = first_phase + 1;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t at = block->first + i;
        Uses uses = uses_of(plan, &code[at]);
        uint32_t phase = earliest_phase(&uses, phases);
        bool in_loop = is_arithmetic(plan, &code[at]);
        if (in_loop) {
            phase = (uint32_t)round_up(MAX_OF(phase, first_phase), 2);
        } else {
            /* A load may move within its phase, so it must depend on nothing there. */
            if (is_plain_load(&code[at]))
                phase++;
            callout_phase = MAX_OF(phase | 1, callout_phase);
            phase = callout_phase;
        }
        note_phase(&uses, phases, phase);
        placed[i] = (Placement){phase, at, at};
        if (!in_loop && is_plain_load(&code[at]))
            placed[i].leader = find_leader(plan, placed, i);
    }
    block->first_stage = (uint32_t)plan->stages.count;
    add_stages(plan, placed, count);
    block->end_stage = (uint32_t)plan->stages.count;
    free(placed);
    return callout_phase + 3;
}

/* ---- Registers */

static uint32_t uniform_cost(const Plan *plan, const Instruction *instruction) {
    uint32_t cost = 1;
    for (unsigned i = 1; i < instruction->operand_count; i++) {
        Operand source = instruction->operands[i];
        if (source.kind == OPERAND_SPECIAL && !special_is_uniform(source))
            return 0;
        if (source.kind != OPERAND_REGISTER)
            continue;
        uint32_t of_source = plan->registers[register_number(source)].uniform_cost;
        if (of_source == 0)
            return 0;
        cost += of_source;
    }
    return cost <= MOST_UNIFORM_COST ? cost : 0;
}

static void find_uniform_registers(Plan *plan) {
    const Instruction *code = plan->function->code.items;
    for (uint32_t at = 0; at < plan->function->code.count; at++) {
        Uses uses = uses_of(plan, &code[at]);
        for (size_t i = 0; i < uses.count; i++) {
            if (uses.items[i].is_written) {
                plan->registers[uses.items[i].number].definitions++;
                plan->registers[uses.items[i].number].definition = at;
            }
        }
    }
    for (uint32_t at = 0; at < plan->function->code.count; at++) {
        if (!is_arithmetic(plan, &code[at]))
            continue;
        RegisterFacts *result = &plan->registers[register_number(code[at].operands[0])];
        if (result->definitions == 1)
            result->uniform_cost = uniform_cost(plan, &code[at]);
    }
}

/* `set_in` has, for each register, 1 + the latest stage that has set it. */
static void note_uses(Plan *plan, const Instruction *instruction, uint32_t *set_in, uint32_t stage,
                      uint32_t first_stage) {
    Uses uses = uses_of(plan, instruction);
    bool in_loop = is_arithmetic(plan, instruction);
    for (size_t i = 0; i < uses.count; i++) {
        Use use = uses.items[i];
        RegisterFacts *facts = &plan->registers[use.number];
        if (use.is_read && facts->uniform_cost) {
            facts->is_stored |= !in_loop;
        } else if (use.is_read) {
            facts->is_stored |= !in_loop || set_in[use.number] != stage + 1;
            facts->is_blended |= set_in[use.number] <= first_stage;
        }
        if (use.is_written && !instruction->is_guarded)
            set_in[use.number] = stage + 1;
    }
}

static void find_stored_registers(Plan *plan) {
    const Instruction *code = plan->function->code.items;
    uint32_t *set_in = alloc_zeroed(register_count(plan->function), sizeof *set_in);
    for (size_t i = 0; i < plan->blocks.count; i++) {
        BasicBlock block = plan->blocks.items[i];
        for (uint32_t number = block.first_stage; number < block.end_stage; number++) {
            Stage stage = plan->stages.items[number];
            for (uint32_t position = stage.first; position < stage.end; position++)
                note_uses(plan, &code[plan->order.items[position]], set_in, number,
                          block.first_stage);
        }
        /* Other lanes may run while these wait at it, so all that it reads must be blended. */
        if (ends_block(&code[block.end - 1]))
            note_uses(plan, &code[block.end - 1], set_in, block.first_stage - 1, UINT32_MAX);
    }
    free(set_in);
}

static bool passes_nan_on(const Instruction *instruction) {
    Opcode opcode = instruction->opcode;
    return opcode == OP_MOV || opcode == OP_SELP ||
           ((opcode == OP_NEG || opcode == OP_ABS) && instruction->type == TYPE_F32);
}

/* The host and the device make NaNs with different bits. Float arithmetic treats all NaNs alike, so
 * a result needs the device's bits only if something else reads it, such as a store. This marks
 * the instruction's sources that do, and returns true if it marked any. */
static bool mark_nan_readers(Plan *plan, const Instruction *instruction) {
    Uses uses = uses_of(plan, instruction);
    if (is_arithmetic(plan, instruction) && passes_nan_on(instruction) &&
        !plan->registers[register_number(instruction->operands[0])].nan_bits_matter)
        return false;
    bool has_changed = false;
    for (size_t i = 0; i < uses.count; i++) {
        RegisterFacts *facts = &plan->registers[uses.items[i].number];
        bool reads_bits = uses.items[i].is_read && uses.items[i].kind != KIND_F32;
        if (reads_bits && !facts->nan_bits_matter) {
            facts->nan_bits_matter = true;
            has_changed = true;
        }
    }
    return has_changed;
}

/* A backward data-flow analysis, repeated to a fixed point. */
static void find_where_nan_bits_matter(Plan *plan) {
    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        for (size_t at = plan->function->code.count; at-- > 0;)
            has_changed |= mark_nan_readers(plan, &plan->function->code.items[at]);
    }
}

Plan plan_function(const Function *function, const uint8_t *constants) {
    Plan plan = {.function = function,
                 .constants = constants,
                 .registers = alloc_zeroed(register_count(function), sizeof(RegisterFacts))};
    find_blocks(&plan);
    Phases *phases = alloc_zeroed(register_count(function), sizeof *phases);
    uint32_t phase = 0;
    for (size_t i = 0; i < plan.blocks.count; i++)
        phase = schedule_block(&plan, &plan.blocks.items[i], phases, phase);
    free(phases);
    find_uniform_registers(&plan);
    find_stored_registers(&plan);
    find_where_nan_bits_matter(&plan);
    return plan;
}

void plan_free(Plan *plan) {
    free(plan->blocks.items);
    free(plan->stages.items);
    free(plan->order.items);
    free(plan->registers);
}
