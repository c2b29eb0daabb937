/* A record as text for a student, with findings in the form that rustc uses. The same text goes to
 * a terminal and into a feedback file; nothing that a student wrote can act on either. */
#ifndef REPORT_FEEDBACK_H
#define REPORT_FEEDBACK_H

#include <jansson.h>

#include "support/text.h"

void feedback_append_record(Text *text, const json_t *record);
/* Only its table of parts. */
void feedback_append_scores(Text *text, const json_t *record);
void feedback_append_findings(Text *text, const json_t *findings);
/* What stands beside a part's score, and beside the total. For the caller to free. */
char *feedback_part_remarks(const json_t *part);
char *feedback_total_remarks(const json_t *record);

#endif
