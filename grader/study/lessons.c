#include "study/lessons.h"

#include <stdlib.h>
#include <string.h>

#include "report/terminal.h"
#include "system/spelling.h"
#include "wire/finding.h"

#define QUESTION "Ask yourself: "

Strings lesson_kinds(void) {
    Strings kinds = {0};
    for (FindingKind kind = 0; kind < FINDING_KIND_COUNT; kind++)
        STRINGS_ADD(&kinds, finding_kind_name(kind));
    return kinds;
}

static bool check_kind(const char *kind, Error *error) {
    Strings kinds = lesson_kinds();
    bool is_known = strings_contain(&kinds, kind);
    const char *nearest = spelling_nearest(kind, strings_list(&kinds));
    if (nearest)
        SET_FIELD(error->message, "there is no finding `%.80s`; did you mean `%s`?", kind, nearest);
    else
        SET_FIELD(error->message, "there is no finding `%.80s`; `grader explain` lists them", kind);
    strings_free(&kinds);
    return is_known;
}

static void end_paragraph(Lesson *lesson, Text *paragraph) {
    if (text_starts_with(text_string(paragraph), QUESTION) && !lesson->question)
        lesson->question = alloc_string(paragraph->data + strlen(QUESTION));
    if (paragraph->length > 0)
        strings_take(&lesson->paragraphs, text_take(paragraph));
}

static void parse(Lesson *lesson, const char *markdown) {
    Strings lines = strings_split(markdown, '\n');
    Text paragraph = {0};
    bool in_diff = false;
    for (size_t i = 0; i < lines.count; i++) {
        const char *line = lines.items[i];
        if (text_starts_with(line, "```"))
            in_diff = !in_diff;
        else if (in_diff)
            STRINGS_ADD(&lesson->diff, *line ? line : " ");
        else if (text_starts_with(line, "# ") && !lesson->title)
            lesson->title = alloc_string(line + 2);
        else if (*line)
            text_format(&paragraph, "%s%s", paragraph.length > 0 ? " " : "", line);
        else
            end_paragraph(lesson, &paragraph);
    }
    end_paragraph(lesson, &paragraph);
    strings_free(&lines);
}

bool lesson_load(Lesson *lesson, const Layout *layout, const char *kind, Error *error) {
    *lesson = (Lesson){0};
    Path path = path_format("%s/handouts/findings/%s.md", layout->root.text, kind);
    Text markdown = {0};
    bool ok = check_kind(kind, error) && file_read(path.text, SIZE_MAX, &markdown, error);
    parse(lesson, text_string(&markdown));
    text_free(&markdown);
    return ok && ((lesson->title && lesson->question && lesson->diff.count > 0) ||
                  error_set(error, "%s lacks its heading, question or diff", path.text));
}

void lesson_free(Lesson *lesson) {
    free(lesson->title);
    free(lesson->question);
    strings_free(&lesson->paragraphs);
    strings_free(&lesson->diff);
}

void lesson_append(Text *text, const Lesson *lesson) {
    text_format(text, "%s\n", lesson->title);
    for (size_t i = 0; i < lesson->paragraphs.count; i++) {
        text_format(text, "\n");
        terminal_append_folded(text, "", lesson->paragraphs.items[i], TERMINAL_COLUMNS);
    }
    text_format(text, "\nThe wrong program has the lines marked -, and the right one those marked "
                      "+.\n\n");
    for (size_t i = 0; i < lesson->diff.count; i++) {
        const char *line = lesson->diff.items[i];
        if (line[1])
            text_format(text, "  %c %s", line[0], line + 1);
        text_format(text, "\n");
    }
}

void lesson_append_program(Text *text, const Lesson *lesson, bool is_right) {
    for (size_t i = 0; i < lesson->diff.count; i++)
        if (lesson->diff.items[i][0] != (is_right ? '-' : '+'))
            text_format(text, "%s\n", lesson->diff.items[i] + 1);
}

bool lesson_is_about_a_part(const Lesson *lesson) {
    for (size_t i = 0; i < lesson->diff.count; i++)
        if (strstr(lesson->diff.items[i], "extern \"C\""))
            return true;
    return false;
}
