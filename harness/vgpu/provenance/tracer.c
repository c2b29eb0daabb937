/* The tracer's life: its inputs, the state of each grid and block, and what it says at the end.
 * label.h has the terms that its files use. */
#include "vgpu/provenance/tracer.h"

#include <stdlib.h>

#include "support/random.h"
#include "vgpu/provenance/provenance.h"

Label *label_array_at(LabelArray *array, size_t index) {
    while (array->count <= index)
        ARRAY_PUSH(*array, (Label){0});
    return &array->items[index];
}

/* ---- Blocks. Their traces are kept for the next block, since they take long to build up. */

static BlockTrace **trace_slot(const Tracer *tracer, Block *block) {
    return observer_state(&block->states, tracer->observer.slot, sizeof(BlockTrace *));
}

Step step_of(Observer *self, Warp *warp) {
    Tracer *tracer = (Tracer *)self;
    const Grid *grid = warp->block->grid;
    BlockTrace *block = *trace_slot(tracer, warp->block);
    Actor first = {.number = block->number << ORIGIN_THREAD_BITS | warp->first_thread,
                   .is_library = grid->kernel->is_from_header,
                   .is_child = grid->parent != NULL};
    return (Step){tracer, warp, block, block->warps[warp->first_thread / WARP_SIZE], first};
}

static BlockTrace *idle_trace(Tracer *tracer) {
    for (size_t i = 0; i < tracer->block_traces.count; i++)
        if (!tracer->block_traces.items[i]->is_running)
            return tracer->block_traces.items[i];
    ARRAY_PUSH(tracer->block_traces, alloc_zeroed(1, sizeof(BlockTrace)));
    return ARRAY_LAST(tracer->block_traces);
}

static void on_block_begins(Observer *self, Block *block) {
    Tracer *tracer = (Tracer *)self;
    BlockTrace *trace = idle_trace(tracer);
    *trace_slot(tracer, block) = trace;
    trace->number = ++tracer->blocks;
    trace->is_running = true;
    trace->votes = (Label){0};
    free(trace->shared);
    trace->shared = alloc_zeroed(words_in(block->shared_bytes), sizeof(Cell));
    for (uint32_t i = 0; i < block->warp_count; i++) {
        if (!trace->warps[i])
            trace->warps[i] = alloc_zeroed(1, sizeof(WarpTrace));
        WarpTrace *warp = trace->warps[i];
        warp->branches.live = warp->offered.live = 0;
        warp->calling = warp->exchanging = warp->locking = warp->has_stacked_data = 0;
        warp->stack.count = warp->child_arguments.count = 0;
    }
}

static void on_block_ends(Observer *self, Block *block) {
    (*trace_slot((Tracer *)self, block))->is_running = false;
}

static void free_warp_trace(WarpTrace *warp) {
    for (size_t depth = 0; depth < warp->frames.count; depth++) {
        RegisterFile *file = &warp->frames.items[depth];
        for (size_t i = 0; i < file->count; i++)
            free(file->items[i]);
        free(file->items);
    }
    free(warp->frames.items);
    free(warp->stack.items);
    free(warp->child_arguments.items);
    free(warp);
}

static void free_block_trace(BlockTrace *block) {
    for (size_t i = 0; i < COUNT_OF(block->warps) && block->warps[i]; i++)
        free_warp_trace(block->warps[i]);
    free(block->shared);
    free(block);
}

/* ---- Grids. */

Label *grid_labels(const Tracer *tracer, Grid *grid) {
    size_t words = words_in(grid->kernel->parameter_bytes) + 1;
    return observer_state(&grid->states, tracer->observer.slot, words * sizeof(Label));
}

static void label_host_arguments(Tracer *tracer, Grid *grid) {
    Label *labels = grid_labels(tracer, grid);
    size_t size = grid->kernel->parameter_bytes;
    for (size_t offset = 0; offset < size; offset += ORIGIN_WORD_BYTES)
        labels[offset / ORIGIN_WORD_BYTES] =
            host_label_sent(tracer, (WordIn){grid->parameters, offset, size},
                            word_at(grid->parameters, offset, size));
}

static void on_grid_begins(Observer *self, Grid *grid) {
    Tracer *tracer = (Tracer *)self;
    if (!grid->parent) {
        tracer->launches++;
        tracer->moment++;
        label_host_arguments(tracer, grid);
        description_note_launch(tracer, grid);
    }
    ARRAY_PUSH(tracer->grids,
               (GridRecord){tracer->blocks + 1, (uint8_t)MIN_OF(grid->depth, UINT8_MAX),
                            (uint8_t)MIN_OF(tracer->launches - 1, UINT8_MAX)});
}

/* After a fault, a grid's blocks never announce their end, so their traces are freed for use here.
 */
static void on_grid_ends(Observer *self, Grid *grid) {
    (void)grid;
    Tracer *tracer = (Tracer *)self;
    for (size_t i = 0; i < tracer->block_traces.count; i++)
        tracer->block_traces.items[i]->is_running = false;
}

static void on_child_launched(Observer *self, Grid *child, Warp *warp, unsigned lane) {
    Step step = step_of(self, warp);
    Label *labels = grid_labels(step.tracer, child);
    for (size_t word = 0; word < words_in(child->kernel->parameter_bytes); word++) {
        Label *argument = label_array_at(&step.trace->child_arguments, word * WARP_SIZE + lane);
        labels[word] = *argument;
        *argument = (Label){0};
    }
}

