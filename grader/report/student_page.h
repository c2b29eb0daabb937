/* One student's page for one lab: their scores, and their source with each finding at its line. It
 * stands alone and shows nothing but their own, so it can be handed back. */
#ifndef REPORT_STUDENT_PAGE_H
#define REPORT_STUDENT_PAGE_H

#include <jansson.h>

#include "intake/source.h"

/* `source` may have no files. */
void student_page_append(Text *text, const json_t *record, const Source *source);

#endif
