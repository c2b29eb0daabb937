#include "intake/identify.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static char *letters_and_digits(const char *name) {
    char *kept = alloc_string(name), *end = kept;
    for (; *name; name++)
        if (isalnum((unsigned char)*name))
            *end++ = (char)tolower((unsigned char)*name);
    *end = '\0';
    return kept;
}

/* The one lab with the highest measure above 0. */
static const Lab *best_lab(const Course *course, size_t (*measure)(const Lab *, const char *),
                           const char *subject) {
    const Lab *best = NULL;
    size_t highest = 0;
    for (size_t i = 0; i < course->labs.count; i++) {
        size_t value = measure(&course->labs.items[i], subject);
        if (value >= highest)
            best = value > highest ? &course->labs.items[i] : NULL;
        highest = MAX_OF(highest, value);
    }
    return best;
}

static size_t matched_id_length(const Lab *lab, const char *name) {
    char *id = letters_and_digits(lab->id);
    size_t length = strstr(name, id) ? strlen(id) : 0;
    free(id);
    return length;
}

const Lab *identify_by_name(const Course *course, const char *file_name) {
    char *name = letters_and_digits(path_name(file_name));
    const Lab *lab = best_lab(course, matched_id_length, name);
    free(name);
    return lab;
}

/* The end of the comment or literal that starts here; `start` if none does. */
static const char *skip_non_code(const char *start) {
    if (text_starts_with(start, "//"))
        return strchrnul(start, '\n');
    if (text_starts_with(start, "/*")) {
        const char *end = strstr(start + 2, "*/");
        return end ? end + 2 : start + strlen(start);
    }
    if (*start != '"' && *start != '\'')
        return start;
    const char *next = start + 1;
    while (*next && *next != *start && *next != '\n')
        next += next[0] == '\\' && next[1] ? 2 : 1;
    return *next ? next + 1 : next;
}

static char *code_only(const char *text) {
    Text code = {0};
    while (*text) {
        const char *end = skip_non_code(text);
        text_append(&code, end == text ? text : " ", 1);
        text = end == text ? text + 1 : end;
    }
    return text_take(&code);
}

/* Whether the code has `name(...) {`. */
static bool defines(const char *code, const char *name) {
    for (const char *found = strstr(code, name); found; found = strstr(found + 1, name)) {
        const char *next = found + strlen(name);
        next += strspn(next, " \t\n");
        bool starts_word =
            found == code || !(isalnum((unsigned char)found[-1]) || found[-1] == '_');
        if (!starts_word || *next != '(')
            continue;
        next += strcspn(next, ");");
        next += *next == ')' ? 1 + strspn(next + 1, " \t\n") : 0;
        if (*next == '{' || text_starts_with(next, "noexcept"))
            return true;
    }
    return false;
}

static size_t parts_defined(const Lab *lab, const char *code) {
    size_t count = 0;
    for (size_t i = 0; i < lab->parts.count; i++)
        count += defines(code, lab->parts.items[i].name);
    return count;
}

const Lab *identify_by_parts(const Course *course, const char *source_text) {
    char *code = code_only(source_text);
    const Lab *lab = best_lab(course, parts_defined, code);
    free(code);
    return lab;
}

const Lab *identify(const Course *course, const char *file_name, const char *source_text) {
    const Lab *named = identify_by_name(course, file_name);
    char *code = code_only(source_text);
    bool fits_its_name = named && parts_defined(named, code) > 0;
    free(code);
    const Lab *answered = fits_its_name ? named : identify_by_parts(course, source_text);
    return answered ? answered : named;
}
