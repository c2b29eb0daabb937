/* A seeded generator (SplitMix64) that gives the same numbers on every machine. */
#ifndef SUPPORT_RANDOM_H
#define SUPPORT_RANDOM_H

#include <stdint.h>

/* Scatters the bits of `value`; also serves as a hash of integers. */
static inline uint64_t random_mix(uint64_t value) {
    value = (value ^ (value >> 30)) * 0xbf58476d1ce4e5b9U;
    value = (value ^ (value >> 27)) * 0x94d049bb133111ebU;
    return value ^ (value >> 31);
}

static inline uint64_t random_next(uint64_t *state) {
    *state += 0x9e3779b97f4a7c15U;
    return random_mix(*state);
}

/* Uniform in [0, 1). */
static inline double random_fraction(uint64_t *state) {
    return (double)(int64_t)(random_next(state) >> 11) * 0x1p-53;
}

#endif
