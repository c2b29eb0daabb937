/* The arithmetic of a texture unit, to the last bit of an H100's.
 *
 * CUDA documents only that a point's place between texels has 8 bits. Measuring shows the rest. The
 * weights of the corners have 8 bits too, and are rounded one axis at a time so that they always
 * add up to 1. Integers are blended to 16 bits. Floats are aligned to the largest of each plane's
 * four texels, with 4 bits to spare, and the result is rounded to the texels' own precision. */
#include "vgpu/exec/internal.h"

enum {
    WEIGHT_BITS = 8,
    PLANE_CORNERS = 4,
    SPARE_BITS = 4,
    HALF_NAN_AS_FLOAT = 0x7fffe000,
};

static uint32_t share_of(uint32_t weight, uint32_t fraction) {
    return (weight * fraction + WEIGHT_ONE / 2) / WEIGHT_ONE;
}

Blend filter_weights(const uint32_t fractions[TEXTURE_AXES]) {
    Blend blend = {.corners = 1};
    for (unsigned axis = 0; axis < TEXTURE_AXES; axis++)
        if (fractions[axis] > 0)
            blend.corners |= blend.corners << (1U << axis);
    for (size_t plane = 0; plane < 2; plane++) {
        uint32_t *weights = &blend.weights[plane * PLANE_CORNERS];
        uint32_t whole = plane == 0 ? WEIGHT_ONE - fractions[2] : fractions[2];
        uint32_t right = share_of(whole, fractions[0]);
        weights[0] = share_of(whole - right, WEIGHT_ONE - fractions[1]);
        weights[2] = whole - right - weights[0];
        weights[3] = share_of(right, fractions[1]);
        weights[1] = right - weights[3];
    }
    return blend;
}

/* ---- Integers. */

static int32_t integer_of(TexelFormat format, uint32_t bits) {
    unsigned spare = 32 - 8 * format.channel_bytes;
    return format.kind == CHANNEL_SIGNED ? (int32_t)(bits << spare) >> spare : (int32_t)bits;
}

/* As a share of the largest value of that many bits. */
static uint32_t normalised(int32_t value, ChannelKind kind, unsigned bits) {
    int32_t largest = (1 << (kind == CHANNEL_SIGNED ? bits - 1 : bits)) - 1;
    return bits_of_F32((float)MAX_OF(value, -largest) / (float)largest);
}

static uint32_t blend_integers(TexelFormat format, const Blend *blend, const uint32_t *bits) {
    int32_t sum = 0;
    FOR_EACH_LANE(corner, blend->corners)
        sum += (int32_t)blend->weights[corner] * integer_of(format, bits[corner]);
    /* A sum of bytes is stretched from 255 * 256 to 65535, or from 127 * 256 to 32767. */
    if (format.channel_bytes == 2)
        sum = (sum + WEIGHT_ONE / 2) >> WEIGHT_BITS;
    else if (format.kind == CHANNEL_UNSIGNED)
        sum += (sum + WEIGHT_ONE / 2) >> WEIGHT_BITS;
    else
        sum += ((sum >> 4) * 257 + 1024) >> 11;
    return normalised(sum, format.kind, 16);
}

/* ---- Floats. Halves are widened first, and keep their own precision and least exponent. */

typedef struct {
    int precision;      /* bits, with the leading one */
    int least_exponent; /* like all exponents here, that of the next power of two above a value */
} Precision;

static uint32_t float_of(TexelFormat format, uint32_t bits) {
    if (format.channel_bytes == 4)
        return bits;
    float value = float_of_half(bits);
    return isnan(value) ? HALF_NAN_AS_FLOAT : bits_of_F32(value);
}

uint32_t texture_half_of(float value) {
    return half_of_float(value);
}

static int exponent_of(float value) {
    return (int)(bits_of_F32(value) >> 23 & 0xff) - 126;
}

static double power_of_two(int exponent) {
    return F64_of_bits((uint64_t)(1023 + exponent) << 52);
}

