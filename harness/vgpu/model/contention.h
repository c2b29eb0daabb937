/* Atomics on global memory are done in L2, where those on one stretch of addresses take turns. */
#ifndef VGPU_MODEL_CONTENTION_H
#define VGPU_MODEL_CONTENTION_H

#include "vgpu/exec/events.h"

enum {
    ATOMIC_ADDRESSES_COUNTED = 512,
    ATOMIC_STRETCHES_COUNTED = 64,
};

typedef struct {
    double turns, seconds;
} Queue;

typedef struct {
    uint64_t number;
    Queue within, across; /* on addresses of one block's own; on those that blocks share */
} Stretch;

typedef struct {
    struct {
        uint64_t address, block; /* the block that used it first */
    } seen[ATOMIC_ADDRESSES_COUNTED];
    Stretch stretches[ATOMIC_STRETCHES_COUNTED];
    Queue longest_within, longest_across;
} Contention;

/* `start` stands for the address of the access's allocation. */
void contention_add(Contention *contention, const Access *access, uint64_t start);
/* The longest queue in the whole grid, of which perhaps only a sample has run. */
Queue contention_longest(const Contention *contention, const Grid *grid);

#endif
