/* Facts of what went into the wrong element: see facts.h. */
#include <math.h>
#include <string.h>

#include "vgpu/inquiry/facts.h"
#include "vgpu/inquiry/record_words.h"

static const Node *source_of(const Record *record, const Node *node, size_t which) {
    return &record->nodes.items[node->from[which]];
}

static Number value_of(const Node *node) {
    return number_from(node->bits, node->type);
}

static bool is_conversion(const Node *node) {
    return node->kind == NODE_OPERATION && node->instruction->opcode == OP_CVT && !node->is_library;
}

/* The value that a conversion was given. Its source node may have an untyped `.b32`, so the type
 * comes from the conversion. */
static Number converted(const Record *record, const Node *node) {
    return number_from(source_of(record, node, 0)->bits, node->instruction->source_type);
}

static bool cuts_float(const Record *record, const Node *node) {
    return is_conversion(node) && type_is_float(node->instruction->source_type) &&
           !type_is_float(node->type) && converted(record, node) != truncl(converted(record, node));
}

static bool widens_cut_quotient(const Record *record, const Node *node) {
    if (!is_conversion(node) || !type_is_float(node->type) ||
        type_is_float(node->instruction->source_type))
        return false;
    const Node *quotient = source_of(record, node, 0);
    return quotient->kind == NODE_OPERATION && quotient->instruction->opcode == OP_DIV &&
           quotient->location == node->location &&
           fmodl(value_of(source_of(record, quotient, 0)),
                 value_of(source_of(record, quotient, 1))) != 0;
}

bool fact_cut_to_integer(const Slice *slice, Fact *fact) {
    const Record *record = slice->record;
    if (!call_is_floating(slice->output->argument->type))
        return false;
    const Node *cut = slice_find(slice, cuts_float);
    const Node *widened = cut ? NULL : slice_find(slice, widens_cut_quotient);
    Words element = record_element_name(record, slice->element);
    if (cut) {
        Number before = converted(record, cut);
        fact->place = origin_at(cut->location);
        /* Adding 0 turns -0 into 0. */
        SET_FIELD(fact->label, "%.6Lg becomes %.0Lf here", before, truncl(before) + 0);
        SET_FIELD(fact->seen, "a value that goes into `%s` is cut to an integer", element.text);
        SET_FIELD(fact->help, "a variable, a parameter or a result on this line has an integer "
                              "type, which drops the fraction: make it `float` or `double`");
    } else if (widened) {
        const Node *quotient = source_of(record, widened, 0);
        fact->place = origin_at(quotient->location);
        SET_FIELD(fact->label, "%.0Lf / %.0Lf gives %.0Lf here",
                  value_of(source_of(record, quotient, 0)),
                  value_of(source_of(record, quotient, 1)), value_of(quotient));
        SET_FIELD(fact->seen, "a quotient that goes into `%s` is cut to an integer", element.text);
        SET_FIELD(fact->help,
                  "dividing two integers drops the fraction: convert one of them first");
    }
    return cut || widened;
}

static bool narrows_double(const Record *record, const Node *node) {
    return is_conversion(node) && node->instruction->source_type == TYPE_F64 &&
           node->type == TYPE_F32 && (float)converted(record, node) != converted(record, node);
}

static bool is_float_parameter(const Record *record, const Node *node) {
    (void)record;
    return node->kind == NODE_PARAMETER && node->type == TYPE_F32;
}

static bool rounds_integer(const Record *record, const Node *node) {
    return is_conversion(node) && node->type == TYPE_F32 &&
           !type_is_float(node->instruction->source_type) &&
           (float)converted(record, node) != converted(record, node);
}

bool fact_narrowed(const Slice *slice, Fact *fact) {
    LabType type = slice->output->argument->type;
    const Node *node = NULL;
    if (type == LAB_DOUBLE) {
        node = slice_find(slice, narrows_double);
        if (!node)
            node = slice_find(slice, is_float_parameter);
    } else if (!call_is_floating(type)) {
        node = slice_find(slice, rounds_integer);
    }
    if (!node)
        return false;
    fact->place = origin_at(node->location);
    SET_FIELD(fact->label, "a value is narrowed to `float` here");
    SET_FIELD(fact->seen, "a value that goes into `%s` passes through a `float`",
              record_element_name(slice->record, slice->element).text);
    SET_FIELD(fact->help, "%s",
              type == LAB_DOUBLE ? "a `float` keeps about 7 digits: every variable, parameter and "
                                   "function on the way must be `double`, so `log` and not `logf`"
                                 : "a `float` holds whole numbers exactly only up to 2^24");
    return true;
}

