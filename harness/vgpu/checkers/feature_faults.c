/* Explains the faults that are particular to one feature: tensor cores, surfaces, grid.sync() and
 * alloca. faults.c explains the rest. */
#include <inttypes.h>

#include "vgpu/checkers/checkers.h"
#include "vgpu/checkers/describe.h"
#include "vgpu/exec/cooperative.h"

static void explain_fragment(const Fault *fault, Finding *finding) {
    const Instruction *place = fault->instruction;
    unsigned alignment = place->fragment.alignment;
    unsigned bits = type_bits(place->source_type);
    uint64_t excess = lane_get(fault->warp, place->operands[1], 0) % alignment;
    finding->kind = FINDING_MISALIGNED;
    if (excess) {
        SET_FIELD(finding->message, "a fragment starts %" PRIu64 " bytes past a multiple of %u",
                  excess, alignment);
        SET_FIELD(finding->help, "CUDA asks for a multiple of 32 bytes: start at a whole tile");
        return;
    }
    SET_FIELD(finding->message, "a fragment's leading dimension, %u, is not a multiple of %u",
              (uint32_t)lane_get(fault->warp, place->operands[2], 0), 128 / bits);
    SET_FIELD(finding->help, "rows must be a multiple of 16 bytes apart: pad them. A real GPU "
                             "either faults here, or uses the wrong elements");
}

static void explain_matrix_row(const Fault *fault, Finding *finding) {
    finding->kind = FINDING_MISALIGNED;
    SET_FIELD(finding->message,
              "lane %u gives `%s` a row that starts %u bytes past a multiple of 16", fault->lane,
              fault->access == ACCESS_LOAD ? "ldmatrix" : "stmatrix",
              (unsigned)(fault->address % 16));
    SET_FIELD(finding->help, "align the array to 16 bytes, and pad its rows to a multiple of that");
}

static void explain_broken_warp(const Fault *fault, Finding *finding) {
    const Warp *warp = fault->warp;
    uint32_t present = 0;
    for (const Path *path = warp->paths; path < warp->paths + warp->path_count; path++)
        if (&path->frame->function->code.items[path->at] == fault->instruction)
            present |= path->lanes;
    bool is_short = dim3_volume(warp->block->grid->threads) < warp->first_thread + WARP_SIZE;
    finding->kind = FINDING_BARRIER_DIVERGENCE;
    SET_FIELD(finding->message,
              "a matrix operation needs all 32 lanes of a warp, and %u come to it",
              count_lanes(present));
    SET_FIELD(finding->help, "%s",
              is_short ? "make the threads in a block a multiple of 32"
                       : "an `if` around it, or a `return` before it, must go the same way for the "
                         "whole warp");
}

static void explain_surface(const Fault *fault, Finding *finding) {
    SurfaceFault surface = fault->surface;
    const char *done = describe_participle(fault->access);
    bool is_misaligned = fault->kind == FAULT_MISALIGNED;
    finding->kind = is_misaligned ? FINDING_MISALIGNED : FINDING_OUT_OF_BOUNDS;
    if (is_misaligned)
        SET_FIELD(finding->message,
                  "%u bytes of a surface are %s at x = %" PRId64 ", which is not a multiple of %u",
                  fault->size, done, surface.coordinate, fault->size);
    else
        SET_FIELD(finding->message,
                  "a surface is %s at %c = %" PRId64 ", and it has only %" PRId64 " %s", done,
                  "xyz"[surface.axis], surface.coordinate, surface.end,
                  (const char *[]){"bytes in a row", "rows", "slices"}[surface.axis]);
    SET_FIELD(finding->help, "%s",
              is_misaligned ? "a surface's x counts bytes: multiply it by the size of a texel"
                            : "a grid is rarely an exact fit: which threads have no texel?");
}

static void explain_plain_launch(const Fault *fault, Finding *finding) {
    finding->kind = FINDING_INVALID_LAUNCH;
    SET_FIELD(finding->message, "%s waits for its whole grid, and was not launched cooperatively",
              describe_name(fault->warp->block->grid->kernel->name).text);
    SET_FIELD(finding->help, "only `cudaLaunchCooperativeKernel` makes sure that all blocks run at "
                             "once. Use it, or end the kernel here and launch a second one");
}

static void explain_grid_deadlock(const Fault *fault, Finding *finding) {
    const Grid *grid = fault->warp->block->grid;
    finding->kind = FINDING_BARRIER_DIVERGENCE;
    SET_FIELD(finding->message,
              "%" PRIu64 " of %" PRIu64
              " blocks wait at the grid's barrier, and the rest have ended",
              cooperative_blocks_waiting(grid), dim3_volume(grid->blocks));
    SET_FIELD(finding->help, "every block must call `grid.sync()` equally often, even one that has "
                             "no work: does a `return` or a loop's count depend on the block?");
}

static void explain_alloca(const Fault *fault, Finding *finding) {
    finding->kind = FINDING_CRASH;
    SET_FIELD(finding->message, "`alloca` of %u bytes outgrew the thread's stack", fault->size);
    SET_FIELD(finding->help,
              "the stack has %zu bytes: raise `cudaLimitStackSize` before the launch",
              MIN_OF(executor_of(fault->warp)->stack_limit, (size_t)DEVICE_MOST_STACK));
}

/* In a launch that is not cooperative, the driver gives the grid no workspace for its barrier, and
 * cooperative_groups.h then traps. */
static bool lacks_workspace(const Fault *fault) {
    const Grid *grid = fault->warp->block->grid;
    return fault->kind == FAULT_TRAP && fault->instruction->is_in_groups_header &&
           grid->kernel->footprint->seeks_workspace && !grid->is_cooperative;
}

bool explain_feature_fault(const Fault *fault, Finding *finding) {
    const Instruction *instruction = fault->instruction;
    bool is_misaligned = fault->kind == FAULT_MISALIGNED;
    bool is_on_surface = instruction->opcode == OP_SULD || instruction->opcode == OP_SUST;
    if (is_misaligned && instruction->opcode == OP_FRAGMENT)
        explain_fragment(fault, finding);
    else if (is_misaligned && instruction->mode == MODE_MATRIX_ROWS)
        explain_matrix_row(fault, finding);
    else if (fault->kind == FAULT_DEADLOCK && instruction_needs_whole_warp(instruction))
        explain_broken_warp(fault, finding);
    else if (is_on_surface && (is_misaligned || fault->surface.end > 0))
        explain_surface(fault, finding);
    else if (lacks_workspace(fault))
        explain_plain_launch(fault, finding);
    else if (fault->kind == FAULT_GRID_DEADLOCK)
        explain_grid_deadlock(fault, finding);
    else if (fault->kind == FAULT_STACK_OVERFLOW && instruction->opcode == OP_ALLOCA)
        explain_alloca(fault, finding);
    else
        return false;
    return true;
}
