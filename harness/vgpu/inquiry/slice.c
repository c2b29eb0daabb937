#include "vgpu/inquiry/slice.h"

#include <stdlib.h>
#include <string.h>

#include "vgpu/inquiry/record_words.h"

enum {
    MOST_RUNS = 3 /* of elements, in one list */
};

/* Host code's own copies in pageable memory are not recorded. So for an output there, this looks
 * for the kernel's store that wrote the same value. */
static Tag latest_store_of(const Record *record, const uint8_t *value, size_t size) {
    for (size_t i = record->nodes.count - 1; i > 0 && size >= 4 && size <= 8; i--) {
        const Node *node = &record->nodes.items[i];
        if (node->kind == NODE_STORE && node->buffer && node->bits != 0 &&
            memcmp(&node->bits, value, size) == 0)
            return (Tag)i;
    }
    return 0;
}

static Tag final_tag(const Slice *slice) {
    const Record *record = slice->record;
    const PartArray *output = slice->output;
    const Allocation *array = memory_find(record->memory, output->address);
    if (!output->buffer || !buffer_at(record, output->buffer)->tags || !array || array->is_freed)
        return 0;
    size_t size = output->argument->element_size, offset = (slice->element - output->first) * size;
    Tag tag = buffer_at(record, output->buffer)->tags[offset];
    bool is_by_host = allocation_is_on_host(array) && !tag_is_node(tag) &&
                      !(record->marks[slice->element] & MARK_UNWRITTEN);
    Tag same = is_by_host ? latest_store_of(record, array->storage + offset, size) : 0;
    return same ? same : tag;
}

/* Whether the node passes each of its inputs on as a term of a sum. */
static bool keeps_terms(const Node *node) {
    Opcode opcode = node->instruction->opcode;
    bool is_atomic = opcode == OP_ATOM || opcode == OP_RED;
    return node->kind != NODE_OPERATION || opcode == OP_ADD || opcode == OP_CVT ||
           (is_atomic && node->instruction->mode == MODE_ADD);
}

static bool may_ignore_input(const Node *node) {
    Opcode opcode = node->instruction->opcode;
    if (node->kind != NODE_OPERATION || keeps_terms(node))
        return false;
    return opcode != OP_SUB && opcode != OP_MUL && opcode != OP_DIV && opcode != OP_FMA &&
           opcode != OP_NEG && opcode != OP_XOR;
}

static void add_paths(uint8_t *paths, uint8_t more) {
    *paths = (uint8_t)MIN_OF(*paths + more, UINT8_MAX);
}

/* A node is made from older ones only, so one pass from the store back reaches them all. */
static void follow_back(Slice *slice) {
    const Record *record = slice->record;
    slice->paths[slice->tag] = 1;
    for (Tag tag = slice->tag; tag > 0; tag--) {
        const Node *node = &record->nodes.items[tag];
        if (slice->paths[tag] == 0)
            continue;
        for (size_t i = 0; i < COUNT_OF(node->from) && node->from[i]; i++)
            add_paths(&slice->paths[node->from[i]], slice->paths[tag]);
        if (node->kind == NODE_ELEMENT)
            add_paths(&slice->uses[node->offset], slice->paths[tag]);
        slice->selects |= may_ignore_input(node);
        slice->only_adds &= keeps_terms(node);
        slice->is_whole &= node->kind != NODE_UNKNOWN && node->kind != NODE_UNSET;
    }
}

Slice slice_of(const Record *record) {
    const InquiryRequest *asked = &record->request->inquiry;
    Slice slice = {record, .paths = alloc_zeroed(record->nodes.count, 1),
                   .uses = alloc_zeroed(record->elements + 1, 1)};
    if (asked->argument == 0)
        return slice;
    slice.output = &record->arrays[asked->argument - 1];
    slice.element = slice.output->first + (uint32_t)asked->index;
    slice.tag = record->is_cut_short || record->has_unseen_work ? 0 : final_tag(&slice);
    if (!tag_is_node(slice.tag))
        return slice;
    slice.store = &record->nodes.items[slice.tag];
    slice.only_adds = true;
    slice.is_whole = !record->has_children && !record->has_host_data;
    follow_back(&slice);
    return slice;
}

void slice_free(Slice *slice) {
    free(slice->paths);
    free(slice->uses);
}

const Node *slice_find(const Slice *slice, bool (*fits)(const Record *, const Node *)) {
    for (Tag tag = 1; slice->store && tag <= slice->tag; tag++)
        if (slice->paths[tag] && fits(slice->record, &slice->record->nodes.items[tag]))
            return &slice->record->nodes.items[tag];
    return NULL;
}

static bool is_unset(const Record *record, const Node *node) {
    (void)record;
    return node->kind == NODE_UNSET;
}

const Node *slice_find_unset(const Slice *slice) {
    return slice_find(slice, is_unset);
}

/* An input that decides a branch or an address affects a result without going into it. */
bool slice_accounts_for(const Slice *slice, const PartArray *array) {
    const Record *record = slice->record;
    return slice->is_whole && record->request->inquiry.knows_needs &&
           call_is_input(array->argument) && !(record->steering >> (array - record->arrays) & 1);
}

bool slice_uses(const Slice *slice, uint32_t element) {
    return slice->uses[element] > 0;
}

bool slice_needs(const Slice *slice, uint32_t element) {
    return slice->record->marks[element] & MARK_NEEDED;
}

bool slice_leaves_out(const Slice *slice, uint32_t element) {
    return slice_needs(slice, element) && !slice_uses(slice, element);
}

static uint32_t end_of(const PartArray *array) {
    return array->first +
           (array->argument->place == LAB_VALUE ? 0 : (uint32_t)array->argument->count);
}

size_t slice_count(const Slice *slice, const PartArray *array, ElementTest test) {
    size_t count = 0;
    for (uint32_t element = array->first; element < end_of(array); element++)
        count += test(slice, element);
    return count;
}

static uint32_t next_passing(const Slice *slice, uint32_t element, uint32_t end, ElementTest test) {
    while (element < end && !test(slice, element))
        element++;
    return element;
}

/* A run is three or more elements that are evenly spaced. */
void slice_append_elements(Text *text, const Slice *slice, const PartArray *array,
                           ElementTest test) {
    uint32_t end = end_of(array), first = next_passing(slice, array->first, end, test);
    size_t left = slice_count(slice, array, test);
    for (int runs = 0; runs < MOST_RUNS && first < end; runs++) {
        uint32_t next = next_passing(slice, first + 1, end, test), gap = next - first, length = 1;
        for (; next < end && next == first + length * gap; length++)
            next = next_passing(slice, next + 1, end, test);
        if (length < 3)
            length = 1;
        uint32_t last = first + (length - 1) * gap;
        text_format(text, "%s`%s`", runs > 0 ? ", " : "",
                    record_element_name(slice->record, first).text);
        if (length > 1)
            text_format(text, " to `%s`", record_element_name(slice->record, last).text);
        if (length > 1 && gap > 1 && gap != array->argument->row_length)
            text_format(text, " in steps of %u", gap);
        left -= length;
        first = next_passing(slice, last + 1, end, test);
    }
    if (left > 0)
        text_format(text, " and %zu more", left);
}
