/* What `verify` asks of a lab beyond its skeleton's and solution's scores: that its TODOs have
 * hints, that its checks tell right from wrong, and that its curves suit the model. See
 * docs/lab-reference.md. */
#ifndef AUTHOR_AUDIT_H
#define AUTHOR_AUDIT_H

#include "author/mutation_run.h"

/* Each message is inert, starts with a file and a line, and may go on for more lines. */
typedef struct {
    Strings weaknesses; /* the lab works, but not as well as it should */
    Strings mistakes;   /* in harmless.yaml */
    size_t caught, harmless, survived;
} Audit;

void audit_free(Audit *audit);
/* Adds "file:line: ..." to one of its lists. */
void audit_note(Strings *messages, const Lab *lab, const char *path, unsigned line,
                const char *format, ...) __attribute__((format(printf, 5, 6)));

/* A lab need not have a handout. */
void audit_handout(Audit *audit, const Lab *lab, const Checks *checks);
void audit_curves(Audit *audit, const Lab *lab);
/* These are false only if the grader or the machine failed. */
bool audit_hints(Audit *audit, const Lab *lab, Error *error);
bool audit_checks(Audit *audit, const Machine *machine, const Lab *lab, const Checks *checks,
                  Error *error);
bool audit_mutants(Audit *audit, const Machine *machine, const Lab *lab, const Checks *checks,
                   size_t jobs, Error *error);

#endif
