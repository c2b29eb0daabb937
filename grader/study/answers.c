#include "study/answers.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "study/markdown.h"
#include "system/encoding.h"

enum {
    LARGEST_FILE = 1 << 20
};

void answers_append_blank(Text *text, const Lab *lab) {
    Text handout = {0}, questions = {0};
    Error ignored;
    file_read(lab->handout.text, SIZE_MAX, &handout, &ignored);
    markdown_append_questions(&questions, text_string(&handout));
    if (questions.length > 0)
        text_format(text, "## %s\n\n%s", lab->id, questions.data);
    text_free(&handout);
    text_free(&questions);
}

/* The lab whose id starts the heading on this line; null if it is no such heading. One id may be
 * the start of another, as `lab1` is of `lab10`, so the longest is taken. */
static const Lab *lab_of_heading(const char *line, const Course *course) {
    const char *words = line + strspn(line, "# \t");
    if (!memchr(line, '#', (size_t)(words - line)))
        return NULL;
    const Lab *found = NULL;
    for (size_t i = 0; i < course->labs.count; i++) {
        const Lab *lab = &course->labs.items[i];
        size_t length = strlen(lab->id);
        if (strncasecmp(words, lab->id, length) == 0 && (!found || length > strlen(found->id)))
            found = lab;
    }
    return found;
}

/* The start of the first heading that names the lab; null if there is none. */
static const char *find_heading(const char *text, const Course *course, const Lab *lab) {
    for (const char *line = text; line; line = strchr(line, '\n')) {
        if (*line == '\n')
            line++;
        const Lab *named = lab_of_heading(line, course);
        if (named && strcmp(named->id, lab->id) == 0)
            return line;
    }
    return NULL;
}

/* `*clean` is "" if there is no file. */
static bool read_answers(const char *path, Text *bytes, char **clean, Error *error) {
    if (path_exists(path) && !file_read(path, LARGEST_FILE, bytes, error))
        return false;
    *clean = encoding_clean(text_string(bytes), bytes->length);
    return *clean || error_set(error, "%s is not a text file; save it as plain text", path);
}

bool answers_add_questions(const Workspace *workspace, Error *error) {
    Path path = path_resolve(workspace_path(workspace, WORKSPACE_ANSWERS).text), backup;
    Text bytes = {0}, all = {0};
    char *clean = NULL;
    bool ok = read_answers(path.text, &bytes, &clean, error);
    if (ok)
        text_format(&all, "%s", *clean ? clean : "# Answers to the handouts' questions\n");
    for (size_t i = 0; ok && i < workspace->course->labs.count; i++) {
        const Lab *lab = &workspace->course->labs.items[i];
        Text section = {0};
        answers_append_blank(&section, lab);
        if (section.length > 0 && !find_heading(clean, workspace->course, lab))
            text_format(&all, "\n%s", section.data);
        text_free(&section);
    }
    if (ok && all.length > strlen(clean)) {
        /* The file is written as UTF-8, so one that was saved in another way is backed up. */
        bool is_recoded = bytes.length != strlen(clean) || strcmp(text_string(&bytes), clean) != 0;
        ok = (!is_recoded || workspace_back_up(workspace, path.text, &backup, error)) &&
             file_replace(path.text, all.data, all.length, error);
    }
    free(clean);
    text_free(&bytes);
    text_free(&all);
    return ok;
}

static bool differ_beyond_spaces(const char *a, const char *b) {
    for (;; a++, b++) {
        while (isspace((unsigned char)*a))
            a++;
        while (isspace((unsigned char)*b))
            b++;
        if (*a != *b || !*a)
            return *a != *b;
    }
}

char *answers_section(const char *all, const Course *course, const Lab *lab) {
    const char *start = find_heading(all, course, lab);
    if (!start)
        return alloc_string(all);
    const char *end = all + strlen(all);
    for (size_t i = 0; i < course->labs.count; i++) {
        const char *other = find_heading(start, course, &course->labs.items[i]);
        if (other && other > start && other < end)
            end = other;
    }
    return alloc_substring(start, (size_t)(end - start));
}

bool answers_append_written(Text *text, const Workspace *workspace, const Lab *lab, Error *error) {
    Text bytes = {0}, blank = {0};
    char *clean = NULL;
    bool ok =
        read_answers(workspace_path(workspace, WORKSPACE_ANSWERS).text, &bytes, &clean, error);
    answers_append_blank(&blank, lab);
    if (ok && blank.length > 0) {
        char *section = answers_section(clean, workspace->course, lab);
        if (differ_beyond_spaces(section, blank.data))
            text_format(text, "%s", section);
        free(section);
    }
    free(clean);
    text_free(&bytes);
    text_free(&blank);
    return ok;
}
