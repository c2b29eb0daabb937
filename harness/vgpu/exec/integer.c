/* What integer, bit and predicate instructions compute, for one lane. */
#include <stdlib.h>

#include "vgpu/exec/internal.h"

__extension__ typedef __int128 Wide;
__extension__ typedef unsigned __int128 UnsignedWide;

static Wide widen(uint64_t value, PtxType type) {
    value = extend(value, type);
    return type_is_signed(type) ? (Wide)(int64_t)value : (Wide)value;
}

static uint64_t low_bits(uint64_t value, unsigned count) {
    return count >= 64 ? value : value & (((uint64_t)1 << count) - 1);
}

static uint64_t saturate_32(Wide value) {
    return (uint64_t)MAX_OF(MIN_OF(value, INT32_MAX), INT32_MIN);
}

static bool takes_carry(const Instruction *instruction) {
    return instruction->opcode == OP_ADDC || instruction->opcode == OP_SUBC ||
           instruction->opcode == OP_MADC;
}

static uint64_t add_with_carry(const Instruction *instruction, Inputs *in, uint64_t a, uint64_t b) {
    unsigned bits = type_bits(instruction->type);
    if (instruction->flags & FLAG_SAT)
        return saturate_32(widen(a, instruction->type) + widen(b, instruction->type));
    Wide sum =
        (Wide)low_bits(a, bits) + low_bits(b, bits) + (takes_carry(instruction) && in->carry);
    in->carry = sum >> bits;
    return (uint64_t)sum;
}

static uint64_t add(const Instruction *instruction, Inputs *in) {
    return add_with_carry(instruction, in, in->a, in->b);
}

/* The carry is that of a + ~b + 1, so it is set when nothing was borrowed. */
static uint64_t subtract(const Instruction *instruction, Inputs *in) {
    unsigned bits = type_bits(instruction->type);
    if (instruction->flags & FLAG_SAT)
        return saturate_32(widen(in->a, instruction->type) - widen(in->b, instruction->type));
    Wide difference = (Wide)low_bits(in->a, bits) - low_bits(in->b, bits) -
                      (takes_carry(instruction) && !in->carry);
    in->carry = difference >= 0;
    return (uint64_t)difference;
}

static uint64_t multiply(const Instruction *instruction, Inputs *in) {
    UnsignedWide product = (UnsignedWide)widen(in->a, instruction->type) *
                           (UnsignedWide)widen(in->b, instruction->type);
    return (uint64_t)(instruction->flags & FLAG_HI ? product >> type_bits(instruction->type)
                                                   : product);
}

static uint64_t multiply_add(const Instruction *instruction, Inputs *in) {
    uint64_t product = multiply(instruction, in);
    return instruction->flags & FLAG_WIDE ? product + in->c
                                          : add_with_carry(instruction, in, product, in->c);
}

static uint64_t multiply_24(const Instruction *instruction, Inputs *in) {
    Wide a = widen(in->a << 8, instruction->type) >> 8;
    Wide b = widen(in->b << 8, instruction->type) >> 8;
    uint64_t product = (uint64_t)(instruction->flags & FLAG_HI ? (a * b) >> 16 : a * b);
    return instruction->opcode == OP_MAD24 ? add_with_carry(instruction, in, product, in->c)
                                           : product;
}

static uint64_t sum_of_difference(const Instruction *instruction, Inputs *in) {
    Wide difference = widen(in->a, instruction->type) - widen(in->b, instruction->type);
    return in->c + (uint64_t)(difference < 0 ? -difference : difference);
}

static uint64_t dot_of_bytes(const Instruction *instruction, Inputs *in) {
    uint64_t sum = in->c;
    for (unsigned shift = 0; shift < 32; shift += 8)
        sum += extend(in->a >> shift, type_is_signed(instruction->type) ? TYPE_S8 : TYPE_U8) *
               extend(in->b >> shift, type_is_signed(instruction->source_type) ? TYPE_S8 : TYPE_U8);
    return sum;
}

static uint64_t dot_of_halves(const Instruction *instruction, Inputs *in) {
    uint64_t bytes = instruction->flags & FLAG_HI ? in->b >> 16 : in->b;
    uint64_t sum = in->c;
    for (unsigned i = 0; i < 2; i++)
        sum += extend(in->a >> 16 * i, type_is_signed(instruction->type) ? TYPE_S16 : TYPE_U16) *
               extend(bytes >> 8 * i, type_is_signed(instruction->source_type) ? TYPE_S8 : TYPE_U8);
    return sum;
}

