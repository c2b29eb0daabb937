/* Handlers for the commonest forms, as loops over all lanes that the compiler turns into vector
 * instructions. Each must give what the general handler gives. The file is compiled once for
 * every instruction set, and FAST_FORMS names that copy's table. */
#include <math.h>

#include "vgpu/exec/internal.h"

#ifndef FAST_FORMS
#define FAST_FORMS fast_forms_portable
#endif

/* Registers are read under whichever type the instruction has. */
typedef uint32_t __attribute__((may_alias)) U32;
typedef uint64_t __attribute__((may_alias)) U64;
typedef int32_t __attribute__((may_alias)) S32;
typedef int64_t __attribute__((may_alias)) S64;
typedef float __attribute__((may_alias)) F32;
typedef double __attribute__((may_alias)) F64;

#define FOUR_BITS(n) 1U << (n), 2U << (n), 4U << (n), 8U << (n)
static const uint32_t lane_bit[WARP_SIZE] = {FOUR_BITS(0),  FOUR_BITS(4),  FOUR_BITS(8),
                                             FOUR_BITS(12), FOUR_BITS(16), FOUR_BITS(20),
                                             FOUR_BITS(24), FOUR_BITS(28)};

static inline uint32_t of_float(float value) {
    uint32_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    return isnan(value) ? FLOAT_NAN : bits;
}

static inline void set_predicate(Warp *warp, Operand result, uint32_t lanes, uint32_t bits) {
    U32 *predicate = operand_values(warp, result);
    *predicate = (*predicate & ~lanes) | (bits & lanes);
}

/* Macro arguments that are types cannot be put in parentheses. */
/* NOLINTBEGIN(bugprone-macro-parentheses) */

/* An operand that the instruction lacks is offset 0 of the registers, which is safe to name. */
#define SOURCE(Type, name, number)                                                                 \
    const Type *name __attribute__((unused)) = operand_values(warp, instruction->operands[number])

#define ELEMENTWISE(name, Result, A, B, C, expression)                                             \
    static void name(Warp *warp, const Instruction *instruction, uint32_t lanes) {                 \
        SOURCE(A, a, 1);                                                                           \
        SOURCE(B, b, 2);                                                                           \
        SOURCE(C, c, 3);                                                                           \
        Result *d = operand_values(warp, instruction->operands[0]);                                \
        Result results[WARP_SIZE];                                                                 \
        FOR_ALL_LANES(i)                                                                           \
            results[i] = (Result)(expression);                                                     \
        if (lanes != ALL_LANES)                                                                    \
            FOR_ALL_LANES(i)                                                                       \
                results[i] = lanes & lane_bit[i] ? results[i] : d[i];                              \
        FOR_ALL_LANES(i)                                                                           \
            d[i] = results[i];                                                                     \
    }

#define SAME(name, Result, Type, expression) ELEMENTWISE(name, Result, Type, Type, Type, expression)

#define COMPARISON(name, Type)                                                                     \
    static void name(Warp *warp, const Instruction *instruction, uint32_t lanes) {                 \
        SOURCE(Type, a, 1);                                                                        \
        SOURCE(Type, b, 2);                                                                        \
        uint32_t less = 0, equal = 0, greater = 0;                                                 \
        FOR_ALL_LANES(i) {                                                                         \
            less |= lane_bit[i] & (a[i] < b[i] ? ALL_LANES : 0);                                   \
            equal |= lane_bit[i] & (a[i] == b[i] ? ALL_LANES : 0);                                 \
            greater |= lane_bit[i] & (a[i] > b[i] ? ALL_LANES : 0);                                \
        }                                                                                          \
        set_predicate(warp, instruction->operands[0], lanes,                                       \
                      in_relation(instruction->relations, less, equal, greater));                  \
    }

#define LOGIC(name, expression)                                                                    \
    static void name(Warp *warp, const Instruction *instruction, uint32_t lanes) {                 \
        uint32_t a = operand_predicate(warp, instruction->operands[1]);                            \
        uint32_t b __attribute__((unused)) = operand_predicate(warp, instruction->operands[2]);    \
        set_predicate(warp, instruction->operands[0], lanes, expression);                          \
    }

