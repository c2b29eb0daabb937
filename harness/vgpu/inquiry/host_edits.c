#include "vgpu/inquiry/host_edits.h"

#include "vgpu/inquiry/host_patch.h"

enum {
    MOST_LINES = 12, /* with launches, and with copies */
    MOST_BUFFERS = 12,

    WORD = 4, /* the bytes of an int or a float */
};

static uint64_t ordinal_of(const Record *record, const Buffer *buffer) {
    return buffer->about.number - record->first_allocation;
}

static bool is_calls_own(const Record *record, const Buffer *buffer) {
    return buffer->about.number >= record->first_allocation && buffer->about.kind != MEMORY_HEAP;
}

/* Whether a kernel stores to it, and nothing reads that. */
static bool is_abandoned(const Buffer *buffer) {
    return buffer->is_stored && !buffer->is_loaded && !buffer->is_copied_from;
}

/* ---- Launches. */

static size_t count_arguments(const Launch *launch, uint64_t value) {
    size_t count = 0;
    for (size_t i = 0; i < launch->kernel->parameters.count; i++)
        count += launch_argument(launch, i) == value;
    return count;
}

/* Whether the parameter points to what an earlier step of the call prepares. Handing the kernel an
 * input in its place may pass, but only by making that step pointless. An upload counts as such a
 * step if the failure is a race, since the race may be with that upload. */
static bool takes_earlier_results(const Record *record, size_t index, size_t parameter) {
    const Launch *launch = &record->launches.items[index];
    uint32_t number = record_buffer_holding(record, launch_argument(launch, parameter));
    if (!launch->kernel->parameters.items[parameter].is_pointer || !number)
        return false;
    const Buffer *buffer = buffer_at(record, number);
    if (record_is_of_race(record) && buffer->is_copied_to)
        return true;
    return index > 0 && buffer->is_stored && buffer->is_loaded;
}

static bool is_const_input(const Record *record, const Buffer *buffer) {
    return buffer->argument >= 0 && record->arrays[buffer->argument].argument->direction == LAB_IN;
}

static void list_argument_swaps(const Routine *kernel, Edit edit, Edits *edits) {
    const Parameter *parameters = kernel->parameters.items, *own = &parameters[edit.parameter];
    const Slot *slots = kernel->function->parameters.items;
    edit.kind = EDIT_SWAP_ARGUMENTS;
    for (unsigned other = edit.parameter + 1; other < kernel->parameters.count; other++) {
        edit.other_parameter = other;
        if (slots[other].size == slots[edit.parameter].size &&
            parameters[other].is_pointer == own->is_pointer &&
            parameters[other].is_real == own->is_real)
            ARRAY_PUSH(*edits, edit);
    }
}

static unsigned rank_of_pointer(const Launch *launch, const Edit *edit, const Buffer *buffer) {
    if (is_abandoned(buffer))
        return RANK_EVIDENT;
    /* Working in place may make up for a later copy's slip, and is seldom what was meant. */
    if (count_arguments(launch, buffer->about.address) > 0)
        return RANK_EXCHANGE;
    bool is_passed_twice = count_arguments(launch, launch_argument(launch, edit->parameter)) > 1;
    return is_passed_twice ? RANK_EVIDENT : edit->rank;
}

static void list_other_pointers(const Record *record, Edit edit, Edits *edits) {
    const Launch *launch = &record->launches.items[edit.example];
    bool is_later_step = takes_earlier_results(record, edit.example, edit.parameter);
    for (size_t i = 0; i < MIN_OF(record->buffers.count, (size_t)MOST_BUFFERS); i++) {
        const Buffer *buffer = &record->buffers.items[i];
        if (!is_calls_own(record, buffer) || (is_later_step && is_const_input(record, buffer)))
            continue;
        Edit pointed = edit;
        pointed.allocation = (unsigned)ordinal_of(record, buffer);
        pointed.rank = rank_of_pointer(launch, &edit, buffer);
        ARRAY_PUSH(*edits, pointed);
    }
}

static void list_arguments(const Record *record, Edit edit, Edits *edits) {
    const Routine *kernel = record->launches.items[edit.example].kernel;
    const Parameter *own = &kernel->parameters.items[edit.parameter];
    list_argument_swaps(kernel, edit, edits);
    edit.kind = EDIT_ARGUMENT;
    if (own->is_pointer)
        list_other_pointers(record, edit, edits);
    for (unsigned i = 0; own->is_number && i < record->request->argument_count; i++) {
        const CallArgument *argument = &record->request->arguments[i];
        edit.part_argument = i;
        if (argument->place == LAB_VALUE && argument_is_size(argument) != own->is_real)
            ARRAY_PUSH(*edits, edit);
    }
}

/* Of the launches that one line makes, the largest is the one whose size may be capped. */
static size_t largest_from_same_line(const Record *record, size_t index) {
    const Launch *launches = record->launches.items;
    for (size_t i = index + 1; i < record->launches.count; i++)
        if (origins_equal(&launches[i].origin, &launches[index].origin) &&
            dim3_volume(launches[i].blocks) > dim3_volume(launches[index].blocks))
            index = i;
    return index;
}

