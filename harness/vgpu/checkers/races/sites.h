/* A site is a line of the program together with the way in which it uses memory there. The shadow
 * keeps a site's number with each access, and the rules for conflicts and idioms read the rest. */
#ifndef VGPU_CHECKERS_RACES_SITES_H
#define VGPU_CHECKERS_RACES_SITES_H

#include "vgpu/exec/events.h"

/* A site's traits are the bits of ptx/usage.h, and these. */
enum {
    SITE_WRITES = 1 << USAGE_BITS,
    SITE_UPDATES = SITE_WRITES << 1,  /* an atomic read-modify-write */
    SITE_COUNTS = SITE_WRITES << 2,   /* add, xor, inc or dec: each one changes the total */
    SITE_SWAPS = SITE_WRITES << 3,    /* exch, cas or `or`, of which locks and flags are made */
    SITE_VOLATILE = SITE_WRITES << 4, /* a volatile load or store */
    SITE_ORDERED = SITE_WRITES << 5,  /* it names a memory order, as cuda::atomic does */
    SITE_BLOCK_SCOPE = SITE_WRITES << 6,
    SITE_HOST = SITE_WRITES << 7, /* host code */
    SITE_COPY = SITE_WRITES << 8, /* a copy or a fill */

    SITE_ATOMIC = SITE_UPDATES | SITE_ORDERED,
    /* The PTX ISA's word for accesses that may meet with nothing to order them. Others are weak. */
    SITE_STRONG = SITE_ATOMIC | SITE_VOLATILE,
};

enum {
    MOST_SITES = 1 << 15
};

typedef struct {
    uint64_t place; /* a Location, or an address in host code; 0 if it is not known */
    uint32_t traits;
} Site;

/* It is empty when zeroed. */
typedef struct {
    ARRAY_OF(Site) all;
    uint16_t *slots; /* a hash table of numbers, plus 1 */
} Sites;

uint32_t site_traits_of(const Access *access);
uint16_t sites_number(Sites *sites, Site site);
void sites_free(Sites *sites);

/* Whether a strong access looks at what other threads have written, in order to act on it. */
static inline bool site_observes(uint32_t traits) {
    if (traits & SITE_ATOMIC)
        return traits & USE_ANY;
    return (traits & SITE_VOLATILE) && (traits & (USE_STEERS | USE_UNKNOWN));
}

static inline AccessKind site_kind(uint32_t traits) {
    if (traits & SITE_UPDATES)
        return ACCESS_ATOMIC;
    return traits & SITE_WRITES ? ACCESS_STORE : ACCESS_LOAD;
}

#endif
