/* The one-lab course in tests/grader/course, and answers to it. */
#ifndef TESTS_FIXTURE_H
#define TESTS_FIXTURE_H

#include "testing.h"

/* Points the grader at a copy of that course, in temp_path("course"), for a test to change. */
void use_tiny_course(void);

const char *tiny_solution(void);
/* `text` with the first `from`, which must be there, replaced. */
const char *replaced(const char *text, const char *from, const char *to);

/* Checks `source` as mine.cu on the virtual GPU, expects that exit status, and gives the record. */
json_t *check_source(const char *source, int status);

/* The command failed with that status, one line on stderr that holds `words`, and no output. */
void assert_refused(Run run, int status, const char *words);
void assert_record(const json_t *record, const char *status, double score);
void assert_no_verdict(const json_t *record, const char *status, const char *reason);

#endif
