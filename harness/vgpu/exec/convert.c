/* What moves, comparisons, selections and conversions compute, for one lane and any type. */
#include <math.h>

#include "vgpu/exec/internal.h"

static unsigned relation_of(PtxType type, uint32_t flags, uint64_t a, uint64_t b) {
    if (type_is_float(type)) {
        double x = float_from_bits(a, type, flags);
        double y = float_from_bits(b, type, flags);
        if (isunordered(x, y))
            return RELATION_UNORDERED;
        if (x == y)
            return RELATION_EQUAL;
        return x < y ? RELATION_LESS : RELATION_GREATER;
    }
    uint64_t bias = type_is_signed(type) ? (uint64_t)1 << 63 : 0;
    a = extend(a, type) ^ bias;
    b = extend(b, type) ^ bias;
    if (a == b)
        return RELATION_EQUAL;
    return a < b ? RELATION_LESS : RELATION_GREATER;
}

static bool compare_values(const Instruction *instruction, PtxType type, uint64_t a, uint64_t b) {
    return instruction->relations & relation_of(type, instruction->flags, a, b);
}

static bool combine(const Instruction *instruction, bool holds, bool other) {
    switch (instruction->mode) {
    case MODE_AND:
        return holds && other;
    case MODE_OR:
        return holds || other;
    case MODE_XOR:
        return holds != other;
    default:
        return holds;
    }
}

/* Bit 0 is the first result, and bit 1 the second of a pair. */
static uint64_t set_predicate(const Instruction *instruction, Inputs *in) {
    bool holds = compare_values(instruction, instruction->type, in->a, in->b);
    return (combine(instruction, holds, in->c & 1) ? 1U : 0U) |
           (combine(instruction, !holds, in->c & 1) ? 2U : 0U);
}

static uint64_t set_number(const Instruction *instruction, Inputs *in) {
    bool holds = compare_values(instruction, instruction->source_type, in->a, in->b);
    if (!combine(instruction, holds, in->c & 1))
        return 0;
    return type_is_float(instruction->type) ? float_to_bits(1, instruction->type, 0) : UINT64_MAX;
}

static uint64_t select_value(const Instruction *instruction, Inputs *in) {
    if (instruction->opcode == OP_SELP)
        return in->c & 1 ? in->a : in->b;
    unsigned relation = relation_of(instruction->source_type, instruction->flags, in->c, 0);
    return relation & (RELATION_EQUAL | RELATION_GREATER) ? in->a : in->b;
}

static uint64_t move(const Instruction *instruction, Inputs *in) {
    (void)instruction;
    return in->a;
}

static uint64_t pack(const Instruction *instruction, Inputs *in) {
    const uint64_t pieces[] = {in->a, in->b, in->c, in->d};
    unsigned bits = type_bits(instruction->type) / instruction->vector;
    uint64_t result = 0;
    for (unsigned i = 0; i < instruction->vector; i++)
        result |= (pieces[i] & (((uint64_t)1 << bits) - 1)) << (i * bits);
    return result;
}

static uint64_t largest_of(PtxType type) {
    return UINT64_MAX >> (64 - type_bits(type) + (type_is_signed(type) ? 1 : 0));
}

static uint64_t float_to_integer(double value, PtxType from, PtxType to) {
    uint64_t largest = largest_of(to);
    if (isnan(value))
        return from == TYPE_F64 || type_bits(to) == 64 ? (uint64_t)1 << (type_bits(to) - 1) : 0;
    double limit = ldexp(1, (int)type_bits(to) - (type_is_signed(to) ? 1 : 0));
    if (value >= limit)
        return largest;
    if (!type_is_signed(to))
        return value > 0 ? (uint64_t)value : 0;
    return value <= -limit ? ~largest : (uint64_t)(int64_t)value;
}