#define CHOSEN ((*c ^ (instruction->operands[3].negated ? ALL_LANES : 0)) & lane_bit[i])

/* NOLINTEND(bugprone-macro-parentheses) */

static inline uint32_t in_relation(unsigned relations, uint32_t less, uint32_t equal,
                                   uint32_t greater) {
    return (relations & RELATION_LESS ? less : 0) | (relations & RELATION_EQUAL ? equal : 0) |
           (relations & RELATION_GREATER ? greater : 0) |
           (relations & RELATION_UNORDERED ? ~(less | equal | greater) : 0);
}

/* clang-format off */
SAME(mov_32, U32, U32, a[i])
SAME(mov_64, U64, U64, a[i])
SAME(add_32, U32, U32, a[i] + b[i])
SAME(add_64, U64, U64, a[i] + b[i])
SAME(sub_32, U32, U32, a[i] - b[i])
SAME(sub_64, U64, U64, a[i] - b[i])
SAME(mul_32, U32, U32, a[i] * b[i])
SAME(mul_64, U64, U64, a[i] * b[i])
SAME(mad_32, U32, U32, a[i] * b[i] + c[i])
SAME(mad_64, U64, U64, a[i] * b[i] + c[i])
SAME(neg_32, U32, U32, 0 - a[i])
SAME(mul_wide_u32, U64, U32, (uint64_t)a[i] * b[i])
SAME(mul_wide_s32, U64, S32, (int64_t)a[i] * b[i])
SAME(mul_hi_u32, U32, U32, (uint64_t)a[i] * b[i] >> 32)
SAME(mul_hi_s32, U32, S32, (int64_t)a[i] * b[i] >> 32)
SAME(min_s32, U32, S32, MIN_OF(a[i], b[i]))
SAME(max_s32, U32, S32, MAX_OF(a[i], b[i]))
SAME(min_u32, U32, U32, MIN_OF(a[i], b[i]))
SAME(max_u32, U32, U32, MAX_OF(a[i], b[i]))
SAME(and_32, U32, U32, a[i] & b[i])
SAME(and_64, U64, U64, a[i] & b[i])
SAME(or_32, U32, U32, a[i] | b[i])
SAME(or_64, U64, U64, a[i] | b[i])
SAME(xor_32, U32, U32, a[i] ^ b[i])
SAME(not_32, U32, U32, ~a[i])
SAME(not_64, U64, U64, ~a[i])
SAME(shl_32, U32, U32, b[i] < 32 ? a[i] << (b[i] & 31) : 0)
SAME(shr_u32, U32, U32, b[i] < 32 ? a[i] >> (b[i] & 31) : 0)
ELEMENTWISE(shr_s32, U32, S32, U32, U32, a[i] >> MIN_OF(b[i], 31))
ELEMENTWISE(shl_64, U64, U64, U32, U32, b[i] < 64 ? a[i] << (b[i] & 63) : 0)
ELEMENTWISE(shr_u64, U64, U64, U32, U32, b[i] < 64 ? a[i] >> (b[i] & 63) : 0)
ELEMENTWISE(selp_32, U32, U32, U32, U32, CHOSEN ? a[i] : b[i])
ELEMENTWISE(selp_64, U64, U64, U64, U32, CHOSEN ? a[i] : b[i])
SAME(widen_u32, U64, U32, a[i])
SAME(widen_s32, U64, S32, (int64_t)a[i])
SAME(narrow_64, U32, U64, a[i])
SAME(to_generic, U64, U64, a[i] + window_origin(instruction->space))
SAME(from_generic, U64, U64, a[i] - window_origin(instruction->space))
SAME(add_f32, U32, F32, of_float(a[i] + b[i]))
SAME(sub_f32, U32, F32, of_float(a[i] - b[i]))
SAME(mul_f32, U32, F32, of_float(a[i] * b[i]))
SAME(div_f32, U32, F32, of_float(a[i] / b[i]))
SAME(fma_f32, U32, F32, of_float(fmaf(a[i], b[i], c[i])))
SAME(sqrt_f32, U32, F32, of_float(sqrtf(a[i])))
SAME(rcp_f32, U32, F32, of_float(1 / a[i]))
SAME(abs_f32, U32, U32, a[i] & INT32_MAX)
SAME(neg_f32, U32, U32, a[i] ^ 1U << 31)
SAME(min_f32, U32, F32, of_float(isnan(b[i]) || a[i] < b[i] || (a[i] == b[i] && signbit(a[i])) ? a[i] : b[i]))
SAME(max_f32, U32, F32, of_float(isnan(b[i]) || a[i] > b[i] || (a[i] == b[i] && !signbit(a[i])) ? a[i] : b[i]))
SAME(div_u32, U32, U32, b[i] ? a[i] / b[i] : UINT32_MAX)
SAME(rem_u32, U32, U32, b[i] ? a[i] % b[i] : UINT32_MAX)
SAME(div_s32, U32, S32, b[i] ? (int64_t)a[i] / b[i] : -1)
SAME(rem_s32, U32, S32, b[i] ? (int64_t)a[i] % b[i] : -1)
SAME(xor_64, U64, U64, a[i] ^ b[i])
SAME(div_f64, U64, F64, double_result(a[i] / b[i], a[i], b[i], 0))
SAME(u32_to_f32, U32, U32, of_float((float)a[i]))
SAME(s32_to_f64, U64, S32, double_bits(a[i]))
SAME(add_f64, U64, F64, double_result(a[i] + b[i], a[i], b[i], 0))
SAME(sub_f64, U64, F64, double_result(a[i] - b[i], a[i], b[i], 0))
SAME(mul_f64, U64, F64, double_result(a[i] * b[i], a[i], b[i], 0))
SAME(fma_f64, U64, F64, double_result(fma(a[i], b[i], c[i]), a[i], b[i], c[i]))
SAME(s32_to_f32, U32, S32, of_float((float)a[i]))
SAME(f32_to_f64, U64, F32, double_bits(a[i]))
SAME(f64_to_f32, U32, F64, of_float((float)a[i]))
COMPARISON(compare_u32, U32)
COMPARISON(compare_s32, S32)
COMPARISON(compare_u64, U64)
COMPARISON(compare_s64, S64)
COMPARISON(compare_f32, F32)
COMPARISON(compare_f64, F64)
LOGIC(mov_pred, a)
LOGIC(not_pred, ~a)
LOGIC(and_pred, a & b)
LOGIC(or_pred, a | b)
LOGIC(xor_pred, a ^ b)

