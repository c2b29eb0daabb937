/* The types and functions that forms.inc is written with. Whoever includes this defines SHARED, to
 * compile the text or to quote it for the translator, so it can use no header and no other macro.
 * The functions have no branches that a compiler could not turn into vector selections. */

/* clang-format off */
SHARED(
typedef __UINT32_TYPE__ U32;
typedef __UINT64_TYPE__ U64;
typedef __INT32_TYPE__ S32;
typedef __INT64_TYPE__ S64;
typedef float F32;
typedef double F64;
typedef U32 PRED; /* all ones or all zeros */

static const U32 lane_bit[32] __attribute__((unused, aligned(32))) = {
    0x1, 0x2, 0x4, 0x8, 0x10, 0x20, 0x40, 0x80, 0x100, 0x200, 0x400, 0x800, 0x1000, 0x2000, 0x4000,
    0x8000, 0x10000, 0x20000, 0x40000, 0x80000, 0x100000, 0x200000, 0x400000, 0x800000, 0x1000000,
    0x2000000, 0x4000000, 0x8000000, 0x10000000, 0x20000000, 0x40000000, 0x80000000};

static inline U32 bits_of_F32(F32 value) { union { F32 from; U32 to; } both = {value}; return both.to; }
static inline U64 bits_of_F64(F64 value) { union { F64 from; U64 to; } both = {value}; return both.to; }
static inline F32 F32_of_bits(U32 bits) { union { U32 from; F32 to; } both = {bits}; return both.to; }
static inline F64 F64_of_bits(U64 bits) { union { U64 from; F64 to; } both = {bits}; return both.to; }

/* Floats have one NaN, as on hardware. */
static inline U32 float_result(F32 value) { return value != value ? 0x7fffffffU : bits_of_F32(value); }

/* An operand's NaN is passed on, and a new one is negative, whatever the host's processor does. */
static inline U64 double_result(F64 result, F64 a, F64 b, F64 c) {
    U64 nan = c != c ? bits_of_F64(c) : 0xfff8000000000000U;
    nan = b != b ? bits_of_F64(b) : nan;
    nan = a != a ? bits_of_F64(a) : nan;
    return result != result ? nan | 0x7ff8000000000000U : bits_of_F64(result);
}

static inline F32 flushed(F32 value) {
    U32 bits = bits_of_F32(value);
    return F32_of_bits(bits & 0x7f800000U ? bits : bits & 0x80000000U);
}

static inline F32 lesser(F32 a, F32 b) {
    F32 tie = F32_of_bits(bits_of_F32(a) | bits_of_F32(b));
    F32 other = a == b ? tie : b;
    return (b != b) | (a < b) ? a : other;
}

static inline F32 greater(F32 a, F32 b) {
    F32 tie = F32_of_bits(bits_of_F32(a) & bits_of_F32(b));
    F32 other = a == b ? tie : b;
    return (b != b) | (a > b) ? a : other;
}

static inline F32 clamped_to_unit(F32 a) {
    F32 low = a > 0 ? a : 0;
    return low < 1 ? low : 1;
}

static inline S32 truncated(F32 a) {
    S32 inside = (S32)(__builtin_fabsf(a) < 0x1p31F ? a : 0);
    S32 not_below = a <= -0x1p31F ? -0x7fffffff - 1 : inside;
    return a >= 0x1p31F ? 0x7fffffff : not_below;
}
)

