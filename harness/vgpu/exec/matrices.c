/* The instructions that a tensor core's are lowered to, on all of a warp's lanes at once. The warp
 * is whole at each of them.
 *
 * A product gives the same bits as products.c, which explains the rounding. Here a row of D is one
 * vector, with its columns in the order 0 2 4 6 1 3 5 7, since lanes hold them in pairs. One pass
 * along k finds each column's largest exponent. A second scales each product so that converting it
 * to an integer cuts it off at the right place. A tile with an infinity, a NaN or an exponent near
 * a float's limits is left to products.c. */
#include "vgpu/exec/products.h"
#include "vgpu/exec/rows.h"
#include "vgpu/exec/vectors.h"

typedef int32_t Ints __attribute__((vector_size(sizeof(Row))));
typedef int16_t Shorts __attribute__((vector_size(sizeof(Row))));
typedef float Floats __attribute__((vector_size(sizeof(Row))));
typedef double Doubles __attribute__((vector_size(2 * sizeof(Row))));
typedef uint64_t DoubleBits __attribute__((vector_size(2 * sizeof(Row))));

enum {
    MOST_STEPS = 2,
    /* Stand-in exponents for zero and infinity, so far out that the sum of two exponents still
     * shows whether it has one of these in it. */
    OF_ZERO = -2000,
    OF_INFINITY = 8000,
    FURTHEST_EXPONENT = 100,
    STEPS_FOR_A_TILE = 24,
};

/* Vectors go by pointer, since how they are passed by value depends on the instruction set. */
INLINED void keep_greater(Shorts *kept, const Shorts *other) {
#ifdef __AVX2__
    *kept = (Shorts)_mm256_max_epi16((__m256i)*kept, (__m256i)*other);
#else
    Shorts is_greater = *other > *kept;
    *kept = (*other & is_greater) | (*kept & ~is_greater);
#endif
}

/* From a register of B, one vector for each of the four lanes that hold a column. */
INLINED void turn_columns(Row columns[LANES_IN_LINE], const Row *rows) {
    Row front_01 = SHUFFLE(rows[0], rows[1], 0, 8, 1, 9, 4, 12, 5, 13);
    Row back_01 = SHUFFLE(rows[0], rows[1], 2, 10, 3, 11, 6, 14, 7, 15);
    Row front_23 = SHUFFLE(rows[2], rows[3], 0, 8, 1, 9, 4, 12, 5, 13);
    Row back_23 = SHUFFLE(rows[2], rows[3], 2, 10, 3, 11, 6, 14, 7, 15);
    columns[0] = SHUFFLE(front_01, front_23, 0, 1, 8, 9, 4, 5, 12, 13);
    columns[1] = SHUFFLE(front_01, front_23, 2, 3, 10, 11, 6, 7, 14, 15);
    columns[2] = SHUFFLE(back_01, back_23, 0, 1, 8, 9, 4, 5, 12, 13);
    columns[3] = SHUFFLE(back_01, back_23, 2, 3, 10, 11, 6, 7, 14, 15);
}

/* The registers of C, as its rows. A half is in the low bits of a word. */
INLINED void read_sums(Row sums[TILE], const Warp *warp, const Operand *c, bool is_packed) {
    const Row *evens = operand_values(warp, c[0]);
    const Row *odds = operand_values(warp, c[is_packed ? 0 : 1]);
    FOR_ALL_ROWS(row) {
        Row odd = odds[row] >> (is_packed ? 16 : 0);
        sums[2 * row] = SHUFFLE(evens[row], odd, 0, 1, 2, 3, 8, 9, 10, 11);
        sums[2 * row + 1] = SHUFFLE(evens[row], odd, 4, 5, 6, 7, 12, 13, 14, 15);
    }
}

INLINED void write_sums(const Row sums[TILE], const Warp *warp, const Operand *d, bool is_packed) {
    FOR_ALL_ROWS(row) {
        Row even = SHUFFLE(sums[2 * row], sums[2 * row + 1], 0, 1, 2, 3, 8, 9, 10, 11);
        Row odd = SHUFFLE(sums[2 * row], sums[2 * row + 1], 4, 5, 6, 7, 12, 13, 14, 15);
        if (is_packed)
            even |= odd << 16;
        else
            ((Row *)operand_values(warp, d[1]))[row] = odd;
        ((Row *)operand_values(warp, d[0]))[row] = even;
    }
}

/* ---- Products of floats. */

/* One register's numbers: the lower and the upper of each word, and both their exponents. */
typedef struct {
    Floats values[2][ROWS];
    Shorts exponents[ROWS];
} Decoded;

