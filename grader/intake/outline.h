/* A rough reading of a .cu file: its functions, its TODO comments, and its code without spaces
 * or comments. That is enough to tell which TODOs a learner has begun, even if they have deleted
 * the comments. It is only used for hints and explanations: no verdict rests on it. */
#ifndef INTAKE_OUTLINE_H
#define INTAKE_OUTLINE_H

#include "support/alloc.h"
#include "support/text.h"

typedef struct {
    char name[64];
    unsigned first_line, last_line;
    size_t start, end; /* in `code`, from its parameters on */
} OutlineFunction;

typedef struct {
    unsigned id, line;
    size_t at; /* in `code` */
    char words[256];
} OutlineTodo;

typedef struct {
    Text code; /* without comments, white space and the insides of literals */
    ARRAY_OF(OutlineFunction) functions;
    ARRAY_OF(OutlineTodo) todos;
} Outline;

Outline outline_of(const char *source);
/* Empty if the file cannot be read. */
Outline outline_of_file(const char *path);
void outline_free(Outline *outline);

/* The name of the function around that line; "" outside any. */
const char *outline_function_at(const Outline *outline, unsigned line);
/* Null if it has no such function. */
const OutlineFunction *outline_function(const Outline *outline, const char *name);
/* Whether `caller` is `callee`, or calls or launches it, through any number of others. */
bool outline_reaches(const Outline *outline, const char *caller, const char *callee);
/* Null if it has no such TODO. */
const OutlineTodo *outline_todo(const Outline *outline, unsigned id);
/* Whether the code just before the skeleton's TODO and the code just after it are still next to
 * each other in the answer. */
bool outline_is_untouched(const Outline *skeleton, unsigned id, const Outline *answer);
/* Whether the answer has that function just as the skeleton does, if the skeleton has it. */
bool outline_keeps_function(const Outline *skeleton, const char *name, const Outline *answer);

#endif