static bool uses_wrapped_product(const Record *record, const Node *node) {
    Opcode opcode = node->instruction->opcode;
    if (node->kind != NODE_OPERATION || (opcode != OP_REM && opcode != OP_DIV && opcode != OP_CVT))
        return false;
    const Node *product = source_of(record, node, 0);
    if (product->kind != NODE_OPERATION || product->instruction->opcode != OP_MUL ||
        product->is_library || type_is_float(product->type) || type_bits(product->type) != 32)
        return false;
    return fabsl(value_of(source_of(record, product, 0)) *
                 value_of(source_of(record, product, 1))) > UINT32_MAX;
}

/* A hash may mean its products to wrap, but one that is then divided or widened does not. */
bool fact_overflow(const Slice *slice, Fact *fact) {
    const Record *record = slice->record;
    const Node *user = slice_find(slice, uses_wrapped_product);
    if (!user)
        return false;
    const Node *product = source_of(record, user, 0);
    fact->place = origin_at(product->location);
    SET_FIELD(fact->label, "%.0Lf * %.0Lf does not fit in 32 bits",
              value_of(source_of(record, product, 0)), value_of(source_of(record, product, 1)));
    SET_FIELD(fact->seen, "a product that goes into `%s` overflows",
              record_element_name(record, slice->element).text);
    SET_FIELD(fact->help, "a product has the type of its operands: widen one to 64 bits first");
    return true;
}

static bool is_caret_two(const Record *record, const Node *node) {
    if (node->kind != NODE_OPERATION || node->instruction->opcode != OP_XOR || node->is_library)
        return false;
    return node->instruction->operands[2].kind == OPERAND_CONSTANT &&
           source_of(record, node, 1)->bits == 2 &&
           strchr(listing_line(&record->listing, node->location), '^');
}

bool fact_caret(const Slice *slice, Fact *fact) {
    const Node *node = slice_find(slice, is_caret_two);
    if (!node)
        return false;
    fact->place = origin_at(node->location);
    SET_FIELD(fact->label, "%.0Lf ^ 2 gives %.0Lf here",
              value_of(source_of(slice->record, node, 0)), value_of(node));
    SET_FIELD(fact->seen, "`%s` is made with an exclusive or",
              record_element_name(slice->record, slice->element).text);
    SET_FIELD(fact->help, HELP_FOR_CARET);
    return true;
}

static bool is_unset_output(const Record *record, const Node *node) {
    return node->kind == NODE_ELEMENT &&
           !call_is_input(record_array_of(record, node->offset)->argument);
}

static bool is_old_variable(const Record *record, const Node *node) {
    if (node->kind != NODE_UNKNOWN || !node->buffer)
        return false;
    const Buffer *buffer = buffer_at(record, node->buffer);
    return buffer->about.is_static && buffer->is_stored && !buffer->is_copied_to;
}

static const char *help_for_leftover(const Record *record, const Node *load) {
    if (load->instruction->opcode != OP_LD)
        return "an output does not start as zero: give it its starting value before this kernel "
               "runs";
    if (record_array_of(record, load->offset)->argument->direction == LAB_SCRATCH)
        return "working memory starts with leftover values. Either this read goes further than "
               "what was "
               "written, so check the length that it is given, or an earlier step fills too little";
    return "an output does not start as zero: set it before it is read, or store to it without "
           "reading it";
}

bool fact_leftover(const Slice *slice, Fact *fact) {
    const Record *record = slice->record;
    const Node *load = slice_find(slice, is_unset_output);
    const Node *old = load ? NULL : slice_find(slice, is_old_variable);
    Words element = record_element_name(record, slice->element);
    if (load) {
        Words start = record_element_name(record, load->offset);
        fact->place = origin_at(load->location);
        SET_FIELD(fact->label, "this reads `%s` before anything has set it", start.text);
        SET_FIELD(fact->seen, "`%s` is made from what `%s` held before the call, which is no input",
                  element.text, start.text);
        SET_FIELD(fact->help, "%s", help_for_leftover(record, load));
    } else if (old && old->bits != 0) {
        const char *name = buffer_at(record, old->buffer)->about.name;
        fact->place = origin_at(old->location);
        SET_FIELD(fact->label, "`%s` starts from %s here", name,
                  number_name(old->bits, old->type).text);
        SET_FIELD(fact->seen,
                  "`%s` still holds what the call before left in it: nothing sets it "
                  "in this call",
                  name);
        SET_FIELD(fact->help, "a `__device__` variable lasts as long as the program: reset it in "
                              "every call, before the launch");
        fact->is_settled = true;
    }
    return load || (old && old->bits != 0);
}

