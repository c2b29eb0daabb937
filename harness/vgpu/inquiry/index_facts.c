/* Facts of which thread used which element: see facts.h. */
#include <inttypes.h>
#include <string.h>

#include "vgpu/inquiry/facts.h"
#include "vgpu/inquiry/record_words.h"

/* Where the first threads and blocks began at one load or store of an array. */
typedef struct {
    const Node *first; /* of thread 0 of block 0 */
    const PartArray *array;
    /* In elements, from that to the next along each axis; 0 if it was not seen. */
    int64_t thread_x, thread_y, block_x;
} Strides;

static bool is_at(Dim3 position, uint32_t x, uint32_t y) {
    return position.x == x && position.y == y && position.z == 0;
}

/* Null unless the node loads or stores one of the part's arrays itself. */
static const PartArray *array_used(const Record *record, const Node *node, int64_t *index) {
    if ((node->kind != NODE_STORE && node->kind != NODE_ELEMENT) || !node->buffer ||
        buffer_at(record, node->buffer)->argument < 0)
        return NULL;
    const PartArray *array = &record->arrays[buffer_at(record, node->buffer)->argument];
    if (node->kind == NODE_STORE)
        *index = node->offset / array->argument->element_size;
    else
        *index = (int64_t)node->offset - array->first;
    return array;
}

static Strides strides_from(const Record *record, const Node *first) {
    int64_t start = 0, index = 0;
    Strides strides = {first, array_used(record, first, &start)};
    const Node *end = record->nodes.items + record->nodes.count;
    for (const Node *node = first + 1; node < end; node++) {
        if (node->instruction != first->instruction || node->kind != first->kind ||
            launch_of(record, node) != launch_of(record, first) ||
            array_used(record, node, &index) != strides.array)
            continue;
        Dim3 thread = record_thread_of(record, node), block = record_block_of(record, node);
        int64_t *stride = NULL;
        if (is_at(block, 0, 0) && is_at(thread, 1, 0))
            stride = &strides.thread_x;
        else if (is_at(block, 0, 0) && is_at(thread, 0, 1))
            stride = &strides.thread_y;
        else if (is_at(block, 1, 0) && is_at(thread, 0, 0))
            stride = &strides.block_x;
        if (stride && *stride == 0)
            *stride = index - start;
    }
    return strides;
}

/* Tries the first run of each load and store that thread 0 of block 0 makes. */
static bool find_strides(const Record *record, Fact *fact,
                         bool (*explain)(const Record *, const Strides *, Fact *)) {
    enum {
        MOST_TRIED = 8
    };
    const Instruction *tried[MOST_TRIED];
    size_t count = 0;
    for (size_t i = 1; i < record->nodes.count && count < MOST_TRIED; i++) {
        const Node *node = &record->nodes.items[i];
        int64_t index = 0;
        bool is_new = array_used(record, node, &index) && node->actor % WARP_SIZE == 0 &&
                      is_at(record_thread_of(record, node), 0, 0) &&
                      is_at(record_block_of(record, node), 0, 0) &&
                      !listing_is_given(&record->listing, node->location);
        for (size_t j = 0; is_new && j < count; j++)
            is_new = tried[j] != node->instruction;
        if (!is_new)
            continue;
        tried[count++] = node->instruction;
        Strides strides = strides_from(record, node);
        if (explain(record, &strides, fact)) {
            fact->place = origin_at(node->location);
            fact->is_of_index = true;
            return true;
        }
    }
    return false;
}

/* "41 (`height`)", if one of the part's arguments has that value. */
static Words size_name(const Record *record, int64_t size) {
    Words words;
    SET_FIELD(words.text, "%" PRId64, size);
    for (size_t i = record->request->argument_count; i > 0; i--) {
        const CallArgument *argument = &record->request->arguments[i - 1];
        if (argument->place == LAB_VALUE && argument->value == (double)size)
            SET_FIELD(words.text, "%" PRId64 " (`%s`)", size, argument->name);
    }
    return words;
}

/* A stride of blockDim.x may be right: the block then covers one row of the array, with its own
 * rows of threads laid end to end. */
static bool explain_rows(const Record *record, const Strides *strides, Fact *fact) {
    int64_t row = (int64_t)strides->array->argument->row_length, stride = strides->thread_y;
    if (stride == 1)
        stride = strides->thread_x;
    else if (strides->thread_x != 1)
        return false;
    bool covers_one_row =
        stride == launch_of(record, strides->first)->threads.x && !record->collision.later;
    if (row < 2 || stride < 2 || stride % row == 0 || covers_one_row)
        return false;
    SET_FIELD(fact->label, "this takes rows to be %" PRId64 " elements apart", stride);
    SET_FIELD(fact->seen,
              "the index of `%s` steps by %s from row to row, but its rows are %s apart",
              strides->array->argument->name, size_name(record, stride).text,
              size_name(record, row).text);
    SET_FIELD(fact->help,
              "an element's index is its row times the length of a row, plus its column");
    return true;
}

bool fact_row_stride(const Slice *slice, Fact *fact) {
    return find_strides(slice->record, fact, explain_rows);
}

/* Blocks that store must not overlap. Those that load may, for the sake of their neighbours. */
static bool explain_blocks(const Record *record, const Strides *strides, Fact *fact) {
    const Launch *launch = launch_of(record, strides->first);
    int64_t span = strides->thread_x * launch->threads.x;
    bool is_plain_store =
        strides->first->kind == NODE_STORE && strides->first->instruction->opcode == OP_ST;
    bool blocks_overlap = strides->thread_x == 1 && strides->block_x > 0 && strides->block_x < span;
    if (!is_plain_store || !blocks_overlap || !record->collision.later)
        return false;
    const Node *collided = &record->nodes.items[record->collision.later];
    if (collided->instruction != strides->first->instruction)
        return false;
    SET_FIELD(fact->label, "blocks start %" PRId64 " apart here", strides->block_x);
    SET_FIELD(fact->seen,
              "the index of `%s` steps by %s from block to block, but a block has %u threads in x, "
              "so blocks overlap",
              strides->array->argument->name, size_name(record, strides->block_x).text,
              launch->threads.x);
    SET_FIELD(fact->help, "a block must start where the one before it ends");
    return true;
}

