/* One part of a lab, and how its points are divided: among correctness, speed and habits. Speed is
 * measured against par, the time of the course's own solution. A habit is a good practice that
 * earns points of its own, such as freeing all memory. */
#ifndef COURSE_PART_H
#define COURSE_PART_H

#include "judge/judge.h"
#include "system/digest.h"
#include "system/string_list.h"

enum {
    HABIT_COUNT = 2,
    HINTS_PER_TODO = 3,
    TIMING_MOST_STEPS = 16
};

typedef struct {
    const char *name;
    Habit flag;
} HabitKind;

extern const HabitKind habit_kinds[HABIT_COUNT];

typedef struct {
    unsigned id;
    Strings hints;
    Strings kinds; /* of findings that point here, wherever their line is */
    unsigned line; /* in lab.yaml */
} Todo;

typedef struct {
    double within; /* a multiple of par */
    double share;  /* of the curve's points */
} TimingStep;

/* Points by time: all of them up to `full_at` times par, falling to none at `none_at` times. */
typedef struct {
    double points;
    double full_at, none_at;
    double limit_at;   /* the hardware's limit, as a multiple of par; 0 if none is stated */
    size_t step_count; /* 0 for a smooth curve */
    TimingStep steps[TIMING_MOST_STEPS];
} TimingCurve;

/* One of several timed cases. part_curve gives the curve that holds for it. */
typedef struct {
    char *name;
    double share; /* of the part's points for time */
    TimingCurve curve;
    bool has_own_curve; /* otherwise it has the part's */
    unsigned line;
} TimedCase;

/* Cases that earn some of the points by themselves, even if other cases fail. */
typedef struct {
    char *name;
    double share; /* of the part's points for correctness */
    unsigned line;
} Group;

typedef struct {
    char *name;
    double points; /* all of them: those for timing and habits are among these */
    bool timed;
    TimingCurve timing;
    ARRAY_OF(TimedCase) timed_cases; /* empty unless it has several */
    ARRAY_OF(Group) groups;
    double habit_points[HABIT_COUNT]; /* in the order of habit_kinds */
    ARRAY_OF(Todo) todos;
    Strings speed_hints; /* for an answer that is right and slow; may be empty */
    unsigned line;       /* in lab.yaml */
} Part;

void part_free(Part *part);
/* Whether timing and habits take no more points than the part has. */
bool part_points_add_up(const Part *part, Error *error);

double part_correctness_points(const Part *part);
/* Null if it has none of that name. */
const Group *part_find_group(const Part *part, const char *name);
/* One for each timed case. */
size_t part_count_curves(const Part *part);
TimingCurve part_curve(const Part *part, size_t index);
/* Makes the digest depend on the part's curves and groups. */
void part_digest_shares(const Part *part, Digest *digest);
/* What a time of `ratio` times par earns, on a curve with steps. */
double timing_steps_points(const TimingCurve *curve, double ratio);

/* Sets `full_at` and `none_at` from the steps, if it has any, for code that asks only where the
 * points start and stop. */
void timing_set_ends_from_steps(TimingCurve *curve);

#endif
