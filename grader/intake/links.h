/* The symbols that a source file defines and needs, read roughly from its text. They only choose
 * which files to compile together: the linker has the last word. */
#ifndef INTAKE_LINKS_H
#define INTAKE_LINKS_H

#include "system/string_list.h"

/* In the first two lists a function is "name/N", where N counts the commas between its parameters,
 * and a variable is "name/". */
typedef struct {
    Strings needed;   /* declared and used, but not defined */
    Strings exported; /* defined for other files to use */
    Strings private;  /* defined for this file alone, as `static` and `const` names are */
    Strings macros;
} Links;

Links links_of(const char *text);
void links_free(Links *links);

#endif
