/* Adds instructions of the decoder's own making to the function that is being read. */
#include "vgpu/ptx/lowering.h"

enum {
    MOST_SCRATCH_BYTES = 64 << 20,
    FURTHEST_WHOLE_WARP = 64,
};

Operand emit_scratch(Parser *parser, uint8_t width) {
    Function *function = parser->function;
    if (function->register_bytes > MOST_SCRATCH_BYTES)
        parser_fail(parser, "`%s` has too many registers", function->name);
    Operand operand = {OPERAND_REGISTER, width, false, function->register_bytes};
    function->register_bytes += MAX_OF(width, 1U) * WARP_SIZE;
    return operand;
}

Operand emit_special(SpecialRegister special) {
    return (Operand){OPERAND_SPECIAL, WIDTH_32, false, special * WIDTH_32 * WARP_SIZE};
}

size_t emit(Parser *parser, Instruction instruction) {
    instruction.location = parser->location;
    instruction.vector = MAX_OF(instruction.vector, (uint8_t)1);
    ARRAY_PUSH(parser->function->code, instruction);
    return parser->function->code.count - 1;
}

void emit_implied(Parser *parser, Instruction instruction) {
    instruction.is_implied = true;
    emit(parser, instruction);
}

void emit_move(Parser *parser, Operand result, Operand source) {
    emit(parser, (Instruction){.opcode = OP_MOV,
                               .type = result.width == WIDTH_64 ? TYPE_U64 : TYPE_U32,
                               .operand_count = 2,
                               .operands = {result, source}});
}

Operand emit_binary(Parser *parser, Opcode opcode, PtxType type, Operand a, Operand b) {
    Operand result = emit_scratch(parser, (uint8_t)(type_bits(type) / 8));
    emit(parser, (Instruction){.opcode = (uint8_t)opcode,
                               .type = (uint8_t)type,
                               .operand_count = 3,
                               .operands = {result, a, b}});
    return result;
}

void emit_comparison(Parser *parser, Operand result, PtxType type, uint8_t relations, Operand a,
                     Operand b) {
    emit(parser, (Instruction){.opcode = OP_SETP,
                               .type = (uint8_t)type,
                               .relations = relations,
                               .operand_count = 3,
                               .operands = {result, a, b}});
}

size_t emit_skip_if(Parser *parser, Operand predicate) {
    return emit(parser, (Instruction){.opcode = OP_BRA, .is_guarded = true, .guard = predicate});
}

uint32_t emit_label(Parser *parser) {
    parser->latest_label = (uint32_t)parser->function->code.count;
    return parser->latest_label;
}

void emit_landing(Parser *parser, size_t branch) {
    parser->function->code.items[branch].target = emit_label(parser);
}

void emit_repeat_if(Parser *parser, Operand predicate, uint32_t label) {
    size_t branch = emit_skip_if(parser, predicate);
    parser->function->code.items[branch].target = label;
}

/* Whether the warp has just met, and can neither have split nor have written memory since. */
static bool is_whole_already(const Parser *parser) {
    const Function *function = parser->function;
    size_t first = function->code.count - MIN_OF(function->code.count, (size_t)FURTHEST_WHOLE_WARP);
    for (size_t at = function->code.count; at > MAX_OF(first, parser->latest_label); at--) {
        const Instruction *earlier = &function->code.items[at - 1];
        if (instruction_needs_whole_warp(earlier))
            return true;
        if (earlier->opcode != OP_MMA && earlier->opcode != OP_MOV)
            return false;
    }
    return false;
}

/* The wait also orders memory, as __syncwarp does. Hardware does that, and programs rely on it. */
void emit_whole_warp(Parser *parser) {
    if (is_whole_already(parser))
        return;
    emit_implied(parser, (Instruction){.opcode = OP_BAR,
                                       .flags = FLAG_WARP | FLAG_ALIGNED,
                                       .operand_count = 1,
                                       .operands = {parser_immediate(parser, UINT32_MAX)}});
}
