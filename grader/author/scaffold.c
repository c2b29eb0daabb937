#include "author/scaffold.h"

#include <ctype.h>
#include <glib.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "course/manifest.h"

#define DIGITS "0123456789"
#define ID_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ" DIGITS "-_"

enum {
    LONGEST_ID = 60
};

/* Each is a folder of grader/author/template. */
static const char *const forms[] = {"function",   "kernel",  "structs", "calls",
                                    "any-answer", "program", NULL};

/* Any other file of a form goes into the lab's folder, under its own name. */
static const struct {
    const char *pattern, *name;
} places[] = {
    {"skeleton.cu", "labs/@ID@/@ID@.cu"},
    {"solution.cu", "solutions/@ID@/solution.cu"},
    {"harmless.yaml", "solutions/@ID@/harmless.yaml"},
    {"handout.md", "handouts/@ID@.md"},
};

/* "12-edge-detection" gives "Edge detection". For the caller to free. */
static char *title_of(const char *id) {
    const char *words = id + strspn(id, DIGITS "-_");
    bool splits_word = words > id && isdigit((unsigned char)words[-1]); /* as in 2d-grid */
    if (!*words || splits_word)
        words = id;
    char *title = g_strdelimit(alloc_string(words), "-_", ' ');
    *title = g_ascii_toupper(*title);
    return title;
}

/* For the caller to free. */
static char *filled(const char *pattern, const char *id) {
    g_autofree char *title = title_of(id);
    GString *text = g_string_new(pattern);
    g_string_replace(text, "@ID@", id, 0);
    g_string_replace(text, "@TITLE@", title, 0);
    return g_string_free(text, false);
}

static bool make_file(const Layout *layout, const char *pattern, const char *name, const char *id,
                      Strings *made, Error *error) {
    Path from = path_format("%s/grader/author/template/%s", layout->root.text, pattern);
    Path path = path_join(layout->course.text, name);
    Text bytes = {0};
    bool ok = file_read(from.text, SIZE_MAX, &bytes, error);
    char *text = filled(text_string(&bytes), id);
    ok = ok && folder_make(path_parent(path.text).text, error) &&
         file_replace(path.text, text, strlen(text), error);
    if (ok)
        STRINGS_ADD(made, path.text);
    free(text);
    text_free(&bytes);
    return ok;
}

static bool check_id(const char *id, Error *error) {
    return (isalnum((unsigned char)*id) && !id[strspn(id, ID_CHARACTERS)] &&
            strlen(id) <= LONGEST_ID) ||
           error_set(error,
                     "an id has up to %d letters, digits, `-` and `_`, and starts with a letter or "
                     "a digit, as in 12-edge-detection; `%s` is not one",
                     LONGEST_ID, id);
}

/* A mistake in another lab is no reason to refuse this one. */
static bool check_unborrowed(const Layout *layout, const char *id, Error *error) {
    Course course;
    Error ignored;
    manifest_load_course(&course, layout, &ignored);
    bool ok = true;
    for (size_t i = 0; ok && i < course.labs.count; i++)
        ok = strcmp(course.labs.items[i].id, id) != 0 ||
             error_set(error, "the course has a lab %s already; choose another id", id);
    course_free(&course);
    return ok;
}

static bool check_form(const char *form, Error *error) {
    if (g_strv_contains(forms, form))
        return true;
    g_autofree char *choices = g_strjoinv(", ", (char **)forms);
    return error_set(error, "there is no form `%s`; choose one of %s", form, choices);
}

/* All but lab.yaml, as paths within the templates. */
static bool list_patterns(const Layout *layout, const char *name, Strings *patterns, Error *error) {
    Path path = path_format("%s/grader/author/template/%s", layout->root.text, name);
    Strings children = {0};
    bool ok = !path_is_folder(path.text) || folder_list(path.text, &children, error);
    if (!path_is_folder(path.text) && strcmp(path_name(name), "lab.yaml") != 0)
        STRINGS_ADD(patterns, name);
    for (size_t i = 0; ok && i < children.count; i++)
        ok = list_patterns(layout, path_join(name, children.items[i]).text, patterns, error);
    strings_free(&children);
    return ok;
}

/* For the caller to free. */
static char *place_of(const char *pattern, const char *id) {
    const char *own = strchr(pattern, '/') + 1;
    for (size_t i = 0; i < COUNT_OF(places); i++)
        if (strcmp(places[i].pattern, own) == 0)
            return filled(places[i].name, id);
    return alloc_format("labs/%s/%s", id, own);
}

bool scaffold_lab(const Layout *layout, const char *id, const char *form, Strings *made,
                  Error *error) {
    const char *course = layout->course.text;
    form = form ? form : forms[0];
    Strings patterns = {0}, names = {0};
    bool ok = check_id(id, error) && check_form(form, error) &&
              check_unborrowed(layout, id, error) && list_patterns(layout, form, &patterns, error);
    /* It comes last, since it is what makes the folder a lab. */
    STRINGS_ADD(&patterns, path_join(form, "lab.yaml").text);
    for (size_t i = 0; ok && i < patterns.count; i++) {
        strings_take(&names, place_of(patterns.items[i], id));
        Path path = path_join(course, names.items[i]);
        struct stat status;
        ok = lstat(path.text, &status) != 0 ||
             error_set(error, "%s is there already; move it, or choose another id", path.text);
    }
    if (ok && strcmp(course, layout->root.text) != 0 && !manifest_is_in(course))
        ok = make_file(layout, MANIFEST_FILE, MANIFEST_FILE, id, made, error);
    for (size_t i = 0; ok && i < patterns.count; i++)
        ok = make_file(layout, patterns.items[i], names.items[i], id, made, error);
    for (size_t i = 0; !ok && i < made->count; i++)
        unlink(made->items[i]);
    strings_free(&patterns);
    strings_free(&names);
    return ok;
}
