/* Vector clocks that share their structure.
 *
 * A clock maps a key, such as one warp of one block, to a row of 32 ticks. A million threads that
 * each take a ticket hold a million clocks of up to a million entries, so clocks are never copied:
 * each is an immutable Patricia tree with counted references, and a join builds only the nodes in
 * which it differs from both its inputs. The null pointer is the empty clock. */
#ifndef VGPU_CHECKERS_RACES_VECTOR_CLOCK_H
#define VGPU_CHECKERS_RACES_VECTOR_CLOCK_H

#include <stddef.h>
#include <stdint.h>

enum {
    CLOCK_ROW = 32
};

typedef struct VectorClock VectorClock;

/* Counts the memory of the clocks that are made through it. */
typedef struct {
    size_t bytes;
} ClockHeap;

/* Null if the clock has no such key. */
const uint32_t *vclock_row(const VectorClock *clock, uint64_t key);

/* These replace `*clock`, whose reference they own. They leave `other` to its owner. */
void vclock_assign(ClockHeap *heap, VectorClock **clock, VectorClock *other);
void vclock_join(ClockHeap *heap, VectorClock **clock, VectorClock *other);
void vclock_join_row(ClockHeap *heap, VectorClock **clock, uint64_t key,
                     const uint32_t row[CLOCK_ROW]);
void vclock_raise(ClockHeap *heap, VectorClock **clock, uint64_t key, unsigned column,
                  uint32_t tick);

static inline void vclock_clear(ClockHeap *heap, VectorClock **clock) {
    if (*clock)
        vclock_assign(heap, clock, NULL);
}

/* A clock for each of some addresses. It is empty when zeroed. */
typedef struct {
    uint64_t address; /* 0 in a free slot */
    VectorClock *clock;
    uint32_t tick; /* of its latest change */
} ClockEntry;

typedef struct {
    ClockEntry *slots;
    size_t count, capacity;
} ClockTable;

/* Null if the address has none. An entry is valid until the table changes. */
ClockEntry *vclock_table_find(const ClockTable *table, uint64_t address);
ClockEntry *vclock_table_add(ClockHeap *heap, ClockTable *table, uint64_t address);
/* Drops the entries that last changed before the tick; with UINT32_MAX, frees the table. */
void vclock_table_forget(ClockHeap *heap, ClockTable *table, uint32_t before);

#endif
