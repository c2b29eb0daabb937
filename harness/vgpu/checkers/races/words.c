/* The race checker's fast paths, in which it spends nearly all its time.
 *
 * A warp's access is split into 128-byte lines, and into words where it does not fill a line.
 * Nearly always, the shadow holds only epochs that are the same thread's, or that is_known_ordered
 * shows to happen before this access. Then no vector clock is needed, and the new record just
 * replaces the old one, as in FastTrack's constant-time cases.
 *
 * Invariant: nothing here reports a race. A word with any record that may be concurrent goes to
 * cells.c, unless the records that it has already stand for this access too. */
#include "vgpu/checkers/races/checker.h"

enum {
    ONE_LANE_SHIFT = 5 /* a line's shift when one lane, or a copy, has used all of it */
};

/* Whether the same single lane made both, since its block's latest barrier. */
static inline bool is_own(const Visit *visit, Record earlier, Record record) {
    return earlier.tick >= visit->interval && earlier.warp == record.warp &&
           earlier.lanes == record.lanes && earlier.bytes == record.bytes &&
           !((earlier.flags ^ record.flags) & RECORD_SPLIT) &&
           ((record.flags & RECORD_SPLIT) || !(record.lanes & (record.lanes - 1)));
}

static inline Record as_read_back(Record record) {
    record.flags = (uint8_t)((record.flags & ~RECORD_PLAIN) | RECORD_READS_BACK);
    return record;
}

/* ---- Whole lines. These return false, with nothing done, if its words need a look each. */

static bool is_ordered_line(Visit *visit, uint32_t tick) {
    return is_known_ordered(visit, tick) || cell_precedes(visit, tick);
}

static inline bool can_replace_read(Visit *visit, const Line *line, Record record, unsigned shift) {
    return is_ordered_line(visit, line->read.tick) ||
           (is_own(visit, line->read, record) && line->read_shift == shift);
}

static bool read_line(Visit *visit, Line *line, Record record, unsigned shift) {
    if (!is_ordered_line(visit, line->write.tick)) {
        if (!is_own(visit, line->write, record) || line->write_shift != shift)
            return false;
        record = as_read_back(record);
    }
    if (range_holds(visit->finished, line->read.tick) && (line->read.flags & RECORD_PLAIN))
        return true;
    if (!can_replace_read(visit, line, record, shift))
        return false;
    line->read = record;
    line->read_shift = (uint8_t)shift;
    return true;
}

static uint32_t first_use(const Visit *visit, Record write, Record read) {
    uint32_t start = visit->is_shared ? visit->races->hb.block->started : visit->settled;
    return write.tick < start && read.tick < start ? RECORD_INITIALISES : 0;
}

/* `silent` has a bit for each word. */
static bool write_line(Visit *visit, Line *line, Record record, unsigned shift, uint32_t silent) {
    bool has_own_write = is_own(visit, line->write, record) && line->write_shift == shift;
    if (!has_own_write && !is_ordered_line(visit, line->write.tick))
        return false;
    if (!can_replace_read(visit, line, record, shift))
        return false;
    record.flags |= (uint8_t)first_use(visit, line->write, line->read);
    if (has_own_write)
        silent &= line->silent;
    *line = (Line){.write = record, .silent = silent, .write_shift = (uint8_t)shift};
    return true;
}

static inline bool note_line(Visit *visit, Line *line, Record record, unsigned shift,
                             uint32_t silent) {
    if (line->cells)
        return false;
    if (record.flags & RECORD_WRITES)
        return write_line(visit, line, record, shift, silent);
    return read_line(visit, line, record, shift);
}

static uint32_t silent_words(uint32_t lanes, unsigned shift) {
    if (shift == 0 || !lanes)
        return lanes;
    uint32_t words = 0;
    for (unsigned word = 0; word < LINE_WORDS; word++)
        words |= (lanes >> (word >> shift) & 1) << word;
    return words;
}

