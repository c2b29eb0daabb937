#include "course/handouts.h"

#include <glib.h>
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
    g_autoptr(GString) escaped = g_string_new_len(url, (gssize)strcspn(url, "\"#?"));
    g_string_replace(escaped, "&amp;", "&", 0);
    g_autofree char *path = g_uri_unescape_string(escaped->str, NULL);
    return alloc_string(path ? path : escaped->str); /* a name such as 100%.png is no valid URL */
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