/* Of the two 16-bit floats in each word. */
INLINED void find_exponents(Shorts *exponents, const Row *words, int16_t fraction_bits) {
    int16_t bias = (int16_t)((1 << (14 - fraction_bits)) - 1);
    Shorts sizes = (Shorts)(*words & 0x7fff7fff);
    Shorts fields = sizes >> fraction_bits;
    Shorts is_zero = sizes == 0;
    *exponents = fields - (fields == 0) - bias + (is_zero & OF_ZERO) +
                 ((fields == (int16_t)(2 * bias + 1)) & OF_INFINITY);
}

/* Of the finite half in the low bits of each word. */
INLINED void widen_halves(Floats *values, const Row *words) {
    Row size = *words & 0x7fff;
    Row is_subnormal = (Row)((Ints)size < 0x400);
    Row normal = (size << 13) + (112 << 23);
    Row subnormal = (Row)(__builtin_convertvector((Ints)size, Floats) * 0x1p-24F);
    *values =
        (Floats)((subnormal & is_subnormal) | (normal & ~is_subnormal) | (*words >> 15 << 31));
}

/* Of floats. They get the upper place of each pair of exponents, and the lower holds a zero's. */
INLINED void find_float_exponents(Shorts *exponents, const Row *bits) {
    Row upper = (*bits & 0xffff0000) | ((Row)(*bits << 16 != 0) & 0x10000);
    find_exponents(exponents, &upper, 7);
}

INLINED void decode(Decoded *decoded, const Row *words, PtxType type) {
    FOR_ALL_ROWS(row) {
        Row upper = words[row] >> 16;
        if (type == TYPE_F16) {
            find_exponents(&decoded->exponents[row], &words[row], 10);
            widen_halves(&decoded->values[0][row], &words[row]);
            widen_halves(&decoded->values[1][row], &upper);
        } else if (type == TYPE_BF16) {
            find_exponents(&decoded->exponents[row], &words[row], 7);
            decoded->values[0][row] = (Floats)(words[row] << 16);
            decoded->values[1][row] = (Floats)(upper << 16);
        } else {
            Row kept = words[row] & 0xffffe000;
            find_float_exponents(&decoded->exponents[row], &kept);
            decoded->values[0][row] = (Floats)kept;
        }
    }
}

/* The largest exponent among each column's products and its element of C. */
INLINED void find_largest(Ints *largest, const Decoded *a, const Decoded *b, size_t steps,
                          size_t row, const Shorts *of_c) {
    Shorts pairs = *of_c;
#pragma GCC unroll 8
    for (size_t k = 0; k < steps * LANES_IN_LINE; k++) {
        Row of_a;
        fill_row(&of_a, ((const Word *)a[k / LANES_IN_LINE]
                             .exponents)[row * LANES_IN_LINE + k % LANES_IN_LINE]);
        Shorts of_product = (Shorts)of_a + b[k / LANES_IN_LINE].exponents[k % LANES_IN_LINE];
        keep_greater(&pairs, &of_product);
    }
    Shorts lower = (Shorts)((Row)pairs << 16);
    keep_greater(&pairs, &lower);
    *largest = (Ints)pairs >> 16;
}

/* The sum may need 33 bits, so it comes in two parts. */
INLINED void round_sums(Row *results, const Ints parts[2], const Ints *largest, bool is_packed) {
    const uint64_t beyond_a_float = (1 << 29) - 1;
    DoubleBits sum = (DoubleBits)(__builtin_convertvector(parts[0], Doubles) +
                                  __builtin_convertvector(parts[1], Doubles));
    /* What is cut off leaves its mark in the last bit, so that a half is rounded only once. */
    if (is_packed)
        sum |= (sum & beyond_a_float) + beyond_a_float;
    Floats unit = (Floats)((*largest + 127 - ALIGNED_BITS) << 23);
    Floats value = __builtin_convertvector((Doubles)(sum & ~beyond_a_float), Floats) * unit;
    *results = (Row)value;
    if (is_packed)
        for (size_t i = 0; i < ROW_LANES; i++)
            (*results)[i] = half_of_float(value[i]);
}

