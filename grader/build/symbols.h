/* Questions about a build's symbols, answered by binutils in the sandbox. One that cannot be
 * answered is not an error. */
#ifndef BUILD_SYMBOLS_H
#define BUILD_SYMBOLS_H

#include "build/state.h"

/* Not told the format, nm first loads every compiler's plug-in, which takes ten times as long. In
 * this form it cannot find lines. */
#define SYMBOLS_QUICK_NM "nm", "--target=elf64-little"

/* For the caller to free. */
char *symbols_demangle(const Build *build, const char *symbol);
/* Turns host addresses in the virtual program into the student's lines. */
void symbols_resolve_places(const Build *build, Findings *findings);
/* The nearest of the student's lines in a host place's stack that is outside those lines. */
Place symbols_caller_of(const Build *build, const Place *place, unsigned first_line,
                        unsigned last_line);
/* Whether the file replaces a function that the harness relies on, or calls the harness's own. */
bool symbols_find_tampering(const Build *build, Finding *finding);
/* Explains a missing part if the file has a C++ function of that name. */
void symbols_explain_missing(const Build *build, const char *part, Findings *findings);

#endif
