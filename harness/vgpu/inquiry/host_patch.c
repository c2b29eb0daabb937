#include "vgpu/inquiry/host_patch.h"

#include <math.h>
#include <string.h>

#include "vgpu/checkers/report.h"

enum {
    LARGEST_GROWN = 1 << 16 /* blocks */
};

bool argument_is_size(const CallArgument *argument) {
    return argument->place == LAB_VALUE && call_is_scalar(argument->type) &&
           !call_is_floating(argument->type);
}

static const Allocation *allocation_numbered(const Trial *trial, uint64_t ordinal) {
    for (size_t i = trial->memory->sorted.count; i > 0; i--)
        if (trial->memory->sorted.items[i - 1]->number == trial->first_allocation + ordinal)
            return trial->memory->sorted.items[i - 1];
    return NULL;
}

static void set_parameter(Grid *grid, size_t parameter, uint64_t bits) {
    Slot slot = grid->kernel->parameters.items[parameter];
    memcpy(grid->parameters + slot.offset, &bits, MIN_OF(slot.size, sizeof bits));
}

static void give_argument(const Edit *edit, const Trial *trial, Grid *grid, size_t parameter,
                          size_t index) {
    const Parameter *declared = &edit->routine->parameters.items[parameter];
    const CallArgument *argument = &trial->request->arguments[index];
    PtxType type = routine_parameter_type(edit->routine, parameter);
    if (declared->is_pointer && argument->place != LAB_VALUE && argument->place != LAB_HOST)
        set_parameter(grid, parameter, trial->addresses[index]);
    else if (declared->is_number && argument->place == LAB_VALUE)
        set_parameter(grid, parameter, number_bits(argument->value, type));
}

static void replace_argument(const Edit *edit, const Trial *trial, Grid *grid) {
    if (edit->routine->parameters.items[edit->parameter].is_number) {
        give_argument(edit, trial, grid, edit->parameter, edit->part_argument);
        return;
    }
    const Allocation *allocation = allocation_numbered(trial, edit->allocation);
    if (allocation)
        set_parameter(grid, edit->parameter, allocation->address);
}

static void match_names(const Edit *edit, const Trial *trial, Grid *grid) {
    for (size_t i = 0; i < edit->routine->parameters.count; i++)
        for (size_t j = 0; j < trial->request->argument_count; j++)
            if (strcmp(edit->routine->parameters.items[i].name.text,
                       trial->request->arguments[j].name) == 0)
                give_argument(edit, trial, grid, i, j);
}

static void swap_arguments(const Edit *edit, Grid *grid) {
    Slot one = grid->kernel->parameters.items[edit->parameter];
    Slot other = grid->kernel->parameters.items[edit->other_parameter];
    for (uint32_t i = 0; i < one.size; i++) {
        uint8_t byte = grid->parameters[one.offset + i];
        grid->parameters[one.offset + i] = grid->parameters[other.offset + i];
        grid->parameters[other.offset + i] = byte;
    }
}

/* A one-dimensional grid may have to cover a whole array. Any other need only cover the largest of
 * the part's sizes. */
static void grow(const Edit *edit, const Trial *trial, Grid *grid) {
    bool is_flat = dim3_volume(grid->threads) == grid->threads.x && edit->axes == 1;
    uint64_t largest = 0;
    for (size_t i = 0; i < trial->request->argument_count; i++) {
        const CallArgument *argument = &trial->request->arguments[i];
        if (argument_is_size(argument) && argument->value > 0)
            largest = MAX_OF(largest, (uint64_t)argument->value);
        else if (is_flat)
            largest = MAX_OF(largest, argument->count);
    }
    Dim3 grown = grid->blocks;
    uint32_t *blocks[] = {&grown.x, &grown.y, &grown.z};
    const uint32_t threads[] = {grid->threads.x, grid->threads.y, grid->threads.z};
    for (size_t axis = 0; axis < COUNT_OF(blocks); axis++)
        if (edit->axes >> axis & 1)
            *blocks[axis] = (uint32_t)MIN_OF(MAX_OF(*blocks[axis] + 1, largest / threads[axis] + 1),
                                             LARGEST_GROWN);
    if (dim3_volume(grown) < LARGEST_GROWN)
        grid->blocks = grown;
}

