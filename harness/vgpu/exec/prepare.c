/* Readies a function for its first run: picks each instruction's handler, and lays out literals as
 * constants with a copy for every lane, so that handlers read all operands alike. */
#include <stdlib.h>

#include "vgpu/exec/internal.h"

typedef struct {
    uint64_t bits;
    Operand operand;
} Constant;

typedef struct {
    Function *function;
    Text bytes;
    ARRAY_OF(Constant) constants;
} Pool;

const FastForm *exec_fast_forms(void) {
#ifdef VGPU_HAS_AVX2
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
        return fast_forms_avx2;
#endif
    return fast_forms_portable;
}

static uint8_t width_named(char letter) {
    return letter == '4' ? WIDTH_32 : letter == '8' ? WIDTH_64 : WIDTH_PREDICATE;
}

static bool form_fits(const FastForm *form, const Instruction *instruction) {
    unsigned type = instruction->type;
    if (form->is_any_sign && type_is_signed(type))
        type -= TYPE_S8 - TYPE_U8;
    if (form->opcode != instruction->opcode || form->type != type ||
        form->source_type != instruction->source_type || form->flags != instruction->flags ||
        instruction->rounding != ROUND_NEAREST || instruction->mode != MODE_NONE ||
        strlen(form->widths) != instruction->operand_count)
        return false;
    for (size_t i = 0; i < instruction->operand_count; i++) {
        Operand operand = instruction->operands[i];
        uint8_t width = width_named(form->widths[i]);
        if (operand.kind >= OPERAND_IMMEDIATE ? width == WIDTH_PREDICATE : width != operand.width)
            return false;
    }
    return true;
}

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

static void place_literals(Pool *pool, Instruction *instruction, const FastForm *form) {
    for (size_t i = 0; i < instruction->operand_count; i++) {
        Operand *operand = &instruction->operands[i];
        if (operand->kind < OPERAND_IMMEDIATE)
            continue;
        Literal literal = pool->function->literals.items[operand->offset];
        *operand = constant(pool, exec_literal_value(literal),
                            form ? width_named(form->widths[i]) : WIDTH_64);
    }
}

uint64_t exec_literal_value(Literal literal) {
    return literal.bits + (literal.symbol.variable   ? literal.symbol.variable->address
                           : literal.symbol.function ? literal.symbol.function->address
                                                     : 0);
}

static void choose_handler(Pool *pool, Instruction *instruction) {
    const FastForm *form = exec_fast_forms();
    while (form->run && !form_fits(form, instruction))
        form++;
    instruction->run = form->run ? form->run : general_handler(instruction);
    if (instruction->run == run_load && instruction->space == SPACE_PARAM &&
        instruction->vector == 1 && instruction->operands[1].kind == OPERAND_IMMEDIATE)
        instruction->run = run_parameter_load;
    place_literals(pool, instruction, form->run ? form : NULL);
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
