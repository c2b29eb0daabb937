#include "vgpu/model/merging.h"

enum {
    WORD_BYTES = 4,
    WIDEST_BYTES = 16,
    OWN_BIT = 3, /* in a mask of the words from three before an access to three after it */
    FURTHEST_NEIGHBOUR = 256,
};

static Operand base_of(const Instruction *instruction) {
    return instruction->operands[instruction->opcode == OP_ST ? 0 : instruction->vector];
}

/* Accesses cannot be moved past a branch or a barrier, nor loads and stores past each other. */
static bool separates(const Instruction *between, const Instruction *own) {
    bool is_access = between->opcode >= OP_LD && between->opcode <= OP_RED;
    return !between->run ||
           (is_access && between->space == SPACE_SHARED && between->opcode != own->opcode);
}

static unsigned word_bits(const Instruction *other, const Instruction *own) {
    int64_t word = (other->displacement - own->displacement) / WORD_BYTES;
    if (other->opcode != own->opcode || other->space != SPACE_SHARED || other->vector != 1 ||
        type_bits(other->type) != type_bits(own->type) || other->flags & FLAG_VOLATILE ||
        base_of(other).kind != base_of(own).kind || base_of(other).offset != base_of(own).offset ||
        word < -OWN_BIT || word > OWN_BIT)
        return 0;
    return (type_bits(own->type) == 64 ? 3U : 1U) << (OWN_BIT + word);
}

static uint8_t find_neighbours(const Function *function, size_t at) {
    const Instruction *code = function->code.items, *own = &code[at];
    size_t first = at, end = at;
    while (first > 0 && at - first < FURTHEST_NEIGHBOUR && !separates(&code[first - 1], own))
        first--;
    while (end < function->code.count && end - at < FURTHEST_NEIGHBOUR &&
           !separates(&code[end], own))
        end++;
    unsigned words = 1U << OWN_BIT;
    for (size_t i = first; i < end; i++)
        words |= word_bits(&code[i], own);
    return (uint8_t)words;
}

static unsigned neighbours_of(const Access *access) {
    const Function *function = access->warp->frame->function;
    size_t at = (size_t)(access->instruction - function->code.items);
    uint8_t *known = &function->prepared->neighbours[at];
    if (!*known)
        *known = find_neighbours(function, at);
    return *known;
}

/* What holds for every lane is taken to be what the compiler could prove. */
static bool lanes_agree(const Access *access, uint32_t size) {
    uint64_t differing = 0;
    FOR_ALL_LANES(lane)
        differing |= access->offsets[lane] ^ access->offsets[0];
    return differing % size == 0;
}

uint32_t merged_size(const Access *access) {
    if (access->size < WORD_BYTES || access->instruction->vector != 1 ||
        access->instruction->flags & FLAG_VOLATILE)
        return access->size;
    unsigned neighbours = neighbours_of(access);
    for (uint32_t size = WIDEST_BYTES; size > access->size; size /= 2) {
        unsigned before = (unsigned)(access->offsets[0] % size / WORD_BYTES);
        unsigned wanted = ((1U << size / WORD_BYTES) - 1) << (OWN_BIT - before);
        if ((neighbours & wanted) == wanted && lanes_agree(access, size))
            return size;
    }
    return access->size;
}
