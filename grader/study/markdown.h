/* A handout as a page that needs no network, and its questions. */
#ifndef STUDY_MARKDOWN_H
#define STUDY_MARKDOWN_H

#include "system/layout.h"

/* Links to other handouts lead to their pages. */
bool markdown_append_page(Text *page, const Layout *layout, const char *markdown, Error *error);
/* What stands under the heading "## Questions", with room after each for an answer. */
void markdown_append_questions(Text *text, const char *markdown);

#endif