/* Returns the lanes that are still to be noted. */
static uint32_t note_lines(Visit *visit, Record record, uint64_t offset, uint32_t size,
                           uint32_t silent) {
    unsigned shift = (unsigned)__builtin_ctz(size / 4);
    unsigned lanes_in_line = LINE_WORDS >> shift;
    Line *line = &visit->shadow.all->lines[offset / LINE_BYTES];
    uint32_t left = 0;
    for (unsigned first = 0; first < WARP_SIZE; first += lanes_in_line, line++) {
        record.lanes = 1U << first;
        if (!note_line(visit, line, record, shift, silent_words(silent >> first, shift)))
            left |= ALL_LANES >> (WARP_SIZE - lanes_in_line) << first;
    }
    return left;
}

/* ---- Single words. */

static inline bool has_only_ordered_writes(const Visit *visit, const Cell *cell) {
    return cell->write.tick < visit->settled ||
           (!(cell->more & CELL_MORE_WRITES) && is_known_ordered(visit, cell->write.tick));
}

/* Whether `record` can take the place of `earlier`, which happens before it. */
static inline bool replaces(const Visit *visit, Record record, Record earlier) {
    return earlier.tick < visit->settled || !(earlier.bytes & ~record.bytes);
}

/* The cell's first read may be concurrent with this one. True if this read has been recorded, or
 * need not be. */
static inline bool read_word_again(Visit *visit, Cell *cell, uint64_t word, Record record) {
    Record first = cell->read;
    if (!(first.flags & RECORD_PLAIN) || (record.bytes & ~first.bytes))
        return record.bytes != WHOLE_WORD && record_absorb(&cell->read, record);
    if (range_holds(visit->finished, first.tick))
        return true;
    if (first.tick < visit->interval || !visit->races->is_structured)
        return false;
    if ((cell->more & CELL_READS_COVERED) ||
        (first.tick == record.tick && is_own(visit, first, record)))
        return true;
    if (cell->more || first.bytes != record.bytes || !(record.flags & RECORD_PLAIN) ||
        ((first.flags | record.flags) & RECORD_SPLIT))
        return false;
    bool are_apart = first.warp != record.warp ||
                     (!visit->races->kernel->syncs_warps && !is_own(visit, first, record));
    if (are_apart)
        shadow_add_read(&visit->shadow, word, record, CELL_READS_COVERED);
    return are_apart;
}

static inline void read_word(Visit *visit, uint64_t word, Record record) {
    const Line *line = &visit->shadow.all->lines[word / LINE_WORDS];
    /* A halo is read by the block next to the one that read its whole line. */
    if (!line->cells && range_holds(visit->finished, line->read.tick) &&
        (line->read.flags & RECORD_PLAIN) && line->write.tick < visit->settled)
        return;
    Cell *cell = shadow_cell(&visit->shadow, word);
    if (!has_only_ordered_writes(visit, cell)) {
        if ((cell->more & CELL_MORE_WRITES) || !is_own(visit, cell->write, record) ||
            visit->races->sites.all.items[cell->write.site].traits & SITE_STRONG) {
            cell_note(visit, word, record);
            return;
        }
        record = as_read_back(record);
    }
    if (is_known_ordered(visit, cell->read.tick) && replaces(visit, record, cell->read)) {
        cell->read = record;
        cell->more &= ~(uint32_t)CELL_READS_COVERED;
    } else if (!read_word_again(visit, cell, word, record)) {
        cell_note(visit, word, record);
    }
}

static inline bool is_ordered_or_own(const Visit *visit, Record earlier, Record record) {
    return (is_known_ordered(visit, earlier.tick) && replaces(visit, record, earlier)) ||
           is_own(visit, earlier, record);
}

static inline void write_word(Visit *visit, uint64_t word, Record record) {
    Cell *cell = shadow_cell(&visit->shadow, word);
    bool has_settled = cell->write.tick < visit->settled && cell->read.tick < visit->settled;
    if ((cell->more && !has_settled) || !is_ordered_or_own(visit, cell->read, record) ||
        !is_ordered_or_own(visit, cell->write, record)) {
        cell_note(visit, word, record);
        return;
    }
    if (cell->write.tick >= visit->interval && !(cell->write.flags & RECORD_SILENT))
        record.flags &= (uint8_t) ~(RECORD_SILENT | RECORD_ALL_ZERO);
    record.flags |= (uint8_t)first_use(visit, cell->write, cell->read);
    *cell = (Cell){.write = record, .more = cell->more & ~(uint32_t)CELL_FLAGS};
}

