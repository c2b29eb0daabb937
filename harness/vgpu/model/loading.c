#include "vgpu/model/loading.h"

#include <stdlib.h>

typedef ARRAY_OF(LoadingLine) LoadingLines;

/* A generic address is far more often of global memory than of any other. */
static bool is_counted(const Instruction *instruction, bool with_shared) {
    return instruction->opcode == OP_LD && instruction->location &&
           (instruction->space == SPACE_GLOBAL || instruction->space == SPACE_GENERIC ||
            (with_shared && instruction->space == SPACE_SHARED));
}

static LoadingLine *line_at(LoadingLines *lines, Location location) {
    for (size_t i = lines->count; i > 0; i--)
        if (lines->items[i - 1].location == location)
            return &lines->items[i - 1];
    ARRAY_PUSH(*lines, (LoadingLine){location});
    return &ARRAY_LAST(*lines);
}

LoadingLine model_most_loading(const Grid *grid, bool with_shared) {
    const Footprint *footprint = grid->kernel->footprint;
    LoadingLines lines = {0};
    LoadingLine most = {0};
    for (size_t i = 0; i < footprint->functions.count; i++) {
        const Function *function = footprint->functions.items[i];
        for (size_t at = 0; at < function->code.count; at++) {
            const Instruction *load = &function->code.items[at];
            if (!is_counted(load, with_shared))
                continue;
            LoadingLine *line = line_at(&lines, load->location);
            line->bytes += function->prepared->executions[at] * WARP_SIZE * load->vector *
                           type_bits(load->type) / 8;
            most = line->bytes > most.bytes ? *line : most;
        }
    }
    free(lines.items);
    return most;
}
