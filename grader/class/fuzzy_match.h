/* Fuzzy matching, which suggests whose an unmatched submission may be. A suggestion can hold a
 * score back, but never gives anyone one. */
#ifndef CLASS_FUZZY_MATCH_H
#define CLASS_FUZZY_MATCH_H

#include <glib.h>

#include "class/submissions.h"

typedef struct {
    GHashTable *holders; /* from a piece of a name or an id to the people who have it */
    const char *blobs;
} FuzzyIndex;

typedef struct {
    const Person *person;
    size_t score;
    bool is_named;   /* the submission's own name has their whole name or an id of theirs in it */
    const char *why; /* a phrase */
} Suggestion;

typedef ARRAY_OF(Suggestion) Suggestions;

FuzzyIndex fuzzy_open(const char *blobs);
/* Someone with no submission is also found by an id that differs from theirs in one letter. */
void fuzzy_add(FuzzyIndex *index, const Person *person, bool has_no_submission);
void fuzzy_close(FuzzyIndex *index);
/* The likeliest first. `hand_in` may be null. Free its items. */
Suggestions fuzzy_find(const FuzzyIndex *index, const Identity *submitter, const json_t *hand_in);

#endif
