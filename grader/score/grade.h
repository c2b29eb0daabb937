/* From a source file to its result record. Whatever goes wrong on the way is in the record. */
#ifndef SCORE_GRADE_H
#define SCORE_GRADE_H

#include "build/build.h"
#include "score/record.h"

enum {
    GRADE_DEFAULT_SEED = 1
};

typedef struct {
    const Machine *machine;
    uint64_t seed;
    size_t parts_at_once;
    bool is_for_learner;
    bool is_course_file; /* a solution or a skeleton, which its author has no reason to disguise */
    /* May be null. It can add to the record while the build still exists. */
    void (*after_parts)(json_t *record, const Build *build, uint64_t seed);
} Grading;

json_t *grade_source(const Grading *grading, const Lab *lab, const Source *source);
/* The record of a file that is not graded at all. */
json_t *grade_nothing(const Grading *grading, const Lab *lab, RecordStatus status,
                      const char *reason);
/* A new reference to the record that a job returned, or an `error` record if it gave none. */
json_t *grade_from_job(const Grading *grading, const Lab *lab, json_t *result);

#endif
