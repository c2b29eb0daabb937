/* Each of an SM's four schedulers issues one instruction a cycle, to units of which some take a
 * warp in several cycles. PTX is not what runs, so these are estimates of what ptxas makes of it.
 */
#include "vgpu/model/issue.h"

#include "vgpu/model/counters.h"

enum {
    SCHEDULERS = 4
};

/* In cycles of one scheduler. */
typedef struct {
    double issue, doubles, special;
} Cycles;

static Cycles cost_of_float(const Instruction *instruction) {
    bool is_double = instruction->type == TYPE_F64;
    bool is_exact = !(instruction->flags & FLAG_APPROX);
    switch (instruction->opcode) {
    case OP_DIV:
    case OP_RCP:
    case OP_SQRT:
        if (is_exact)
            return is_double ? (Cycles){16, 18, 8} : (Cycles){9, 0, 8};
        return (Cycles){2, 0, 8};
    case OP_RSQRT:
    case OP_SIN:
    case OP_COS:
    case OP_TANH:
    case OP_LG2:
    case OP_EX2:
        return (Cycles){instruction->flags & FLAG_FTZ ? 1 : 4, 0, 8};
    case OP_NEG:
    case OP_ABS:
        return (Cycles){0};
    default:
        return is_double ? (Cycles){2.5, 2, 0} : (Cycles){1, 0, 0};
    }
}

static Cycles cost_of_conversion(const Instruction *instruction) {
    PtxType to = instruction->type;
    PtxType from = instruction->source_type;
    if (!type_is_float(to) && !type_is_float(from))
        return (Cycles){.issue = type_is_signed(from) ? 0.5 : 0};
    bool is_plain =
        to == TYPE_F32 && type_bits(from) == 32 && !(instruction->flags & FLAG_INTEGRAL);
    return (Cycles){1, 0, is_plain ? 0 : 8};
}

static Cycles cost_of(const Instruction *instruction) {
    bool is_wide = type_bits(instruction->type) == 64;
    switch (instruction->opcode) {
    case OP_MOV:
    case OP_PACK:
    case OP_UNPACK:
    case OP_CVTA:
    case OP_JUMP:
        return (Cycles){.issue = instruction->operands[1].kind == OPERAND_SPECIAL ? 1 : 0};
    case OP_LD:
    case OP_ST:
        return (Cycles){
            .issue =
                instruction->space == SPACE_PARAM || instruction->space == SPACE_CONST ? 0.5 : 1};
    case OP_CVT:
        return cost_of_conversion(instruction);
    case OP_CALL:
        return (Cycles){.issue = 24};
    case OP_SELP:
        return (Cycles){.issue = is_wide ? 2 : 1};
    case OP_DIV:
    case OP_REM:
        if (!type_is_float(instruction->type))
            return (Cycles){is_wide ? 30 : 18, 0, 24};
        break;
    default:
        break;
    }
    return type_is_float(instruction->type) ? cost_of_float(instruction)
                                            : (Cycles){.issue = is_wide ? 1.5 : 1};
}

static bool converts_double(const Instruction *instruction) {
    return instruction->opcode == OP_CVT &&
           (instruction->type == TYPE_F64 || instruction->source_type == TYPE_F64);
}

IssueLoad model_issue(Grid *grid) {
    const Footprint *footprint = grid->kernel->footprint;
    Cycles total = {0};
    double heaviest = 0;
    double shuffles = 0, widening = 0, functions = 0;
    Location busiest = 0;
    for (size_t i = 0; i < footprint->functions.count; i++) {
        const Function *function = footprint->functions.items[i];
        for (size_t at = 0; at < function->code.count; at++) {
            double times = function->prepared->executions[at];
            Cycles cost = times > 0 ? cost_of(&function->code.items[at]) : (Cycles){0};
            shuffles += function->code.items[at].opcode == OP_SHFL ? times : 0;
            total.issue += times * cost.issue;
            total.doubles += times * cost.doubles;
            total.special += times * cost.special;
            double weight = times * MAX_OF(cost.issue, MAX_OF(cost.doubles, cost.special));
            if (converts_double(&function->code.items[at]))
                widening += weight;
            else if (cost.special > 0 || function->code.items[at].opcode == OP_CALL)
                functions += weight;
            if (weight > heaviest && function->code.items[at].location) {
                heaviest = weight;
                busiest = function->code.items[at].location;
            }
        }
    }
    double scale = sample_scale(grid);
    total.issue -= counters_of(grid)->traffic.merged_away / scale;
    double cycles = MAX_OF(total.issue, MAX_OF(total.doubles, total.special));
    return (IssueLoad){cycles * scale / SCHEDULERS, (total.doubles + widening) / MAX_OF(cycles, 1),
                       functions / MAX_OF(cycles, 1), shuffles * scale, busiest};
}
