/* An instructor's own course, as `new-lab` makes it in temp_path("course"). */
#ifndef TESTS_OWN_COURSE_H
#define TESTS_OWN_COURSE_H

#include "../grader/fixture.h"

#define LAB_ID "20-scale"
#define LAB_FOLDER "course/labs/" LAB_ID
#define CHECKS LAB_FOLDER "/check.c"
#define SKELETON LAB_FOLDER "/" LAB_ID ".cu"
#define HANDOUT "course/handouts/" LAB_ID ".md"
#define SOLUTION "course/solutions/" LAB_ID "/solution.cu"

void use_own_course(void);
/* Runs a script in that folder of the test's own, with `grader` on PATH. */
Run run_in(const char *folder, const char *script);
/* The same, expecting that status. It gives stdout. */
const char *output_in(const char *folder, const char *script, int status);
void edit(const char *file, const char *from, const char *to);
/* "labs/20-scale/check.c:7:", for the line of that file in the course that holds `words`. */
const char *place_of(const char *file, const char *words);

#endif