/* Straight to the type that is wanted: through a double, a long integer would round twice. */
static double integer_to_float(uint64_t value, PtxType from, PtxType to) {
    /* A narrower float can tell only whether any of the bits that a double would lose is set. */
    uint64_t size = type_is_signed(from) && (int64_t)value < 0 ? 0 - value : value;
    if (to > TYPE_F64 && size >> 53 && value % (1 << 11) != 0)
        value = (value >> 11 | 1) << 11;
    if (type_is_signed(from))
        return to == TYPE_F32 ? (float)(int64_t)value : (double)(int64_t)value;
    if (value == 0) /* x86's unsigned conversion gives -0 when rounding down */
        return 0;
    return to == TYPE_F32 ? (float)value : (double)value;
}

static uint64_t saturate(uint64_t value, PtxType from, PtxType to) {
    uint64_t largest = largest_of(to);
    if (type_is_signed(from) && (int64_t)value < 0)
        return type_is_signed(to) ? MAX_OF(value, ~largest) : 0;
    return MIN_OF(value, largest);
}

/* cvt.pack: a and b, saturated, with a above b and the low bits of c above them. */
static uint64_t convert_and_pack(const Instruction *instruction, const Inputs *in) {
    unsigned bits = MIN_OF(type_bits(instruction->type), 16U);
    uint64_t mask = (1U << bits) - 1;
    uint64_t a = saturate(extend(in->a, TYPE_S32), TYPE_S32, instruction->type) & mask;
    uint64_t b = saturate(extend(in->b, TYPE_S32), TYPE_S32, instruction->type) & mask;
    return (in->c << bits | a) << bits | b;
}

/* cvt.rna.tf32.f32, which only adds to a float's bits. */
static uint64_t round_away_to_tf32(uint32_t bits, uint32_t flags) {
    const uint32_t kept = 0xffffe000;
    const uint32_t infinity = 0x7f800000;
    if ((bits & infinity) != infinity)
        bits += ~kept / 2 + 1;
    bits &= kept;
    bool is_too_large = (flags & FLAG_FINITE) && (bits & infinity) == infinity;
    return is_too_large ? bits - (~kept + 1) : bits;
}

static uint64_t convert(const Instruction *instruction, Inputs *in) {
    PtxType from = instruction->source_type;
    PtxType to = instruction->type;
    uint32_t flags = instruction->flags;
    if (instruction->mode == MODE_PACK)
        return convert_and_pack(instruction, in);
    if (instruction->rounding == ROUND_NEAREST_AWAY)
        return round_away_to_tf32((uint32_t)in->a, flags);
    if (from == TYPE_F64 && (to == TYPE_F16 || to == TYPE_BF16) && isnan(F64_of_bits(in->a)) &&
        !(flags & FLAG_SAT))
        return narrow_nan_of_double(in->a, to);
    if (type_is_float(from)) {
        /* Here `.ftz` is about floats alone. */
        double value = float_from_bits(in->a, from, from == TYPE_F32 ? flags : 0);
        if (to != TYPE_F32)
            flags &= ~(uint32_t)FLAG_FTZ;
        if (flags & FLAG_INTEGRAL)
            value = nearbyint(value);
        return type_is_float(to) ? float_to_bits(value, to, flags)
                                 : extend(float_to_integer(value, from, to), to);
    }
    uint64_t value = extend(in->a, from);
    if (type_is_float(to))
        return float_to_bits(integer_to_float(value, from, to), to, flags);
    return extend(flags & FLAG_SAT ? saturate(value, from, to) : value, to);
}

static uint64_t convert_address(const Instruction *instruction, Inputs *in) {
    uint64_t origin = window_origin(instruction->space);
    return instruction->flags & FLAG_TO ? in->a - origin : in->a + origin;
}

static uint64_t is_in_space(const Instruction *instruction, Inputs *in) {
    return instruction->space ==
           (address_is_constant(in->a) ? SPACE_CONST : space_of_address(in->a));
}

Semantics any_type_semantics(Opcode opcode) {
    static const Semantics table[OP_COUNT] = {
        [OP_SETP] = set_predicate,
        [OP_SET] = set_number,
        [OP_SELP] = select_value,
        [OP_SLCT] = select_value,
        [OP_MOV] = move,
        [OP_PACK] = pack,
        [OP_CVT] = convert,
        [OP_CVTA] = convert_address,
        [OP_ISSPACEP] = is_in_space,
    };
    return table[opcode];
}
