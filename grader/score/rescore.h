/* Changes a record's score without running anything. Apply the changes in the order in which
 * they stand here: the course's points and curves, marks for written answers, overrides, and
 * lateness. */
#ifndef SCORE_RESCORE_H
#define SCORE_RESCORE_H

#include "course/policy.h"
#include "score/record.h"

/* The part that a person marks, where a course gives points for written answers. */
#define RESCORE_WRITTEN_PART "written"

void rescore_points(json_t *record, const LabPolicy *policy);
/* Gives the written part the sum of its questions' marks. */
void rescore_written(json_t *record, double points);
/* `override` is {part, points, out_of, reason, author, at}. With no part it is the final score. */
void rescore_override(json_t *record, const json_t *override);
void rescore_late(json_t *record, const LateRule *rule, unsigned days);
/* Takes the score away until a person has looked. */
void rescore_withhold(json_t *record, const char *reason);

/* Null if the record has no such part. */
json_t *rescore_part(const json_t *record, const char *name);

#endif
