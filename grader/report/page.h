/* A learner's page: one file that loads nothing but the figures beside it. Its style and scripts
 * are in report/pages. Scripts get their data as JSON, and put it in the page only as text. */
#ifndef REPORT_PAGE_H
#define REPORT_PAGE_H

#include <jansson.h>

#include "system/layout.h"

typedef struct {
    const char *title;
    const char *kind;           /* it has base.css and KIND.css */
    const char *body;           /* HTML from the course; may be null */
    const char *const *scripts; /* names, run in this order as one; may be null */
    const json_t *data;
} Page;

bool page_append(Text *text, const Layout *layout, const Page *page, Error *error);
bool page_write(const char *path, const Layout *layout, const Page *page, Error *error);

#endif
