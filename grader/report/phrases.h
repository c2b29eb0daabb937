/* How every view words a record's numbers. */
#ifndef REPORT_PHRASES_H
#define REPORT_PHRASES_H

#include <jansson.h>
#include <stdbool.h>

typedef struct {
    char text[96];
} Phrase;

Phrase phrase_format(const char *format, ...) __attribute__((format(printf, 1, 2)));
/* Points for a reader: "32.3", with at most two decimals. */
Phrase phrase_amount(double points);
/* The same for a field, or "" for null. */
Phrase phrase_points(const json_t *object, const char *field);
/* A number with all its digits, for a file that programs read; "" for null. */
Phrase phrase_exact(const json_t *object, const char *field);
/* A record's or a part's status; but "marked" or "unmarked" for written answers, which no program
 * judges. */
const char *phrase_status(const json_t *scored);
/* "32.3 / 40", or "- / 40" with no verdict. */
Phrase phrase_score(const json_t *object);
/* The same, followed by "(course: 16 / 20)" if the record has that too. */
Phrase phrase_both_scores(const json_t *record);
/* "273 us", or "" if the field is absent. */
Phrase phrase_duration(const json_t *timing, const char *field);
/* What a class's table says of a record: its reason, first mistake or slowest part. For the caller
 * to free. */
char *phrase_summary(const json_t *record);
/* The student's name, or "" if it is only their id again. */
const char *phrase_other_name(const json_t *record);

/* Whether all that keeps it from having a score is that its written answers are not marked. */
bool phrase_awaits_marks(const json_t *record);
/* phrase_score; but for one that awaits marks, what its code has earned, as in "60+? / 110". */
Phrase phrase_score_so_far(const json_t *record);

#endif
