/* The backward slice of the wrong element: every node of the graph that went into it. */
#ifndef VGPU_INQUIRY_SLICE_H
#define VGPU_INQUIRY_SLICE_H

#include "vgpu/inquiry/record.h"

typedef struct {
    const Record *record;
    const PartArray *output; /* null if no element is known to be wrong */
    uint32_t element;        /* its number among those of all the arrays */
    Tag tag;                 /* what it ended with */
    const Node *store;       /* that made it; null if no kernel did */

    uint8_t *paths; /* for each node, how many lead from it to the store, up to 255 */
    uint8_t *uses;  /* the same, for each element of the arrays */
    bool only_adds; /* the element is a plain sum of its inputs */
    bool selects;   /* an operation such as `min` may ignore an input that it rightly reads */
    bool is_whole;  /* all that went into it is known */
} Slice;

Slice slice_of(const Record *record);
void slice_free(Slice *slice);
/* The oldest of its nodes that fits; or null. */
const Node *slice_find(const Slice *slice, bool (*fits)(const Record *, const Node *));
/* The oldest use of a variable that had not been assigned; or null. */
const Node *slice_find_unset(const Slice *slice);
/* Whether it is fair to compare the elements of this array that are in the slice with those that
 * the right value depends on. */
bool slice_accounts_for(const Slice *slice, const PartArray *array);

typedef bool (*ElementTest)(const Slice *slice, uint32_t element);

/* Whether the element went into the wrong value. */
bool slice_uses(const Slice *slice, uint32_t element);
/* Whether the right value depends on it, as the judge has found. */
bool slice_needs(const Slice *slice, uint32_t element);
/* Whether the right value depends on it, and the wrong one lacks it. */
bool slice_leaves_out(const Slice *slice, uint32_t element);
size_t slice_count(const Slice *slice, const PartArray *array, ElementTest test);
/* Appends "`in[3]` to `in[9]`", for the elements of an array that pass the test. */
void slice_append_elements(Text *text, const Slice *slice, const PartArray *array,
                           ElementTest test);

#endif
