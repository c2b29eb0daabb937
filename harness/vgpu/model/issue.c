/* Each of an SM's four schedulers issues one instruction a cycle, to units of which most need
 * longer for a warp. Whichever is busiest, the schedulers or a unit, bounds the SM. */
#include "vgpu/model/issue.h"

#include "vgpu/model/counts.h"
#include "vgpu/model/instruction_costs.h"

enum {
    SCHEDULERS = 4
};

/* All in cycles of one SM, for the blocks that were counted. */
typedef struct {
    double schedulers, units[UNIT_COUNT];
    double doubles, functions; /* whichever unit they keep busy */
    double heaviest;           /* of one instruction */
    Location busiest;
} Load;

static bool uses_doubles(const Instruction *instruction) {
    return instruction->type == TYPE_F64 || instruction->source_type == TYPE_F64;
}

static void add_instruction(Load *load, const Instruction *instruction, double times) {
    InstructionCost cost = instruction_cost(instruction);
    double issuing = times * cost.slots / SCHEDULERS;
    double working = cost.unit == UNIT_NONE ? 0 : times * cost.interval;
    load->schedulers += issuing;
    load->units[cost.unit] += working;

    double cycles = MAX_OF(issuing, working);
    if (uses_doubles(instruction))
        load->doubles += cycles;
    else if (cost.unit == UNIT_SPECIAL || cost.unit == UNIT_SEQUENCES ||
             instruction->opcode == OP_CALL)
        load->functions += cycles;
    if (cycles > load->heaviest && instruction->location) {
        load->heaviest = cycles;
        load->busiest = instruction->location;
    }
}

IssueLoad model_issue(Grid *grid) {
    const Footprint *footprint = grid->kernel->footprint;
    const Counters *counters = counters_of(grid);
    double scale = sample_scale(grid);
    Load load = {0};
    for (size_t i = 0; i < footprint->functions.count; i++) {
        const Function *function = footprint->functions.items[i];
        for (size_t at = 0; at < function->code.count; at++)
            if (function->prepared->executions[at] > 0)
                add_instruction(&load, &function->code.items[at],
                                scale * function->prepared->executions[at]);
    }
    load.schedulers -= counters->traffic.merged_away / SCHEDULERS;
    load.units[UNIT_COLLECTIVES] += counters->traffic.match_cycles;
    if (counters->traffic.match_cycles > load.heaviest)
        load.busiest = counters->match_location;

    double cycles = load.schedulers;
    for (Unit unit = UNIT_NONE; unit < UNIT_COUNT; unit++)
        if (unit != UNIT_L1)
            cycles = MAX_OF(cycles, load.units[unit]);
    double whole = MAX_OF(cycles, 1);
    return (IssueLoad){.cycles = cycles,
                       .share_of_doubles = load.doubles / whole,
                       .share_of_functions = load.functions / whole,
                       .share_of_matches = counters->traffic.match_cycles / whole,
                       .shuffles = load.units[UNIT_L1],
                       .busiest = load.busiest};
}
