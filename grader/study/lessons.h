/* What `grader explain` teaches: handouts/findings/KIND.md. Each has a heading, paragraphs of which
 * one starts "Ask yourself:", and a diff whose two sides are a wrong program and a right one. */
#ifndef STUDY_LESSONS_H
#define STUDY_LESSONS_H

#include "system/layout.h"

typedef struct {
    char *title, *question;
    Strings paragraphs, diff;
} Lesson;

/* The names of all kinds of finding. */
Strings lesson_kinds(void);
/* Free the lesson whether or not this succeeds. */
bool lesson_load(Lesson *lesson, const Layout *layout, const char *kind, Error *error);
void lesson_free(Lesson *lesson);

/* Its programs are answers to a part, and have no `main`. */
bool lesson_is_about_a_part(const Lesson *lesson);
void lesson_append(Text *text, const Lesson *lesson);
void lesson_append_program(Text *text, const Lesson *lesson, bool is_right);

#endif
