#include "vgpu/model/merging.h"

enum {
    WORD_BYTES = 4,
    WIDEST_BYTES = 16,
    WIDEST_CONSTANT_BYTES = 8,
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
           (is_access && between->space == own->space && between->opcode != own->opcode);
}

static unsigned word_bits(const Instruction *other, const Instruction *own) {
    int64_t word = (other->displacement - own->displacement) / WORD_BYTES;
    if (other->opcode != own->opcode || other->space != own->space || other->vector != 1 ||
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

/* Nothing that is learnt later can make it part of a wider access. */
static bool can_never_merge(const Merging *known) {
    return known->neighbours == 1U << OWN_BIT || (known->differing & (2 * WORD_BYTES - 1));
}

/* What has held for every lane, every time, is taken to be what the compiler could prove. */
static const Merging *learn_from(const Access *access) {
    const Function *function = access->warp->frame->function;
    size_t at = (size_t)(access->instruction - function->code.items);
    Merging *known = &function->prepared->mergings[at];
    if (!known->neighbours)
        *known = (Merging){find_neighbours(function, at), (uint8_t)access->offsets[0]};
    if (can_never_merge(known))
        return known;
    uint64_t differing = 0;
    if (access->is_by_rows) {
        for (unsigned lane = 0; lane < WARP_SIZE; lane += ROW_LANES)
            differing |= access->offsets[lane] ^ known->first_offset;
        /* Consecutive words lie at every place within the widest access. */
        if (access->offsets[1] != access->offsets[0])
            differing |= WIDEST_BYTES - WORD_BYTES;
    } else {
        FOR_ALL_LANES(lane)
            differing |= access->offsets[lane] ^ known->first_offset;
    }
    known->differing |= (uint8_t)differing;
    return known;
}

uint32_t merged_size(const Access *access) {
    const Instruction *instruction = access->instruction;
    if (access->size < WORD_BYTES || instruction->vector != 1 ||
        instruction->flags & FLAG_VOLATILE || instruction->space == SPACE_GENERIC)
        return access->size;
    const Merging *known = learn_from(access);
    if (can_never_merge(known))
        return access->size;
    uint32_t widest = access->space == SPACE_CONST ? WIDEST_CONSTANT_BYTES : WIDEST_BYTES;
    for (uint32_t size = widest; size > access->size; size /= 2) {
        unsigned before = (unsigned)((access->offsets[0] & (size - 1)) / WORD_BYTES);
        unsigned wanted = ((1U << size / WORD_BYTES) - 1) << (OWN_BIT - before);
        if ((known->neighbours & wanted) == wanted && (known->differing & (size - 1)) == 0)
            return size;
    }
    return access->size;
}