static inline void update_word(Visit *visit, uint64_t word, Record record) {
    const Cell *cell = shadow_cell(&visit->shadow, word);
    bool adds_nothing =
        (cell->more & CELL_WRITES_COVERED) && cell->write.site == record.site &&
        cell->write.bytes == record.bytes &&
        (cell->write.tick >= visit->interval || range_holds(visit->finished, cell->write.tick));
    if (!adds_nothing)
        cell_note(visit, word, record);
}

static inline void note_word(Visit *visit, uint64_t word, Record record) {
    if (visit->traits & SITE_STRONG)
        update_word(visit, word, record);
    else if (record.flags & RECORD_WRITES)
        write_word(visit, word, record);
    else
        read_word(visit, word, record);
}

/* ---- Lanes. */

/* Takes from `lanes` the first lane, and those after it that use its address, so that they can
 * share a record. A write's first lane goes alone, so that the others are checked against it. So
 * does each lane that changes the value. */
static inline uint32_t take_run(const Visit *visit, uint32_t *lanes, const uint64_t *offsets,
                                uint32_t silent, bool is_first_there) {
    unsigned first = first_lane(*lanes);
    uint32_t run = 1U << first;
    uint32_t may_join = *lanes & ~run;
    if ((visit->traits & SITE_WRITES) && is_first_there)
        may_join = 0;
    else if (site_kind(visit->traits) == ACCESS_STORE)
        may_join &= silent & run ? silent : 0;
    for (uint32_t left = *lanes & ~run; left; left &= left - 1) {
        if (!(left & -left & may_join) || offsets[first_lane(left)] != offsets[first])
            break;
        run |= left & -left;
    }
    *lanes &= ~run;
    return run;
}

/* The commonest accesses that are not whole lines are plain ones, of a word by each lane, that meet
 * only what has settled. These two loops do that much, and return the lanes that are left. */
static uint32_t read_settled_words(const Visit *visit, Record record, uint32_t lanes,
                                   const uint64_t *offsets) {
    const RaceShadow shadow = visit->shadow;
    const uint32_t settled = visit->settled;
    const TickRange finished = visit->finished;
    const Cell *just_read = NULL;
    uint32_t left = 0;
    FOR_EACH_LANE(lane, lanes) {
        uint64_t word = offsets[lane] / 4;
        uint32_t cells = shadow.all->lines[word / LINE_WORDS].cells;
        if (!cells)
            return left | (lanes >> lane << lane);
        Cell *cell = (Cell *)(shadow.arena + cells) + word % LINE_WORDS;
        bool is_readable = cell->write.tick < settled;
        if (is_readable && cell->read.tick < settled) {
            cell->read = record;
            cell->read.lanes = 1U << lane;
            cell->more &= ~(uint32_t)CELL_READS_COVERED;
            just_read = cell;
        } else if (cell == just_read) {
            cell->read.lanes |= 1U << lane;
        } else if (!is_readable || !range_holds(finished, cell->read.tick) ||
                   !(cell->read.flags & RECORD_PLAIN) || cell->read.bytes != WHOLE_WORD) {
            left |= 1U << lane;
        }
    }
    return left;
}

