/* The result record: the JSON that grading produces and every view reads. See docs/formats.md. */
#ifndef SCORE_RECORD_H
#define SCORE_RECORD_H

#include <jansson.h>

#include "build/machine.h"
#include "course/lab.h"
#include "intake/source.h"
#include "system/fields.h"

enum {
    RECORD_FORMAT = 1
};

/* The field for a score by a course's own points and curves. */
#define RECORD_IN_COURSE "in_course"

typedef enum {
    RECORD_GRADED,
    RECORD_BUILD_FAILED,
    RECORD_MISSING,
    RECORD_NEEDS_REVIEW,
    RECORD_ERROR,
} RecordStatus;

const char *record_status_name(RecordStatus status);

/* ---- Making one: start it, then add each part or end it unjudged. `source` may be null, and
 * `machine` too if nothing was run. */

json_t *record_start(const Machine *machine, const Lab *lab, const Source *source, uint64_t seed);
/* Takes over `part`, and brings the record's score and status up to date. A part with no score
 * makes it `error` if that is the grader's or the machine's fault, and otherwise `needs-review`. */
void record_add_part(json_t *record, json_t *part, bool is_fault);
/* For a file whose parts never ran. `reason` may be null. */
void record_end_unjudged(json_t *record, const Lab *lab, RecordStatus status, const char *reason);

/* A part worth 0; or, with a `reason`, one that has no verdict and so no score. */
json_t *record_part(const Part *part, const char *status, const char *reason);
/* `part` may be null. */
json_t *record_finding(const Finding *finding, const char *part, const Source *source);
/* A JSON number without rounding noise, and with no ".0" if it is whole. */
json_t *record_points(double points);
/* Sets "score" and "max_score" of a record, a part, or anything else that has points. */
void record_set_score(json_t *scored, double points, double most);

/* ---- Reading one, with system/fields.h. */

bool record_has_status(const json_t *object, const char *status);
bool record_has_score(const json_t *object);

#endif
