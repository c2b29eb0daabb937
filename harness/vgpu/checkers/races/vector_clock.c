#include "vgpu/checkers/races/vector_clock.h"

#include <stdlib.h>
#include <string.h>

#include "support/alloc.h"

/* NOLINTBEGIN(clang-analyzer-unix.Malloc): the analyser does not count references. */

/* How a Leaf and a Branch begin. All the keys under a branch have `prefix` in the bits above `bit`,
 * and `bit` chooses the side. */
struct VectorClock {
    uint64_t prefix; /* a leaf's is its key */
    uint64_t bit;    /* 0 in a leaf */
    uint32_t references;
};

typedef struct {
    VectorClock node;
    uint32_t row[CLOCK_ROW];
} Leaf;

typedef struct {
    VectorClock node;
    VectorClock *sides[2];
} Branch;

static VectorClock *share(VectorClock *clock) {
    if (clock)
        clock->references++;
    return clock;
}

static void drop(ClockHeap *heap, VectorClock *clock) {
    if (!clock || --clock->references > 0)
        return;
    if (clock->bit) {
        drop(heap, ((Branch *)clock)->sides[0]);
        drop(heap, ((Branch *)clock)->sides[1]);
    }
    heap->bytes -= clock->bit ? sizeof(Branch) : sizeof(Leaf);
    free(clock);
}

static VectorClock *make_leaf(ClockHeap *heap, uint64_t key, const uint32_t *row) {
    Leaf *leaf = alloc_required(malloc(sizeof *leaf));
    heap->bytes += sizeof *leaf;
    leaf->node = (VectorClock){key, 0, 1};
    memcpy(leaf->row, row, sizeof leaf->row);
    return &leaf->node;
}

/* It takes over the references to its sides. */
static VectorClock *make_branch(ClockHeap *heap, uint64_t prefix, uint64_t bit,
                                VectorClock *const sides[2]) {
    Branch *branch = alloc_required(malloc(sizeof *branch));
    heap->bytes += sizeof *branch;
    *branch = (Branch){{prefix, bit, 1}, {sides[0], sides[1]}};
    return &branch->node;
}

static uint64_t bits_above(uint64_t key, uint64_t bit) {
    return key & ~(bit | (bit - 1));
}

static bool lies_under(const VectorClock *inner, const VectorClock *outer) {
    return outer->bit > inner->bit && bits_above(inner->prefix, outer->bit) == outer->prefix;
}

static VectorClock *join_leaves(ClockHeap *heap, Leaf *a, Leaf *b) {
    uint32_t row[CLOCK_ROW];
    for (unsigned i = 0; i < CLOCK_ROW; i++)
        row[i] = MAX_OF(a->row[i], b->row[i]);
    if (memcmp(row, b->row, sizeof row) == 0)
        return share(&b->node);
    if (memcmp(row, a->row, sizeof row) == 0)
        return share(&a->node);
    return make_leaf(heap, a->node.prefix, row);
}

static bool has_sides(const VectorClock *clock, VectorClock *const sides[2]) {
    const Branch *branch = (const Branch *)clock;
    return clock->bit && branch->sides[0] == sides[0] && branch->sides[1] == sides[1];
}

/* Returns a new reference. Where the result equals an input it is that input, so that later joins
 * find equal pointers and stop early. */
