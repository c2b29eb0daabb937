/* The record's tables: arrays, buffers, launches and copies. graph.c follows the kernels. */
#include "vgpu/inquiry/record.h"

#include <stdlib.h>
#include <string.h>

enum {
    LARGEST_SHADOWED = 16 << 20, /* bytes */
};

uint32_t record_buffer(Record *record, Allocation *allocation) {
    uint32_t *known = memory_shadow(allocation, record->slot, sizeof *known);
    if (*known > 0 && *known <= record->buffers.count &&
        buffer_at(record, *known)->about.number == allocation->number)
        return *known;
    Buffer buffer = {.about = *allocation, .argument = -1};
    buffer.about.storage = NULL;
    memset(&buffer.about.shadows, 0, sizeof buffer.about.shadows);
    if (allocation->size <= LARGEST_SHADOWED)
        buffer.tags = alloc_zeroed(allocation->size + 1, sizeof(Tag));
    else
        record->is_cut_short = true;
    ARRAY_PUSH(record->buffers, buffer);
    *known = (uint32_t)record->buffers.count;
    return *known;
}

static void take_array(Record *record, size_t index, uint64_t address) {
    const CallArgument *argument = &record->request->arguments[index];
    PartArray *array = &record->arrays[index];
    *array = (PartArray){argument, address, record->elements};
    if (argument->place == LAB_VALUE)
        return;
    record->elements += (uint32_t)argument->count;
    Allocation *allocation = argument->count ? memory_find(record->memory, address) : NULL;
    if (!allocation)
        return;
    array->buffer = record_buffer(record, allocation);
    Buffer *buffer = buffer_at(record, array->buffer);
    buffer->argument = (int)index;
    Tag *tag = buffer->tags;
    for (uint32_t i = 0; tag && i < argument->count; i++)
        for (uint32_t byte = 0; byte < argument->element_size; byte++)
            *tag++ = TAG_ELEMENT | (array->first + i);
}

void record_begin(Record *record, const uint64_t *addresses, const char *brief) {
    ARRAY_PUSH(record->nodes, (Node){0});
    for (size_t i = 0; i < record->request->argument_count; i++)
        take_array(record, i, addresses[i]);
    size_t marked = MIN_OF(record->elements, record->request->inquiry.brief_bytes);
    record->marks = alloc_zeroed(record->elements + 1, 1);
    record->is_read = alloc_zeroed(record->elements + 1, 1);
    memcpy(record->marks, brief, marked);
    listing_open(&record->listing, record->listing.source_map, brief + marked);
}

void record_free(Record *record) {

    for (size_t i = 0; i < record->routines.count; i++)
        routine_free(record->routines.items[i]);
    for (size_t i = 0; i < record->launches.count; i++)
        free(record->launches.items[i].parameters);
    for (size_t i = 0; i < record->buffers.count; i++)
        free(record->buffers.items[i].tags);
    free((void *)record->routines.items);
    free(record->launches.items);
    free(record->copies.items);
    free(record->buffers.items);
    free(record->warps.items);
    free(record->nodes.items);
    free(record->marks);
    free(record->is_read);
    listing_close(&record->listing);
    *record = (Record){0};
}

Routine *record_routine(Record *record, Function *function) {
    if (record->latest_routine && record->latest_routine->function == function)
        return record->latest_routine;
    size_t i = 0;
    while (i < record->routines.count && record->routines.items[i]->function != function)
        i++;
    if (i == record->routines.count)
        ARRAY_PUSH(record->routines, routine_create(function, &record->listing));
    record->latest_routine = record->routines.items[i];
    return record->latest_routine;
}

static uint32_t buffer_of_address(Record *record, uint64_t address) {
    Allocation *allocation = memory_find(record->memory, address);
    return allocation ? record_buffer(record, allocation) : 0;
}

void record_copy(Record *record, const HostCopy *copy) {
    RecordedCopy recorded = {*copy, buffer_of_address(record, copy->fields[COPY_TO])};
    if (!copy->is_fill)
        recorded.from = buffer_of_address(record, copy->fields[COPY_FROM]);
    if (recorded.to)
        buffer_at(record, recorded.to)->is_copied_to = true;
    if (recorded.from)
        buffer_at(record, recorded.from)->is_copied_from = true;
    ARRAY_PUSH(record->copies, recorded);
}