bool fact_block_stride(const Slice *slice, Fact *fact) {
    return find_strides(slice->record, fact, explain_blocks);
}

static bool is_unwritten(const Slice *slice, uint32_t element) {
    return slice->record->marks[element] & MARK_UNWRITTEN;
}

/* An element that was changed and changed back is marked as unwritten too. */
static bool is_untouched(const Slice *slice, uint32_t element) {
    const PartArray *output = slice->output;
    const Tag *tags = output->buffer ? buffer_at(slice->record, output->buffer)->tags : NULL;
    return tags && is_unwritten(slice, element) &&
           !tag_is_node(tags[(size_t)(element - output->first) * output->argument->element_size]);
}

/* Several threads may rightly store to one element, as in a sum or a histogram. So this holds only
 * if other elements are never written, and no index comes from the data. */
bool fact_one_index(const Slice *slice, Fact *fact) {
    const Record *record = slice->record;
    if (!record->collision.later || !slice->output || record->steering)
        return false;
    const Node *earlier = &record->nodes.items[record->collision.earlier];
    const Node *later = &record->nodes.items[record->collision.later];
    size_t unwritten = slice_count(slice, slice->output, is_untouched);
    if (later->buffer != slice->output->buffer || unwritten == 0)
        return false;
    bool is_only = true;
    for (size_t i = 1; i < record->nodes.count; i++) {
        const Node *node = &record->nodes.items[i];
        if (node->kind == NODE_STORE && node->instruction == later->instruction)
            is_only &= node->offset == later->offset;
    }
    Words who = {"all the threads"};
    if (!is_only)
        SET_FIELD(who.text, "%s and %s", record_actor_name(record, earlier).text,
                  record_actor_name(record, later).text);
    fact->place = origin_at(later->location);
    SET_FIELD(fact->label, "different threads store to %s here", record->collision.element.text);
    SET_FIELD(fact->seen, "%s compute one index, %s, while %zu of the elements %s never written",
              who.text, record->collision.element.text, unwritten, unwritten == 1 ? "is" : "are");
    SET_FIELD(fact->help, "each element needs a thread of its own: work out the index by hand for "
                          "two of those threads");
    fact->is_of_index = true;
    return true;
}

/* Every thread stored exactly one element, and there were not enough of them. */
bool fact_too_few_threads(const Slice *slice, Fact *fact) {
    const Record *record = slice->record;
    if (!is_unwritten(slice, slice->element) || record->launches.count != 1)
        return false;
    const Launch *launch = record->launches.items;
    uint64_t threads = dim3_volume(launch->blocks) * dim3_volume(launch->threads);
    uint64_t stores = buffer_at(record, slice->output->buffer)->stores;
    if (stores != threads || threads >= slice->output->argument->count)
        return false;
    bool is_given = listing_launch_is_given(&record->listing, launch->kernel->name.text);
    Origin store = origin_at(buffer_at(record, slice->output->buffer)->store);
    fact->place = store;
    fact->other = launch->origin;
    SET_FIELD(fact->label, "each thread stores one element here");
    SET_FIELD(fact->other_label, "launched here, as %s", launch_shape_name(launch).text);
    SET_FIELD(fact->seen,
              "the launch has %" PRIu64 " threads, each stores one element, and `%s` has %" PRIu64,
              threads, slice->output->argument->name, slice->output->argument->count);
    SET_FIELD(fact->help, "%s",
              is_given ? "there are fewer threads than elements, so each must loop over several"
                       : "launch a thread for each element, or let each loop over several");
    return true;
}

/* The run cannot tell a wrong index from a thread that should have been kept out, unless it is the
 * first thread, which always has work, or there is no test at all. */
bool fact_stray_access(const Slice *slice, Fact *fact) {
    const Record *record = slice->record;
    const StrayAccess *stray = &record->stray;
    if (!stray->location || record->request->inquiry.symptom != FINDING_OUT_OF_BOUNDS)
        return false;
    SET_FIELD(fact->seen, "%s", stray->seen);
    fact->place = origin_at(stray->location);
    if (listing_is_given(&record->listing, stray->location))
        SET_FIELD(fact->help, "this code is given, and right: the sizes or the pointers that it is "
                              "handed do not fit the array");
    else if (stray->dynamic_bytes != UINT64_MAX)
        SET_FIELD(fact->help,
                  "the launch's third argument gives the array %" PRIu64 " bytes, and each block "
                  "has its own, from element 0: compare that size with this index",
                  stray->dynamic_bytes);
    else if (stray->is_first_thread)
        SET_FIELD(fact->help,
                  "this is the very first thread, so a missing guard is not the cause: work "
                  "out its index by hand, and compare that with the array's length");
    else if (stray->test)
        SET_FIELD(fact->help,
                  "the thread got past the test on line %u. If it has no element, a test must keep "
                  "it out; if it has one, the index is wrong",
                  listing_number(&record->listing, stray->test));
    else
        SET_FIELD(fact->help, "no test comes before this. If the launch has more threads than the "
                              "array has elements, a guard must keep out those that have none");
    /* Where the learner chose the size, the checker's advice about that is as good. */
    fact->is_general = !stray->is_named && !stray->is_shared;
    return true;
}
