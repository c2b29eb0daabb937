/* A lab as its lab.yaml describes it: parts, points and hints. See docs/lab-reference.md. */
#ifndef COURSE_LAB_H
#define COURSE_LAB_H

#include <jansson.h>

#include "judge/judge.h"
#include "system/digest.h"
#include "system/files.h"

#define LAB_RELEASE_FILE "release.json"
#define LAB_REFERENCE_FILE "reference.cpp"
#define LAB_HIDDEN_FOLDER "hidden"
#define LAB_HIDDEN_CASES LAB_HIDDEN_FOLDER "/cases.c"

enum {
    LAB_RELEASE_FORMAT = 1,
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

typedef struct {
    double points;
    double full_at, none_at; /* multiples of par */
    double limit_at;         /* the same, for the hardware's limit; 0 if the lab states none */
    size_t step_count;       /* 0 for a smooth curve */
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

typedef struct {
    char *id, *title;
    char *short_name; /* names the lab in place of the number in its id; usually null */
    Path home; /* the course folder that it lies in, which for a borrowed lab is the stock one */
    Path folder, skeleton, solution, handout;
    json_t *release; /* in the students' copy, what stands in for the solution; otherwise null */
    Strings nvcc_flags;
    unsigned flags_line;
    /* What students are given, as paths in `folder`. The other two lists are among these: what is
     * compiled beside an answer, and what the skeleton and those include. */
    Strings files, sources, included;
    bool draws_cells; /* a check prints the arrays, and the threads that touched each cell */
    ARRAY_OF(Part) parts;
    Digest version; /* of all that decides a verdict or a time; points and hints are not in it */
} Lab;

/* Reads labs/<id>/lab.yaml under `course_folder`. A mistake in it is reported with its line.
 * Free the lab whether or not this succeeds. */
bool lab_load(Lab *lab, const char *course_folder, const char *id, Error *error);
void lab_free(Lab *lab);
/* Whether the file of that name in a lab's folder is compiled into its checks. */
bool lab_file_is_of_checks(const char *name);
/* The number that its id starts with; -1 if there is none, or if it has a short name. */
long lab_number(const Lab *lab);
/* A path, or a message that starts with one, without the lab's `home`. */
const char *lab_shown(const Lab *lab, const char *path);
/* Where its tuned.cu is, if it has one. */
Path lab_tuned_answer(const Lab *lab);
/* Whether it is a students' copy, to which no solution has been added since. */
bool lab_is_without_solution(const Lab *lab);
/* False if so. `purpose` ends the message, as in "show". */
bool lab_needs_solution(const Lab *lab, const char *purpose, Error *error);
/* Whether timing and habits take no more points than the part has. */
bool part_points_add_up(const Part *part, Error *error);

/* ---- In lab_scoring.c. */

double part_correctness_points(const Part *part);
/* Null if it has none of that name. */
const Group *part_find_group(const Part *part, const char *name);
/* One for each timed case. */
size_t part_count_curves(const Part *part);
TimingCurve part_curve(const Part *part, size_t index);
/* Adds its curves and its groups. */
void part_digest_shares(const Part *part, Digest *digest);
/* For a curve with steps. */
double timing_steps_points(const TimingCurve *curve, double ratio);

#endif
