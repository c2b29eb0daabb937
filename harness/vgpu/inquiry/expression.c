#include "vgpu/inquiry/expression.h"

enum {
    BINDS_RELATION = 5,
    BINDS_TIGHTEST = 10,
    DEEPEST = 24,
};

typedef struct {
    Text *text;
    const Routine *routine;
    const Edit *edit; /* may be null */
    int depth;
} Writer;

/* `binding` is the precedence of the operator around it, which decides whether it
 * needs brackets. */
static void write_operand(Writer *writer, uint32_t at, uint32_t operand, int binding);
static void write_result(Writer *writer, uint32_t at, int binding);

static bool is_edited(const Writer *writer, uint32_t at, uint32_t operand) {
    const Edit *edit = writer->edit;
    return edit && edit->at == at && edit_replaces_or_combines(edit) && edit->operand == operand;
}

/* Writes the operand or the result that the edit changes. */
static void write_edited(Writer *writer, uint32_t at, uint32_t operand, int binding) {
    const Edit *edit = writer->edit;
    Writer plain = *writer;
    plain.edit = NULL;
    if (edit->kind == EDIT_REPLACE && operand == EDIT_RESULT) {
        write_operand(&plain, at, edit->kept_operand, binding);
    } else if (edit->kind == EDIT_REPLACE) {
        text_format(writer->text, "%s", edit->term.name.text);
    } else {
        int precedence = 0;
        const char *sign = number_operator(edit->operation, &precedence);
        text_format(writer->text, "%s", precedence < binding ? "(" : "");
        if (operand == EDIT_RESULT)
            write_result(&plain, at, precedence);
        else
            write_operand(&plain, at, operand, precedence);
        text_format(writer->text, " %s %s%s", sign, edit->term.name.text,
                    precedence < binding ? ")" : "");
    }
}

static void write_infix(Writer *writer, uint32_t at, const char *sign, int precedence,
                        int binding) {
    const Edit *edit = writer->edit;
    bool is_reversed = edit && edit->at == at && edit->kind == EDIT_REVERSE;
    text_format(writer->text, "%s", precedence < binding ? "(" : "");
    write_operand(writer, at, is_reversed ? 2 : 1, precedence);
    text_format(writer->text, " %s ", sign);
    write_operand(writer, at, is_reversed ? 1 : 2, precedence + 1);
    text_format(writer->text, "%s", precedence < binding ? ")" : "");
}

/* Writes `tile[y][x]` for an address, or `*total`. */
static void write_element(Writer *writer, uint32_t at, uint32_t operand, bool is_outermost) {
    const Routine *routine = writer->routine;
    uint32_t sum = 0, scaling = 0;
    bool is_sum = routine_definition(routine, routine_code(routine, at)->operands[operand], &sum) &&
                  routine_code(routine, sum)->opcode == OP_ADD && !*routine->sites[sum].name.text &&
                  routine->sites[sum].addresses;
    if (!is_sum || is_edited(writer, at, operand) || writer->depth > DEEPEST) {
        text_format(writer->text, "%s", is_outermost ? "*" : "");
        write_operand(writer, at, operand, BINDS_TIGHTEST);
        return;
    }
    uint32_t base = site_base_operand(&routine->sites[sum]);
    writer->depth++;
    write_element(writer, sum, base, false);
    writer->depth--;
    text_format(writer->text, "[");
    if (routine_scaling_in(routine, sum, &scaling))
        write_operand(writer, scaling, 1, 0);
    else
        write_operand(writer, sum, other_operand(base), 0);
    text_format(writer->text, "]");
}

static void write_load(Writer *writer, uint32_t at) {
    const Instruction *instruction = routine_code(writer->routine, at);
    const Function *callee = routine_result_loaded(writer->routine, at);
    if (callee)
        text_format(writer->text, "%s(...)", source_name(callee->name).text);
    else if (instruction->space != SPACE_GENERIC || instruction->displacement != 0)
        text_format(writer->text, "...");
    else
        write_element(writer, at, instruction->vector, true);
}

