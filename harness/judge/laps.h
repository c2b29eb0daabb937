/* The times of one program in a contest, and what can be concluded from two such sets. */
#ifndef JUDGE_LAPS_H
#define JUDGE_LAPS_H

#include "wire/call.h"

enum {
    LAPS_MOST_ROUNDS = 12
};

typedef struct {
    size_t rounds, count;
    double times[LAPS_MOST_ROUNDS * CALL_MAX_TIMES];
    double medians[LAPS_MOST_ROUNDS], firsts[LAPS_MOST_ROUNDS];
} Laps;

/* `first` is the time of the first call with the round's data; `count` is at least 1. */
void laps_add_round(Laps *laps, double first, const double *times, size_t count);
double laps_median(const Laps *laps);
double laps_spread(const Laps *laps);
/* The factor by which the ratio of the two medians may be off, at about 95% confidence. */
double laps_doubt(const Laps *own, const Laps *par);
/* The time with new data, if that is always far longer than with data seen before; otherwise 0. */
double laps_time_without_memory(const Laps *own, const Laps *par);

#endif
