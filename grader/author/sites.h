/* The places in a function where a student could make a mistake, and so where a mutant makes one.
 */
#ifndef AUTHOR_SITES_H
#define AUTHOR_SITES_H

#include "author/tokens.h"

typedef enum {
    SITE_BARRIER, /* a call that returns nothing, such as __syncthreads() */
    SITE_CALL,    /* a sync or a free, which gives a cudaError_t */
    SITE_GUARD,   /* as in `if (i < n) work();` */
    SITE_EXIT,    /* as in `if (i >= n) return;` */
    SITE_INDEX,
    SITE_ROUNDING,   /* what is added so that a division rounds up */
    SITE_START,      /* the brace that opens a part */
    SITE_VOID_START, /* the same, of one that returns nothing */
} SiteKind;

typedef struct {
    SiteKind kind;
    Span changed;
    Span shown; /* what to quote for it */
} Site;

typedef ARRAY_OF(Site) Sites;

/* Any two are apart, or one lies within the other and comes later. Free the `items`. */
Sites sites_in(const Tokens *tokens, Span body, bool is_part);

#endif
