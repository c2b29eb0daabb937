#include "system/paths.h"

#include <glib.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "system/digest.h"
#include "system/string_list.h"

Path path_format(const char *format, ...) {
    Path path;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(path.text, sizeof path.text, format, arguments);
    va_end(arguments);
    return path;
}

Path path_join(const char *folder, const char *name) {
    return path_format("%s%s%s", folder, string_has_suffix(folder, "/") ? "" : "/", name);
}

Path path_parent(const char *path) {
    const char *slash = strrchr(path, '/');
    if (!slash)
        return path_format(".");
    return path_format("%.*s", slash == path ? 1 : (int)(slash - path), path);
}

const char *path_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

Path path_resolve(const char *path) {
    Path resolved;
    return realpath(path, resolved.text) ? resolved : path_format("%s", path);
}

Path path_normalise(const char *path) {
    /* GLib would keep two slashes at the start, as POSIX allows. */
    g_autofree char *normal = g_canonicalize_filename(path + strspn(path, "/"), "/");
    return path_format("%s", normal);
}

bool path_is_same(const char *a, const char *b) {
    return strcmp(path_resolve(a).text, path_resolve(b).text) == 0;
}

bool path_is_within(const char *path, const char *folder) {
    if (!text_starts_with(path, folder))
        return false;
    char next = path[strlen(folder)];
    return next == '\0' || next == '/' || strcmp(folder, "/") == 0;
}

Path path_step(const char *text) {
    enum {
        LONGEST = 160,
        LONGEST_CHARACTER = 4
    };
    Text step = {0};
    const unsigned char *next = (const unsigned char *)text;
    for (; *next; next++) {
        bool is_within_character = (*next & 0xc0) == 0x80; /* in UTF-8 */
        if (step.length >= LONGEST + (is_within_character ? LONGEST_CHARACTER : 0))
            break;
        bool is_leading_dot = *next == '.' && step.length == 0;
        if (*next < ' ' || strchr("/\\%\x7f", *next) || is_leading_dot)
            text_format(&step, "%%%02X", *next);
        else
            text_append(&step, (const char *)next, 1);
    }
    bool was_cut = *next != '\0';
    if (was_cut || !*text)
        text_format(&step, "~%.12s", digest_of(text, strlen(text)).hex);
    Path path = path_format("%s", text_string(&step));
    text_free(&step);
    return path;
}

Path path_unused(const char *path) {
    Path unused;
    unsigned number = 0;
    do
        unused = path_format("%s.%u", path, ++number);
    while (path_exists(unused.text));
    return unused;
}

bool path_exists(const char *path) {
    return access(path, F_OK) == 0;
}

bool path_is_folder(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

static bool is_program(const char *path) {
    return access(path, X_OK) == 0 && !path_is_folder(path);
}

/* g_find_program_in_path may also search the current folder, which can hold students' files. */
bool path_find_program(const char *name, Path *found) {
    if (strchr(name, '/')) {
        *found = path_format("%s", name);
        return is_program(name);
    }
    const char *search = getenv("PATH");
    Strings folders = strings_split(search ? search : "/usr/bin:/bin", ':');
    bool exists = false;
    for (size_t i = 0; i < folders.count && !exists; i++) {
        *found = path_join(folders.items[i], name);
        exists = is_program(found->text);
    }
    strings_free(&folders);
    return exists;
}

bool path_find_user_folder(const char *variable, const char *in_home, Path *found) {
    const char *named = getenv(variable), *home = getenv("HOME");
    if (named && named[0] == '/')
        *found = path_format("%s", named);
    else if (home && home[0] == '/')
        *found = path_join(home, in_home);
    else
        return false;
    return true;
}
