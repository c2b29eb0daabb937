/* Flags the loads whose value is only stored again, and the atomics whose result is used. If such
 * an atomic counts in global memory, its result is a *ticket*: `int job = atomicAdd(next, 1)`. */
#include <stdlib.h>

#include "vgpu/ptx/parser.h"

enum {
    AS_STORED_VALUE = 1,
    AS_OTHER_OPERAND = 2,
};

static uint8_t uses_of(const uint8_t *uses, Operand operand) {
    return operand.kind == OPERAND_REGISTER ? uses[operand.offset / 4] : AS_OTHER_OPERAND;
}

static bool counts_in_global_memory(const Instruction *instruction) {
    Mode mode = instruction->mode;
    return instruction->opcode == OP_ATOM && instruction->space != SPACE_SHARED &&
           (mode == MODE_ADD || mode == MODE_INC || mode == MODE_DEC);
}

void ptx_mark_result_flags(Function *function) {
    Instruction *code = function->code.items;
    uint8_t *uses = alloc_zeroed(function->register_bytes / 4, 1);
    for (size_t at = 0; at < function->code.count; at++) {
        bool is_store = code[at].opcode == OP_ST;
        for (size_t i = MIN_OF(instruction_result_count(&code[at]), 1U); i < code[at].operand_count;
             i++)
            if (code[at].operands[i].kind == OPERAND_REGISTER)
                uses[code[at].operands[i].offset / 4] |=
                    is_store && i > 0 ? AS_STORED_VALUE : AS_OTHER_OPERAND;
    }
    for (size_t at = 0; at < function->code.count; at++) {
        if (code[at].opcode == OP_LD && !(uses_of(uses, code[at].operands[0]) & AS_OTHER_OPERAND))
            code[at].flags |= FLAG_ONLY_COPIED;
        if (code[at].opcode != OP_ATOM || !uses_of(uses, code[at].operands[0]))
            continue;
        code[at].flags |= FLAG_RESULT_USED;
        if (counts_in_global_memory(&code[at]))
            code[at].flags |= FLAG_TICKET;
    }
    free(uses);
}