static bool is_unknown(const Record *record, const Node *node) {
    if (node->kind != NODE_UNKNOWN || !node->buffer)
        return node->kind == NODE_UNKNOWN;
    const Buffer *buffer = buffer_at(record, node->buffer);
    MemoryKind kind = buffer->about.kind;
    if (kind == MEMORY_DEVICE || kind == MEMORY_HEAP)
        return !buffer->about.is_static;
    /* The host may have stored here unseen, so the value must also be what fresh memory holds. */
    bool is_fresh = node->bits == 0 || (uint32_t)node->bits == POISON;
    return is_fresh && (kind == MEMORY_CONSTANT || kind == MEMORY_MANAGED);
}

/* If a line set other parts of the same memory, it probably set too little, so point there. */
static void explain_unset_memory(const Record *record, const Node *node, Fact *fact) {
    Origin setter = origin_at(node->buffer ? 0 : record->shared_store);
    bool has_setter = !node->buffer && record->shared_store;
    for (size_t i = 0; node->buffer && i < record->copies.count; i++) {
        const RecordedCopy *copy = &record->copies.items[i];
        const Allocation *about = &buffer_at(record, node->buffer)->about;
        if (copy->to != node->buffer || !(copy->copy.is_fill || about->kind == MEMORY_CONSTANT))
            continue;
        setter = copy->copy.origin;
        has_setter = true;
    }
    SET_FIELD(fact->help, "%s",
              node->buffer
                  ? "new memory holds nothing of use: all of it that is read must first be "
                    "set by a copy, a fill or a store, whose sizes are in bytes"
                  : "shared memory does not start as zero: every cell that is read must "
                    "first be stored to, by one of the block's threads");
    if (!has_setter)
        return;
    fact->other = fact->place;
    SET_FIELD(fact->other_label, "%s", fact->label);
    fact->place = setter;
    SET_FIELD(fact->label, "this sets other parts of that memory, but not that one");
}

bool fact_unset_value(const Slice *slice, Fact *fact) {
    const Record *record = slice->record;
    const Node *node = slice_find_unset(slice);
    if (!node)
        node = slice_find(slice, is_unknown);
    if (!node)
        return false;
    Words what = {"a variable"};
    if (node->kind == NODE_UNKNOWN && node->buffer)
        SET_FIELD(what.text, "byte %u of %s", node->offset,
                  record_buffer_name(record, node->buffer).text);
    else if (node->kind == NODE_UNKNOWN)
        what = (Words){"a cell of shared memory"};
    fact->place = origin_at(node->location);
    SET_FIELD(fact->label, "%s uses a value here that nothing has set",
              record_actor_name(record, node).text);
    SET_FIELD(fact->seen, "`%s` is made from %s, which nothing had set",
              record_element_name(record, slice->element).text, what.text);
    if (node->kind == NODE_UNSET)
        SET_FIELD(fact->help, "a variable has no value until its own thread sets it. For example, "
                              "a sum must start from 0");
    else
        explain_unset_memory(record, node, fact);
    return true;
}

bool fact_never_read(const Slice *slice, Fact *fact) {
    const Record *record = slice->record;
    if (!slice->store || record->has_host_data)
        return false;
    for (size_t i = 0; i < record->request->argument_count; i++) {
        const PartArray *array = &record->arrays[i];
        const char *name = array->argument->name;
        if (array->is_loaded || slice_count(slice, array, slice_needs) == 0)
            continue;
        fact->place = origin_at(slice->store->location);
        if (array == slice->output) {
            SET_FIELD(fact->label, "this replaces the old value");
            SET_FIELD(fact->seen, "`%s` is overwritten and never read", name);
            SET_FIELD(fact->help,
                      "the right value is made from the old one, and a plain `=` throws that away");
        } else {
            SET_FIELD(fact->label, "nothing from `%s` goes into this", name);
            SET_FIELD(fact->seen, "`%s` is never read", name);
            SET_FIELD(fact->help, "the right value depends on `%s`: reread the task to see how",
                      name);
        }
        return true;
    }
    return false;
}

static bool is_needless(const Slice *slice, uint32_t element) {
    return !slice_needs(slice, element) && slice_uses(slice, element) && !slice->selects;
}

static bool is_added_twice(const Slice *slice, uint32_t element) {
    return slice->only_adds && slice->uses[element] > 1;
}

static bool is_left_unread(const Slice *slice, uint32_t element) {
    return slice_leaves_out(slice, element) && !slice->record->is_read[element];
}

/* The first load of the array that reaches the wrong element or, with none, the store. */
static Location line_that_loads(const Slice *slice, const PartArray *array) {
    const Record *record = slice->record;
    for (Tag tag = 1; tag < slice->tag; tag++) {
        const Node *node = &record->nodes.items[tag];
        if (slice->paths[tag] && node->kind == NODE_ELEMENT &&
            record_array_of(record, node->offset) == array)
            return node->location;
    }
    return slice->store->location;
}

