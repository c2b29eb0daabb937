#include "vgpu/model/contention.h"

#include "support/random.h"
#include "vgpu/model/patterns.h"
#include "vgpu/model/profile.h"

enum {
    STRETCH_BITS = 9 /* 512 bytes lie in one slice of L2, which takes one sector at a time */
};

static Queue longer(Queue a, Queue b) {
    return a.seconds > b.seconds ? a : b;
}

/* The compiler adds up a warp's integers before it sends them; floats go one by one. */
static Queue cost_of_sector(const Access *access) {
    bool is_float = type_is_float(access->instruction->type);
    double turns = access->warp->weight * (is_float ? pattern_lanes_per_word(access) : 1);
    return (Queue){turns, turns * (is_float ? profile.float_atomic : profile.integer_atomic)};
}

void contention_add(Contention *contention, const Access *access, uint64_t start) {
    uint64_t address = start + access->offsets[first_lane(access->lanes)];
    uint64_t block = access->warp->block->index;
    size_t at = random_mix(address) % ATOMIC_ADDRESSES_COUNTED;
    if (contention->seen[at].address != address) {
        contention->seen[at].address = address;
        contention->seen[at].block = block;
        return;
    }
    bool is_across = contention->seen[at].block != block;
    Queue *longest = is_across ? &contention->longest_across : &contention->longest_within;
    Queue cost = cost_of_sector(access);
    uint64_t sectors[WARP_SIZE];
    unsigned count = pattern_pieces(access, access->lanes, SECTOR_BITS, sectors);
    for (unsigned i = 0; i < count; i++) {
        uint64_t number = (start + (sectors[i] << SECTOR_BITS)) >> STRETCH_BITS;
        Stretch *stretch = &contention->stretches[number % ATOMIC_STRETCHES_COUNTED];
        if (stretch->number != number)
            *stretch = (Stretch){.number = number};
        Queue *queue = is_across ? &stretch->across : &stretch->within;
        queue->turns += cost.turns;
        queue->seconds += cost.seconds;
        *longest = longer(*longest, *queue);
    }
}

static Queue scaled(Queue queue, double scale) {
    return (Queue){queue.turns * scale, queue.seconds * scale};
}

/* The first block shows no sharing. If it is the only one that ran, all are taken to share. */
Queue contention_longest(const Contention *contention, const Grid *grid) {
    double blocks = sample_scale(grid) * (double)MAX_OF(grid->blocks_run, 1);
    if (grid->blocks_run <= 1)
        return scaled(contention->longest_within, blocks);
    return longer(contention->longest_within,
                  scaled(contention->longest_across, blocks / (double)(grid->blocks_run - 1)));
}
