/* The description is a greedy parse into phrases, as in LZ77. A phrase covers every nth word from
 * some place on, and says that those words either step evenly, or are taken at even steps from the
 * dictionary. So one phrase covers a copy, a fill, a column of a matrix or a table of rows'
 * addresses, and two cover a pair of interleaved arrays. A word that no phrase covers stands for
 * itself.
 *
 * Padded rows take two phrases each, but those phrases differ from row to row only by even steps.
 * So the list of phrases is measured in the same way, and the shorter description counts. */
#include "vgpu/provenance/phrases.h"

#include <stdbool.h>
#include <stdlib.h>

#include "support/random.h"

enum {
    PHRASE_COST = 2,          /* in words */
    LONG_ENOUGH = 64,         /* no longer phrase is looked for */
    LONGEST_COPY_PERIOD = 8,  /* of a phrase from the dictionary */
    LONGEST_LIST_PERIOD = 32, /* in the list of phrases, where each takes four words */
    PLACES_FOR_EACH_WORD = 8,
};

/* The dictionary is indexed by runs of these lengths. Where its words all differ, one word is
 * enough to find a place in it. Where it holds only zeros and ones, that takes the longest run. */
static const size_t RUN_LENGTHS[] = {1, 4, 24};

/* Covers `length` words, `period` apart. The ith is start + i * step, or for a copy, the word at
 * that place in the dictionary. */
typedef struct {
    size_t period, length;
    bool is_copy;
    uint32_t start, step; /* of places in the dictionary if it is a copy, and else of values */
} Phrase;

/* The words that are still to be described. */
typedef struct {
    const uint32_t *words;
    size_t count;
    const Dictionary *dictionary;
} Rest;

/* ---- The dictionary */

static uint32_t *slot_of(const Dictionary *dictionary, const uint32_t *words, size_t period,
                         size_t length) {
    uint64_t hash = length;
    for (size_t i = 0; i < length; i++)
        hash = (hash + words[i * period]) * 0x9e3779b97f4a7c15U;
    return &dictionary->places[random_mix(hash) % dictionary->capacity];
}

static void index_new_words(Dictionary *dictionary) {
    const WordArray *words = &dictionary->words;
    if (dictionary->capacity <= PLACES_FOR_EACH_WORD * words->count) {
        free(dictionary->places);
        dictionary->capacity = (size_t)2 * PLACES_FOR_EACH_WORD * words->count + 1;
        dictionary->places = alloc_zeroed(dictionary->capacity, sizeof *dictionary->places);
        dictionary->indexed = 0;
    }
    for (; dictionary->indexed < words->count; dictionary->indexed++) {
        size_t end = dictionary->indexed + 1;
        for (size_t i = 0; i < COUNT_OF(RUN_LENGTHS) && RUN_LENGTHS[i] <= end; i++) {
            size_t start = end - RUN_LENGTHS[i];
            *slot_of(dictionary, words->items + start, 1, RUN_LENGTHS[i]) = (uint32_t)start + 1;
        }
    }
}

/* Where the dictionary may have this run; past its end if it has not. */
static uint32_t place_of(const Dictionary *dictionary, const uint32_t *words, size_t period,
                         size_t length) {
    return *slot_of(dictionary, words, period, length) - 1;
}

void dictionary_free(Dictionary *dictionary) {
    free(dictionary->words.items);
    free(dictionary->places);
    *dictionary = (Dictionary){0};
}

/* ---- Phrases */

static bool predicts(const Rest *rest, const Phrase *phrase, size_t index) {
    uint32_t word = rest->words[index * phrase->period];
    uint32_t number = phrase->start + (uint32_t)index * phrase->step;
    if (!phrase->is_copy)
        return word == number;
    const WordArray *known = &rest->dictionary->words;
    return number < known->count && word == known->items[number];
}

static void try_phrase(const Rest *rest, Phrase phrase, Phrase *best) {
    while (phrase.length * phrase.period < rest->count && predicts(rest, &phrase, phrase.length))
        phrase.length++;
    if (phrase.length > best->length)
        *best = phrase;
}

static void try_copies(const Rest *rest, size_t period, Phrase *best) {
    Phrase copy = {.period = period, .is_copy = true, .step = 1};
    for (size_t i = 0; i < COUNT_OF(RUN_LENGTHS); i++) {
        if ((RUN_LENGTHS[i] - 1) * period >= rest->count)
            break;
        copy.start = place_of(rest->dictionary, rest->words, period, RUN_LENGTHS[i]);
        try_phrase(rest, copy, best);
    }
    /* A strided copy, such as a column: the first two words give the stride. */
    copy.start = place_of(rest->dictionary, rest->words, period, 1);
    copy.step = place_of(rest->dictionary, rest->words + period, period, 1) - copy.start;
    try_phrase(rest, copy, best);
}

static Phrase longest_phrase(const Rest *rest, size_t longest_period) {
    const uint32_t *words = rest->words;
    Phrase best = {.length = PHRASE_COST};
    for (size_t period = 1; period <= longest_period && period < rest->count; period++) {
        Phrase even = {.period = period, .start = words[0], .step = words[period] - words[0]};
        try_phrase(rest, even, &best);
        if (rest->dictionary && period <= LONGEST_COPY_PERIOD)
            try_copies(rest, period, &best);
        if (best.length >= LONG_ENOUGH)
            break;
    }
    /* No phrase is shorter than the words that it covers, so the word stands for itself. */
    if (best.length == PHRASE_COST)
        return (Phrase){.period = 1, .length = 1, .start = words[0]};
    return best;
}

/* Returns the cost of the phrases, and adds them to `list`. */
static size_t parse(const WordArray *words, const Dictionary *dictionary, size_t longest_period,
                    WordArray *list) {
    bool *is_covered = alloc_zeroed(words->count + 1, sizeof *is_covered);
    size_t cost = 0;
    for (size_t at = 0; at < words->count; at++) {
        if (is_covered[at])
            continue;
        Rest rest = {words->items + at, words->count - at, dictionary};
        Phrase phrase = longest_phrase(&rest, longest_period);
        for (size_t i = 0; i < phrase.length; i++)
            is_covered[at + i * phrase.period] = true;
        cost += MIN_OF(phrase.length, (size_t)PHRASE_COST);
        ARRAY_PUSH(*list, (uint32_t)(2 * phrase.period + phrase.is_copy));
        ARRAY_PUSH(*list, (uint32_t)phrase.length);
        ARRAY_PUSH(*list, phrase.start);
        ARRAY_PUSH(*list, phrase.step);
    }
    free(is_covered);
    return cost;
}

size_t phrases_measure(const WordArray *words, Dictionary *dictionary, size_t longest_period) {
    if (dictionary)
        index_new_words(dictionary);
    WordArray list = {0}, unused = {0};
    size_t cost = parse(words, dictionary, longest_period, &list);
    size_t cost_of_list = parse(&list, NULL, LONGEST_LIST_PERIOD, &unused);
    free(list.items);
    free(unused.items);
    return MIN_OF(cost, cost_of_list);
}
