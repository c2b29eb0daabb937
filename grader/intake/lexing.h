/* How far C's comments and literals reach, for those who read a source file roughly. */
#ifndef INTAKE_LEXING_H
#define INTAKE_LEXING_H

#include <stddef.h>

/* The length of the one that starts here; 0 if none does. One that is never closed ends with the
 * text, or for a literal with its line. */
size_t lexing_comment_length(const char *text);
size_t lexing_literal_length(const char *text);

#endif