static int largest_exponent(const float *values, size_t count, Precision kept) {
    int largest = kept.least_exponent;
    for (size_t i = 0; i < count; i++)
        largest = MAX_OF(largest, exponent_of(values[i]));
    return largest;
}

static double blend_plane(const uint32_t *weights, const float *values, Precision kept) {
    int unit = largest_exponent(values, PLANE_CORNERS, kept) - kept.precision - SPARE_BITS;
    int64_t sum = 0;
    for (size_t i = 0; i < PLANE_CORNERS; i++)
        sum += weights[i] * (int64_t)(values[i] * power_of_two(-unit));
    return (double)sum * power_of_two(unit - WEIGHT_BITS);
}

/* The two planes are added in units that go by steps of four bits, and rounded down to them. */
static double add_planes(const Blend *blend, const float *values, Precision kept) {
    double front = blend_plane(blend->weights, values, kept);
    if (blend->corners >> PLANE_CORNERS == 0)
        return front;
    double back = blend_plane(blend->weights + PLANE_CORNERS, values + PLANE_CORNERS, kept);
    int step = (largest_exponent(values, MOST_CORNERS, kept) + 6) & ~3;
    double unit = power_of_two(step - kept.precision - SPARE_BITS - 14);
    return (floor(front / unit) + floor(back / unit)) * unit;
}

static uint32_t blend_floats(TexelFormat format, const Blend *blend, const uint32_t *bits) {
    Precision kept = format.channel_bytes == 2 ? (Precision){11, -13} : (Precision){24, -125};
    float values[MOST_CORNERS] = {0};
    float not_finite = 0;
    bool all_are_negative = true;
    FOR_EACH_LANE(corner, blend->corners) {
        float value = flushed(F32_of_bits(float_of(format, bits[corner])));
        if (!isfinite(value))
            not_finite += value;
        else if (blend->weights[corner] > 0)
            values[corner] = value;
        all_are_negative &= signbit(value) || blend->weights[corner] == 0;
    }
    if (isnan(not_finite))
        return format.channel_bytes == 2 ? HALF_NAN_AS_FLOAT : FLOAT_NAN;
    if (isinf(not_finite))
        return bits_of_F32(not_finite);
    double sum = add_planes(blend, values, kept);
    if (sum == 0)
        return bits_of_F32(all_are_negative ? -0.0F : 0.0F);
    int exponent = (int)(bits_of_F64(sum) >> 52 & 0x7ff) - 1022;
    if (format.channel_bytes == 2)
        exponent = MAX_OF(exponent, kept.least_exponent);
    double unit = power_of_two(exponent - kept.precision);
    double size = (double)(int64_t)(fabs(sum) / unit + 0.5) * unit;
    return bits_of_F32(flushed((float)copysign(size, sum)));
}

uint32_t filter_none(const Texture *texture, uint32_t bits) {
    TexelFormat format = texture->texels.format;
    if (format.kind == CHANNEL_FLOAT)
        return float_of(format, bits);
    if (texture->has_normalised_values)
        return normalised(integer_of(format, bits), format.kind, 8 * format.channel_bytes);
    return (uint32_t)integer_of(format, bits);
}

uint32_t filter_blend(const Texture *texture, const Blend *blend,
                      const uint32_t bits[MOST_CORNERS]) {
    TexelFormat format = texture->texels.format;
    if (format.kind == CHANNEL_FLOAT)
        return blend_floats(format, blend, bits);
    return blend_integers(format, blend, bits);
}

uint32_t filter_single(const Texture *texture, uint32_t bits) {
    TexelFormat format = texture->texels.format;
    if (!texture->is_filtered)
        return filter_none(texture, bits);
    if (format.kind == CHANNEL_FLOAT && format.channel_bytes == 4)
        return float_result(flushed(F32_of_bits(bits)));
    const Blend whole = {.corners = 1, .weights = {WEIGHT_ONE}};
    return filter_blend(texture, &whole, (const uint32_t[MOST_CORNERS]){bits});
}