SHARED(
static inline S32 signed_16(U32 a) { return (S32)(a << 16) >> 16; }
static inline U32 shifted_left(U32 a, U32 by) { return (a << (by & 31)) & (by < 32 ? ~0U : 0); }
static inline U32 shifted_right(U32 a, U32 by) { return (a >> (by & 31)) & (by < 32 ? ~0U : 0); }

static inline U64 shifted_right_signed(U64 a, U64 by) {
    U64 sign = 0 - (a >> 63);
    return ((a ^ sign) >> (by < 63 ? by : 63)) ^ sign;
}

/* A double holds the quotient of two 32-bit integers closely enough to truncate it, and processors
 * divide doubles as vectors. */
static inline U32 quotient_U32(U32 a, U32 b) {
    F64 whole = ((F64)(S32)(a ^ 0x80000000U) + 0x1p31) / ((F64)(S32)((b < 2 ? 2 : b) ^ 0x80000000U) + 0x1p31);
    return b < 2 ? a | (b - 1) : (U32)(S32)whole;
}

static inline U32 quotient_S32(S32 a, S32 b) {
    U32 is_special = (U32)b + 1 < 2 ? ~0U : 0; /* by 0 or by -1 */
    U32 whole = (U32)(S32)((F64)a / (F64)(S32)(((U32)b & ~is_special) | (1 & is_special)));
    return (whole & ~is_special) | (((0 - (U32)a) | ~(U32)b) & is_special);
}

static inline U64 quotient_S64(S64 a, S64 b) {
    if (b == 0)
        return ~(U64)0;
    return b == -1 ? 0 - (U64)a : (U64)(a / b);
}

/* Three bits of the selector choose among the bytes of b:a, and a fourth asks for its sign. */
static inline U32 byte_of(U32 a, U32 b, U32 selector) {
    S32 at_top = (S32)((selector & 4 ? b : a) << (24 - (selector & 3) * 8));
    return (U32)(at_top >> (selector & 8 ? 31 : 24)) & 0xff;
}

/* The product is exact as a double, and `error` is what the sum then loses. */
static inline F32 fma_rounded_down(F32 a, F32 b, F32 c) {
    F64 product = (F64)a * b;
    F64 sum = product + c;
    F64 from_c = sum - product;
    F64 error = (product - (sum - from_c)) + (c - from_c);
    F32 nearest = (F32)sum;
    F64 excess = (nearest - sum) - error;
    U32 bits = bits_of_F32(nearest);
    U32 below = bits >> 31 ? bits + 1 : bits - 1;
    U32 zero = ((bits_of_F32(a) ^ bits_of_F32(b)) | bits_of_F32(c)) & 0x80000000U;
    bits = (F32)(excess * 0x1p200) > 0 ? below : bits;
    return F32_of_bits((F32)(sum * 0x1p200) == 0 ? zero : bits);
}
)

/* The approximate functions, within about 1e-12. Unlike the C library's, they give the same bits on
 * every processor, and can be worked out for all lanes at once. */
SHARED(
/* `x` is between -200 and 200. */
static inline F64 two_to_the_bounded(F64 x) {
    F64 shifted = x + 0x1.8p52; /* its low bits are now the nearest integer */
    F64 y = (x - (shifted - 0x1.8p52)) * 0.6931471805599453;
    F64 square = y * y;
    F64 even = 1 + square * (1. / 2 + square * (1. / 24 + square * (1. / 720 + square * (1. / 40320 + square * (1. / 3628800)))));
    F64 odd = 1 + square * (1. / 6 + square * (1. / 120 + square * (1. / 5040 + square * (1. / 362880))));
    return (even + y * odd) * F64_of_bits((bits_of_F64(shifted) + 1023) << 52);
}

static inline F64 two_to_the(F32 power) {
    F32 not_low = power < -200 ? -200 : power;
    return two_to_the_bounded(not_low > 200 ? 200 : not_low);
}

/* Near 0 the usual formula would cancel, so a series stands in for it there. */
static inline F32 hyperbolic_tangent(F32 a) {
    F32 size = __builtin_fabsf(a);
    F64 x = size > 20 ? 20 : size;
    F32 far = (F32)(1 - 2 / (two_to_the_bounded(x * 2.8853900817779268) + 1));
    F32 near = (F32)(x * (1 - x * x * (1. / 3 - x * x * (2. / 15))));
    return F32_of_bits(bits_of_F32(size < 0.02F ? near : far) | (bits_of_F32(a) & 0x80000000U));
}

/* a is m times a power of two, with m between the roots of 1/2 and of 2; ln m is 2 atanh z. */
static inline F32 logarithm_to_base_two(F32 a) {
    U32 bits = bits_of_F32(a < 0x1p-126F ? a * 0x1p24F : a);
    S32 exponent = (S32)(bits - 0x3f3504f3) >> 23;
    F64 m = F32_of_bits(bits - ((U32)exponent << 23));
    F64 z = (m - 1) / (m + 1);
    F64 square = z * z;
    F64 tail = 1. / 9 + square * (1. / 11 + square * (1. / 13 + square * (1. / 15)));
    F64 series = 1 + square * (1. / 3 + square * (1. / 5 + square * (1. / 7 + square * tail)));
    F32 usual = (F32)((exponent - (a < 0x1p-126F ? 24 : 0)) + 2.8853900817779268 * z * series);
    F32 positive = a < __builtin_inff() ? usual : a;
    F32 not_negative = a == 0 ? -__builtin_inff() : positive;
    return a < 0 ? __builtin_nanf("") : not_negative;
}
)

