#include "vgpu/model/arithmetic.h"

#include "vgpu/exec/products.h"
#include "vgpu/model/counts.h"

static double operations_in_a_lane(const Instruction *instruction) {
    if (!type_is_float(instruction->type))
        return 0;
    double values = type_is_pair(instruction->type) ? 2 : 1;
    switch (instruction->opcode) {
    case OP_MMA:
        /* A lane has two of the tile's sums, and each takes a multiply and an add for each term. */
        return 2 * 2 * product_terms(instruction);
    case OP_FMA:
    case OP_MAD:
        return 2 * values;
    case OP_ADD:
    case OP_SUB:
    case OP_MUL:
    case OP_DIV:
    case OP_RCP:
    case OP_SQRT:
    case OP_RSQRT:
    case OP_SIN:
    case OP_COS:
    case OP_TANH:
    case OP_LG2:
    case OP_EX2:
        return values;
    default:
        return 0;
    }
}

double model_float_operations(Grid *grid) {
    const Footprint *footprint = grid->kernel->footprint;
    double operations = 0;
    for (size_t i = 0; i < footprint->functions.count; i++) {
        const Function *function = footprint->functions.items[i];
        for (size_t at = 0; at < function->code.count; at++)
            operations += function->prepared->executions[at] *
                          operations_in_a_lane(&function->code.items[at]);
    }
    return operations * WARP_SIZE * sample_scale(grid);
}
