/* The arithmetic of a score. It knows nothing of how a verdict or a time came about. */
#ifndef SCORE_POINTS_H
#define SCORE_POINTS_H

#include "course/lab.h"

/* The points for taking `ratio` times as long as par. They are full up to `full_at` and 0 from
 * `none_at`, and fall in a straight line with log(ratio) between the two. A curve may have steps
 * instead. */
double points_for_time(const TimingCurve *curve, double ratio);
/* The most points that an error of 25% in the time can gain or lose. */
double points_at_stake(const TimingCurve *curve);
/* The score of a part that passed. */
double points_for_part(const Part *part, unsigned habits_kept, double timing_points);
/* The set of Habit values that a part gives points for. */
unsigned points_habits_asked(const Part *part);
/* Removes the noise that adding decimal fractions leaves. */
double points_tidy(double points);

#endif
