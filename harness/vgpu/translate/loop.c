/* Writes one stage of arithmetic as a C loop over a warp's lanes, for the compiler to vectorise.
 *
 * The result of instruction 7 is the variable v7. Uniform values are computed before the loop. A
 * frame holds a predicate as one bit for each lane, so those bits are collected in p7, and stored
 * after the loop.
 *
 * Invariant: no text of the student's reaches the compiler. Only this file's own words, the forms'
 * expressions and numbers are ever written. */
#include "vgpu/translate/loop.h"

#include <inttypes.h>
#include <stdlib.h>

typedef struct {
    const Plan *plan;
    Stage stage;
    Text before, body, after;
    ARRAY_OF(uint32_t) written; /* the instructions that have a variable so far, in order */
} Loop;

static const char *const kind_names[] = {"", "PRED", "U32", "S32", "F32", "U64", "S64", "F64"};

static const Instruction *instruction_at(const Loop *loop, uint32_t at) {
    return &loop->plan->function->code.items[at];
}

static const RegisterFacts *facts_of(const Loop *loop, Operand operand) {
    return &loop->plan->registers[register_number(operand)];
}

static Kind bits_kind(uint8_t width) {
    if (width == WIDTH_PREDICATE)
        return KIND_PRED;
    return width == WIDTH_32 ? KIND_U32 : KIND_U64;
}

static bool is_float(Kind kind) {
    return kind == KIND_F32 || kind == KIND_F64;
}

/* Of the instruction's variable. A float whose NaN can be observed is kept as the device's bits. */
static Kind result_kind(const Loop *loop, const Instruction *instruction) {
    Operand result = instruction->operands[0];
    if (!instruction->form)
        return bits_kind(result.width);
    Kind kind = instruction->form->kinds[0];
    return kind == KIND_F32 && facts_of(loop, result)->nan_bits_matter ? KIND_U32 : kind;
}

/* Opens a bracket, in which a value of one kind becomes the same bits of another. */
static void open_conversion(Text *text, Kind from, Kind to) {
    if (is_float(from) && !is_float(to))
        text_format(text, "bits_of_%s", kind_names[from]);
    else if (is_float(to) && !is_float(from))
        text_format(text, "%s_of_bits", kind_names[to]);
    text_format(text, "(");
}

static bool find_variable(const Loop *loop, Operand operand, uint32_t *at) {
    for (size_t i = loop->written.count; i-- > 0;) {
        *at = loop->written.items[i];
        if (instruction_at(loop, *at)->operands[0].offset == operand.offset)
            return true;
    }
    return false;
}

static void write_constant(const Loop *loop, Text *text, Operand operand, Kind kind) {
    open_conversion(text, bits_kind(operand.width), kind);
    text_format(text, "%#" PRIx64 "U)", plan_constant(loop->plan, operand));
}

static void write_source(const Loop *loop, Text *text, Operand operand, Kind kind) {
    uint32_t at = 0;
    if (kind == KIND_PRED && operand.negated)
        text_format(text, "~");
    if (operand.kind == OPERAND_CONSTANT) {
        write_constant(loop, text, operand, kind);
    } else if (operand.kind == OPERAND_SPECIAL) {
        text_format(text, "((const %s *)(special + %u))[%s]", kind_names[kind], operand.offset,
                    special_is_uniform(operand) ? "0" : "i");
    } else if (find_variable(loop, operand, &at)) {
        open_conversion(text, result_kind(loop, instruction_at(loop, at)), kind);
        text_format(text, "v%u)", at);
    } else if (kind == KIND_PRED) {
        text_format(text, "(*(U32 *)(frame + %u) & lane_bit[i] ? ~0U : 0)", operand.offset);
    } else {
        text_format(text, "((%s *)(frame + %u))[i]", kind_names[kind], operand.offset);
    }
}

static void write_form(const Loop *loop, Text *text, uint32_t at) {
    const Instruction *instruction = instruction_at(loop, at);
    const Form *form = instruction->form;
    Kind kind = result_kind(loop, instruction);
    text_format(text, "%s v%u; { ", kind_names[kind], at);
    for (unsigned i = 1; i < instruction->operand_count; i++) {
        text_format(text, "const %s %c = ", kind_names[form->kinds[i]], "abc"[i - 1]);
        write_source(loop, text, instruction->operands[i], form->kinds[i]);
        text_format(text, "; ");
    }
    if (instruction->opcode == OP_CVTA)
        text_format(text, "const U64 k = %#" PRIx64 "U; ", (uint64_t)instruction->displacement);
    text_format(text, "v%u = %s(%s); }\n", at, kind == form->kinds[0] ? "" : "float_result",
                form->expression);
}