/* A list has settled with its cell, and the next access that takes the cell apart frees it. */
static uint32_t write_settled_words(Visit *visit, Record record, uint32_t lanes,
                                    const uint64_t *offsets, uint32_t silent) {
    const uint32_t settled = visit->settled;
    const uint32_t first = visit->is_shared ? visit->races->hb.block->started : settled;
    /* The record's four forms, indexed by whether the store is silent, and by whether it is the
     * word's first use. Setting bit fields inside the loop would be slow. */
    Record forms[2][2] = {{record, record}, {record, record}};
    for (size_t i = 0; i < 2; i++) {
        forms[0][i].flags &= (uint8_t) ~(RECORD_SILENT | RECORD_ALL_ZERO);
        forms[i][1].flags |= RECORD_INITIALISES;
    }
    uint64_t line = UINT64_MAX;
    Cell *cells = NULL;
    FOR_EACH_LANE(lane, lanes) {
        uint64_t word = offsets[lane] / 4;
        if (!cells || word / LINE_WORDS != line) {
            line = word / LINE_WORDS;
            cells = shadow_cell(&visit->shadow, line * LINE_WORDS);
        }
        Cell *cell = &cells[word % LINE_WORDS];
        uint32_t latest = MAX_OF(cell->write.tick, cell->read.tick);
        if (latest >= settled)
            return lanes >> lane << lane;
        cell->write = forms[silent >> lane & 1][latest < first];
        cell->write.lanes = 1U << lane;
        cell->read.tick = 0;
        cell->more &= ~(uint32_t)CELL_FLAGS;
    }
    return 0;
}

static void read_words(Visit *visit, Record record, uint32_t lanes, const uint64_t *offsets) {
    lanes = read_settled_words(visit, record, lanes, offsets);
    while (lanes) {
        uint64_t offset = offsets[first_lane(lanes)];
        record.lanes = lanes & -lanes;
        for (lanes &= lanes - 1; lanes && offsets[first_lane(lanes)] == offset; lanes &= lanes - 1)
            record.lanes |= lanes & -lanes;
        read_word(visit, offset / 4, record);
    }
}

static void note_lanes(Visit *visit, Record model, uint32_t lanes, const uint64_t *offsets,
                       uint32_t size, uint32_t silent) {
    Record held = {0}; /* some bytes of a word, of which the next lanes may use more */
    uint64_t held_word = 0;
    uint64_t previous = UINT64_MAX;
    while (lanes) {
        uint64_t offset = offsets[first_lane(lanes)];
        Record record = model;
        record.lanes = take_run(visit, &lanes, offsets, silent, offset != previous);
        previous = offset;
        if (record.lanes & ~silent)
            record.flags &= (uint8_t) ~(RECORD_SILENT | RECORD_ALL_ZERO);
        for (uint32_t i = 0; i < size / 4; i++)
            note_word(visit, offset / 4 + i, record);
        if (size >= 4)
            continue;
        record.bytes = (((1U << size) - 1) << offset % 4) & WHOLE_WORD;
        if (held.tick && held_word == offset / 4 && record_absorb(&held, record))
            continue;
        if (held.tick)
            note_word(visit, held_word, held);
        held = record;
        held_word = offset / 4;
    }
    if (held.tick)
        note_word(visit, held_word, held);
}

void words_note(Visit *visit, Record record, const uint64_t *offsets, uint32_t size, bool is_dense,
                uint32_t silent) {
    uint32_t lanes = record.lanes;
    bool is_weak = !(visit->traits & SITE_STRONG);
    if (is_dense && is_weak && size >= 4 && size <= LINE_BYTES && offsets[0] % LINE_BYTES == 0)
        lanes = note_lines(visit, record, offsets[0], size, silent);
    if (lanes && is_weak && size == 4 && (record.flags & RECORD_WRITES))
        lanes = write_settled_words(visit, record, lanes, offsets, silent);
    if (!lanes)
        return;
    if (is_weak && size == 4 && !(record.flags & RECORD_WRITES))
        read_words(visit, record, lanes, offsets);
    else
        note_lanes(visit, record, lanes, offsets, size, silent);
}

void words_note_transfer(Visit *visit, Record record, uint64_t offset, uint64_t size) {
    uint64_t end = offset + size;
    while (offset < end) {
        Line *line = &visit->shadow.all->lines[offset / LINE_BYTES];
        record.bytes = WHOLE_WORD;
        if (offset % LINE_BYTES == 0 && end - offset >= LINE_BYTES &&
            note_line(visit, line, record, ONE_LANE_SHIFT, 0)) {
            offset += LINE_BYTES;
            continue;
        }
        record.bytes = (((1U << MIN_OF(end - offset, 4U)) - 1) << offset % 4) & WHOLE_WORD;
        note_word(visit, offset / 4, record);
        offset = offset / 4 * 4 + 4;
    }
}
