/* The functions, classes and macros that a source file defines, and which of them a function uses.
 * It goes by names alone, so it may count as used a function that only shares its name. */
#ifndef AUTHOR_DEFINITIONS_H
#define AUTHOR_DEFINITIONS_H

#include "author/tokens.h"

typedef struct {
    char *name;
    Span body; /* with its braces; zeroed for a macro */
    Strings mentions;
    bool returns_nothing;
} Definition;

typedef ARRAY_OF(Definition) Definitions;

Definitions definitions_of(const Tokens *tokens);
void definitions_free(Definitions *definitions);

/* `name`, the names that its definitions mention, the names that theirs do, and so on. */
Strings definitions_reached_from(const Definitions *definitions, const char *name);

#endif
