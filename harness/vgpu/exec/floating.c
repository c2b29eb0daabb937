/* What floating-point instructions compute, for one lane. The caller has set the rounding mode.
 * Floats are worked on as doubles: for these operations, rounding twice gives the same result.
 * Approximate instructions get the exact answer, which is within their promised error. */
#include <float.h>
#include <math.h>

#include "vgpu/exec/internal.h"

static double flush(double value, PtxType type, uint32_t flags) {
    bool is_flushed = type != TYPE_F64 && (flags & FLAG_FTZ) &&
                      fabs(value) < (type == TYPE_F16 ? 0x1p-14 : FLT_MIN);
    return is_flushed ? copysign(0, value) : value;
}

double float_from_bits(uint64_t bits, PtxType type, uint32_t flags) {
    if (type >= TYPE_F16)
        return flush(narrow_from_bits(bits, type), type, flags);
    double wide = 0;
    float narrow = 0;
    uint32_t low = (uint32_t)bits;
    memcpy(&wide, &bits, sizeof wide);
    memcpy(&narrow, &low, sizeof narrow);
    return flush(type == TYPE_F32 ? narrow : wide, type, flags);
}

/* Floats have one NaN, as on hardware; a double keeps its own. */
uint64_t float_to_bits(double value, PtxType type, uint32_t flags) {
    if (flags & FLAG_SAT)
        value = value > 0 ? fmin(value, 1) : 0;
    if ((flags & FLAG_RELU) && value <= 0)
        value = 0;
    if (type >= TYPE_F16) {
        uint32_t bits = narrow_to_bits(value, type, flags);
        return flags & FLAG_FTZ ? narrow_to_bits(float_from_bits(bits, type, flags), type, 0)
                                : bits;
    }
    if (isnan(value) && type == TYPE_F32)
        return FLOAT_NAN;
    if (type == TYPE_F64)
        return bits_of_F64(value);
    float narrow = (float)flush((float)value, type, flags);
    uint32_t bits = 0;
    memcpy(&bits, &narrow, sizeof bits);
    return bits;
}

/* Unlike fmin and fmax, this is sure to put -0 below +0. */
static double extreme(double a, double b, bool wants_less) {
    if (isnan(a) || isnan(b))
        return isnan(a) ? b : a;
    bool is_less = a < b || (a == b && signbit(a));
    return is_less == wants_less ? a : b;
}

static double min_or_max(const Instruction *instruction, double a, double b) {
    bool wants_less = instruction->opcode == OP_MIN;
    if ((instruction->flags & FLAG_KEEPS_NAN) && isunordered(a, b))
        return NAN;
    if (instruction->mode == MODE_XOR)
        return copysign(extreme(fabs(a), fabs(b), wants_less), copysign(1, a) * copysign(1, b));
    return extreme(a, b, wants_less);
}

/* A bfloat16's terms may lie further apart than a double reaches. What the sum then loses is kept
 * in its last bit, so that it can still break a tie. */
static double fma_rounded_to_odd(double a, double b, double c) {
    double product = a * b;
    double sum = product + c;
    double from_c = sum - product;
    double error = (product - (sum - from_c)) + (c - from_c);
    if (!isfinite(sum) || error == 0 || (bits_of_F64(sum) & 1))
        return sum;
    return nextafter(sum, copysign(INFINITY, error));
}

static double evaluate(const Instruction *instruction, double a, double b, double c) {
    switch (instruction->opcode) {
    case OP_ADD:
        return a + b;
    case OP_SUB:
        return a - b;
    case OP_MUL:
        return a * b;
    case OP_DIV:
        return a / b;
    case OP_MIN:
    case OP_MAX:
        return min_or_max(instruction, a, b);
    case OP_RCP:
        return 1 / a;
    case OP_SQRT:
        return sqrt(a);
    case OP_RSQRT:
        return 1 / sqrt(a);
    case OP_SIN:
        return sin(a);
    case OP_COS:
        return cos(a);
    case OP_TANH:
        return hyperbolic_tangent((float)a);
    case OP_LG2:
        return logarithm_to_base_two((float)a);
    case OP_EX2:
        return two_to_the((float)a);
    default:
        if (instruction->type == TYPE_BF16)
            return fma_rounded_to_odd(a, b, c);
        return instruction->type == TYPE_F32 ? fmaf((float)a, (float)b, (float)c) : fma(a, b, c);
    }
}

static uint64_t arithmetic(const Instruction *instruction, Inputs *in) {
    PtxType type = instruction->type;
    uint32_t flags = instruction->flags;
    double a = float_from_bits(in->a, type, flags);
    double b = float_from_bits(in->b, type, flags);
    double c = float_from_bits(in->c, type, flags);
    double result = evaluate(instruction, a, b, c);
    return type == TYPE_F64 && !(flags & FLAG_SAT) ? double_result(result, a, b, c)
                                                   : float_to_bits(result, type, flags);
}

static uint64_t change_sign(const Instruction *instruction, Inputs *in) {
    PtxType type = instruction->type;
    uint64_t sign = (uint64_t)1 << (type_bits(type) - 1);
    if (instruction->opcode == OP_COPYSIGN)
        return (in->a & sign) | (in->b & ~sign);
    uint64_t bits = float_from_bits(in->a, type, instruction->flags) == 0 ? in->a & sign : in->a;
    return instruction->opcode == OP_NEG ? bits ^ sign : bits & ~sign;
}

static bool is_of_class(const Instruction *instruction, double size) {
    bool is_subnormal = size > 0 && size < (instruction->type == TYPE_F32 ? FLT_MIN : DBL_MIN);
    switch (instruction->mode) {
    case MODE_FINITE:
        return isfinite(size) != 0;
    case MODE_INFINITE:
        return isinf(size) != 0;
    case MODE_NUMBER:
        return !isnan(size);
    case MODE_NOT_A_NUMBER:
        return isnan(size) != 0;
    case MODE_SUBNORMAL:
        return is_subnormal;
    default: /* PTX counts zero as normal */
        return isfinite(size) && !is_subnormal;
    }
}

static uint64_t classify(const Instruction *instruction, Inputs *in) {
    return is_of_class(instruction, fabs(float_from_bits(in->a, instruction->type, 0)));
}

Semantics floating_semantics(Opcode opcode) {
    static const Semantics table[OP_COUNT] = {
        [OP_ADD] = arithmetic,       [OP_SUB] = arithmetic,  [OP_MUL] = arithmetic,
        [OP_DIV] = arithmetic,       [OP_MIN] = arithmetic,  [OP_MAX] = arithmetic,
        [OP_RCP] = arithmetic,       [OP_SQRT] = arithmetic, [OP_RSQRT] = arithmetic,
        [OP_SIN] = arithmetic,       [OP_COS] = arithmetic,  [OP_TANH] = arithmetic,
        [OP_LG2] = arithmetic,       [OP_EX2] = arithmetic,  [OP_FMA] = arithmetic,
        [OP_MAD] = arithmetic,       [OP_ABS] = change_sign, [OP_NEG] = change_sign,
        [OP_COPYSIGN] = change_sign, [OP_TESTP] = classify,
    };
    return table[opcode];
}
