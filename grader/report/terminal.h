/* Text on its way to a person. A terminal gets it folded to its width and, unless NO_COLOR is set,
 * in colour. A pipe or a file gets it as it is: one line for each message. */
#ifndef REPORT_TERMINAL_H
#define REPORT_TERMINAL_H

#include <stdio.h>

#include "support/text.h"

enum {
    TERMINAL_COLUMNS = 80
};

/* `plain` must be inert already: see utf8_append_inert. */
void terminal_print(FILE *stream, const char *plain);
/* Prints, and frees the text. */
void terminal_finish(FILE *stream, Text *plain);
/* What a terminal of that width is sent. */
void terminal_append_styled(Text *text, const char *plain, size_t columns, bool in_colour);
/* Appends `lead` and `words` as lines of at most `columns`, the later ones indented under the first
 * word. */
void terminal_append_folded(Text *text, const char *lead, const char *words, size_t columns);
/* A word for a command that the reader may paste into a shell. */
void terminal_append_quoted(Text *text, const char *word);

#endif