/* Fits one axis to each of the part's sizes, and then x and y to each pair of sizes. */
static void list_fittings(const Record *record, Edit edit, Edits *edits) {
    const CallRequest *request = record->request;
    edit.kind = EDIT_FIT_GRID;
    for (unsigned i = 0; i < request->argument_count; i++) {
        for (size_t axis = 0;
             argument_is_size(&request->arguments[i]) && axis < COUNT_OF(edit.covered); axis++) {
            Edit along = edit;
            along.covered[axis] = i + 1;
            ARRAY_PUSH(*edits, along);
        }
    }
    for (unsigned i = 0; i < request->argument_count; i++) {
        for (unsigned j = 0;
             argument_is_size(&request->arguments[i]) && j < request->argument_count; j++) {
            edit.covered[0] = i + 1;
            edit.covered[1] = j + 1;
            if (j != i && argument_is_size(&request->arguments[j]))
                ARRAY_PUSH(*edits, edit);
        }
    }
}

/* Whether a launch from that line stored the wrong element, and with every input that it needs. The
 * grid is then large enough, and the slip is in what the threads do. */
static bool reaches_wrong_element(const Slice *slice, const Origin *origin) {
    const Record *record = slice->record;
    if (!slice->store || !slice->is_whole || !record->request->inquiry.knows_needs ||
        !origins_equal(&launch_of(record, slice->store)->origin, origin))
        return false;
    for (uint32_t element = 0; element < record->elements; element++)
        if (slice_leaves_out(slice, element))
            return false;
    return true;
}

/* With a larger grid, a loop over elements may go round only once. That hides any slip that shows
 * from its second turn on, such as a missing barrier or a sum that does not start again. */
static void list_grids(const Slice *slice, Edit edit, Edits *edits) {
    const Record *record = slice->record;
    const Launch *launch = &record->launches.items[edit.example];
    uint32_t symptom = record->request->inquiry.symptom;
    bool is_of_ordering = record_is_of_race(record) || symptom == FINDING_BARRIER_DIVERGENCE;
    bool may_be_grid = !is_of_ordering && !reaches_wrong_element(slice, &launch->origin);
    bool tries_shapes = may_be_grid && launch->threads.y > 1;
    edit.kind = EDIT_TURN_GRID;
    if (tries_shapes && launch->blocks.x != launch->blocks.y)
        ARRAY_PUSH(*edits, edit);
    /* Swapped shapes do cause one kind of race: all the blocks store to the same elements. */
    edit.kind = EDIT_SWAP_SHAPES;
    if (!is_of_ordering || record->collision.later)
        ARRAY_PUSH(*edits, edit);
    if (tries_shapes)
        list_fittings(record, edit, edits);

    /* Too few blocks only leave work undone, so more can mend nothing but a wrong output. */
    if (!may_be_grid || symptom != FINDING_WRONG_OUTPUT)
        return;
    static const unsigned axes[] = {1, 2, 4, 1 | 2, 1 | 2 | 4};
    edit.kind = EDIT_GROW;
    edit.example = largest_from_same_line(record, edit.example);
    for (size_t i = 0; i < COUNT_OF(axes); i++) {
        edit.axes = axes[i];
        ARRAY_PUSH(*edits, edit);
    }
}

static void list_of_launch(const Slice *slice, size_t index, Edits *edits) {
    const Record *record = slice->record;
    const Launch *launch = &record->launches.items[index];
    Edit edit = {EDIT_MORE_SHARED, RANK_EVIDENT, .routine = launch->kernel, .example = index,
                 .origin = launch->origin};
    if (record->stray.location && record->stray.dynamic_bytes != UINT64_MAX)
        ARRAY_PUSH(*edits, edit);
    /* If the kernel is given, the slip can only be here. */
    edit.rank = launch->kernel->is_given ? RANK_SLIGHT : RANK_HOST;
    bool is_later_step = false;
    for (edit.parameter = 0; edit.parameter < launch->kernel->parameters.count; edit.parameter++) {
        list_arguments(record, edit, edits);
        is_later_step |= takes_earlier_results(record, index, edit.parameter);
    }
    edit.rank = RANK_EVIDENT;
    edit.kind = EDIT_MATCH_NAMES;
    if (!is_later_step)
        ARRAY_PUSH(*edits, edit);
    list_grids(slice, edit, edits);
}

/* ---- Copies and fills. */

static void list_amounts(Edit edit, EditKind kind, CopyField field, const int64_t *amounts,
                         size_t count, Edits *edits) {
    edit.kind = kind;
    edit.field = field;
    for (size_t i = 0; i < count; i++) {
        edit.amount = amounts[i];
        ARRAY_PUSH(*edits, edit);
    }
}

#define LIST_AMOUNTS(edit, kind, field, edits, ...)                                                \
    list_amounts(edit, kind, field, (int64_t[]){__VA_ARGS__},                                      \
                 sizeof((int64_t[]){__VA_ARGS__}) / sizeof(int64_t), edits)