static void on_task_begins(Observer *self, const Task *task) {
    Tracer *tracer = (Tracer *)self;
    tracer->is_in_harness = task->is_harness;
    tracer->operands = (Label){0};
}

static GridRecord grid_of(const Tracer *tracer, uint32_t thread) {
    uint32_t block = thread >> ORIGIN_THREAD_BITS;
    size_t low = 0;
    size_t high = tracer->grids.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (tracer->grids.items[middle].first_block <= block)
            low = middle + 1;
        else
            high = middle;
    }
    return low > 0 ? tracer->grids.items[low - 1] : (GridRecord){0};
}

/* ---- A call. */

static void release(Observer *self) {
    Tracer *tracer = (Tracer *)self;
    for (size_t i = 0; i < tracer->block_traces.count; i++)
        free_block_trace(tracer->block_traces.items[i]);
    for (size_t i = 0; i < tracer->functions.count; i++)
        free(tracer->functions.items[i].sites);
    free(tracer->block_traces.items);
    free(tracer->functions.items);
    free(tracer->grids.items);
    host_forget(&tracer->host);
    description_forget(&tracer->description);
}

Observer *provenance_create(Memory *memory) {
    Tracer *tracer = alloc_zeroed(1, sizeof *tracer);
    tracer->call = 1;
    tracer->memory = memory;
    tracer->observer = (Observer){.task_begins = on_task_begins,
                                  .transfer = provenance_on_transfer,
                                  .grid_begins = on_grid_begins,
                                  .grid_ends = on_grid_ends,
                                  .block_begins = on_block_begins,
                                  .block_ends = on_block_ends,
                                  .instruction = provenance_on_instruction,
                                  .access = provenance_on_access,
                                  .local_access = provenance_on_access,
                                  .child_launched = on_child_launched,
                                  .release = release};
    return &tracer->observer;
}

void provenance_forget(Observer *observer) {
    Tracer *tracer = (Tracer *)observer;
    release(observer);
    *tracer = (Tracer){.observer = *observer, .call = tracer->call + 1, .memory = tracer->memory};
}

void provenance_begin(Observer *observer) {
    description_save_old_contents((Tracer *)observer);
}

static bool has_cells(const Allocation *array) {
    return array && array->kind != MEMORY_PAGEABLE;
}

void provenance_note_input(Observer *observer, Allocation *array, const uint8_t *values,
                           size_t bytes) {
    Tracer *tracer = (Tracer *)observer;
    bool is_scalar = !array;
    bool is_on_device = array && !allocation_is_on_host(array);
    if (is_on_device)
        tracer->host.device_input_bytes += bytes;
    else if (!is_scalar)
        tracer->host.has_inputs = true;

    Cell *cells = has_cells(array) ? cells_of(tracer, array) : NULL;
    for (size_t word = 0; word < words_in(bytes); word++) {
        uint32_t value = word_at(values, word * ORIGIN_WORD_BYTES, bytes);
        Label label = {0};
        if (!is_scalar)
            label = (Label){.inputs = (uint32_t)random_mix(++tracer->input_words) | 1,
                            .flags = ORIGIN_FROM_INPUT};
        host_note_input(tracer, value, label, !is_on_device);
        if (!is_on_device)
            description_note_shown(tracer, value);
        if (cells)
            cells[word] = (Cell){.label = label, .value = value, .is_settled = true};
    }
}

void provenance_note_output(Observer *observer, Allocation *array, const uint8_t *values,
                            size_t bytes) {
    Tracer *tracer = (Tracer *)observer;
    const Cell *cells = NULL;
    if (has_cells(array)) {
        cells_show_in_order(tracer, array);
        cells = cells_of(tracer, array);
    }
    description_note_output(tracer, cells, values, bytes);
}

static Label final_label(const Tracer *tracer, const Allocation *array, const Cell *cell,
                         uint32_t value) {
    if (cell && cell->is_settled && (!allocation_is_on_host(array) || cell->value == value))
        return cell_label(tracer, cell, value);
    return host_label_kept(tracer, value);
}

void provenance_origins(Observer *observer, Allocation *array, const uint8_t *before,
                        const uint8_t *after, size_t bytes, void *origins) {
    Tracer *tracer = (Tracer *)observer;
    const Cell *cells = has_cells(array) && !array->is_freed ? cells_of(tracer, array) : NULL;
    WordOrigin *origin = origins;
    for (size_t word = 0; word < words_in(bytes); word++) {
        size_t offset = word * ORIGIN_WORD_BYTES;
        Label label =
            final_label(tracer, array, cells ? &cells[word] : NULL, word_at(after, offset, bytes));
        GridRecord grid = grid_of(tracer, label.maker);
        origin[word] =
            (WordOrigin){.maker = label.maker,
                         .flags = (uint16_t)label.flags,
                         .host = label.host,
                         .threads = (uint8_t)__builtin_popcount(label.threads),
                         .depth = grid.depth,
                         .launch = grid.launch,
                         .was_loaded = host_was_loaded(tracer, word_at(before, offset, bytes))};
    }
}

void provenance_count(Observer *observer, Tally *tally) {
    const Tracer *tracer = (const Tracer *)observer;
    tally->flow = tracer->flow;
    tally->flow.host_description_words = description_length(&tracer->description);
    tally->flow.library_words = MAX_OF(tracer->library_loads, tracer->library_stores);
}
