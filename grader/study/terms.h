/* The course's terms are its course file, if the instructor has published that: its points,
 * curves, toolkit and source of times. These functions show a learner what those mean for their
 * score. See docs/course-file.md. */
#ifndef STUDY_TERMS_H
#define STUDY_TERMS_H

#include <jansson.h>

#include "course/policy.h"
#include "system/layout.h"

#define TERMS_UNUSED "note: %s is not in use; to grade by it, give it as --course\n"

/* Where the course's folder would have it. */
Path terms_file(const Layout *layout);
/* Whether an instructor's commands use that file without being given --course. They do only if
 * the course's folder has a manifest. */
bool terms_are_the_default(const Layout *layout);
/* From the course's folder, or else from `workspace`, which may be null. Free the policy whether or
 * not this succeeds. */
bool terms_load(Policy *terms, const Layout *layout, const Course *course, const char *workspace,
                Error *error);
/* By the course's own points and curves, but for the written answers, which a person marks. */
void terms_rescore(const Policy *terms, const Lab *lab, json_t *record);
/* Adds that score to the record as RECORD_IN_COURSE, if it differs from the lab's own. */
void terms_note_score(const Policy *terms, const Lab *lab, json_t *record);
/* The back end to use: `auto` means the virtual GPU if the course models its times. */
Backend terms_backend(const Policy *terms, Backend wanted);
/* Says where grading with that toolchain and back end differs from the course's own. */
void terms_append_differences(Text *text, const Policy *terms, const char *toolchain,
                              const char *backend);

#endif
