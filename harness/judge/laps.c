#include "judge/laps.h"

#include <math.h>
#include <stdlib.h>

/* The marks lie outside the runner's own readings, by the time of a system call. An honest lap is
 * disputed only if the runner loses its core in just that gap. */
static const double CLOCKS_MAY_DIFFER_BY = 1.05, SECONDS_TO_MARK = 20e-6;

typedef struct {
    double values[LAPS_MOST];
} Sorted;

static int compare_numbers(const void *left, const void *right) {
    double a = *(const double *)left;
    double b = *(const double *)right;
    return (a > b) - (a < b);
}

/* `divisors` may be null. */
static Sorted sorted(const double *times, const double *divisors, size_t count) {
    Sorted result = {{0}};
    for (size_t i = 0; i < count; i++)
        result.values[i] = divisors ? times[i] / divisors[i] : times[i];
    qsort(result.values, count, sizeof(double), compare_numbers);
    return result;
}

void laps_add(Laps *laps, double own, double par, double marked) {
    laps->disputed += marked > CLOCKS_MAY_DIFFER_BY * own + SECONDS_TO_MARK;
    laps->own[laps->count] = own;
    laps->par[laps->count++] = par;
}

bool laps_are_disputed(const Laps *laps) {
    return 2 * laps->disputed >= laps->count;
}

double laps_par_seconds(const Laps *laps) {
    return sorted(laps->par, NULL, laps->count).values[laps->count / 2];
}

double laps_ratio(const Laps *laps) {
    return sorted(laps->own, laps->par, laps->count).values[laps->count / 2];
}

double laps_spread(const Laps *laps) {
    size_t count = laps->count;
    Sorted times = sorted(laps->own, NULL, count);
    return (times.values[3 * count / 4] - times.values[count / 4]) / times.values[count / 2];
}

/* This is the usual confidence interval for a median, from order statistics. The number of laps
 * below the true median is binomial, whatever the noise is like. So the true median lies between
 * the ranks that are sqrt(count), or two standard deviations, from the middle. */
double laps_doubt(const Laps *laps) {
    enum {
        ENOUGH_TO_BRACKET = 5
    };
    static const double DOUBT_OF_A_FEW = 1.1;
    size_t count = laps->count;
    Sorted ratios = sorted(laps->own, laps->par, count);
    size_t rank = (size_t)fmax((double)count / 2 - sqrt((double)count), 0);
    double median = ratios.values[count / 2];
    double doubt = fmax(median / ratios.values[rank], ratios.values[count - 1 - rank] / median);
    return count < ENOUGH_TO_BRACKET ? doubt * DOUBT_OF_A_FEW : doubt;
}