/* Gives the instruction its variable, and first those of any uniform values that it needs. */
static void define(Loop *loop, uint32_t at) {
    const Instruction *instruction = instruction_at(loop, at);
    Operand result = instruction->operands[0];
    bool is_uniform = facts_of(loop, result)->uniform_cost > 0;
    uint32_t known = 0;
    if (is_uniform && find_variable(loop, result, &known))
        return;
    for (unsigned i = 1; i < instruction->operand_count; i++) {
        Operand source = instruction->operands[i];
        if (source.kind == OPERAND_REGISTER && facts_of(loop, source)->uniform_cost)
            define(loop, facts_of(loop, source)->definition);
    }
    Text *text = is_uniform ? &loop->before : &loop->body;
    uint64_t offset = 0;
    if (plan_parameter_offset(loop->plan, instruction, &offset)) {
        const char *type = kind_names[bits_kind(result.width)];
        text_format(&loop->before, "%s v%u = *(const %s *)(context->parameters + %" PRIu64 ");\n",
                    type, at, type, offset);
    } else {
        write_form(loop, text, at);
    }
    ARRAY_PUSH(loop->written, at);
}

static void store_predicate(Loop *loop, uint32_t at) {
    uint32_t offset = instruction_at(loop, at)->operands[0].offset;
    if (facts_of(loop, instruction_at(loop, at)->operands[0])->uniform_cost) {
        text_format(&loop->after, "*(U32 *)(frame + %u) = v%u;\n", offset, at);
        return;
    }
    text_format(&loop->before, "U32 p%u = 0;\n", at);
    text_format(&loop->body, "p%u |= v%u & lane_bit[i];\n", at, at);
    text_format(&loop->after, "*(U32 *)(frame + %u) ^= (*(U32 *)(frame + %u) ^ p%u) & lanes;\n",
                offset, offset, at);
}

/* Blending is written with bits, or the compiler would use masked stores, which can be slow. */
static void store_value(Loop *loop, uint32_t at) {
    const Instruction *instruction = instruction_at(loop, at);
    Operand result = instruction->operands[0];
    Kind kind = result_kind(loop, instruction);
    if (!facts_of(loop, result)->is_blended) {
        text_format(&loop->body, "((%s *)(frame + %u))[i] = v%u;\n", kind_names[kind],
                    result.offset, at);
        return;
    }
    const char *bits = kind_names[bits_kind(result.width)];
    text_format(&loop->body, "((%s *)(frame + %u))[i] = (((%s *)(frame + %u))[i] & ~active_%s) | (",
                bits, result.offset, bits, result.offset, bits);
    open_conversion(&loop->body, kind, bits_kind(result.width));
    text_format(&loop->body, "v%u) & active_%s);\n", at, bits);
}

static bool is_set_again(const Loop *loop, uint32_t position) {
    const uint32_t *order = loop->plan->order.items;
    uint32_t offset = instruction_at(loop, order[position])->operands[0].offset;
    for (uint32_t later = position + 1; later < loop->stage.end; later++)
        if (instruction_at(loop, order[later])->operands[0].offset == offset)
            return true;
    return false;
}

void loop_write(Text *text, const Plan *plan, Stage stage) {
    Loop loop = {.plan = plan, .stage = stage};
    for (uint32_t position = stage.first; position < stage.end; position++) {
        uint32_t at = plan->order.items[position];
        Operand result = instruction_at(&loop, at)->operands[0];
        define(&loop, at);
        if (!facts_of(&loop, result)->is_stored || is_set_again(&loop, position))
            continue;
        if (result.width == WIDTH_PREDICATE)
            store_predicate(&loop, at);
        else
            store_value(&loop, at);
    }
    text_format(text,
                "const unsigned char *restrict special = context->special;\n%s"
                "#pragma GCC ivdep\n"
                "for (long i = 0; i < %d; i++) {\n"
                "U32 active_U32 = lanes & lane_bit[i] ? ~0U : 0;\n"
                "U64 active_U64 = (S64)(S32)active_U32;\n%s}\n%s",
                text_string(&loop.before), WARP_SIZE, text_string(&loop.body),
                text_string(&loop.after));
    text_free(&loop.before);
    text_free(&loop.body);
    text_free(&loop.after);
    free(loop.written.items);
}