static void fit_grid(const Edit *edit, const Trial *trial, Grid *grid) {
    Dim3 fitted = grid->blocks;
    uint32_t *blocks[] = {&fitted.x, &fitted.y, &fitted.z};
    const uint32_t threads[] = {grid->threads.x, grid->threads.y, grid->threads.z};
    for (size_t axis = 0; axis < COUNT_OF(blocks); axis++) {
        if (edit->covered[axis] == 0)
            continue;
        double length = trial->request->arguments[edit->covered[axis] - 1].value;
        *blocks[axis] = (uint32_t)fmin(fmax(ceil(length / threads[axis]), 1), LARGEST_GROWN);
    }
    if (dim3_volume(fitted) < LARGEST_GROWN)
        grid->blocks = fitted;
}

void host_patch_launch(const Edit *edit, const Trial *trial, Grid *grid) {
    if (edit_is_of_kernel(edit) || edit_is_of_copy(edit) ||
        grid->kernel != edit->routine->function || !origins_equal(&grid->origin, &edit->origin))
        return;
    Dim3 blocks = grid->blocks;
    if (edit->kind == EDIT_MATCH_NAMES) {
        match_names(edit, trial, grid);
    } else if (edit->kind == EDIT_SWAP_ARGUMENTS) {
        swap_arguments(edit, grid);
    } else if (edit->kind == EDIT_TURN_GRID) {
        grid->blocks = (Dim3){blocks.y, blocks.x, blocks.z};
    } else if (edit->kind == EDIT_MORE_SHARED) {
        grid->dynamic_shared = MAX_OF(grid->dynamic_shared, (uint64_t)DEVICE_SHARED_PER_BLOCK);
    } else if (edit->kind == EDIT_FIT_GRID) {
        fit_grid(edit, trial, grid);
    } else if (edit->kind == EDIT_GROW) {
        grow(edit, trial, grid);
    } else if (edit->kind == EDIT_SWAP_SHAPES && dim3_volume(blocks) % WARP_SIZE == 0 &&
               dim3_volume(blocks) <= DEVICE_BLOCK_THREADS) {
        grid->blocks = grid->threads;
        grid->threads = blocks;
    } else if (edit->kind == EDIT_ARGUMENT) {
        replace_argument(edit, trial, grid);
    }
}

void host_patch_copy(const Edit *edit, const Trial *trial, HostCopy *copy) {
    if (!edit_is_of_copy(edit) || !origins_equal(&copy->origin, &edit->origin))
        return;
    uint64_t *fields = copy->fields, *field = &fields[edit->field], old = *field;
    bool is_to = edit->field == COPY_TO || edit->field == COPY_TO_PITCH;
    const Allocation *end = memory_search(trial->memory, fields[is_to ? COPY_TO : COPY_FROM]);
    if (edit->kind == EDIT_SCALE) {
        *field = edit->amount > 0 ? old * (uint64_t)edit->amount : old / (uint64_t)-edit->amount;
    } else if (edit->kind == EDIT_ADD) {
        *field += (uint64_t)edit->amount +
                  edit->rows * fields[is_to ? COPY_TO_PITCH : COPY_FROM_PITCH] +
                  edit->slices * fields[is_to ? COPY_TO_SLICE : COPY_FROM_SLICE];
    } else if (edit->kind == EDIT_SET) {
        *field = edit->field == COPY_FILL || !end ? (uint64_t)edit->amount : end->pitch;
    } else if (edit->kind == EDIT_BORROW) {
        *field = fields[edit->other_field];
        if (edit->is_mutual)
            fields[edit->other_field] = old;
    } else if (allocation_numbered(trial, edit->allocation)) {
        *field = allocation_numbered(trial, edit->allocation)->address;
    }
    /* A plain copy is one row, whose pitch is its width. */
    if (fields[COPY_HEIGHT] * fields[COPY_DEPTH] == 1)
        fields[COPY_TO_PITCH] = fields[COPY_FROM_PITCH] = fields[COPY_WIDTH];
}