static uint64_t differences_of_pieces(const Instruction *instruction, Inputs *in) {
    unsigned bits = instruction->opcode == OP_VABSDIFF2 ? 16 : 8;
    PtxType piece = (type_is_signed(instruction->source_type) ? TYPE_S8 : TYPE_U8) + bits / 16;
    uint64_t largest = low_bits(UINT64_MAX, bits - (type_is_signed(instruction->type) ? 1 : 0));
    uint64_t result = instruction->mode == MODE_ADD ? in->c : 0;
    for (unsigned at = 0; at < 32; at += bits) {
        uint64_t size =
            (uint64_t)llabs((int64_t)(extend(in->a >> at, piece) - extend(in->b >> at, piece)));
        size = instruction->flags & FLAG_SAT ? MIN_OF(size, largest) : size;
        result += instruction->mode == MODE_ADD ? size : size << at;
    }
    return result;
}

/* Dividing by zero gives all ones, as hardware does. */
static uint64_t divide(const Instruction *instruction, Inputs *in) {
    uint64_t a = extend(in->a, instruction->type);
    uint64_t b = extend(in->b, instruction->type);
    if (b == 0)
        return UINT64_MAX;
    uint64_t quotient = 0;
    if (!type_is_signed(instruction->type))
        quotient = a / b;
    else if (b == UINT64_MAX) /* the host would trap on the least integer divided by -1 */
        quotient = 0 - a;
    else
        quotient = (uint64_t)((int64_t)a / (int64_t)b);
    return instruction->opcode == OP_REM ? a - quotient * b : quotient;
}

static uint64_t negate(const Instruction *instruction, Inputs *in) {
    return instruction->opcode == OP_NEG || widen(in->a, instruction->type) < 0 ? 0 - in->a : in->a;
}

static uint64_t extreme(const Instruction *instruction, Inputs *in) {
    bool is_less = widen(in->a, instruction->type) < widen(in->b, instruction->type);
    uint64_t result = is_less == (instruction->opcode == OP_MIN) ? in->a : in->b;
    return (instruction->flags & FLAG_RELU) && widen(result, instruction->type) < 0 ? 0 : result;
}

static uint64_t logic(const Instruction *instruction, Inputs *in) {
    switch (instruction->opcode) {
    case OP_AND:
        return in->a & in->b;
    case OP_OR:
        return in->a | in->b;
    case OP_XOR:
        return in->a ^ in->b;
    case OP_NOT:
        return ~in->a;
    default:
        return extend(in->a, instruction->type) == 0;
    }
}

static uint64_t logic_by_table(const Instruction *instruction, Inputs *in) {
    (void)instruction;
    uint64_t result = 0;
    for (unsigned row = 0; row < 8; row++)
        if (in->d >> row & 1)
            result |= (row & 4 ? in->a : ~in->a) & (row & 2 ? in->b : ~in->b) &
                      (row & 1 ? in->c : ~in->c);
    return result;
}

static uint64_t shift(const Instruction *instruction, Inputs *in) {
    unsigned amount = MIN_OF((uint32_t)in->b, 64U);
    Wide value = widen(in->a, instruction->type);
    return instruction->opcode == OP_SHL ? (uint64_t)((UnsignedWide)value << amount)
                                         : (uint64_t)(value >> amount);
}

static uint64_t funnel_shift(const Instruction *instruction, Inputs *in) {
    uint32_t amount = (uint32_t)in->c;
    amount = instruction->flags & FLAG_CLAMP ? MIN_OF(amount, 32U) : amount % 32;
    uint64_t pair = in->b << 32 | (uint32_t)in->a;
    return instruction->mode == MODE_LEFT ? pair << amount >> 32 : pair >> amount;
}

static uint64_t count_bits(const Instruction *instruction, Inputs *in) {
    uint64_t value = extend(in->a, instruction->type);
    if (instruction->opcode == OP_POPC)
        return (uint64_t)__builtin_popcountll(value);
    return type_bits(instruction->type) - (value ? 64 - (unsigned)__builtin_clzll(value) : 0);
}

static uint64_t find_top_bit(const Instruction *instruction, Inputs *in) {
    uint64_t value = extend(in->a, instruction->type);
    value = widen(in->a, instruction->type) < 0 ? ~value : value;
    if (value == 0)
        return UINT32_MAX;
    unsigned position = 63 - (unsigned)__builtin_clzll(value);
    return instruction->flags & FLAG_SHIFTAMT ? type_bits(instruction->type) - 1 - position
                                              : position;
}

/* From bit b of a, the cth set bit upwards, or downwards if c is negative. */
static uint64_t find_nth_bit(const Instruction *instruction, Inputs *in) {
    (void)instruction;
    int64_t wanted = (int32_t)in->c;
    uint32_t position = (uint32_t)in->b;
    if (wanted == 0)
        return position < 32 && (in->a >> position & 1) ? position : UINT32_MAX;
    uint32_t step = wanted > 0 ? 1 : UINT32_MAX;
    for (int64_t left = llabs(wanted); position < 32; position += step)
        if ((in->a >> position & 1) && --left == 0)
            return position;
    return UINT32_MAX;
}