/* The tags of those bytes; null if they have none. */
static Tag *tags_of(Record *record, Allocation *allocation, uint64_t offset, uint64_t size) {
    if (!allocation || offset > allocation->size || size > allocation->size - offset)
        return NULL;
    uint32_t buffer = record_buffer(record, allocation);
    Tag *tags = buffer_at(record, buffer)->tags;
    return tags ? tags + offset : NULL;
}

static bool was_issued(const Record *record, const Origin *origin) {
    for (size_t i = record->copies.count; i > 0; i--)
        if (origins_equal(&record->copies.items[i - 1].copy.origin, origin))
            return true;
    return false;
}

/* A copy to pageable memory is announced only as a read of its source. */
void record_transfer(Record *record, const Transfer *transfer) {
    uint64_t size = transfer->size;
    Tag *to = NULL, *from = NULL;
    if (transfer->routine || (transfer->origin && !was_issued(record, transfer->origin)))
        record->has_unseen_work = true;
    if (transfer->is_write) {
        to = tags_of(record, transfer->allocation, transfer->offset, size);
        from = tags_of(record, transfer->source, transfer->source_offset, size);
        record->has_host_data |= !from && !(transfer->origin && record->is_filling);
    } else if (transfer->destination) {
        Allocation *host = memory_find(record->memory, transfer->destination);
        if (host && host->kind == MEMORY_PAGEABLE)
            to = tags_of(record, host, transfer->destination - host->address, size);
        from = tags_of(record, transfer->allocation, transfer->offset, size);
    } else if (!transfer->origin) {
        uint32_t buffer = record_buffer(record, transfer->allocation);
        buffer_at(record, buffer)->is_copied_from = true;
    }
    if (to && from)
        memmove(to, from, size * sizeof *to);
    for (uint64_t i = 0; to && !from && i < size; i++)
        to[i] = TAG_FILLED;
}

void record_launch(Record *record, const Grid *grid) {
    Launch launch = {.kernel = record_routine(record, grid->kernel),
                     .blocks = grid->blocks,
                     .threads = grid->threads,
                     .origin = grid->origin,
                     .parameters = alloc_copy(grid->parameters, grid->kernel->parameter_bytes),
                     .is_child = grid->parent != NULL};
    record->has_children |= launch.is_child;
    ARRAY_PUSH(record->launches, launch);
    for (size_t i = 0; i < grid->kernel->parameters.count; i++)
        buffer_of_address(record, launch_argument(&launch, i));
}

static bool array_has(const PartArray *array, uint32_t element) {
    return array->argument->place != LAB_VALUE && element - array->first < array->argument->count;
}

const PartArray *record_array_of(const Record *record, uint32_t element) {
    const PartArray *array = record->arrays, *last = array + record->request->argument_count - 1;
    while (array < last && !array_has(array, element))
        array++;
    return array;
}

uint32_t record_buffer_holding(const Record *record, uint64_t address) {
    for (size_t i = 0; i < record->buffers.count; i++)
        if (allocation_holds(&record->buffers.items[i].about, address, 1))
            return (uint32_t)i + 1;
    return 0;
}

uint64_t launch_argument(const Launch *launch, size_t parameter) {
    Slot slot = launch->kernel->function->parameters.items[parameter];
    uint64_t bits = 0;
    memcpy(&bits, launch->parameters + slot.offset, MIN_OF(slot.size, sizeof bits));
    return bits;
}

Number launch_argument_number(const Launch *launch, size_t parameter) {
    return number_from(launch_argument(launch, parameter),
                       routine_parameter_type(launch->kernel, parameter));
}

Dim3 record_thread_of(const Record *record, const Node *node) {
    return dim3_position(launch_of(record, node)->threads, node_thread_number(record, node));
}

Dim3 record_block_of(const Record *record, const Node *node) {
    return dim3_position(launch_of(record, node)->blocks,
                         record->warps.items[node->actor / WARP_SIZE].block);
}

bool record_is_of_race(const Record *record) {
    uint32_t symptom = record->request->inquiry.symptom;
    return symptom == FINDING_SHARED_RACE || symptom == FINDING_GLOBAL_RACE ||
           symptom == FINDING_STREAM_RACE;
}
