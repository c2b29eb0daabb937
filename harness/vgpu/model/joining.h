/* Write combining in L1. It joins a warp's stores to the same few sectors into one write to L2, if
 * they follow each other with no load between. It can join a few more sectors when the stores come
 * in a quick burst, and other warps seldom store. */
#ifndef VGPU_MODEL_JOINING_H
#define VGPU_MODEL_JOINING_H

#include "vgpu/exec/events.h"

/* One warp's. */
typedef struct {
    uint64_t last_store; /* 1 + its address; 0 if there was none, or a load has come since */
    double work_at_store, work_before_burst;
} StoreHistory;

/* For every access to global memory; `address` is its first sector's. */
bool joins_last_store(StoreHistory *history, const Access *access, uint64_t address,
                      unsigned sectors, unsigned lines);

#endif
