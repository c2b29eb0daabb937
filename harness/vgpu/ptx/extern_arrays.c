/* Finds which `extern __shared__` array each access uses. All such arrays have one address, so only
 * the name that the pointer came from tells them apart. The access gets the answer as its `target`.
 *
 * An array is known by 1 + the index of the literal that names it, and 0 stands for none. */
#include <stdlib.h>

#include "vgpu/ptx/flows.h"

enum {
    ROUNDS = 3 /* the later ones are for pointers that a loop swaps */
};

static const uint32_t SEVERAL_ARRAYS = UINT32_MAX;

static uint32_t array_of(const Function *function, const uint32_t *arrays, Operand operand) {
    if (operand.kind != OPERAND_SYMBOL)
        return operand.kind == OPERAND_REGISTER ? arrays[operand.offset / 4] : 0;
    const Variable *variable = function->literals.items[operand.offset].symbol.variable;
    bool is_extern = variable && variable->space == SPACE_SHARED && variable->is_extern;
    return is_extern ? operand.offset + 1 : 0;
}

static uint32_t either_array(const Function *function, uint32_t a, uint32_t b) {
    if (!a || !b || a == SEVERAL_ARRAYS || b == SEVERAL_ARRAYS)
        return MAX_OF(a, b);
    const Literal *literals = function->literals.items;
    return literals[a - 1].symbol.variable == literals[b - 1].symbol.variable ? a : SEVERAL_ARRAYS;
}

void flows_mark_extern_arrays(Function *function) {
    uint32_t *arrays = alloc_zeroed(function->register_bytes / 4, sizeof *arrays);
    for (int round = 0; round < ROUNDS; round++) {
        for (size_t at = 0; at < function->code.count; at++) {
            Instruction *instruction = &function->code.items[at];
            const Operand *operands = instruction->operands;
            int address = flows_address_operand(instruction);
            if (address >= 0) {
                uint32_t array = array_of(function, arrays, operands[address]);
                instruction->target = array == SEVERAL_ARRAYS ? 0 : array;
            } else if (instruction_result_count(instruction) &&
                       operands[0].kind == OPERAND_REGISTER) {
                uint32_t *result = &arrays[operands[0].offset / 4];
                for (unsigned i = 1; i < instruction->operand_count; i++)
                    *result =
                        either_array(function, *result, array_of(function, arrays, operands[i]));
            }
        }
    }
    free(arrays);
}
