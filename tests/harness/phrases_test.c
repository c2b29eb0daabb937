/* An honest host's copies have a short description, and no spelling of random results has. */
#include <criterion/criterion.h>

#include "support/random.h"
#include "vgpu/provenance/phrases.h"

enum {
    COUNT = 6000,
    PERIOD = 8,
    SHORT = 64,
};

static Dictionary inputs;
static WordArray sent;

static uint32_t random_word(size_t index) {
    return (uint32_t)random_mix(index + 1);
}

static void fill_inputs(uint32_t mask) {
    for (size_t i = 0; i < COUNT; i++)
        ARRAY_PUSH(inputs.words, random_word(i) & mask);
}

static void send(uint32_t word) {
    ARRAY_PUSH(sent, word);
}

static void send_input(size_t index) {
    send(inputs.words.items[index]);
}

static void clean_up(void) {
    dictionary_free(&inputs);
    free(sent.items);
}

static size_t measure(void) {
    return phrases_measure(&sent, &inputs, PERIOD);
}

TestSuite(phrases, .fini = clean_up);

Test(phrases, find_a_copy_even_of_zeros_and_ones) {
    fill_inputs(1);
    for (size_t i = 100; i < COUNT; i++)
        send_input(i);
    cr_assert_lt(measure(), SHORT);
}

Test(phrases, find_interleaved_arrays_with_padding) {
    fill_inputs(UINT32_MAX);
    for (size_t i = 0; i < COUNT / 2; i++) {
        send_input(i);
        send_input(COUNT / 2 + i);
        send(1);
    }
    cr_assert_lt(measure(), SHORT);
}

Test(phrases, find_short_padded_rows) {
    fill_inputs(UINT32_MAX);
    for (size_t i = 0; i < COUNT; i++) {
        send_input(i);
        for (size_t padding = 0; i % 20 == 19 && padding < 12; padding++)
            send(0);
    }
    cr_assert_lt(measure(), COUNT / 20);
}

Test(phrases, find_a_transposed_matrix) {
    fill_inputs(UINT32_MAX);
    for (size_t i = 0; i < COUNT; i++)
        send_input(i % 100 * 60 + i / 100);
    cr_assert_lt(measure(), COUNT / 20);
}

Test(phrases, find_a_table_of_rows) {
    for (uint32_t row = 0; row < COUNT; row++) {
        send(0x1000 + 512 * row);
        send(0x7f00);
    }
    cr_assert_lt(measure(), SHORT);
}

/* Each of these sends COUNT random bits, which no description can hold in fewer. A word of the
 * description holds 32 of them, and a little more in the length of its phrase. */

Test(phrases, count_bits_that_are_spelled_in_runs_of_zeros) {
    for (size_t i = 0; i < (size_t)COUNT * 16; i++)
        send(random_word(i / 16) & 1);
    cr_assert_gt(measure(), COUNT / 32);
}

Test(phrases, count_bits_that_are_spelled_in_the_order_of_inputs) {
    fill_inputs(UINT32_MAX);
    for (size_t i = 0; i < (size_t)COUNT * 2; i++)
        send_input((i ^ (random_word(COUNT + i / 2) & 1)) % COUNT);
    cr_assert_gt(measure(), COUNT / 32);
}
