/* Writing static pages in which anyone's text stays text. */
#ifndef REPORT_HTML_H
#define REPORT_HTML_H

#include "support/text.h"

/* Copies `markup`, with the next string, escaped, in place of each "%s". "%m" is for a message that
 * has code in backticks, and "%u" for the path of a relative link. */
#define HTML(text, markup, ...)                                                                    \
    html_fill((text), (markup), (const char *const[]){__VA_ARGS__, NULL})
void html_fill(Text *text, const char *markup, const char *const *strings);
/* Up to the start of the body's content. A page loads nothing, and runs no script but its own. */
void html_begin(Text *text, const char *title, bool with_script);
void html_end(Text *text, bool with_script);

#endif
