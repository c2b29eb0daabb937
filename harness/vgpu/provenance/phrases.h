/* Measures the description length of a sequence of words, for a reader who already has a dictionary
 * of words. The description is lossless, so the sequence cannot hold more information than that. */
#ifndef VGPU_PROVENANCE_PHRASES_H
#define VGPU_PROVENANCE_PHRASES_H

#include <stddef.h>
#include <stdint.h>

#include "support/alloc.h"

typedef ARRAY_OF(uint32_t) WordArray;

/* Zero one to start with, and add to `words` at any time. */
typedef struct {
    WordArray words;
    uint32_t *places; /* by the hash of a few words in a row: 1 + where they start */
    size_t capacity, indexed;
} Dictionary;

void dictionary_free(Dictionary *dictionary);

/* How many words it takes to describe these; at most their count. A pattern is found if it repeats
 * within `longest_period` words. `dictionary` may be null. */
size_t phrases_measure(const WordArray *words, Dictionary *dictionary, size_t longest_period);

#endif
