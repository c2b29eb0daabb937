#include "vgpu/libraries/generator.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "support/alloc.h"

enum {
    XORWOW_LANES = 4096,
    MRG_LANES = 81920,
    MRG_LEGACY_LANES = 4096,
    PHILOX_LANES = 65536,
    MOST_WORDS_IN_A_TURN = 8,
};

bool generator_knows(int32_t algorithm) {
    return algorithm == RANDOM_XORWOW || algorithm == RANDOM_MRG32K3A || algorithm == RANDOM_PHILOX;
}

static uint32_t next_word(const Generator *generator, Lane *lane) {
    if (generator->start.algorithm == RANDOM_XORWOW)
        return xorwow_next(lane);
    return mrg_next(lane);
}

static size_t lane_count_for(const RandomStart *start) {
    if (start->algorithm == RANDOM_MRG32K3A)
        return start->has_legacy_order ? MRG_LEGACY_LANES : MRG_LANES;
    return start->algorithm == RANDOM_PHILOX ? PHILOX_LANES : XORWOW_LANES;
}

void generator_start(Generator *generator, const RandomStart *start) {
    size_t count = lane_count_for(start);
    Lane *lanes = alloc_zeroed(count, sizeof(Lane));
    generator_free(generator);
    *generator = (Generator){*start, lanes, count, start->offset};
    if (start->algorithm == RANDOM_PHILOX) {
        uint64_t turns = start->offset / PHILOX_TURN;
        for (size_t i = 0; i < count; i++)
            lanes[i].blocks = turns / count + (i < turns % count);
        return;
    }
    if (start->algorithm == RANDOM_XORWOW)
        xorwow_start(lanes, count, start->seed, start->offset / count);
    else
        mrg_start(lanes, count, start->seed, start->offset / count);
    for (size_t i = 0; i < start->offset % count; i++)
        next_word(generator, &lanes[i]);
}

void generator_free(Generator *generator) {
    free(generator->lanes);
    generator->lanes = NULL;
}

/* ---- From words to values. A float is carried as the double that equals it. */

/* A double takes two words, except with MRG32k3a, whose words do not span all 32 bits. */
static size_t words_for_a_value(const Generator *generator, const RandomDraw *draw) {
    return draw->is_double && generator->start.algorithm != RANDOM_MRG32K3A ? 2 : 1;
}

/* Above 0, and at most 1. */
static double uniform_of(const Generator *generator, bool is_double, const uint32_t *words) {
    if (generator->start.algorithm == RANDOM_MRG32K3A) {
        double value = words[0] * 2.3283065498378288e-10;
        return is_double ? value : (float)value;
    }
    if (is_double)
        return (double)(words[0] ^ (uint64_t)words[1] << 21) * 0x1p-53 + 0x1p-54;
    return (float)words[0] * 0x1p-32F + 0x1p-33F;
}

/* Box and Muller's transform of two uniform values, in place. */
static void make_normal(const RandomDraw *draw, double pair[2]) {
    double radius = sqrt(-2 * log(pair[0]));
    double angle = 2 * M_PI * pair[1];
    pair[0] = draw->mean + draw->deviation * radius * sin(angle);
    pair[1] = draw->mean + draw->deviation * radius * cos(angle);
    if (draw->distribution == RANDOM_LOG_NORMAL) {
        pair[0] = exp(pair[0]);
        pair[1] = exp(pair[1]);
    }
}

static void make_values(const Generator *generator, const RandomDraw *draw, const uint32_t *words,
                        double *values, size_t count) {
    size_t each = words_for_a_value(generator, draw);
    for (size_t i = 0; i < count; i++) {
        if (draw->distribution != RANDOM_BITS)
            values[i] = uniform_of(generator, draw->is_double, words + i * each);
        else if (generator->start.algorithm == RANDOM_MRG32K3A)
            values[i] = words[i * each] * 1.000000048662; /* stretched to fill 32 bits */
        else
            values[i] = words[i * each];
    }
    for (size_t i = 0; random_comes_in_pairs(draw) && i < count; i += 2)
        make_normal(draw, values + i);
}

static void put_value(const RandomDraw *draw, void *out, uint64_t index, double value) {
    if (draw->is_double)
        ((double *)out)[index] = value;
    else if (draw->distribution == RANDOM_BITS)
        ((uint32_t *)out)[index] = (uint32_t)value;
    else
        ((float *)out)[index] = (float)value;
}

/* ---- Turns. */

static void draw_whole_turns(Generator *generator, const RandomDraw *draw, void *out) {
    size_t in_a_turn = random_comes_in_pairs(draw) ? 2 : 1;
    size_t word_count = in_a_turn * words_for_a_value(generator, draw);
    for (uint64_t done = 0; done + in_a_turn <= draw->count; done += in_a_turn) {
        Lane *lane = &generator->lanes[generator->position++ % generator->lane_count];
        uint32_t words[MOST_WORDS_IN_A_TURN] = {0};
        for (size_t i = 0; i < word_count; i++)
            words[i] = next_word(generator, lane);
        double values[2] = {0};
        make_values(generator, draw, words, values, in_a_turn);
        for (size_t i = 0; i < in_a_turn; i++)
            put_value(draw, out, done + i, values[i]);
    }
}

/* A call may begin or end in the middle of a turn, and takes its share of that turn's values.
 * The lane moves on only when the turn is finished. */
static void draw_from_philox(Generator *generator, const RandomDraw *draw, void *out) {
    size_t blocks = words_for_a_value(generator, draw);
    for (uint64_t done = 0; done < draw->count;) {
        uint64_t lane = generator->position / PHILOX_TURN % PHILOX_LANES;
        uint32_t words[MOST_WORDS_IN_A_TURN] = {0};
        for (size_t i = 0; i < blocks; i++)
            philox_block(generator->start.seed, lane, generator->lanes[lane].blocks + i,
                         words + PHILOX_TURN * i);
        double values[PHILOX_TURN];
        make_values(generator, draw, words, values, PHILOX_TURN);
        do
            put_value(draw, out, done++, values[generator->position++ % PHILOX_TURN]);
        while (done < draw->count && generator->position % PHILOX_TURN != 0);
        if (generator->position % PHILOX_TURN == 0)
            generator->lanes[lane].blocks += blocks;
    }
}

void generator_draw(Generator *generator, const RandomDraw *draw, void *out) {
    if (generator->start.algorithm == RANDOM_PHILOX)
        draw_from_philox(generator, draw, out);
    else
        draw_whole_turns(generator, draw, out);
}
