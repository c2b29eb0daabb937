/* Says why a part has failed. It combines the judge's inquiry, which runs the failed case again,
 * with what only the source shows: a TODO that is untouched, a function that is never called,
 * and nvcc's warnings. No score depends on it. */
#ifndef SCORE_CAUSES_H
#define SCORE_CAUSES_H

#include "build/build.h"
#include "wire/inquiry.h"

typedef struct {
    const Build *build;
    size_t part;
    uint64_t seed;
    bool tries_edits; /* as in Inquirer */
} CauseSearch;

/* Rewords the part's findings, adds the warnings that bear on it, and resolves all their places. */
void causes_explain(const CauseSearch *search, Findings *findings);
/* Appends one thread's path in the part's case with this number. */
bool causes_follow(const CauseSearch *search, size_t number, InquiryRequest thread, Text *path,
                   Error *error);

#endif