/* `sums` has the row of C, and gets that of D. False if the row is not for this file. */
INLINED bool multiply_row(Row *sums, const Decoded *a, const Decoded *b, size_t steps, size_t row,
                          PtxType type, bool is_packed) {
    Floats c = (Floats)*sums;
    Shorts of_c;
    if (is_packed) {
        Row alone = *sums & 0xffff;
        widen_halves(&c, &alone);
        find_exponents(&of_c, &alone, 10);
    } else {
        find_float_exponents(&of_c, sums);
    }
    Ints largest;
    find_largest(&largest, a, b, steps, row, &of_c);
    Ints has_terms = largest > OF_ZERO / 2;
    largest &= has_terms;
    Row is_extreme = (Row)((largest > FURTHEST_EXPONENT) | (largest < -FURTHEST_EXPONENT));
    if (is_packed) {
        Ints is_low = largest < LEAST_HALF_ALIGNMENT;
        largest = (largest & ~is_low) | (LEAST_HALF_ALIGNMENT & is_low);
    }
    if (!is_zero(&is_extreme))
        return false;
    Floats scale = (Floats)((127 + ALIGNED_BITS - largest) << 23);
    size_t halves = type == TYPE_TF32 ? 1 : 2;
    Ints parts[2] = {__builtin_convertvector(c * scale, Ints), {0}};
#pragma GCC unroll 8
    for (size_t k = 0; k < steps * LANES_IN_LINE; k++) {
#pragma GCC unroll 2
        for (size_t half = 0; half < halves; half++) {
            float of_a = F32_of_bits(((const Word *)a[k / LANES_IN_LINE]
                                          .values[half])[row * LANES_IN_LINE + k % LANES_IN_LINE]);
            Floats product = b[k / LANES_IN_LINE].values[half][k % LANES_IN_LINE] * of_a;
            parts[half] += __builtin_convertvector(product * scale, Ints);
        }
    }
    round_sums(sums, parts, &largest, is_packed);
    return true;
}

INLINED void multiply_floats(Warp *warp, const Instruction *mma, PtxType type, bool is_packed,
                             size_t steps) {
    Tiles tiles = tiles_of(mma);
    Decoded a[MOST_STEPS];
    Decoded b[MOST_STEPS];
    for (size_t step = 0; step < steps; step++) {
        Row columns[LANES_IN_LINE];
        turn_columns(columns, operand_values(warp, tiles.b[step]));
        decode(&a[step], operand_values(warp, tiles.a[step]), type);
        decode(&b[step], columns, type);
    }
    Row sums[TILE];
    read_sums(sums, warp, tiles.c, is_packed);
    for (size_t row = 0; row < TILE; row++) {
        if (!multiply_row(&sums[row], a, b, steps, row, type, is_packed)) {
            run_product(warp, mma, ALL_LANES);
            return;
        }
    }
    write_sums(sums, warp, tiles.d, is_packed);
    worker_surcharge(warp->worker, STEPS_FOR_A_TILE);
}

#define PRODUCT_OF_FLOATS(name, type, is_packed)                                                   \
    static void name(Warp *warp, const Instruction *mma, uint32_t lanes) {                         \
        (void)lanes;                                                                               \
        if (mma->product.steps == 1)                                                               \
            multiply_floats(warp, mma, type, is_packed, 1);                                        \
        else                                                                                       \
            multiply_floats(warp, mma, type, is_packed, MOST_STEPS);                               \
    }

PRODUCT_OF_FLOATS(multiply_halves, TYPE_F16, false)
PRODUCT_OF_FLOATS(multiply_into_halves, TYPE_F16, true)
PRODUCT_OF_FLOATS(multiply_bfloats, TYPE_BF16, false)
PRODUCT_OF_FLOATS(multiply_tf32, TYPE_TF32, false)

/* ---- Products of integers. */

INLINED void extract(Row *values, const Row *words, unsigned at, PtxType type) {
    unsigned spare = 32 - type_bits(type);
    Row at_top = *words << (spare - at);
    *values = type_is_signed(type) ? (Row)((Ints)at_top >> spare) : at_top >> spare;
}

static void multiply_integers(Warp *warp, const Instruction *mma, uint32_t lanes) {
    (void)lanes;
    Tiles tiles = tiles_of(mma);
    Row sums[TILE];
    read_sums(sums, warp, tiles.c, false);
    for (size_t step = 0; step < mma->product.steps; step++) {
        const Row *rows = operand_values(warp, tiles.a[step]);
        Row columns[LANES_IN_LINE];
        turn_columns(columns, operand_values(warp, tiles.b[step]));
        for (unsigned at = 0; at < 32; at += type_bits(mma->source_type)) {
            Row a[ROWS];
            Row b[LANES_IN_LINE];
            FOR_ALL_ROWS(i) {
                extract(&a[i], &rows[i], at, mma->source_type);
                extract(&b[i], &columns[i], at, mma->product.b_type);
            }
#pragma GCC unroll 32
            FOR_ALL_LANES(lane)
                sums[lane / LANES_IN_LINE] += b[lane % LANES_IN_LINE] * ((const Word *)a)[lane];
        }
    }
    write_sums(sums, warp, tiles.d, false);
    worker_surcharge(warp->worker, STEPS_FOR_A_TILE);
}

