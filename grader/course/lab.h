/* A lab as its lab.yaml describes it: parts, points and hints. See docs/authoring.md. */
#ifndef COURSE_LAB_H
#define COURSE_LAB_H

#include "judge/judge.h"
#include "system/digest.h"
#include "system/files.h"

enum {
    HABIT_COUNT = 2,
    HINTS_PER_TODO = 3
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
} Todo;

typedef struct {
    double points;
    double full_at, none_at; /* multiples of par */
} TimingCurve;

typedef struct {
    char *name;
    double points; /* all of them: those for timing and habits are among these */
    bool timed;
    TimingCurve timing;
    double habit_points[HABIT_COUNT]; /* in the order of habit_kinds */
    ARRAY_OF(Todo) todos;
    Strings speed_hints; /* for an answer that is right and slow; may be empty */
} Part;

typedef struct {
    char *id, *title;
    Path folder, skeleton, solution;
    Strings nvcc_flags;
    ARRAY_OF(Part) parts;
    Digest version; /* of all that decides a verdict or a time; points and hints are not in it */
} Lab;

/* Reads labs/<id>/lab.yaml under `course_folder`. A mistake in it is reported with its line.
 * Free the lab whether or not this succeeds. */
bool lab_load(Lab *lab, const char *course_folder, const char *id, Error *error);
void lab_free(Lab *lab);
/* The number that its id starts with, or -1. */
long lab_number(const Lab *lab);
/* Whether timing and habits take no more points than the part has. */
bool part_points_add_up(const Part *part, Error *error);

#endif
