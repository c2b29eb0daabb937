/* JSON as the grader writes it: indented, and in ASCII, so that it is inert on a terminal too. */
#ifndef REPORT_JSON_TEXT_H
#define REPORT_JSON_TEXT_H

#include <jansson.h>

#include "support/text.h"

void json_text_append(Text *text, const json_t *value);

#endif
