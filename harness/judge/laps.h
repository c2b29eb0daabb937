/* Paired timings of a submission and of par, the reference solution, and their statistics. A lap
 * times each of them once, on the same data. */
#ifndef JUDGE_LAPS_H
#define JUDGE_LAPS_H

#include <stdbool.h>
#include <stddef.h>

enum {
    LAPS_MOST = 99
};

/* The statistics need at least one lap. */
typedef struct {
    size_t count;
    double own[LAPS_MOST], par[LAPS_MOST];
    size_t disputed; /* those in which the judge's clock did not bear out the submission's time */
} Laps;

/* `marked` is the submission's time by the judge's clock: see wire/marks.h. */
void laps_add(Laps *laps, double own, double par, double marked);
/* Whether so many times are disputed that they could have moved the median. */
bool laps_are_disputed(const Laps *laps);
double laps_par_seconds(const Laps *laps);
/* The median of the laps' ratios, so that noise which both share cancels. */
double laps_ratio(const Laps *laps);
/* The submission's interquartile range over its median. */
double laps_spread(const Laps *laps);
/* The factor by which the ratio may be off, at about 95% confidence. */
double laps_doubt(const Laps *laps);

#endif
