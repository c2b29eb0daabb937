/* The labels of global memory, and what copies do to them.
 *
 * A word from the host gets its label when it is first used, since a copy is announced before its
 * bytes have moved. Where the host can write for itself, as in managed memory, each cell remembers
 * its value: if that has changed, the host has written there. So nothing here relies on the hooks
 * in host code. */
#include "vgpu/provenance/tracer.h"

/* An allocation's shadow. A __device__ variable outlives the call that it was labelled in. */
typedef struct {
    uint32_t call;
    /* In memory that the host can read: the words that kernels have written since it last did. */
    size_t first_unread, end_of_unread;
    Cell cells[];
} Cells;

static Cells *shadow_of(const Tracer *tracer, Allocation *allocation) {
    size_t bytes = sizeof(Cells) + words_in(allocation->size) * sizeof(Cell);
    Cells *shadow = memory_shadow(allocation, tracer->observer.slot, bytes);
    if (shadow->call != 0 && shadow->call != tracer->call)
        memset(shadow, 0, bytes);
    shadow->call = tracer->call;
    return shadow;
}

Cell *cells_of(const Tracer *tracer, Allocation *allocation) {
    return shadow_of(tracer, allocation)->cells;
}

static WordIn word_in(const Allocation *allocation, size_t word) {
    return (WordIn){allocation->storage, word * ORIGIN_WORD_BYTES, allocation->size};
}

static uint32_t value_in(const Allocation *allocation, size_t word) {
    return word_at(allocation->storage, word * ORIGIN_WORD_BYTES, allocation->size);
}

Label cell_label(const Tracer *tracer, const Cell *cell, uint32_t value) {
    Label label = cell->label;
    if (cell->leftover && host_may_have_made(tracer, value, cell->leftover))
        label.flags |= ORIGIN_HOST_LEFTOVER;
    return label;
}

Label cell_settle(Tracer *tracer, Allocation *allocation, Cell *cell, size_t word, uint32_t value) {
    if (cell->is_settled && (!allocation_is_on_host(allocation) || cell->value == value))
        return cell_label(tracer, cell, value);
    if (allocation_is_on_host(allocation))
        tracer->moment++;
    description_note_loaded(tracer, allocation, word);
    Label label = host_label_sent(tracer, word_in(allocation, word), value);
    *cell = (Cell){.label = label, .value = value, .is_settled = true};
    return cell->label;
}

static void mark_unread(Cells *shadow, size_t word) {
    if (shadow->end_of_unread == 0 || word < shadow->first_unread)
        shadow->first_unread = word;
    shadow->end_of_unread = MAX_OF(shadow->end_of_unread, word + 1);
}

void cells_show_in_order(Tracer *tracer, Allocation *allocation) {
    Cells *shadow = shadow_of(tracer, allocation);
    for (size_t word = shadow->first_unread; word < shadow->end_of_unread; word++) {
        const Cell *cell = &shadow->cells[word];
        if (cell->is_settled && cell->value == value_in(allocation, word))
            host_add_to_dictionary(tracer, word_in(allocation, word), cell->label);
    }
    shadow->end_of_unread = 0;
}

void cell_written(Tracer *tracer, Allocation *allocation, Cell *cell, size_t word) {
    cell->is_settled = true;
    cell->was_loaded = true; /* it is no longer an input that waits to be loaded */
    if (!allocation_is_on_host(allocation))
        return;
    cell->value = value_in(allocation, word);
    host_show(tracer, word_in(allocation, word), cell->label);
    mark_unread(shadow_of(tracer, allocation), word);
    if ((cell->label.flags & ORIGIN_FROM_INPUT) && cell->shown_at != tracer->moment + 1) {
        cell->shown_at = tracer->moment + 1;
        host_count_fetched(tracer, ORIGIN_WORD_BYTES);
    }
}

static void show_to_host(Tracer *tracer, Allocation *from, uint64_t offset, uint64_t size) {
    Cell *cells = cells_of(tracer, from);
    for (size_t word = offset / ORIGIN_WORD_BYTES; word < words_in(offset + size); word++) {
        if (!cells[word].is_settled)
            continue;
        Label label = cell_label(tracer, &cells[word], value_in(from, word));
        host_show(tracer, word_in(from, word), label);
        if (label.flags & ORIGIN_FROM_INPUT)
            host_count_fetched(tracer, ORIGIN_WORD_BYTES);
    }
}

static void copy_cells(Tracer *tracer, const Transfer *copy) {
    Cell *to = cells_of(tracer, copy->allocation);
    const Cell *from = cells_of(tracer, copy->source);
    size_t first = copy->offset / ORIGIN_WORD_BYTES;
    size_t source = copy->source_offset / ORIGIN_WORD_BYTES;
    size_t count =
        MIN_OF(words_in(copy->offset + copy->size) - first, words_in(copy->source->size) - source);
    memmove(to + first, from + source, count * sizeof *to);
    if (!allocation_is_on_host(copy->allocation))
        return;
    /* A copy to pinned memory is announced as a download too, and one to managed memory is not. */
    if (copy->allocation->kind == MEMORY_MANAGED)
        show_to_host(tracer, copy->source, copy->source_offset, copy->size);
    for (size_t i = 0; i < count; i++)
        to[first + i].value = value_in(copy->source, source + i);
}

static void write_from_host(Tracer *tracer, const Transfer *transfer) {
    Cell *cells = cells_of(tracer, transfer->allocation);
    size_t end = words_in(transfer->offset + transfer->size);
    for (size_t word = transfer->offset / ORIGIN_WORD_BYTES; word < end; word++)
        if (cells[word].is_settled || cells[word].is_measured)
            cells[word] = (Cell){0};
}

void provenance_on_transfer(Observer *self, const Transfer *transfer) {
    Tracer *tracer = (Tracer *)self;
    Allocation *allocation = transfer->allocation;
    bool is_host_code = !transfer->origin;
    bool reads_cells = !transfer->is_write && allocation->kind != MEMORY_PAGEABLE;
    if (reads_cells && allocation_is_on_host(allocation))
        cells_show_in_order(tracer, allocation);
    if (tracer->is_in_harness || is_host_code)
        return;
    bool is_download = allocation->kind == MEMORY_PINNED && transfer->source;
    if (transfer->is_write && !is_download)
        description_note_write(tracer, transfer);
    if (transfer->routine) {
        routines_note_transfer(tracer, transfer);
    } else if (!transfer->is_write) {
        if (transfer->destination && !allocation_is_on_host(allocation))
            show_to_host(tracer, allocation, transfer->offset, transfer->size);
    } else if (transfer->source && !allocation_is_on_host(transfer->source)) {
        copy_cells(tracer, transfer);
    } else {
        write_from_host(tracer, transfer);
    }
}