/* ---- Moving elements among lanes. */

static void transpose(Warp *warp, const Instruction *instruction, uint32_t lanes) {
    (void)lanes;
    const Row *source = operand_values(warp, instruction->operands[1]);
    /* Each of these has the pairs of columns of rows 0 2 4 6, and then of rows 1 3 5 7. */
    Row pairs[LANES_IN_LINE];
    turn_columns(pairs, source);
    Row *result = operand_values(warp, instruction->operands[0]);
    FOR_ALL_ROWS(i) {
        Row even = SHUFFLE(pairs[i], pairs[i], 0, 1, 2, 3, 0, 1, 2, 3);
        Row odd = SHUFFLE(pairs[i], pairs[i], 4, 5, 6, 7, 4, 5, 6, 7);
        Row lower = (even & 0xffff) | odd << 16;
        Row upper = even >> 16 | (odd & 0xffff0000);
        result[i] = SHUFFLE(lower, upper, 0, 1, 2, 3, 12, 13, 14, 15);
    }
}

static void rows_to_tile(Warp *warp, const Instruction *instruction, uint32_t lanes) {
    (void)lanes;
    Row words[LANES_IN_LINE];
    Row rows[ROWS]; /* rows i and i + 4 of the tile */
    FOR_ALL_ROWS(i)
        words[i] = ((const Row *)operand_values(
            warp, instruction->operands[1 + i]))[instruction->displacement];
    turn_columns(rows, words);
    Row *result = operand_values(warp, instruction->operands[0]);
    for (size_t i = 0; i < 2; i++) {
        result[i] = SHUFFLE(rows[2 * i], rows[2 * i + 1], 0, 1, 2, 3, 8, 9, 10, 11);
        result[i + 2] = SHUFFLE(rows[2 * i], rows[2 * i + 1], 4, 5, 6, 7, 12, 13, 14, 15);
    }
}

static void tiles_to_row(Warp *warp, const Instruction *instruction, uint32_t lanes) {
    FOR_EACH_LANE(lane, lanes) {
        LaneSource source = rearranged_from(instruction, lane);
        lane_set(warp, instruction->operands[0], lane,
                 lane_get(warp, instruction->operands[source.operand], source.lane));
    }
}

static void place_fragment(Warp *warp, const Instruction *instruction, uint32_t lanes) {
    (void)lanes;
    FragmentPlace place = instruction->fragment;
    if (place.is_first)
        fragment_check(warp, instruction);
    const Word *strides = operand_values(warp, instruction->operands[2]);
    uint32_t first_line = (uint32_t)instruction->displacement;
    uint32_t bits = type_bits(instruction->source_type);
    uint64_t offsets[WARP_SIZE];
    FOR_ALL_LANES(lane) {
        uint32_t group = lane / LANES_IN_LINE;
        uint32_t piece = lane % LANES_IN_LINE * place.piece;
        uint32_t line = first_line + (place.is_across ? piece : group);
        uint32_t column = place.is_across ? group : piece;
        offsets[lane] = ((uint64_t)(line * bits) * strides[lane] + (uint64_t)(column * bits)) / 8;
    }
    const void *starts = operand_values(warp, instruction->operands[1]);
    void *addresses = operand_values(warp, instruction->operands[0]);
    if (instruction->operands[0].width == WIDTH_64)
        FOR_ALL_LANES(lane)
            ((Pair *)addresses)[lane] = ((const Pair *)starts)[lane] + offsets[lane];
    else
        FOR_ALL_LANES(lane)
            ((Word *)addresses)[lane] = ((const Word *)starts)[lane] + (uint32_t)offsets[lane];
}

static Handler product_handler(const Instruction *mma) {
    if (mma->rounding != ROUND_NEAREST || (mma->flags & FLAG_SAT) || mma->mode == MODE_XOR)
        return run_product;
    switch (mma->source_type) {
    case TYPE_F16:
        return mma->type == TYPE_F16 ? multiply_into_halves : multiply_halves;
    case TYPE_BF16:
        return multiply_bfloats;
    case TYPE_TF32:
        return multiply_tf32;
    case TYPE_F64:
        return run_product;
    default:
        return multiply_integers;
    }
}

Handler IN_THIS_COPY(matrix_handler)(const Instruction *instruction) {
    if (instruction->opcode == OP_MMA)
        return product_handler(instruction);
    if (instruction->opcode == OP_FRAGMENT)
        return place_fragment;
    if (instruction->mode == MODE_TRANSPOSE)
        return transpose;
    return instruction->mode == MODE_ROWS_TO_TILE ? rows_to_tile : tiles_to_row;
}
