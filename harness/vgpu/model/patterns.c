#include "vgpu/model/patterns.h"

enum {
    LINES_IN_A_LOOKUP = 4
};

/* Rows that never go back can overlap only at their ends. 0 if one does go back. */
static unsigned pieces_of_rows(const Access *access, unsigned unit_bits, uint64_t *pieces) {
    unsigned count = 0;
    for (unsigned lane = 0; lane < WARP_SIZE; lane += ROW_LANES) {
        uint64_t piece = access->offsets[lane] >> unit_bits;
        if (count > 0 && piece < pieces[count - 1])
            return 0;
        piece += count > 0 && piece == pieces[count - 1];
        for (; piece <= access->offsets[lane + ROW_LANES - 1] >> unit_bits; piece++)
            pieces[count++] = piece;
    }
    return count;
}

unsigned pattern_scattered_pieces(const Access *access, uint32_t lanes, unsigned unit_bits,
                                  uint64_t pieces[WARP_SIZE]) {
    unsigned count = 0;
    if (access->is_by_rows && lanes == ALL_LANES && unit_bits >= 2)
        count = pieces_of_rows(access, unit_bits, pieces);
    if (count > 0)
        return count;
    uint64_t highest = 0;
    FOR_EACH_LANE(lane, lanes) {
        uint64_t piece = access->offsets[lane] >> unit_bits;
        /* Addresses nearly always rise, and then no search is needed. */
        unsigned at = piece > highest ? 0 : count;
        while (at > 0 && pieces[at - 1] != piece)
            at--;
        if (at == 0)
            pieces[count++] = piece;
        highest = MAX_OF(highest, piece);
    }
    return count;
}

VECTORISED static bool spans_one_row_of_banks(const Access *access) {
    uint32_t low = UINT32_MAX;
    uint32_t high = 0;
    FOR_ALL_LANES(lane) {
        low = MIN_OF(low, (uint32_t)access->offsets[lane]);
        high = MAX_OF(high, (uint32_t)access->offsets[lane]);
    }
    return (high + access->size - 1) / 4 - low / 4 < DEVICE_BANKS;
}

static bool rows_span_one_row_of_banks(const Access *access) {
    uint64_t low = UINT64_MAX;
    uint64_t high = 0;
    for (unsigned lane = 0; lane < WARP_SIZE; lane += ROW_LANES) {
        low = MIN_OF(low, access->offsets[lane]);
        high = MAX_OF(high, access->offsets[lane + ROW_LANES - 1]);
    }
    return high / 4 - low / 4 < DEVICE_BANKS;
}

/* Whether each lane uses the same address as its partner, where both take part. */
static bool pairs_agree(const Access *access, unsigned distance) {
    FOR_EACH_LANE(lane, access->lanes)
        if (access->lanes >> (lane ^ distance) & 1 &&
            access->offsets[lane] != access->offsets[lane ^ distance])
            return false;
    return true;
}

unsigned pattern_scattered_wavefronts(const Access *access) {
    if (access->is_by_rows ? rows_span_one_row_of_banks(access)
                           : access->size <= 4 && spans_one_row_of_banks(access))
        return 1;
    /* Wide accesses are served half or a quarter of a warp at a time; loads in which the lanes pair
     * up, twice as many. */
    unsigned group = WARP_SIZE / MAX_OF(access->size / 4, 1U);
    if (group < WARP_SIZE && access->kind == ACCESS_LOAD &&
        (pairs_agree(access, 1) || pairs_agree(access, 2)))
        group *= 2;
    unsigned wavefronts = 0;
    for (unsigned first = 0; first < WARP_SIZE; first += group) {
        uint64_t pieces[WARP_SIZE];
        uint8_t in_bank[DEVICE_BANKS] = {0};
        uint32_t lanes = access->lanes & (ALL_LANES >> (WARP_SIZE - group) << first);
        unsigned count = pattern_pieces(access, lanes, 2, pieces);
        unsigned most = 0;
        for (unsigned i = 0; i < count; i++) {
            unsigned depth = ++in_bank[pieces[i] % DEVICE_BANKS];
            most = MAX_OF(most, depth);
        }
        wavefronts += most;
    }
    return wavefronts;
}

unsigned pattern_lanes_per_word(const Access *access) {
    uint64_t pieces[WARP_SIZE];
    unsigned words = pattern_pieces(access, access->lanes, 2, pieces);
    return (count_lanes(access->lanes) - 1) / MAX_OF(words, 1U) + 1;
}

unsigned pattern_lookups(unsigned lines) {
    return (lines + LINES_IN_A_LOOKUP - 1) / LINES_IN_A_LOOKUP;
}
