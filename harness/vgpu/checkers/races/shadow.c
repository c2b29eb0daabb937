#include "vgpu/checkers/races/shadow.h"

enum {
    NODES_IN_LINE = LINE_WORDS * sizeof(Cell) / sizeof(Node)
};

/* Moves bit i to byte i. */
static uint32_t one_in_each(unsigned bytes) {
    return bytes * 0x204081U & 0x01010101;
}

/* Its lanes in the form that RECORD_SPLIT describes; false if several used one byte. */
static bool split_lanes(Record record, uint32_t *lanes) {
    if (record.flags & RECORD_SPLIT) {
        *lanes = record.lanes;
        return true;
    }
    *lanes = first_lane(record.lanes) * one_in_each(record.bytes);
    return !(record.lanes & (record.lanes - 1));
}

void record_drop_bytes(Record *record, unsigned bytes) {
    record->bytes &= ~bytes & WHOLE_WORD;
    if (record->flags & RECORD_SPLIT)
        record->lanes &= ~(31 * one_in_each(bytes));
}

bool record_absorb(Record *record, Record other) {
    uint32_t own = 0;
    uint32_t others = 0;
    if ((record->bytes & other.bytes) || record->tick != other.tick || record->site != other.site ||
        record->warp != other.warp || ((record->flags ^ other.flags) & ~RECORD_SPLIT) ||
        !split_lanes(*record, &own) || !split_lanes(other, &others))
        return false;
    record->lanes = own | others;
    record->bytes |= other.bytes;
    record->flags |= RECORD_SPLIT;
    return true;
}

void shadow_create(RaceShadow *shadow) {
    size_t lines = shadow->allocation->size / LINE_BYTES + 1;
    shadow->all =
        memory_shadow(shadow->allocation, shadow->slot, sizeof(ShadowLines) + lines * sizeof(Line));
    shadow->all->nodes_used = 1;
}

static uint32_t take_room(RaceShadow *shadow, uint32_t nodes) {
    uint32_t first = shadow->all->nodes_used;
    shadow->all->nodes_used += nodes;
    shadow->arena = memory_annex(shadow->allocation, shadow->slot,
                                 (size_t)shadow->all->nodes_used * sizeof(Node));
    return first;
}

void shadow_expand(RaceShadow *shadow, Line *line) {
    line->cells = take_room(shadow, NODES_IN_LINE);
    Cell *cells = (Cell *)(shadow->arena + line->cells);
    /* The arena starts as zero. */
    for (unsigned i = 0; line->write.tick && i < LINE_WORDS; i++) {
        cells[i].write = line->write;
        cells[i].write.lanes <<= i >> line->write_shift;
        if (!(line->silent >> i & 1))
            cells[i].write.flags &= (uint8_t) ~(RECORD_SILENT | RECORD_ALL_ZERO);
    }
    for (unsigned i = 0; line->read.tick && i < LINE_WORDS; i++) {
        cells[i].read = line->read;
        cells[i].read.lanes <<= i >> line->read_shift;
    }
}

static uint32_t make_node(RaceShadow *shadow, Record record, uint32_t next) {
    uint32_t node = shadow->all->free_nodes;
    if (node)
        shadow->all->free_nodes = shadow->arena[node].next;
    else
        node = take_room(shadow, 1);
    shadow->arena[node] = (Node){record, next};
    return node;
}

void shadow_take(RaceShadow *shadow, uint64_t word, uint32_t since, Records *records) {
    Cell *cell = shadow_cell(shadow, word);
    unsigned count = 0;
    if (cell->write.tick >= since)
        records->items[count++] = cell->write;
    if (cell->read.tick >= since)
        records->items[count++] = cell->read;
    for (uint32_t index = cell->more >> CELL_FLAG_BITS, next; index; index = next) {
        Node *node = &shadow->arena[index];
        if (node->record.tick >= since)
            records->items[count++] = node->record;
        next = node->next;
        node->next = shadow->all->free_nodes;
        shadow->all->free_nodes = index;
    }
    records->count = count;
}

void shadow_put(RaceShadow *shadow, uint64_t word, const Records *records, uint32_t flags) {
    /* The two slots get the newest, so that once a slot has settled, so has the list. */
    const Record *write = NULL;
    const Record *read = NULL;
    for (const Record *record = records->items; record < records->items + records->count;
         record++) {
        bool is_write = record->flags & RECORD_WRITES;
        if (is_write && (!write || record->tick > write->tick))
            write = record;
        if (!is_write && (!read || record->tick > read->tick))
            read = record;
    }
    uint32_t list = 0;
    for (unsigned i = records->count; i-- > 0;) {
        const Record *record = &records->items[i];
        if (record == write || record == read)
            continue;
        list = make_node(shadow, *record, list);
        if (record->flags & RECORD_WRITES)
            flags |= CELL_MORE_WRITES;
    }
    Cell *cell = shadow_cell(shadow, word);
    cell->write = write ? *write : (Record){0};
    cell->read = read ? *read : (Record){0};
    cell->more = list << CELL_FLAG_BITS | flags;
}

void shadow_add_read(RaceShadow *shadow, uint64_t word, Record read, uint32_t flags) {
    uint32_t list = make_node(shadow, read, 0);
    shadow_cell(shadow, word)->more = list << CELL_FLAG_BITS | flags;
}
