/* The settings of one grading, which hold for every part of the file. */
#ifndef SCORE_GRADING_H
#define SCORE_GRADING_H

#include <jansson.h>
#include <stdint.h>

#include "build/build.h"

typedef struct {
    const Machine *machine;
    uint64_t seed;
    size_t parts_at_once;
    /* A learner who is practising gets an estimate where a class's grading would give no score. */
    bool is_for_learner;
    bool is_course_file; /* a solution or a skeleton, which its author has no reason to disguise */
    /* May be null. It can add to the record while the build still exists. */
    void (*after_parts)(json_t *record, const Build *build, uint64_t seed);
} Grading;

#endif