/* `end` is COPY_TO or COPY_FROM. */
static void list_of_end(const Record *record, Edit edit, CopyField end, Edits *edits) {
    const HostCopy *copy = &record->copies.items[edit.example].copy;
    unsigned most_slices = copy->fields[COPY_DEPTH] > 1, most_rows = copy->fields[COPY_HEIGHT] > 1;
    for (edit.slices = 0; edit.slices <= most_slices; edit.slices++) {
        for (edit.rows = 0; edit.rows <= most_rows; edit.rows++) {
            if (edit.slices || edit.rows)
                LIST_AMOUNTS(edit, EDIT_ADD, end, edits, 0);
            LIST_AMOUNTS(edit, EDIT_ADD, end, edits, WORD, -WORD, WORD - 1);
        }
    }
    /* A line that was copied from the one above it still has that one's pointer. */
    for (size_t i = 0; i < edit.example; i++)
        if (record->copies.items[i].copy.fields[end] == copy->fields[end])
            edit.rank = RANK_EVIDENT;
    edit.kind = EDIT_OTHER_END;
    edit.field = end;
    for (size_t i = 0; i < MIN_OF(record->buffers.count, (size_t)MOST_BUFFERS); i++) {
        edit.allocation = (unsigned)ordinal_of(record, &record->buffers.items[i]);
        if (is_calls_own(record, &record->buffers.items[i]))
            ARRAY_PUSH(*edits, edit);
    }
}

static void list_borrowing(Edit edit, CopyField field, CopyField from, bool is_mutual,
                           Edits *edits) {
    edit.kind = EDIT_BORROW;
    edit.field = field;
    edit.other_field = from;
    edit.is_mutual = is_mutual;
    ARRAY_PUSH(*edits, edit);
}

/* For a 2D or 3D copy. */
static void list_of_box(const Record *record, Edit edit, Edits *edits) {
    const RecordedCopy *recorded = &record->copies.items[edit.example];
    LIST_AMOUNTS(edit, EDIT_ADD, COPY_HEIGHT, edits, 1, 2, -1, -2);
    LIST_AMOUNTS(edit, EDIT_ADD, COPY_DEPTH, edits, 1, 2, -1, -2);
    list_borrowing(edit, COPY_TO_PITCH, COPY_FROM_PITCH, true, edits);
    list_borrowing(edit, COPY_HEIGHT, COPY_DEPTH, true, edits);
    for (CopyField pitch = COPY_TO_PITCH; pitch <= COPY_FROM_PITCH; pitch++) {
        list_borrowing(edit, pitch, COPY_WIDTH, false, edits);
        LIST_AMOUNTS(edit, EDIT_SCALE, pitch, edits, WORD, -WORD);
        uint32_t buffer = pitch == COPY_TO_PITCH ? recorded->to : recorded->from;
        if (buffer && buffer_at(record, buffer)->about.pitch)
            LIST_AMOUNTS(edit, EDIT_SET, pitch, edits, 0);
    }
}

static void list_of_copy(const Record *record, size_t index, Edits *edits) {
    const HostCopy *copy = &record->copies.items[index].copy;
    Edit edit = {.rank = RANK_EVIDENT, .example = index, .origin = copy->origin};
    LIST_AMOUNTS(edit, EDIT_SCALE, COPY_WIDTH, edits, WORD, 8, 2, 16, -WORD, -2);
    if (copy->is_fill)
        LIST_AMOUNTS(edit, EDIT_SET, COPY_FILL, edits, 0, UINT8_MAX);
    else
        list_borrowing(edit, COPY_TO, COPY_FROM, true, edits);
    edit.rank = RANK_HOST;
    LIST_AMOUNTS(edit, EDIT_ADD, COPY_WIDTH, edits, WORD, 2 * WORD, -WORD, -2 * WORD, 2 * WORD - 2);
    if (copy->fields[COPY_HEIGHT] * copy->fields[COPY_DEPTH] > 1)
        list_of_box(record, edit, edits);
    list_of_end(record, edit, COPY_TO, edits);
    if (!copy->is_fill)
        list_of_end(record, edit, COPY_FROM, edits);
}

static bool has_edits_at(const Edits *edits, size_t first, const Origin *origin) {
    for (size_t i = first; i < edits->count; i++)
        if (origins_equal(&edits->items[i].origin, origin))
            return true;
    return false;
}

void host_edits_list(const Slice *slice, Edits *edits) {
    const Record *record = slice->record;
    size_t first = edits->count, lines = 0;
    for (size_t i = 0; i < record->copies.count && lines < MOST_LINES; i++) {
        if (has_edits_at(edits, first, &record->copies.items[i].copy.origin))
            continue;
        list_of_copy(record, i, edits);
        lines++;
    }
    lines = 0;
    for (size_t i = 0; i < record->launches.count && lines < MOST_LINES; i++) {
        const Launch *launch = &record->launches.items[i];
        if (has_edits_at(edits, first, &launch->origin) ||
            listing_launch_is_given(&record->listing, launch->kernel->name.text))
            continue;
        list_of_launch(slice, i, edits);
        lines++;
    }
}
