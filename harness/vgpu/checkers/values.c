/* Remembers which 4-byte values kernels loaded and stored, and who had each first. Following values
 * and not addresses, it tells who did the work however the data was copied on the way. */
#include <stdlib.h>
#include <string.h>

#include "support/random.h"
#include "vgpu/checkers/checkers.h"
#include "wire/call.h"

enum {
    MAX_VALUES = 1 << 25
};

typedef struct {
    uint32_t value;
    uint8_t origin; /* 0 for an empty entry */
} Entry;

static struct {
    Entry *entries;
    size_t capacity, count;
} table;

static Entry *entry_for(uint32_t value) {
    size_t at = random_mix(value) & (table.capacity - 1);
    while (table.entries[at].origin && table.entries[at].value != value)
        at = (at + 1) & (table.capacity - 1);
    return &table.entries[at];
}

static void grow(void) {
    Entry *old = table.entries;
    size_t old_capacity = table.capacity;
    table.capacity = old_capacity ? old_capacity * 4 : 1 << 12;
    table.entries = alloc_required(alloc_large(table.capacity * sizeof(Entry)));
    for (size_t i = 0; i < old_capacity; i++)
        if (old[i].origin)
            *entry_for(old[i].value) = old[i];
    alloc_release_large(old, old_capacity * sizeof(Entry));
}

/* `if_first` is added too, unless a kernel has stored the value before. */
static void note(uint32_t value, unsigned always, unsigned if_first) {
    if (table.count >= MAX_VALUES && !entry_for(value)->origin)
        return;
    if (table.count * 2 >= table.capacity)
        grow();
    Entry *entry = entry_for(value);
    table.count += !entry->origin;
    entry->value = value;
    entry->origin |= (uint8_t)(always | (entry->origin & ORIGIN_STORED ? 0 : if_first));
}

static uint32_t word_at(const uint8_t *bytes, size_t offset, size_t size) {
    uint32_t word = 0;
    if (size - offset >= sizeof word)
        memcpy(&word, bytes + offset, sizeof word);
    else
        memcpy(&word, bytes + offset, size - offset);
    return word;
}

static void note_use(const Access *access, uint32_t word, unsigned storer) {
    if (access->kind == ACCESS_LOAD)
        note(word, ORIGIN_LOADED, ORIGIN_SENT_BY_HOST);
    else
        note(word, ORIGIN_STORED, storer);
}

/* Host code may widen the inputs as it copies them, and narrow the results. */
static void note_as_float(const Access *access, uint64_t offset, unsigned storer) {
    double wide = 0;
    memcpy(&wide, access->storage + offset, sizeof wide);
    float narrow = (float)wide;
    note_use(access, word_at((const uint8_t *)&narrow, 0, sizeof narrow), storer);
}

static void on_access(const Access *access) {
    if (!access->allocation)
        return;
    unsigned storer = access->warp->block->grid->parent ? ORIGIN_CHILD : 0;
    FOR_EACH_LANE(lane, access->lanes) {
        uint64_t offset = access->offsets[lane];
        for (size_t i = 0; access->instruction->type == TYPE_F64 && i < access->instruction->vector;
             i++)
            note_as_float(access, offset + i * sizeof(double), storer);
        for (uint64_t at = offset / 4 * 4; at < offset + access->size; at += 4) {
            note_use(access, word_at(access->storage, at, access->allocation->size), storer);
            /* What an atomic found may be what the lane before it stored, so it blames nobody. */
            if (access->kind == ACCESS_ATOMIC && at >= offset)
                note((uint32_t)(access->previous[lane] >> 8 * (at - offset)), ORIGIN_LOADED, 0);
        }
    }
}

static void on_grid_begins(Grid *grid) {
    for (size_t i = 0; !grid->parent && i < grid->kernel->parameters.count; i++) {
        Slot slot = grid->kernel->parameters.items[i];
        for (size_t at = 0; at < slot.size; at += ORIGIN_WORD_BYTES) {
            uint32_t word = word_at(grid->parameters + slot.offset, at, slot.size);
            if (word != 0) /* the top half of most sizes, and no sign of who did the work */
                note(word, 0, ORIGIN_SENT_BY_HOST);
        }
    }
}

void values_forget(void) {
    alloc_release_large(table.entries, table.capacity * sizeof(Entry));
    memset(&table, 0, sizeof table);
}

void values_note_inputs(const uint8_t *values, size_t bytes) {
    for (size_t at = 0; at < bytes; at += ORIGIN_WORD_BYTES)
        note(word_at(values, at, bytes), ORIGIN_INPUT, 0);
}

void values_origins(const uint8_t *values, size_t bytes, uint8_t *origins) {
    for (size_t at = 0; at < bytes; at += ORIGIN_WORD_BYTES)
        *origins++ = table.entries ? entry_for(word_at(values, at, bytes))->origin : 0;
}

Observer value_tracer = {.grid_begins = on_grid_begins, .access = on_access};
