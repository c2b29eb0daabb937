/* What the course file, if the course publishes one, means for a learner. See docs/course-file.md.
 */
#ifndef STUDY_TERMS_H
#define STUDY_TERMS_H

#include <jansson.h>

#include "course/policy.h"
#include "system/layout.h"

#define TERMS_UNUSED "note: %s is not in use; to grade by it, give it as --course\n"

/* Where the course's folder would have it. */
Path terms_file(const Layout *layout);
/* Whether it is there, and an instructor's commands use it unasked: only in a marked course. */
bool terms_are_the_default(const Layout *layout);
/* From the course's folder, or else from `workspace`, which may be null. Free the policy whether or
 * not this succeeds. */
bool terms_load(Policy *terms, const Layout *layout, const Course *course, const char *workspace,
                Error *error);
/* By the course's own points and curves, but for the written answers, which a person marks. */
void terms_rescore(const Policy *terms, const Lab *lab, json_t *record);
/* Adds that score to the record as RECORD_IN_COURSE, if it differs from the lab's own. */
void terms_note_score(const Policy *terms, const Lab *lab, json_t *record);
/* What `auto` should mean under these terms. */
Backend terms_backend(const Policy *terms, Backend wanted);
/* Says where grading with that toolchain and back end differs from the course's own. */
void terms_append_differences(Text *text, const Policy *terms, const char *toolchain,
                              const char *backend);

#endif
