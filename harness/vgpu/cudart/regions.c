/* The stretches of the program's memory that kernels can use too: pinned, managed and registered.
 * Those that CUDA allocated stay listed once freed, since their addresses are not used again. */
#include <string.h>

#include "vgpu/cudart/cudart.h"

Region regions_span = {.low = UINT64_MAX};

/* In order of address, and with none overlapping. */
static ARRAY_OF(Region) regions;

/* The index of the first that ends after the address. */
static size_t first_after(uint64_t address) {
    size_t low = 0;
    size_t high = regions.count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (regions.items[middle].high <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void remove_at(size_t at) {
    regions.count--;
    memmove(regions.items + at, regions.items + at + 1, (regions.count - at) * sizeof(Region));
}

Region regions_find(uint64_t address) {
    size_t at = first_after(address);
    if (at < regions.count && regions.items[at].low <= address)
        return regions.items[at];
    return (Region){0};
}

/* Any region that the new one overlaps is stale: it was registered, and then freed without being
 * unregistered. */
void regions_add(Region region) {
    size_t at = first_after(region.low);
    while (at < regions.count && regions.items[at].low < region.high)
        remove_at(at);
    ARRAY_PUSH(regions, region);
    memmove(regions.items + at + 1, regions.items + at, (regions.count - 1 - at) * sizeof(Region));
    regions.items[at] = region;
    regions_span.low = MIN_OF(regions_span.low, region.low);
    regions_span.high = MAX_OF(regions_span.high, region.high);
}

void regions_remove(uint64_t address) {
    if (regions_find(address).high)
        remove_at(first_after(address));
}
