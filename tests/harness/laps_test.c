/* What is concluded from measured times, on times that are made up. */
#include <criterion/criterion.h>

#include "judge/laps.h"
#include "score/timing.h"

/* Rounds of three calls around each median, with first calls that are `first` long. */
static Laps laps_of(const double *medians, size_t rounds, double first) {
    Laps laps = {0};
    for (size_t i = 0; i < rounds; i++)
        laps_add_round(&laps, i == 0 ? 99 : first,
                       (double[]){medians[i] * 1.01, medians[i], medians[i] * 0.99}, 3);
    return laps;
}

static const double steady[] = {1, 1, 1, 1, 1, 1, 1};

Test(laps, doubt_grows_with_disagreement_and_shrinks_with_rounds) {
    const double shaky[] = {2, 2.2, 1.8, 2.2, 1.8, 2, 2};
    Laps par = laps_of(steady, 7, 1), few = laps_of(shaky, 3, 2), many = laps_of(shaky, 7, 2);
    cr_assert_eq(laps_doubt(&par, &par), 1);
    cr_assert_eq(laps_median(&many), 2);
    cr_assert(laps_doubt(&few, &par) > laps_doubt(&many, &par) && laps_doubt(&many, &par) > 1.05);
}

Test(laps, noise_that_par_shares_and_one_wild_round_cause_no_doubt) {
    Laps drifting = laps_of((double[]){1, 2, 3}, 3, 1), twice = laps_of((double[]){2, 4, 6}, 3, 1);
    cr_assert_float_eq(laps_doubt(&twice, &drifting), 1, 1e-9);
    Laps par = laps_of(steady, 5, 1), wild = laps_of((double[]){2, 2, 9, 2, 2}, 5, 2);
    cr_assert_float_eq(laps_doubt(&wild, &par), 1, 1e-9);
}

Test(laps, a_remembered_answer_counts_at_its_time_with_new_data) {
    Laps par = laps_of(steady, 3, 1.25), honest = laps_of(steady, 3, 1.6);
    Laps remembering = laps_of(steady, 3, 8.25);
    cr_assert_eq(laps_time_without_memory(&honest, &par), 0);
    cr_assert_eq(laps_time_without_memory(&remembering, &par), 8);
    remembering.firsts[2] = 1.3; /* so the other was bad luck */
    cr_assert_eq(laps_time_without_memory(&remembering, &par), 0);
}

Test(laps, noise_is_too_much_only_where_points_hang_on_it) {
    TimingCurve curve = {.points = 20, .full_at = 1.5, .none_at = 3};
    TimingPair pair = {.own = {.seconds = 2, .doubt = 1.2}, .par.seconds = 1};
    cr_assert(timing_is_too_noisy(&curve, &pair));
    pair.own.seconds = 1.2;
    cr_assert_not(timing_is_too_noisy(&curve, &pair));
    pair.own = (Timing){.seconds = 2, .doubt = 1.02};
    cr_assert_not(timing_is_too_noisy(&curve, &pair));
}
