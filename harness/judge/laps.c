#include "judge/laps.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static int compare_numbers(const void *left, const void *right) {
    double a = *(const double *)left;
    double b = *(const double *)right;
    return (a > b) - (a < b);
}

static double quantile(const double *values, size_t count, size_t quarters) {
    double *sorted = alloc_copy(values, count * sizeof *values);
    qsort(sorted, count, sizeof *sorted, compare_numbers);
    double value = sorted[count * quarters / 4];
    free(sorted);
    return value;
}

void laps_add_round(Laps *laps, double first, const double *times, size_t count) {
    memcpy(laps->times + laps->count, times, count * sizeof *times);
    laps->count += count;
    laps->firsts[laps->rounds] = first;
    laps->medians[laps->rounds++] = quantile(times, count, 2);
}

double laps_median(const Laps *laps) {
    return quantile(laps->times, laps->count, 2);
}

double laps_spread(const Laps *laps) {
    return (quantile(laps->times, laps->count, 3) - quantile(laps->times, laps->count, 1)) /
           laps_median(laps);
}

/* Calls in one round share their luck, so it is the rounds that are counted. A median shrugs off a
 * wild round, so from five on the two extremes are drawn in. */
double laps_doubt(const Laps *own, const Laps *par) {
    size_t count = own->rounds;
    if (count < 2)
        return 1;
    double logs[LAPS_MOST_ROUNDS];
    for (size_t i = 0; i < count; i++)
        logs[i] = log(own->medians[i] / par->medians[i]);
    qsort(logs, count, sizeof *logs, compare_numbers);
    if (count >= 5) {
        logs[0] = logs[1];
        logs[count - 1] = logs[count - 2];
    }
    double squares = 0;
    for (size_t i = 0; i < count; i++)
        squares += pow(logs[i] - logs[count / 2], 2);
    return exp(2.5 * sqrt(squares / (double)(count - 1) / (double)count));
}

/* The first round's first call loads the kernels, so it is left out. Par shows how much slower an
 * honest first call is. */
double laps_time_without_memory(const Laps *own, const Laps *par) {
    static const double MARGIN = 1.5, SLACK_SECONDS = 30e-6;
    if (own->rounds < 2)
        return 0;
    double usual_extra =
        MAX_OF(quantile(par->firsts + 1, par->rounds - 1, 2) - laps_median(par), 0);
    double with_new_data = quantile(own->firsts + 1, own->rounds - 1, 0) - usual_extra;
    return with_new_data > MARGIN * laps_median(own) + SLACK_SECONDS ? with_new_data : 0;
}
