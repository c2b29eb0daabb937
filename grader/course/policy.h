/* The course file: what an instructor decides about one offering of the labs. See
 * docs/course-file.md. */
#ifndef COURSE_POLICY_H
#define COURSE_POLICY_H

#include "course/backend.h"
#include "course/course.h"
#include "system/moment.h"

typedef struct {
    double percent_per_day, max_percent; /* of the lab's points */
    double grace_minutes;
    double zero_after_days;
} LateRule;

typedef struct {
    char *name;
    double points;
} Question;

typedef ARRAY_OF(Question) Questions;

void questions_free(Questions *questions);

typedef struct {
    const Lab *lab;
    bool offered;
    double weight, written_points;
    Questions questions; /* if there are any, their points add up to `written_points` */
    char *column;        /* its title in the gradebook; may be null */
    char *due;           /* as written; may be null */
    LateRule late;
    Part *parts; /* the lab's, with this course's points and curves; they own nothing */
} LabPolicy;

typedef struct {
    char *student;
    const Lab *lab; /* null for every lab */
    char *due;      /* null if it is `days` after the lab's */
    int days;
} Extension;

typedef enum {
    SOLUTIONS_ON_REQUEST,
    SOLUTIONS_AFTER_PASS,
    SOLUTIONS_WITHHELD
} SolutionRule;

typedef struct {
    char *title, *zone; /* each may be null */
    Backend backend;    /* from `timing: {source: ...}`; BACKEND_AUTO if that is not given */
    unsigned toolkit;   /* its major version; 0 for any */
    SolutionRule solutions;
    bool has_seed;
    uint64_t seed;
    ARRAY_OF(LabPolicy) labs; /* in step with the course's */
    ARRAY_OF(Extension) extensions;
} Policy;

/* With a null `path`, the labs' own points and no deadlines. Free the policy whether or not this
 * succeeds. */
bool policy_load(Policy *policy, const char *path, const Course *course, Error *error);
void policy_free(Policy *policy);
/* The back end for "modelled" or "measured" times; BACKEND_AUTO for any other word. */
Backend policy_backend_for(const char *source);
/* Null if the course has no such lab. */
const LabPolicy *policy_for(const Policy *policy, const char *lab_id);

/* The days begun since `due`, if `submitted` is past the grace; else 0. */
unsigned late_days(const LateRule *rule, time_t due, time_t submitted);
/* What that many days cost, in percent of the lab's points. */
double late_percent(const LateRule *rule, unsigned days);

#endif
