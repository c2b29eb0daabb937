/* Readies a function for its first run: picks each instruction's handler, and lays out literals as
 * constants with a copy for every lane, so that handlers read all operands alike. */
#include <stdlib.h>

#include "vgpu/exec/internal.h"
#include "vgpu/exec/vectors.h"
#include "vgpu/ptx/forms.h"

typedef struct {
    uint64_t bits;
    Operand operand;
} Constant;

typedef struct {
    Function *function;
    Text bytes;
    ARRAY_OF(Constant) constants;
    size_t accesses;
} Pool;

static Operand constant(Pool *pool, uint64_t bits, uint8_t width) {
    enum {
        CONSTANTS_SEARCHED = 64
    };
    size_t count = pool->constants.count;
    for (size_t back = 1; back <= MIN_OF(count, (size_t)CONSTANTS_SEARCHED); back++) {
        const Constant *known = &pool->constants.items[count - back];
        if (known->bits == bits && known->operand.width == width)
            return known->operand;
    }
    Operand operand = {OPERAND_CONSTANT, width, false, (uint32_t)pool->bytes.length};
    FOR_ALL_LANES(lane)
        text_append(&pool->bytes, (const char *)&bits, width);
    ARRAY_PUSH(pool->constants, (Constant){bits, operand});
    return operand;
}

/* The general handlers take any width, and the quicker ones want that of the data. */
static uint8_t literal_width(const Instruction *instruction, size_t operand) {
    if (instruction->form)
        return kind_width(instruction->form->kinds[operand]);
    Opcode opcode = instruction->opcode;
    bool is_data = opcode == OP_SHFL || opcode == OP_MMA || opcode == OP_REARRANGE ||
                   (opcode == OP_ATOM && operand > 1) ||
                   ((opcode == OP_ST || opcode == OP_RED) && operand > 0);
    return is_data && type_bits(instruction->type) <= 32 ? WIDTH_32 : WIDTH_64;
}

static void place_literals(Pool *pool, Instruction *instruction) {
    for (size_t i = 0; i < instruction->operand_count; i++) {
        Operand *operand = &instruction->operands[i];
        if (operand->kind < OPERAND_IMMEDIATE)
            continue;
        uint64_t bits = exec_literal_value(pool->function->literals.items[operand->offset]);
        uint8_t width = literal_width(instruction, i);
        if (width == WIDTH_PREDICATE) {
            *operand = constant(pool, bits & 1 ? ALL_LANES : 0, WIDTH_32);
            operand->width = WIDTH_PREDICATE;
        } else {
            *operand = constant(pool, bits, width);
        }
    }
}

uint64_t exec_literal_value(Literal literal) {
    if (literal.symbol.variable)
        return literal.bits + literal.symbol.variable->address;
    if (literal.symbol.function)
        return literal.bits + literal.symbol.function->address;
    return literal.bits;
}

static void choose_handler(Pool *pool, Instruction *instruction) {
    const Form *form = ptx_form_of(instruction);
    instruction->form = form;
    instruction->run = form ? (*FOR_THIS_PROCESSOR(fast_handlers))[form - ptx_forms]
                            : general_handler(instruction);
    if (instruction->opcode == OP_CVTA)
        instruction->displacement = (int64_t)window_origin(instruction->space);
    place_literals(pool, instruction);
    instruction->run_unchecked = instruction->run;
    FOR_THIS_PROCESSOR(direct_accesses)->choose_handlers(instruction);
    if (instruction->run_unchecked != instruction->run)
        instruction->window = (uint8_t)(pool->accesses++ % BLOCK_WINDOWS);
}

void exec_prepare(Function *function) {
    if (function->prepared)
        return;
    Pool pool = {.function = function};
    for (size_t i = 0; i < function->code.count; i++)
        choose_handler(&pool, &function->code.items[i]);
    free(pool.constants.items);
    function->prepared = alloc_zeroed(1, sizeof(Prepared));
    function->prepared->constants = (uint8_t *)text_take(&pool.bytes);
    function->prepared->executions = alloc_zeroed(function->code.count, sizeof(double));
    function->prepared->mergings = alloc_zeroed(function->code.count, sizeof(Merging));
}
