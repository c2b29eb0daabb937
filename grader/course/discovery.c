#include "course/discovery.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "course/manifest.h"
#include "system/fields.h"

enum {
    POINTER_FORMAT = 1
};

static const char *const link_files[] = {[LINK_FROM_WORKSPACE] =
                                             LAYOUT_WORKSPACE_STATE "/course.json",
                                         [LINK_FROM_RESULTS] = LAYOUT_STORE "/course.json"};

/* ---- Records of trust, and links, are files that point to a course. */

static bool save_pointer(const char *path, const char *course, Error *error) {
    json_t *pointer = json_pack("{si ss}", "format", POINTER_FORMAT, "folder", course);
    bool ok = (pointer || error_set(error, "the name of %s is not UTF-8", course)) &&
              folder_make(path_parent(path).text, error) && fields_save(path, pointer, error);
    json_decref(pointer);
    return ok;
}

static bool load_pointer(const char *path, Path *course, Error *error) {
    json_t *pointer = fields_load(path, POINTER_FORMAT, error);
    const char *folder = json_string_value(json_object_get(pointer, "folder"));
    bool ok = folder || (pointer && error_set(error, "%s is damaged", path));
    *course = path_format("%s", folder ? folder : "");
    json_decref(pointer);
    return ok;
}

/* Empty if the user has no home. */
static Path trust_file(const char *course) {
    Path state;
    if (!path_find_user_folder("XDG_STATE_HOME", ".local/state", &state))
        return (Path){0};
    return path_format("%s/cuda-labs/courses/%s.json", state.text,
                       digest_of(course, strlen(course)).hex);
}

static bool is_trusted(const char *course) {
    return path_exists(trust_file(course).text);
}

bool discovery_trust(const Layout *layout, Error *error) {
    const char *course = layout->course.text;
    if (!manifest_is_in(course) || is_trusted(course))
        return true;
    Path record = trust_file(course);
    Error cause = {"HOME is not set"};
    if (*record.text && save_pointer(record.text, course, &cause))
        return true;
    return error_set(error, "%s; so other commands need " LAYOUT_COURSE_VARIABLE "=%s",
                     cause.message, course);
}

bool discovery_link(const Layout *layout, CourseLink link, const char *folder, Error *error) {
    return !manifest_is_in(layout->course.text) ||
           save_pointer(path_join(folder, link_files[link]).text, layout->course.text, error);
}

/* ---- Searching. */

typedef enum {
    FOUND_NOTHING,
    FOUND_COURSE,
    FOUND_TROUBLE
} Found;

/* Anyone can put a manifest in a folder above, such as /tmp. */
static bool can_trust(const char *course, const char *start) {
    struct stat status;
    return strcmp(course, start) == 0 ||
           (stat(path_join(course, MANIFEST_FILE).text, &status) == 0 &&
            status.st_uid == geteuid());
}

static Found follow_link(const char *folder, CourseLink link, Path *course, Error *error) {
    Path file = path_join(folder, link_files[link]);
    if (!path_exists(file.text))
        return FOUND_NOTHING;
    Error cause;
    if (load_pointer(file.text, course, &cause)) {
        if (manifest_is_in(course->text) && is_trusted(course->text))
            return FOUND_COURSE;
        SET_FIELD(cause.message, "%s is for the course in %s, which %s", folder, course->text,
                  manifest_is_in(course->text) ? "you have not used yet" : "is not there");
    }
    SET_FIELD(error->message,
              "%s; go to the course's folder and run %s there, or name that folder "
              "in " LAYOUT_COURSE_VARIABLE,
              cause.message,
              link == LINK_FROM_WORKSPACE ? "`grader init WORKSPACE`" : "this command");
    return FOUND_TROUBLE;
}

/* The search goes on past a broken link, since a workspace may have moved with the course around
 * it. */
static Found search_from(const char *start, bool gives_trust, Path *course, Error *error) {
    Found found = FOUND_NOTHING;
    for (Path folder = path_format("%s", start);; folder = path_parent(folder.text)) {
        if (manifest_is_in(folder.text)) {
            *course = folder;
            if (is_trusted(folder.text) || (gives_trust && can_trust(folder.text, start)))
                return FOUND_COURSE;
            SET_FIELD(error->message,
                      "%s is a course that you have not used yet, and its checks would run outside "
                      "the sandbox; if you trust it, run `grader init DIR` or `grader verify` "
                      "there, or name it in " LAYOUT_COURSE_VARIABLE,
                      folder.text);
            return FOUND_TROUBLE;
        }
        for (CourseLink link = 0; found == FOUND_NOTHING && link < COUNT_OF(link_files); link++)
            found = follow_link(folder.text, link, course, error);
        if (found == FOUND_COURSE || strlen(folder.text) <= 1)
            return found;
    }
}

bool discovery_find(Layout *layout, bool gives_trust, const char *operand, Error *error) {
    const char *named = getenv(LAYOUT_COURSE_VARIABLE);
    if (named && *named)
        return true;
    Path course;
    Found found = search_from(path_resolve(".").text, gives_trust, &course, error);
    if (found == FOUND_NOTHING && operand && path_exists(operand))
        found = search_from(path_resolve(operand).text, false, &course, error);
    if (found == FOUND_COURSE)
        layout->course = course;
    return found != FOUND_TROUBLE;
}
