/* Shadow memory: what the race checker remembers of an allocation, or of a block's shared memory.
 *
 * A record is an access's epoch, with its line of code and the bytes that it used. Most memory is
 * used a whole 128-byte line at a time, by a copy or by a warp's lanes in a row, so a line starts
 * with one record of a write and one of a read. When its words come to differ, the line is expanded
 * into a cell for each word. A cell has room for a write and a read, and a list for more. */
#ifndef VGPU_CHECKERS_RACES_SHADOW_H
#define VGPU_CHECKERS_RACES_SHADOW_H

#include "vgpu/exec/events.h"

enum {
    LINE_WORDS = 32,
    LINE_BYTES = 4 * LINE_WORDS,
    WHOLE_WORD = 15,
    MOST_RECORDS = 24, /* in one cell */
};

enum {
    RECORD_WRITES = 1 << 0,
    RECORD_PLAIN = 1 << 1,       /* a weak read that is no guard, seed or reading back */
    RECORD_SPLIT = 1 << 2,       /* `lanes` is four lane numbers, one for each byte */
    RECORD_SILENT = 1 << 3,      /* a write of the value that was there already */
    RECORD_ALL_ZERO = 1 << 4,    /* a silent write in which the whole warp stored zeros */
    RECORD_INITIALISES = 1 << 5, /* a store that was the first use of its word */
    RECORD_READS_BACK = 1 << 6,  /* a read by a thread that had stored that value itself */
    RECORD_OBSERVED = 1 << 7,    /* a strong write that a strong read has since found */
};

/* One access to one word, by some lanes of one warp. With a tick of 0 it is none. */
typedef struct {
    uint32_t tick;
    uint32_t lanes;
    uint32_t flags : 8;
    uint32_t bytes : 4; /* a bit for each of the word's */
    uint32_t warp : 5;
    uint32_t site : 15;
} Record;

/* The lanes that used any of these bytes. */
static inline uint32_t record_lanes(Record record, unsigned bytes) {
    if (!(record.flags & RECORD_SPLIT))
        return record.bytes & bytes ? record.lanes : 0;
    uint32_t lanes = 0;
    for (unsigned byte = 0; byte < 4; byte++)
        if ((record.bytes & bytes) >> byte & 1)
            lanes |= 1U << (record.lanes >> 8 * byte & 31);
    return lanes;
}

void record_drop_bytes(Record *record, unsigned bytes);
/* Adds `other` to a record of different bytes, if one record can hold both. */
bool record_absorb(Record *record, Record other);

enum {
    CELL_MORE_WRITES = 1 << 0, /* its list has a write */
    /* Its plain reads are by threads so far apart that any writer would race with one of them. */
    CELL_READS_COVERED = 1 << 1,
    /* The same for its writes. Also, every record in it that may be concurrent is from the site of
     * `write`. */
    CELL_WRITES_COVERED = 1 << 2,
    CELL_FLAG_BITS = 3,
    CELL_FLAGS = (1 << CELL_FLAG_BITS) - 1,
};

typedef struct {
    Record write, read;
    uint32_t more; /* the index of its list's first node, above the flags; 0 with no list */
} Cell;

typedef struct {
    Record record;
    uint32_t next;
} Node;

/* The records are those of the line's first word. Word i was used by the lane that is (i >> shift)
 * after that word's lane: with a float4 for each lane, the shift is 2. */
typedef struct {
    Record write, read;
    uint32_t silent; /* the words whose write is RECORD_SILENT */
    uint8_t write_shift, read_shift;
    uint32_t cells; /* where its cells start in the arena; 0 until the line is expanded */
} Line;

typedef struct {
    uint32_t nodes_used; /* of the arena, which holds cells and nodes */
    uint32_t free_nodes;
    Line lines[];
} ShadowLines;

/* It is kept with an allocation; for shared memory, with one that stands in for it. */
typedef struct {
    Allocation *allocation;
    size_t slot;
    ShadowLines *all;
    Node *arena;
} RaceShadow;

void shadow_create(RaceShadow *shadow);

static inline RaceShadow shadow_of(Allocation *allocation, size_t slot) {
    Shadows kept = memory_shadows(allocation, slot);
    RaceShadow shadow = {allocation, slot, kept.fixed.bytes, kept.annex.bytes};
    if (!shadow.all)
        shadow_create(&shadow);
    return shadow;
}

void shadow_expand(RaceShadow *shadow, Line *line);

/* Valid until the shadow next grows. */
static inline Cell *shadow_cell(RaceShadow *shadow, uint64_t word) {
    Line *line = &shadow->all->lines[word / LINE_WORDS];
    if (!line->cells)
        shadow_expand(shadow, line);
    return (Cell *)(shadow->arena + line->cells) + word % LINE_WORDS;
}

/* A cell's records, in no order. There is room for the one that an access adds. */
typedef struct {
    Record items[MOST_RECORDS + 1];
    unsigned count;
} Records;

/* Empties the cell into `records`, leaving out those from before the tick. */
void shadow_take(RaceShadow *shadow, uint64_t word, uint32_t since, Records *records);
/* Fills a cell that has been emptied. */
void shadow_put(RaceShadow *shadow, uint64_t word, const Records *records, uint32_t flags);
/* Gives a cell that has no list a second read. */
void shadow_add_read(RaceShadow *shadow, uint64_t word, Record read, uint32_t flags);

#endif
