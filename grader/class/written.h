/* A lab's questions, and what a student wrote in answer to each. */
#ifndef CLASS_WRITTEN_H
#define CLASS_WRITTEN_H

#include "class/class.h"

/* The one question of a lab whose written answers are marked as a whole. */
#define WRITTEN_WHOLE "all"

typedef struct {
    const Class *class;
    const LabPolicy *policy;
    /* The course file's; else the whole, if that has points; else the handout's, worth nothing. */
    Questions questions;
    Strings form; /* the lines that a blank answers.md has for the lab, trimmed */
} Paper;

Paper paper_of(const Class *class, const LabPolicy *policy);
void paper_free(Paper *paper);
/* The handout's words for a question, on one line, for the caller to free. */
char *paper_prompt(const Paper *paper, const char *question);

/* One student's written answers. */
typedef struct {
    const Paper *paper;
    const json_t *files;
    Strings sections; /* of each file, its text for this lab; "" if it is not plain text */
} Script;

Script script_read(const Paper *paper, const json_t *files);
void script_free(Script *script);
/* Appends the answer to a question, without the form's own words; or all the text, where nothing
 * tells the answers apart. `text` may be null. The digest changes only if that answer does. */
Digest script_answer(const Script *script, const char *question, Text *text);

#endif