static bool explain_difference(const Slice *slice, const PartArray *array, Fact *fact) {
    size_t left_out = slice_count(slice, array, slice_leaves_out);
    size_t needless = slice_count(slice, array, is_needless);
    size_t twice = slice_count(slice, array, is_added_twice);
    if (left_out + needless + twice == 0)
        return false;
    const char *name = array->argument->name;
    Text seen = {0};
    text_format(&seen, "`%s` ", record_element_name(slice->record, slice->element).text);
    if (needless > 0) {
        text_format(&seen, "uses ");
        slice_append_elements(&seen, slice, array, is_needless);
        text_format(&seen, left_out > 0 ? " in place of " : ", which the right value does not");
        slice_append_elements(&seen, slice, array, slice_leaves_out);
    } else if (left_out > 0) {
        text_format(&seen, "leaves out ");
        slice_append_elements(&seen, slice, array, slice_leaves_out);
    } else {
        text_format(&seen, "adds ");
        slice_append_elements(&seen, slice, array, is_added_twice);
        text_format(&seen, " more than once");
    }
    SET_FIELD(fact->seen, "%s", seen.data);
    text_free(&seen);

    fact->place = origin_at(line_that_loads(slice, array));
    SET_FIELD(fact->label, "`%s` is read here", name);
    if (needless > 0 && left_out == 0) {
        SET_FIELD(
            fact->help,
            "extra elements of `%s` reach it: check this read's index, the bounds of the loops "
            "around it, and that each sum starts again from 0",
            name);
    } else if (needless > 0) {
        SET_FIELD(fact->help,
                  "the wrong elements of `%s` reach it: check each index on the way, from this "
                  "read to the store on line %u",
                  name, listing_number(&slice->record->listing, slice->store->location));
    } else if (left_out == 0) {
        SET_FIELD(fact->help,
                  "each term must reach the sum once: see which threads or steps overlap");
    } else if (slice_count(slice, array, is_left_unread) == left_out) {
        SET_FIELD(fact->help, "no thread reads those elements at all: check this read's index, "
                              "and the bounds of the loops and tests around it");
    } else {
        fact->place = origin_at(slice->store->location);
        SET_FIELD(fact->label, "those elements do not reach this store");
        SET_FIELD(fact->help,
                  "those elements are read, but are lost on the way: check the steps "
                  "between line %u and this store",
                  listing_number(&slice->record->listing, line_that_loads(slice, array)));
    }
    return true;
}

bool fact_other_elements(const Slice *slice, Fact *fact) {
    const Record *record = slice->record;
    fact->is_general = true;
    bool is_all_known = true;
    size_t needed = 0;
    for (size_t i = 0; slice->store && i < record->request->argument_count; i++) {
        const PartArray *array = &record->arrays[i];
        if (slice_accounts_for(slice, array) && explain_difference(slice, array, fact))
            return true;
        is_all_known &= slice_accounts_for(slice, array) || !call_is_input(array->argument);
        needed += slice_count(slice, array, slice_needs);
    }
    if (!slice->store || !is_all_known || needed == 0)
        return false;
    fact->place = origin_at(slice->store->location);
    SET_FIELD(fact->seen, "`%s` is made from just the elements that the right value depends on",
              record_element_name(record, slice->element).text);
    SET_FIELD(fact->help, "the right elements go in, but not in the right way: compare the "
                          "operations and constants on those lines with the task's formula");
    return true;
}

static bool is_needed_unread(const Slice *slice, uint32_t element) {
    return slice_needs(slice, element) && !slice->record->is_read[element];
}

/* This holds even where the wrong element cannot be followed back, as through a child's launch. */
bool fact_unread_elements(const Slice *slice, Fact *fact) {
    const Record *record = slice->record;
    if (!slice->store || record->has_host_data)
        return false;
    for (size_t i = 0; i < record->request->argument_count; i++) {
        const PartArray *array = &record->arrays[i];
        if (!array->is_loaded || array->argument->place == LAB_HOST ||
            slice_count(slice, array, is_needed_unread) == 0)
            continue;
        Text elements = {0};
        slice_append_elements(&elements, slice, array, is_needed_unread);
        fact->place = origin_at(array->load);
        SET_FIELD(fact->label, "`%s` is read here", array->argument->name);
        SET_FIELD(fact->seen, "no thread reads %s, on which `%s` depends", text_string(&elements),
                  record_element_name(record, slice->element).text);
        SET_FIELD(fact->help, "check this read's index, and the loops and tests around it");
        fact->is_general = true;
        text_free(&elements);
        return true;
    }
    return false;
}