#define FORM(opcode, type, flags, widths, run) {OP_##opcode, TYPE_##type, TYPE_NONE, false, flags, widths, run}
#define ANY_SIGN(opcode, type, flags, widths, run) {OP_##opcode, TYPE_##type, TYPE_NONE, true, flags, widths, run}
#define CONVERSION(to, from, widths, run) {OP_CVT, TYPE_##to, TYPE_##from, true, 0, widths, run}

const FastForm FAST_FORMS[] = {
    ANY_SIGN(MOV, U32, 0, "44", mov_32),          ANY_SIGN(MOV, U64, 0, "88", mov_64),
    FORM(MOV, F32, 0, "44", mov_32),              FORM(MOV, F64, 0, "88", mov_64),
    ANY_SIGN(ADD, U32, 0, "444", add_32),         ANY_SIGN(ADD, U64, 0, "888", add_64),
    ANY_SIGN(SUB, U32, 0, "444", sub_32),         ANY_SIGN(SUB, U64, 0, "888", sub_64),
    ANY_SIGN(MUL, U32, FLAG_LO, "444", mul_32),   ANY_SIGN(MUL, U64, FLAG_LO, "888", mul_64),
    ANY_SIGN(MAD, U32, FLAG_LO, "4444", mad_32),  ANY_SIGN(MAD, U64, FLAG_LO, "8888", mad_64),
    FORM(MUL, U32, FLAG_WIDE, "844", mul_wide_u32), FORM(MUL, S32, FLAG_WIDE, "844", mul_wide_s32),
    FORM(MUL, U32, FLAG_HI, "444", mul_hi_u32),   FORM(MUL, S32, FLAG_HI, "444", mul_hi_s32),
    FORM(MIN, S32, 0, "444", min_s32),            FORM(MAX, S32, 0, "444", max_s32),
    FORM(MIN, U32, 0, "444", min_u32),            FORM(MAX, U32, 0, "444", max_u32),
    FORM(AND, U32, 0, "444", and_32),             FORM(AND, U64, 0, "888", and_64),
    FORM(OR, U32, 0, "444", or_32),               FORM(OR, U64, 0, "888", or_64),
    FORM(NOT, U32, 0, "44", not_32),              FORM(NOT, U64, 0, "88", not_64),
    FORM(XOR, U32, 0, "444", xor_32),             FORM(NEG, S32, 0, "44", neg_32),
    FORM(SHL, U32, 0, "444", shl_32),             FORM(SHL, U64, 0, "884", shl_64),
    FORM(SHR, U32, 0, "444", shr_u32),            FORM(SHR, U64, 0, "884", shr_u64),
    FORM(SHR, S32, 0, "444", shr_s32),
    ANY_SIGN(SELP, U32, 0, "444p", selp_32),      ANY_SIGN(SELP, U64, 0, "888p", selp_64),
    FORM(SELP, F32, 0, "444p", selp_32),          FORM(SELP, F64, 0, "888p", selp_64),
    CONVERSION(U64, U32, "84", widen_u32),        CONVERSION(U64, S32, "84", widen_s32),
    CONVERSION(U32, U64, "48", narrow_64),        CONVERSION(F32, S32, "44", s32_to_f32),
    CONVERSION(F64, F32, "84", f32_to_f64),       CONVERSION(F32, F64, "48", f64_to_f32),
    FORM(CVTA, U64, 0, "88", to_generic),         FORM(CVTA, U64, FLAG_TO, "88", from_generic),
    FORM(ADD, F32, 0, "444", add_f32),            FORM(ADD, F64, 0, "888", add_f64),
    FORM(SUB, F32, 0, "444", sub_f32),            FORM(SUB, F64, 0, "888", sub_f64),
    FORM(MUL, F32, 0, "444", mul_f32),            FORM(MUL, F64, 0, "888", mul_f64),
    FORM(FMA, F32, 0, "4444", fma_f32),           FORM(FMA, F64, 0, "8888", fma_f64),
    FORM(DIV, F32, 0, "444", div_f32),            FORM(DIV, F64, 0, "888", div_f64),
    FORM(SQRT, F32, 0, "44", sqrt_f32),           FORM(RCP, F32, 0, "44", rcp_f32),
    FORM(ABS, F32, 0, "44", abs_f32),             FORM(NEG, F32, 0, "44", neg_f32),
    FORM(MIN, F32, 0, "444", min_f32),            FORM(MAX, F32, 0, "444", max_f32),
    FORM(DIV, U32, 0, "444", div_u32),            FORM(REM, U32, 0, "444", rem_u32),
    FORM(DIV, S32, 0, "444", div_s32),            FORM(REM, S32, 0, "444", rem_s32),
    CONVERSION(F32, U32, "44", u32_to_f32),       CONVERSION(F64, S32, "84", s32_to_f64),
    FORM(XOR, U64, 0, "888", xor_64),
    FORM(SETP, U32, 0, "p44", compare_u32),       FORM(SETP, U64, 0, "p88", compare_u64),
    FORM(SETP, S32, 0, "p44", compare_s32),       FORM(SETP, S64, 0, "p88", compare_s64),
    FORM(SETP, F32, 0, "p44", compare_f32),       FORM(SETP, F64, 0, "p88", compare_f64),
    FORM(MOV, PRED, 0, "pp", mov_pred),           FORM(NOT, PRED, 0, "pp", not_pred),
    FORM(AND, PRED, 0, "ppp", and_pred),          FORM(OR, PRED, 0, "ppp", or_pred),
    FORM(XOR, PRED, 0, "ppp", xor_pred),
    {0},
};
/* clang-format on */