static uint64_t reverse_bits(const Instruction *instruction, Inputs *in) {
    uint64_t result = 0;
    for (unsigned i = 0; i < type_bits(instruction->type); i++)
        result = result << 1 | (in->a >> i & 1);
    return result;
}

static uint64_t extract_field(const Instruction *instruction, Inputs *in) {
    unsigned length = MIN_OF((uint8_t)in->c, 64);
    if (length == 0)
        return 0;
    uint64_t field = (uint64_t)(widen(in->a, instruction->type) >> MIN_OF((uint8_t)in->b, 64));
    bool is_negative = type_is_signed(instruction->type) && (field >> (length - 1) & 1);
    return is_negative ? ~low_bits(~field, length) : low_bits(field, length);
}

static uint64_t insert_field(const Instruction *instruction, Inputs *in) {
    unsigned position = (uint8_t)in->c;
    if (position >= type_bits(instruction->type))
        return in->b;
    uint64_t mask = low_bits(UINT64_MAX, (uint8_t)in->d) << position;
    return (in->b & ~mask) | (in->a << position & mask);
}

static unsigned bit_count(const Instruction *instruction, uint64_t count) {
    return instruction->flags & FLAG_CLAMP ? MIN_OF((uint32_t)count, 32U) : count % 32;
}

static uint64_t make_mask(const Instruction *instruction, Inputs *in) {
    return low_bits(UINT64_MAX, bit_count(instruction, in->b)) << bit_count(instruction, in->a);
}

static uint64_t extend_bits(const Instruction *instruction, Inputs *in) {
    return extract_field(instruction, &(Inputs){.a = in->a, .c = bit_count(instruction, in->b)});
}

static uint64_t permute_bytes(const Instruction *instruction, Inputs *in) {
    /* With a mode, c chooses among four fixed selectors. */
    static const uint16_t fixed[][4] = {
        {0x3210, 0x4321, 0x5432, 0x6543}, {0x5670, 0x6701, 0x7012, 0x0123},
        {0x0000, 0x1111, 0x2222, 0x3333}, {0x3210, 0x3211, 0x3222, 0x3333},
        {0x0000, 0x1110, 0x2210, 0x3210}, {0x1010, 0x3232, 0x1010, 0x3232},
    };
    uint64_t selectors =
        instruction->mode >= MODE_F4E ? fixed[instruction->mode - MODE_F4E][in->c % 4] : in->c;
    uint64_t pair = in->b << 32 | (uint32_t)in->a;
    uint64_t result = 0;
    for (unsigned i = 0; i < 4; i++) {
        uint64_t selector = selectors >> (4 * i);
        uint64_t byte = pair >> (8 * (selector & 7)) & 0xff;
        result |= (selector & 8 ? (byte >> 7) * 0xff : byte) << (8 * i);
    }
    return result;
}

Semantics integer_semantics(Opcode opcode) {
    static const Semantics table[OP_COUNT] = {
        [OP_ADD] = add,
        [OP_ADDC] = add,
        [OP_SUB] = subtract,
        [OP_SUBC] = subtract,
        [OP_MUL] = multiply,
        [OP_MAD] = multiply_add,
        [OP_MADC] = multiply_add,
        [OP_MUL24] = multiply_24,
        [OP_MAD24] = multiply_24,
        [OP_SAD] = sum_of_difference,
        [OP_DP4A] = dot_of_bytes,
        [OP_DP2A] = dot_of_halves,
        [OP_VABSDIFF2] = differences_of_pieces,
        [OP_VABSDIFF4] = differences_of_pieces,
        [OP_BMSK] = make_mask,
        [OP_SZEXT] = extend_bits,
        [OP_DIV] = divide,
        [OP_REM] = divide,
        [OP_ABS] = negate,
        [OP_NEG] = negate,
        [OP_MIN] = extreme,
        [OP_MAX] = extreme,
        [OP_AND] = logic,
        [OP_OR] = logic,
        [OP_XOR] = logic,
        [OP_NOT] = logic,
        [OP_CNOT] = logic,
        [OP_LOP3] = logic_by_table,
        [OP_SHL] = shift,
        [OP_SHR] = shift,
        [OP_SHF] = funnel_shift,
        [OP_POPC] = count_bits,
        [OP_CLZ] = count_bits,
        [OP_BFIND] = find_top_bit,
        [OP_BREV] = reverse_bits,
        [OP_BFE] = extract_field,
        [OP_BFI] = insert_field,
        [OP_PRMT] = permute_bytes,
        [OP_FNS] = find_nth_bit,
    };
    return table[opcode];
}
