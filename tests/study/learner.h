/* A learner's workspace on the course in tests/study/course. The test's own folder is the
 * workspace, and its copy of the course is in "course". */
#ifndef TESTS_LEARNER_H
#define TESTS_LEARNER_H

#include "../grader/fixture.h"

void use_workspace(void);
/* Adds a copy of 01-twice to the course, under that id. */
void add_lab(const char *id);

const char *twice_solution(void);
/* Saves the solution as the learner's file, with its first `from` replaced. */
void save_answer(const char *from, const char *to);

/* The first of them that is installed. With none the test is skipped, or under
 * CUDA_LABS_TEST_ALL fails. */
const char *need_program(const char *const *names);
/* Runs a shell command in the test's folder, with the grader on PATH. */
Run shell(const char *command);
/* Its stdout, once its status has been checked. */
const char *out_of(Run run, int status);
void assert_fits_80_columns(const char *text);

#endif