static VectorClock *join(ClockHeap *heap, VectorClock *a, VectorClock *b) {
    if (a == b || !a || !b)
        return share(b ? b : a);
    VectorClock *outer = a->bit > b->bit ? a : b;
    VectorClock *inner = a->bit > b->bit ? b : a;
    VectorClock *sides[2];
    if (a->bit == b->bit && a->prefix == b->prefix) {
        if (!a->bit)
            return join_leaves(heap, (Leaf *)a, (Leaf *)b);
        for (size_t i = 0; i < 2; i++)
            sides[i] = join(heap, ((Branch *)a)->sides[i], ((Branch *)b)->sides[i]);
    } else if (lies_under(inner, outer)) {
        bool side = inner->prefix & outer->bit;
        VectorClock *there = ((Branch *)outer)->sides[side];
        sides[side] = outer == a ? join(heap, there, b) : join(heap, a, there);
        sides[!side] = share(((Branch *)outer)->sides[!side]);
    } else {
        uint64_t bit = (uint64_t)1 << (63 - __builtin_clzll(a->prefix ^ b->prefix));
        bool side = a->prefix & bit;
        sides[side] = share(a);
        sides[!side] = share(b);
        return make_branch(heap, bits_above(a->prefix, bit), bit, sides);
    }
    if (!has_sides(outer, sides) && !has_sides(inner, sides))
        return make_branch(heap, outer->prefix, outer->bit, sides);
    VectorClock *same = share(has_sides(outer, sides) ? outer : inner);
    drop(heap, sides[0]);
    drop(heap, sides[1]);
    return same;
}

const uint32_t *vclock_row(const VectorClock *clock, uint64_t key) {
    while (clock && clock->bit)
        clock = ((const Branch *)clock)->sides[(key & clock->bit) != 0];
    return clock && clock->prefix == key ? ((const Leaf *)clock)->row : NULL;
}

void vclock_assign(ClockHeap *heap, VectorClock **clock, VectorClock *other) {
    VectorClock *old = *clock;
    *clock = share(other);
    drop(heap, old);
}

void vclock_join(ClockHeap *heap, VectorClock **clock, VectorClock *other) {
    if (!other || other == *clock)
        return;
    VectorClock *old = *clock;
    *clock = join(heap, old, other);
    drop(heap, old);
}

void vclock_join_row(ClockHeap *heap, VectorClock **clock, uint64_t key,
                     const uint32_t row[CLOCK_ROW]) {
    VectorClock *leaf = make_leaf(heap, key, row);
    vclock_join(heap, clock, leaf);
    drop(heap, leaf);
}

void vclock_raise(ClockHeap *heap, VectorClock **clock, uint64_t key, unsigned column,
                  uint32_t tick) {
    uint32_t row[CLOCK_ROW] = {0};
    row[column] = tick;
    vclock_join_row(heap, clock, key, row);
}

/* ---- The table: open addressing, at most half full. */

static ClockEntry *slot_for(const ClockTable *table, uint64_t address) {
    size_t at = (address * 0x9e3779b97f4a7c15 >> 32) & (table->capacity - 1);
    while (table->slots[at].address && table->slots[at].address != address)
        at = (at + 1) & (table->capacity - 1);
    return &table->slots[at];
}

ClockEntry *vclock_table_find(const ClockTable *table, uint64_t address) {
    ClockEntry *entry = table->count ? slot_for(table, address) : NULL;
    return entry && entry->address ? entry : NULL;
}

static void rebuild(ClockHeap *heap, ClockTable *table, size_t capacity, uint32_t before) {
    ClockTable old = *table;
    *table = (ClockTable){.capacity = capacity};
    if (capacity)
        table->slots = alloc_zeroed(capacity, sizeof(ClockEntry));
    heap->bytes += capacity * sizeof(ClockEntry);
    for (size_t i = 0; i < old.capacity; i++) {
        if (!capacity || old.slots[i].tick < before) {
            drop(heap, old.slots[i].clock);
        } else if (old.slots[i].address) {
            *slot_for(table, old.slots[i].address) = old.slots[i];
            table->count++;
        }
    }
    heap->bytes -= old.capacity * sizeof(ClockEntry);
    free(old.slots);
}

ClockEntry *vclock_table_add(ClockHeap *heap, ClockTable *table, uint64_t address) {
    if (2 * (table->count + 1) > table->capacity)
        rebuild(heap, table, MAX_OF(2 * table->capacity, (size_t)8), 0);
    ClockEntry *entry = slot_for(table, address);
    table->count += !entry->address;
    entry->address = address;
    return entry;
}

void vclock_table_forget(ClockHeap *heap, ClockTable *table, uint32_t before) {
    rebuild(heap, table, before == UINT32_MAX ? 0 : table->capacity, before);
}

/* NOLINTEND(clang-analyzer-unix.Malloc) */
