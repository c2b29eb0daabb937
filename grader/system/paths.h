/* Building and comparing paths, and asking what lies at one. */
#ifndef SYSTEM_PATHS_H
#define SYSTEM_PATHS_H

#include <limits.h>
#include <stdbool.h>

/* A path by value, so that building one needs no clean-up. The array is a byte longer than the
 * system allows, so a path that had to be cut is refused, and never names some other file. */
typedef struct {
    char text[PATH_MAX + 1];
} Path;

Path path_format(const char *format, ...) __attribute__((format(printf, 1, 2)));
Path path_join(const char *folder, const char *name);
Path path_parent(const char *path);
const char *path_name(const char *path);
/* Absolute and free of links; unchanged if it does not exist. */
Path path_resolve(const char *path);
/* An absolute path without "." and "..", by its text alone. */
Path path_normalise(const char *path);
/* Whether they are equal once resolved. */
bool path_is_same(const char *a, const char *b);
/* Whether `path` is `folder` or lies in it, by their text alone. */
bool path_is_within(const char *path, const char *folder);
/* Untrusted text, such as a student's name, as a safe name for a file. A slash, a backslash, a
 * control character and a leading dot become %XX, and a long name is cut and given a hash.
 * Different texts give different names. */
Path path_step(const char *text);
/* The first of PATH.1, PATH.2 and so on that does not exist. */
Path path_unused(const char *path);
bool path_exists(const char *path);
bool path_is_folder(const char *path);
/* Searches PATH, unless the name has a slash. */
bool path_find_program(const char *name, Path *found);
/* An XDG base folder: the one that `variable` names, or else `in_home` under HOME, as in
 * ("XDG_CACHE_HOME", ".cache"). False if neither variable holds an absolute path. */
bool path_find_user_folder(const char *variable, const char *in_home, Path *found);

#endif