/* Writes `(a + b) / c` for `a + b / c`, and so on. */
static void write_regrouped(Writer *writer, uint32_t outer, uint32_t side) {
    const Routine *routine = writer->routine;
    uint32_t inner = 0;
    routine_definition(routine, routine_code(routine, outer)->operands[side], &inner);
    int now_inner = 0, now_outer = 0;
    const char *inner_sign = number_operator(routine_code(routine, outer)->opcode, &now_inner);
    const char *outer_sign = number_operator(routine_code(routine, inner)->opcode, &now_outer);
    if (side == 1) { /* (a op b) op c becomes a op (b op c) */
        bool has_brackets = now_inner <= now_outer;
        write_operand(writer, inner, 1, now_outer);
        text_format(writer->text, " %s %s", outer_sign, has_brackets ? "(" : "");
        write_operand(writer, inner, 2, now_inner);
        text_format(writer->text, " %s ", inner_sign);
        write_operand(writer, outer, 2, now_inner + 1);
        text_format(writer->text, "%s", has_brackets ? ")" : "");
    } else { /* a op (b op c) becomes (a op b) op c */
        bool has_brackets = now_inner < now_outer;
        text_format(writer->text, "%s", has_brackets ? "(" : "");
        write_operand(writer, outer, 1, now_inner);
        text_format(writer->text, " %s ", inner_sign);
        write_operand(writer, inner, 1, now_inner + 1);
        text_format(writer->text, "%s %s ", has_brackets ? ")" : "", outer_sign);
        write_operand(writer, inner, 2, now_outer + 1);
    }
}

static void write_result(Writer *writer, uint32_t at, int binding) {
    const Instruction *instruction = routine_code(writer->routine, at);
    const Edit *edit = writer->edit && writer->edit->at == at ? writer->edit : NULL;
    Opcode opcode = edit && edit->kind == EDIT_OPERATOR ? edit->operation : instruction->opcode;
    int precedence = 0;
    const char *sign = number_operator(opcode, &precedence);
    uint32_t scaling = 0, index = routine_scaling_in(writer->routine, at, &scaling);
    if (is_edited(writer, at, EDIT_RESULT)) {
        write_edited(writer, at, EDIT_RESULT, binding);
    } else if (edit && edit->kind == EDIT_REGROUP) {
        write_regrouped(writer, at, edit->inner_operand);
    } else if (index) {
        text_format(writer->text, "&");
        write_element(writer, at, other_operand(index), false);
        text_format(writer->text, "[");
        write_operand(writer, scaling, 1, 0);
        text_format(writer->text, "]");
    } else if (sign) {
        write_infix(writer, at, sign, precedence, binding);
    } else if (opcode == OP_SETP) {
        unsigned relations =
            edit && edit->kind == EDIT_RELATION ? edit->relations : instruction->relations;
        write_infix(writer, at, number_relation(relations), BINDS_RELATION, binding);
    } else if (opcode == OP_MOV || opcode == OP_CVT || opcode == OP_CVTA) {
        write_operand(writer, at, 1, binding);
    } else if (opcode == OP_NEG) {
        text_format(writer->text, "-");
        write_operand(writer, at, 1, BINDS_TIGHTEST);
    } else if (opcode == OP_LD) {
        write_load(writer, at);
    } else {
        text_format(writer->text, "...");
    }
}

static void write_register(Writer *writer, Operand operand, int binding) {
    const Routine *routine = writer->routine;
    uint32_t at = 0;
    if (!routine_definition(routine, operand, &at) || writer->depth > DEEPEST) {
        text_format(writer->text, "...");
    } else if (*routine->sites[at].name.text &&
               !(routine->sites[at].is_symbol && is_edited(writer, at, 1))) {
        text_format(writer->text, "%s", routine->sites[at].name.text);
    } else {
        writer->depth++;
        write_result(writer, at, binding);
        writer->depth--;
    }
}

static void write_operand(Writer *writer, uint32_t at, uint32_t operand, int binding) {
    const Routine *routine = writer->routine;
    const Instruction *instruction = routine_code(routine, at);
    Operand source = instruction->operands[operand];
    if (is_edited(writer, at, operand))
        write_edited(writer, at, operand, binding);
    else if (routine->sites[at].is_symbol)
        text_format(writer->text, "%s", routine->sites[at].name.text);
    else if (source.kind == OPERAND_CONSTANT)
        text_format(writer->text, "%s",
                    number_name(routine_constant(routine, source),
                                routine_operand_type(instruction, operand))
                        .text);
    else if (source.kind == OPERAND_SPECIAL && special_name(special_of(source)))
        text_format(writer->text, "%s", special_name(special_of(source)));
    else
        write_register(writer, source, binding);
}

void expression_append(Text *text, const Routine *routine, uint32_t at, uint32_t operand,
                       const Edit *edit) {
    Writer writer = {text, routine, edit};
    if (operand == EDIT_RESULT)
        write_result(&writer, at, 0);
    else
        write_operand(&writer, at, operand, 0);
}

void expression_append_element(Text *text, const Routine *routine, uint32_t at, uint32_t operand) {
    write_element(&(Writer){text, routine}, at, operand, true);
}
