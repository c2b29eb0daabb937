/* What the course file, if the course publishes one, means for a learner. See docs/instructors.md.
 */
#ifndef STUDY_TERMS_H
#define STUDY_TERMS_H

#include "course/policy.h"
#include "system/layout.h"

/* From the course's folder, or else from `workspace`, which may be null. Free the policy whether or
 * not this succeeds. */
bool terms_load(Policy *terms, const Layout *layout, const Course *course, const char *workspace,
                Error *error);
/* What `auto` should mean under these terms. */
Backend terms_backend(const Policy *terms, Backend wanted);
/* Says where grading with that toolchain and back end differs from the course's own. */
void terms_append_differences(Text *text, const Policy *terms, const char *toolchain,
                              const char *backend);

#endif
