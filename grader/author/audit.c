#include "author/audit.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "score/grade.h"
#include "study/outline.h"
#include "system/utf8.h"

enum {
    MOST_HINT_WORDS = 60,
    MOST_HANDOUT_BYTES = 1 << 20,
};

void audit_free(Audit *audit) {
    strings_free(&audit->weaknesses);
    strings_free(&audit->mistakes);
}

void audit_note(Strings *messages, const Lab *lab, const char *path, unsigned line,
                const char *format, ...) {
    Error note;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(note.message, sizeof note.message, format, arguments);
    va_end(arguments);
    Text message = {0};
    utf8_append_inert(&message, lab_shown(lab, path));
    text_format(&message, ":%u: ", line);
    utf8_append_inert(&message, note.message);
    strings_take(messages, text_take(&message));
}

/* ---- Hints. */

static const Todo *first_todo(const Lab *lab, unsigned id) {
    for (size_t i = 0; i < lab->parts.count; i++)
        for (size_t j = 0; j < lab->parts.items[i].todos.count; j++)
            if (lab->parts.items[i].todos.items[j].id == id)
                return &lab->parts.items[i].todos.items[j];
    return NULL;
}

static size_t count_words(const char *text) {
    size_t words = 0;
    for (; *(text += strspn(text, " \n\t")); words++)
        text += strcspn(text, " \n\t");
    return words;
}

static void audit_todo(Audit *audit, const Lab *lab, const Todo *todo, const Outline *skeleton) {
    Path file = path_join(lab->folder.text, "lab.yaml");
    Strings *notes = &audit->weaknesses;
    if (first_todo(lab, todo->id) != todo)
        audit_note(notes, lab, file.text, todo->line, "TODO %u is listed twice", todo->id);
    else if (!outline_todo(skeleton, todo->id))
        audit_note(notes, lab, file.text, todo->line, "the skeleton has no TODO %u", todo->id);
    for (size_t i = 0; i < todo->hints.count; i++) {
        size_t words = count_words(todo->hints.items[i]);
        if (words == 0 || words > MOST_HINT_WORDS)
            audit_note(notes, lab, file.text, todo->line,
                       "hint %zu of TODO %u has %zu words; give it 1 to %d", i + 1, todo->id, words,
                       MOST_HINT_WORDS);
    }
}

bool audit_hints(Audit *audit, const Lab *lab, Error *error) {
    Source source;
    if (!source_load(&source, lab->skeleton.text, "", error))
        return false;
    Outline skeleton = outline_of(source.files.items[0].text);
    if (skeleton.todos.count == 0)
        audit_note(&audit->weaknesses, lab, lab->skeleton.text, 1,
                   "the skeleton has no comment such as `TODO 1`, so `grader hint` has no hints");
    for (size_t i = 0; i < skeleton.todos.count; i++) {
        const OutlineTodo *todo = &skeleton.todos.items[i];
        if (!first_todo(lab, todo->id) && outline_todo(&skeleton, todo->id) == todo)
            audit_note(&audit->weaknesses, lab, lab->skeleton.text, todo->line,
                       "TODO %u has no hints in lab.yaml", todo->id);
    }
    for (size_t i = 0; i < lab->parts.count; i++)
        for (size_t j = 0; j < lab->parts.items[i].todos.count; j++)
            audit_todo(audit, lab, &lab->parts.items[i].todos.items[j], &skeleton);
    outline_free(&skeleton);
    source_free(&source);
    return true;
}

/* ---- The handout. */

void audit_handout(Audit *audit, const Lab *lab) {
    Text handout = {0};
    Error absent;
    bool is_there = file_read(lab->handout.text, MOST_HANDOUT_BYTES, &handout, &absent);
    for (size_t i = 0; is_there && i < lab->parts.count; i++)
        if (!strstr(text_string(&handout), lab->parts.items[i].name))
            audit_note(&audit->weaknesses, lab, lab->handout.text, 1,
                       "the handout never names the part `%s`", lab->parts.items[i].name);
    text_free(&handout);
}

/* ---- Zeros. */

bool audit_zeros(Audit *audit, const Lab *lab, const Checks *checks, Error *error) {
    Path file = path_join(lab->folder.text, "check.c");
    for (size_t i = 0; i < checks->definition->part_count; i++) {
        const LabPart *part = &checks->definition->parts[i];
        bool passes[LAB_MAX_ARGUMENTS];
        if (!judge_zeros(part, GRADE_DEFAULT_SEED, passes, error))
            return false;
        for (size_t j = 0; j < LAB_MAX_ARGUMENTS; j++)
            if (passes[j])
                audit_note(&audit->weaknesses, lab, file.text, checks_line_of_part(lab, part->name),
                           "`%s` can write zeros to `%s` and pass every case", part->name,
                           part->arguments[j].name);
    }
    return true;
}
