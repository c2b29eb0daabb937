/* Runs chosen cases of one part, outside grading, with the inputs that grading gives them. */
#ifndef STUDY_CASES_H
#define STUDY_CASES_H

#include <jansson.h>

#include "build/program.h"
#include "judge/trial.h"

enum {
    CASE_TIMED = LAB_MAX_CASES
};

/* Cases `first` to `last` of a part, counted from 0, in one process. */
typedef struct {
    size_t part, first, last;
    bool is_unoptimised;
} Cases;

typedef struct {
    const Build *build;
    uint64_t seed;
    bool on_gpu;
    bool shows_output; /* what it prints goes to the grader's own stdout */
    Text *trace;       /* gets the last case's trace; may be null */
    size_t card;
    const int *recording; /* a socket to the debugger; may be null */
} CaseRunner;

/* "saxpy:3", "saxpy:1-2" or "saxpy:timed", counting from 1; "saxpy" alone is its first case. */
bool cases_parse(Cases *cases, const LabDefinition *checks, const char *text, Error *error);
size_t cases_count(const LabPart *part);
/* "n = 1000", for the caller to free. */
char *cases_name(const LabPart *part, size_t number, uint64_t seed);
/* The inputs and expected outputs of one case. Free the call whether or not this succeeds. */
bool cases_prepare(LabCall *call, const LabPart *part, size_t number, CallMode mode, uint64_t seed,
                   Error *error);
/* Stops at the first case that does not pass, and leaves the last one that ran in `call`, to be
 * freed. As in grading, cases that pass may be run again with the virtual GPU making the opposite
 * choice wherever CUDA leaves one open. The error is set if it returns TRIAL_FAULT. */
TrialStatus cases_run(const CaseRunner *runner, Cases cases, LabCall *call, Error *error);
/* The call's findings, as a record has them. */
json_t *cases_findings(const Build *build, const LabCall *call);

/* Gives the record's first failed part a "smallest": the least case that fails in the same way. */
void cases_add_smallest(json_t *record, const Build *build, uint64_t seed);
/* The case of the record's open part to look at: its smallest failure, or with none its first case.
 * For a picture, the failure that the finding describes is preferred while it is small. */
Cases cases_to_look_at(const LabDefinition *checks, const json_t *record, const json_t *part,
                       uint64_t seed, bool for_picture);

#endif
