#include "course/handouts.h"

#include <ctype.h>
#include <md4c-html.h>
#include <stdlib.h>
#include <string.h>

#define TOP "/handouts/"

Path handouts_find(const Layout *layout, const char *name) {
    Path own = path_format("%s" TOP "%s", layout->course.text, name);
    return path_exists(own.text) ? own : path_format("%s" TOP "%s", layout->root.text, name);
}

static bool is_of_a_lab(const Layout *layout, const char *name) {
    if (!string_has_suffix(name, ".md"))
        return false;
    Path folder = path_format("labs/%.*s", (int)(strlen(name) - strlen(".md")), name);
    return path_is_folder(path_join(layout->course.text, folder.text).text) ||
           path_is_folder(path_join(layout->root.text, folder.text).text);
}

/* The path in an attribute's URL, for the caller to free. */
static char *path_in(const char *url) {
    Text path = {0};
    for (const char *at = url; *at && !strchr("\"#?", *at); at++) {
        char byte = *at;
        if (byte == '%' && isxdigit((unsigned char)at[1]) && isxdigit((unsigned char)at[2])) {
            byte = (char)strtol((char[]){at[1], at[2], '\0'}, NULL, 16);
            at += 2;
        } else if (text_starts_with(at, "&amp;")) {
            at += strlen("amp;");
        }
        text_append(&path, &byte, 1);
    }
    return text_take(&path);
}

static void add_target(const Layout *layout, const char *from, const char *url, Strings *names) {
    char *relative = path_in(url);
    Path folder = path_parent(path_format(TOP "%s", from).text);
    Path target = path_normalise(path_join(folder.text, relative).text);
    if (*relative != '/' && text_starts_with(target.text, TOP)) {
        const char *name = target.text + strlen(TOP);
        Path file = handouts_find(layout, name);
        if (path_exists(file.text) && !path_is_folder(file.text) && !is_of_a_lab(layout, name) &&
            !strings_contain(names, name))
            STRINGS_ADD(names, name);
    }
    free(relative);
}

static void append_piece(const MD_CHAR *bytes, MD_SIZE size, void *text) {
    text_append(text, bytes, size);
}

/* As HTML, every way of writing a link looks the same. */
static bool add_linked(const Layout *layout, const char *name, Strings *names, Error *error) {
    static const char *const attributes[] = {" href=\"", " src=\""};
    Text markdown = {0}, html = {0};
    bool ok = file_read(handouts_find(layout, name).text, UINT_MAX, &markdown, error);
    md_html(text_string(&markdown), (MD_SIZE)markdown.length, append_piece, &html, MD_FLAG_TABLES,
            0);
    for (size_t i = 0; i < COUNT_OF(attributes); i++)
        for (const char *at = text_string(&html); (at = strstr(at, attributes[i])) != NULL; at++)
            add_target(layout, name, at + strlen(attributes[i]), names);
    text_free(&markdown);
    text_free(&html);
    return ok;
}

bool handouts_of(const Layout *layout, const Lab *lab, Strings *names, Error *error) {
    size_t next = names->count;
    if (path_exists(lab->handout.text))
        STRINGS_ADD(names, path_name(lab->handout.text));
    bool ok = true;
    for (; ok && next < names->count; next++)
        if (string_has_suffix(names->items[next], ".md"))
            ok = add_linked(layout, names->items[next], names, error);
    return ok;
}
