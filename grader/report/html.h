/* Writing static pages in which anyone's text stays text. */
#ifndef REPORT_HTML_H
#define REPORT_HTML_H

#include "support/text.h"

/* Copies `markup`, with the next string, escaped, in place of each "%s". "%m" is for a message that
 * has code in backticks, and "%u" for the path of a relative link. */
#define HTML(text, markup, ...)                                                                    \
    html_fill((text), (markup), (const char *const[]){__VA_ARGS__, NULL})
void html_fill(Text *text, const char *markup, const char *const *strings);
typedef struct {
    const char *title;
    const Text *style;  /* it follows the colours that all pages share */
    const Text *script; /* the only one that the page may run; may be null */
    bool has_figures;   /* in files beside it; a page loads nothing else */
} HtmlHead;

/* Up to the start of the body's content. */
void html_append_head(Text *text, const HtmlHead *head);
/* The same for a page of a class's results, and its end. */
void html_begin(Text *text, const char *title, bool with_script);
void html_end(Text *text, bool with_script);

#endif
