/* A policy written out again as a course file, for those who must not see all of it. */
#ifndef COURSE_POLICY_TEXT_H
#define COURSE_POLICY_TEXT_H

#include "course/policy.h"

/* For an autograder of one lab. It names no student, and has no dates. */
void policy_append_for_autograder(Text *text, const Policy *policy, const LabPolicy *lab);
/* For students: the offered labs, without the seed and the extensions. */
void policy_append_for_students(Text *text, const Policy *policy);

#endif
