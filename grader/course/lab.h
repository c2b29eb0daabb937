/* A lab as its lab.yaml describes it: parts, points and hints. See docs/lab-reference.md. */
#ifndef COURSE_LAB_H
#define COURSE_LAB_H

#include <jansson.h>

#include "course/part.h"
#include "judge/judge.h"
#include "system/digest.h"
#include "system/files.h"

#define LAB_RELEASE_FILE "release.json"
#define LAB_REFERENCE_FILE "reference.cpp"
#define LAB_HIDDEN_FOLDER "hidden"
#define LAB_HIDDEN_CASES LAB_HIDDEN_FOLDER "/cases.c"

enum {
    LAB_RELEASE_FORMAT = 1
};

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
/* Fails for such a copy. `purpose` ends the message "with no solution to", as "show" does. */
bool lab_needs_solution(const Lab *lab, const char *purpose, Error *error);
#endif
