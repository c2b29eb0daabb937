/* A lab's questions, and what a student wrote in answer to each. */
#ifndef CLASS_WRITTEN_H
#define CLASS_WRITTEN_H

#include "class/class.h"

/* The one question of a lab whose written answers are marked as a whole. */
#define WRITTEN_WHOLE "all"

/* The questions that one lab's answers are marked by. */
typedef struct {
    const Class *class;
    const LabPolicy *policy;
    /* Those that the course file lists. If it only gives points for the answers as a whole, there
     * is one, WRITTEN_WHOLE. If it says nothing, they are the handout's, and worth no points. */
    Questions questions;
    Strings lines; /* the lines that a blank answers.md has for the lab, trimmed */
} AnswerForm;

AnswerForm answer_form_of(const Class *class, const LabPolicy *policy);
void answer_form_free(AnswerForm *form);
/* The handout's words for a question, on one line, for the caller to free. */
char *answer_form_prompt(const AnswerForm *form, const char *question);

/* One student's written answers. */
typedef struct {
    const AnswerForm *form;
    const json_t *files;
    Strings sections; /* of each file, its text for this lab; "" if it is not plain text */
} Responses;

Responses responses_read(const AnswerForm *form, const json_t *files);
void responses_free(Responses *responses);
/* Appends the answer to a question, without the form's own words; or all the text, where nothing
 * tells the answers apart. `text` may be null. The digest changes only if that answer does. */
Digest responses_to(const Responses *responses, const char *question, Text *text);

#endif
