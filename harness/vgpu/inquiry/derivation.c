#include "vgpu/inquiry/derivation.h"

#include "vgpu/inquiry/record_words.h"

enum {
    MOST_TERMS = 10, /* in a formula; a longer one is given as a list of elements */
    DEEPEST_FORMULA = 64,
    MOST_LINES = 8,
};

/* ---- A small slice as a formula. */

typedef struct {
    const Record *record;
    Text text;
    int terms, depth;
} Formula;

static void append_leaf(Formula *formula, const Node *node) {
    const Record *record = formula->record;
    const Parameters *parameters = &launch_of(record, node)->kernel->parameters;
    formula->terms++;
    if (node->kind == NODE_ELEMENT)
        text_format(&formula->text, "%s", record_element_name(record, node->offset).text);
    else if (node->kind == NODE_PARAMETER && node->offset < parameters->count &&
             parameters->items[node->offset].is_number)
        text_format(&formula->text, "%s", parameters->items[node->offset].name.text);
    else if (node->kind == NODE_UNSET ||
             (node->kind == NODE_UNKNOWN && (uint32_t)node->bits == POISON))
        text_format(&formula->text, "<unset>");
    else
        text_format(&formula->text, "%s", number_name(node->bits, node->type).text);
}

/* An atomic is written as its operation. */
static Opcode operation_of(const Instruction *instruction) {
    static const Opcode by_mode[] = {[MODE_AND] = OP_AND, [MODE_OR] = OP_OR,   [MODE_XOR] = OP_XOR,
                                     [MODE_ADD] = OP_ADD, [MODE_MIN] = OP_MIN, [MODE_MAX] = OP_MAX};
    bool is_atomic = instruction->opcode == OP_ATOM || instruction->opcode == OP_RED;
    return is_atomic && instruction->mode <= MODE_MAX ? by_mode[instruction->mode]
                                                      : instruction->opcode;
}

/* `binding` is the precedence of the operator around it, which decides whether it
 * needs brackets. */
static void append_node(Formula *formula, Tag tag, int binding);

static void append_operation(Formula *formula, const Node *node, int binding) {
    Opcode opcode = operation_of(node->instruction);
    int precedence = 0;
    const char *sign = number_operator(opcode, &precedence);
    if (sign) {
        text_format(&formula->text, "%s", precedence < binding ? "(" : "");
        append_node(formula, node->from[0], precedence);
        text_format(&formula->text, " %s ", sign);
        append_node(formula, node->from[1], precedence + 1);
        text_format(&formula->text, "%s", precedence < binding ? ")" : "");
        return;
    }
    const char *name = opcode == OP_NEG ? "-" : ptx_opcode_spelling(opcode);
    text_format(&formula->text, "%s(", opcode == OP_CVT ? "int" : name);
    for (size_t i = 0; i < COUNT_OF(node->from) && node->from[i]; i++) {
        text_format(&formula->text, "%s", i > 0 ? ", " : "");
        append_node(formula, node->from[i], 0);
    }
    text_format(&formula->text, ")");
}

static void append_node(Formula *formula, Tag tag, int binding) {
    const Node *node = &formula->record->nodes.items[tag];
    if (formula->terms > MOST_TERMS || formula->depth > DEEPEST_FORMULA) {
        formula->terms = MOST_TERMS + 1;
        return;
    }
    const Instruction *instruction = node->instruction;
    bool only_widens =
        node->kind == NODE_OPERATION && instruction->opcode == OP_CVT &&
        (type_is_float(instruction->type) || !type_is_float(instruction->source_type));
    formula->depth++;
    if (node->kind == NODE_STORE || only_widens)
        append_node(formula, node->from[0], binding);
    else if (node->kind == NODE_OPERATION)
        append_operation(formula, node, binding);
    else
        append_leaf(formula, node);
    formula->depth--;
}

/* ---- The sentences. */

/* Lists the elements that pass the test, an array at a time. False if there are none. */
static bool append_each_array(Text *text, const Slice *slice, ElementTest test) {
    const Record *record = slice->record;
    bool has_any = false;
    for (size_t i = 0; i < record->request->argument_count; i++) {
        if (slice_count(slice, &record->arrays[i], test) == 0)
            continue;
        text_format(text, "%s", has_any ? "; " : "");
        slice_append_elements(text, slice, &record->arrays[i], test);
        has_any = true;
    }
    return has_any;
}

static void append_lines(Text *text, const Slice *slice) {
    const Record *record = slice->record;
    unsigned lines[MOST_LINES];
    size_t count = 0;
    for (Tag tag = 1; tag <= slice->tag && count < MOST_LINES; tag++) {
        const Node *node = &record->nodes.items[tag];
        unsigned line = listing_number(&record->listing, node->location);
        bool is_new = slice->paths[tag] && line > 0 && node->kind != NODE_PARAMETER;
        for (size_t i = 0; is_new && i < count; i++)
            is_new = lines[i] != line;
        if (is_new)
            lines[count++] = line;
    }
    if (count > 0)
        text_format(text, ", on line%s %u", count > 1 ? "s" : "", lines[0]);
    for (size_t i = 1; i < count; i++)
        text_format(text, ", %u", lines[i]);
}

void derivation_append(Text *text, const Slice *slice) {
    const Record *record = slice->record;
    if (!slice->store)
        return;
    Words element = record_element_name(record, slice->element);
    Formula formula = {record};
    append_node(&formula, slice->tag, 0);
    text_format(text, "%s made `%s` ", record_actor_name(record, slice->store).text, element.text);
    if (formula.terms <= MOST_TERMS) {
        text_format(text, "as `%s`", text_string(&formula.text));
    } else {
        text_format(text, "from ");
        if (!append_each_array(text, slice, slice_uses))
            text_format(text, slice->is_whole ? "no element of the inputs" : "values in memory");
    }
    text_free(&formula.text);
    append_lines(text, slice);
    text_format(text, "\n");

    Text needs = {0};
    if (append_each_array(&needs, slice, slice_needs))
        text_format(text, "the right value of `%s` depends on %s\n", element.text, needs.data);
    text_free(&needs);
}
