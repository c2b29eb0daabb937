/* Macros, and constants outside any function. nvcc's debug information has neither, so they are
 * read from the source. A name whose meaning might depend on the preprocessor is left out. */
#ifndef DEBUG_CONSTANTS_H
#define DEBUG_CONSTANTS_H

#include "debug/expression.h"
#include "debug/info.h"

/* The expression that the name stands for; null if there is none. */
const char *constants_find(DebugInfo *info, const char *name);
/* Parses the text with each macro replaced by its definition, as the preprocessor would. So after
 * `#define WIDTH 16 + 2`, `2 * WIDTH` is 34 here, as it is in the kernel. Null, with the cause, if
 * the text is not an expression. */
Expression *constants_parse(DebugInfo *info, const char *text, Error *error);

#endif
