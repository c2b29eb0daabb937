/* How a function is to be translated: what plan.c decides and emit.c writes out. */
#ifndef VGPU_TRANSLATE_PLAN_H
#define VGPU_TRANSLATE_PLAN_H

#include "vgpu/ptx/forms.h"

/* Instructions that are done together: one loop over the lanes, or one Callout. */
typedef struct {
    bool is_loop;
    uint32_t first, end; /* in the plan's `order` */
} Stage;

/* Instructions that are entered only at the first. Only the last can steer or wait. */
typedef struct {
    uint32_t first, end;
    uint32_t first_stage, end_stage; /* of all but one that steers or waits */
} BasicBlock;

typedef struct {
    uint32_t definitions;
    uint32_t definition; /* the last of them */
    /* If it is the same for every thread of a block, how many instructions compute it; else 0. */
    uint32_t uniform_cost;
    bool is_stored;       /* something outside the loop that sets it reads it from the frame */
    bool is_blended;      /* lanes on other paths may need their values, so a store keeps those */
    bool nan_bits_matter; /* something other than float arithmetic reads it */
} RegisterFacts;

typedef struct {
    const Function *function;
    const uint8_t *constants;
    ARRAY_OF(BasicBlock) blocks;
    ARRAY_OF(Stage) stages;
    ARRAY_OF(uint32_t) order;
    RegisterFacts *registers; /* by register_number */
} Plan;

static inline size_t register_number(Operand operand) {
    return operand.offset / sizeof(uint32_t);
}

static inline size_t register_count(const Function *function) {
    return function->register_bytes / sizeof(uint32_t);
}

static inline bool special_is_uniform(Operand operand) {
    uint32_t special = operand.offset / (WIDTH_32 * WARP_SIZE);
    return (special >= SPECIAL_NTID_X && special <= SPECIAL_NCTAID_Z) ||
           special == SPECIAL_DYNAMIC_SMEM_SIZE;
}

Plan plan_function(const Function *function, const uint8_t *constants);
void plan_free(Plan *plan);

/* The first lane's bits of an operand of kind OPERAND_CONSTANT. */
uint64_t plan_constant(const Plan *plan, Operand operand);
/* Whether the instruction is a plain load of a kernel's parameter, and if so from where. */
bool plan_parameter_offset(const Plan *plan, const Instruction *instruction, uint64_t *offset);

#endif
