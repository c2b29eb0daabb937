/* A solution's mutants: copies of it that each make one mistake. See docs/lab-reference.md. */
#ifndef AUTHOR_MUTANTS_H
#define AUTHOR_MUTANTS_H

#include "author/sites.h"
#include "course/lab.h"

typedef struct {
    Site site;
    unsigned line;
    char *function, *change; /* together they name it, wherever its line moves */
    Strings parts;           /* those that can reach it; one that loses marks catches it */
} Mutant;

typedef struct {
    Tokens tokens;
    ARRAY_OF(Mutant) all;
} Mutants;

/* `source` must outlive them. With null `checks`, each part is the function of its name. */
Mutants mutants_of(const char *source, const Lab *lab, const LabDefinition *checks);
void mutants_free(Mutants *mutants);
/* Whether it leaves a part with nothing to do, which no sound lab can give full marks. */
bool mutant_empties_part(const Mutant *mutant);

/* Source text, for the caller to free; lines keep their numbers. The first has that one mistake.
 * The second has them all behind a switch, so that one build serves every mutant. */
char *mutants_source_of_one(const Mutants *mutants, size_t index);
char *mutants_source_of_all(const Mutants *mutants);
/* Sets the switch, in the bytes of a program built from mutants_source_of_all. It is off until
 * then. */
void mutants_choose(Text *program, size_t index);

#endif
