/* Advice for a float kernel in which a literal with no `f`, such as 0.5, makes arithmetic double.
 */
#include <stdlib.h>

#include "vgpu/model/advice.h"
#include "vgpu/model/instruction_costs.h"
#include "vgpu/model/profile.h"

static const double SHARE_WORTH_ADVICE = 0.15;

typedef struct {
    double cycles; /* of one SM, for its double arithmetic and conversions */
    bool widens, narrows, has_literal;
} LineCost;

static bool has_literal(const Instruction *instruction) {
    for (unsigned i = 1; i < instruction->operand_count; i++)
        if (instruction->operands[i].kind == OPERAND_CONSTANT)
            return true;
    return false;
}

/* False if the function loads or stores doubles, and so means to work with them. */
static bool add_costs(const Function *function, LineCost *lines) {
    for (size_t at = 0; at < function->code.count; at++) {
        const Instruction *instruction = &function->code.items[at];
        bool is_double = instruction->type == TYPE_F64;
        bool narrows = instruction->opcode == OP_CVT && instruction->type == TYPE_F32 &&
                       instruction->source_type == TYPE_F64;
        if (is_double && instruction->space >= SPACE_GLOBAL && instruction->space <= SPACE_SHARED)
            return false;
        if (!is_double && !narrows)
            continue;
        LineCost *line = &lines[instruction->location];
        line->widens |= instruction->opcode == OP_CVT && instruction->source_type == TYPE_F32;
        line->narrows |= narrows;
        line->has_literal |= has_literal(instruction);
        if (instruction_cost(instruction).unit != UNIT_NONE)
            line->cycles +=
                function->prepared->executions[at] * instruction_cost(instruction).interval;
    }
    return true;
}

void advise_on_doubles(Report *report, const Grid *grid, GridTime time) {
    const Footprint *footprint = grid->kernel->footprint;
    if (!footprint->narrows_doubles)
        return;
    LineCost *lines = alloc_zeroed(report->source_map.count + 1, sizeof *lines);
    bool is_float_kernel = true;
    for (size_t i = 0; is_float_kernel && i < footprint->functions.count; i++)
        is_float_kernel = add_costs(footprint->functions.items[i], lines);
    Location costliest = 0;
    double most = 0;
    double all = 0;
    for (Location line = 1; is_float_kernel && line <= report->source_map.count; line++) {
        if (!lines[line].widens || !lines[line].narrows || !lines[line].has_literal)
            continue;
        all += lines[line].cycles;
        if (lines[line].cycles > most) {
            most = lines[line].cycles;
            costliest = line;
        }
    }
    free(lines);
    double seconds =
        all * profile.cycle / (double)MIN_OF(dim3_volume(grid->blocks), (uint64_t)DEVICE_SMS);
    if (seconds <= SHARE_WORTH_ADVICE * (time.alone + profile.launch_call + profile.kernel_start))
        return;
    Finding *finding =
        report_begin(report, FINDING_DOUBLE_PRECISION, origin_at(costliest), (Origin){0});
    if (!finding)
        return;
    SET_FIELD(finding->message,
              "this line turns floats into doubles, works on those, and turns them back");
    SET_FIELD(finding->help, "a literal such as `0.5` is a double, so arithmetic with it is done "
                             "in doubles: write `0.5f`");
    report_send(report, finding);
}
