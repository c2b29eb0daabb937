/* From a source file to its result record. Whatever goes wrong on the way is in the record. */
#ifndef SCORE_GRADE_H
#define SCORE_GRADE_H

#include "score/grading.h"
#include "score/record.h"

enum {
    GRADE_DEFAULT_SEED = 1
};

json_t *grade_source(const Grading *grading, const Lab *lab, const Source *source);
/* The record of a file that is not graded at all. */
json_t *grade_nothing(const Grading *grading, const Lab *lab, RecordStatus status,
                      const char *reason);
/* A new reference to the record that a job returned, or an `error` record if it gave none. */
json_t *grade_from_job(const Grading *grading, const Lab *lab, json_t *result);

#endif