/* A half or a bfloat16 is in the low bits of a word. Conversions round to the nearest. */
SHARED(
static inline F32 float_of_half(U32 half) {
    U32 size = half & 0x7fff;
    U32 normal = (size << 13) + (size >= 0x7c00 ? 224U << 23 : 112U << 23);
    U32 subnormal = bits_of_F32((F32)(S32)size * 0x1p-24F);
    return F32_of_bits((size < 0x400 ? subnormal : normal) | half >> 15 << 31);
}

/* Adding 0.5 leaves a small float with the bits of a subnormal half at its end. */
static inline U32 half_of_float(F32 value) {
    U32 size = bits_of_F32(value) & 0x7fffffff;
    U32 subnormal = bits_of_F32(F32_of_bits(size) + 0.5F) - 0x3f000000;
    U32 normal = (size - (112U << 23) + 0xfff + (size >> 13 & 1)) >> 13;
    U32 finite = size < 0x38800000 ? subnormal : normal;
    U32 half = (finite < 0x7c00 ? finite : 0x7c00) | (bits_of_F32(value) >> 16 & 0x8000);
    return size > 0x7f800000 ? 0x7fff : half;
}

static inline U32 bfloat_of_float(F32 value) {
    U32 bits = bits_of_F32(value);
    return (bits & 0x7fffffff) > 0x7f800000 ? 0x7fff : (bits + 0x7fff + (bits >> 16 & 1)) >> 16;
}

/* The product is exact as a float. What the sum loses is kept in its last bit, so that the result
 * is rounded only once. */
static inline U32 fma_of_halves(U32 a, U32 b, U32 c) {
    F32 product = float_of_half(a) * float_of_half(b);
    F32 sum = product + float_of_half(c);
    F32 from_c = sum - product;
    F32 error = (product - (sum - from_c)) + (float_of_half(c) - from_c);
    U32 bits = bits_of_F32(sum);
    U32 odd = (bits - ((bits ^ bits_of_F32(error)) >> 31)) | 1;
    return half_of_float(F32_of_bits(__builtin_fabsf(error) > 0 ? odd : bits));
}

/* As fma_of_halves, but a bfloat16 has a float's range, so only a double holds the product. */
static inline U32 fma_of_bfloats(U32 a, U32 b, U32 c) {
    F64 product = (F64)F32_of_bits(a << 16) * F32_of_bits(b << 16);
    F64 addend = F32_of_bits(c << 16);
    F64 sum = product + addend;
    F64 from_c = sum - product;
    F64 error = (product - (sum - from_c)) + (addend - from_c);
    U32 bits = bits_of_F32((F32)sum);
    F32 lost = (F32)(((sum - (F32)sum) + error) * 0x1p200);
    U32 odd = (bits - ((bits ^ bits_of_F32(lost)) >> 31)) | 1;
    return bfloat_of_float(F32_of_bits(__builtin_fabsf(lost) > 0 ? odd : bits));
}

static inline U32 sum_of_bfloats(U32 a, U32 b) { return bfloat_of_float(F32_of_bits(a << 16) + F32_of_bits(b << 16)); }
static inline U32 product_of_bfloats(U32 a, U32 b) { return fma_of_bfloats(a, b, 0x8000); }
static inline U32 sum_of_halves(U32 a, U32 b) { return half_of_float(float_of_half(a) + float_of_half(b)); }
static inline U32 product_of_halves(U32 a, U32 b) { return half_of_float(float_of_half(a) * float_of_half(b)); }
)
/* clang-format on */
