#include "vgpu/checkers/races/sites.h"

#include <stdlib.h>

enum {
    SLOTS = 1 << 16,
    /* Past these counts, new sites lose their lines, and then their usage, so that there are never
     * more than MOST_SITES. */
    MOST_WITH_PLACES = 24000,
    MOST_WITH_USAGE = 31000,
};

static uint32_t traits_of_atomic(Mode mode) {
    uint32_t traits = SITE_WRITES | SITE_UPDATES;
    if (mode == MODE_ADD || mode == MODE_XOR || mode == MODE_INC || mode == MODE_DEC)
        traits |= SITE_COUNTS;
    else if (mode == MODE_EXCH || mode == MODE_CAS || mode == MODE_OR)
        traits |= SITE_SWAPS;
    return traits;
}

uint32_t site_traits_of(const Access *access) {
    const Instruction *instruction = access->instruction;
    uint32_t traits = instruction->usage;
    for (const Frame *frame = access->warp->frame; (traits & USE_RETURNED) && frame->caller;
         frame = frame->caller) {
        traits &= ~(uint32_t)USE_RETURNED;
        traits |= frame->caller->function->code.items[frame->call].usage;
    }
    if (access->kind == ACCESS_STORE)
        traits |= SITE_WRITES;
    else if (access->kind == ACCESS_ATOMIC)
        traits |= traits_of_atomic(instruction->mode);
    uint32_t flags = instruction->flags;
    if (flags & FLAG_VOLATILE)
        traits |= SITE_VOLATILE;
    if (flags & FLAG_RELAXED)
        traits |= SITE_ORDERED;
    if (flags & FLAG_BLOCK_SCOPE)
        traits |= SITE_BLOCK_SCOPE;
    return traits;
}

uint16_t sites_number(Sites *sites, Site site) {
    if (!sites->slots)
        sites->slots = alloc_zeroed(SLOTS, sizeof *sites->slots);
    size_t at = (site.place + ((uint64_t)site.traits << 20)) * 0x9e3779b97f4a7c15 >> 48;
    for (; sites->slots[at]; at = (at + 1) % SLOTS) {
        const Site *known = &sites->all.items[sites->slots[at] - 1];
        if (known->place == site.place && known->traits == site.traits)
            return (uint16_t)(sites->slots[at] - 1);
    }
    uint32_t coarse = (site.traits & ~((1U << USAGE_BITS) - 1)) | USE_UNKNOWN | THEN_ATOMIC;
    if (sites->all.count >= MOST_WITH_PLACES && site.place)
        return sites_number(sites, (Site){0, site.traits});
    if (sites->all.count >= MOST_WITH_USAGE && site.traits != coarse)
        return sites_number(sites, (Site){0, coarse});
    ARRAY_PUSH(sites->all, site);
    sites->slots[at] = (uint16_t)sites->all.count;
    return (uint16_t)(sites->all.count - 1);
}

void sites_free(Sites *sites) {
    free(sites->all.items);
    free(sites->slots);
}
