#include "course/course.h"

#include <stdlib.h>
#include <string.h>

#include "course/lab_reader.h"

bool course_add_labs(Course *course, const char *folder, Error *error) {
    Strings ids = {0};
    bool ok = folder_list(path_join(folder, "labs").text, &ids, error);
    for (size_t i = 0; ok && i < ids.count; i++) {
        if (!path_exists(path_format("%s/labs/%s/lab.yaml", folder, ids.items[i]).text))
            continue;
        ARRAY_PUSH(course->labs, (Lab){0});
        ok = lab_load(&ARRAY_LAST(course->labs), folder, ids.items[i], error);
    }
    strings_free(&ids);
    return ok;
}

bool course_load(Course *course, const char *folder, Error *error) {
    *course = (Course){0};
    return course_add_labs(course, folder, error) &&
           (course->labs.count > 0 ||
            error_set(error, "no folder in %s/labs has a lab.yaml", folder));
}

void course_free(Course *course) {
    for (size_t i = 0; i < course->labs.count; i++)
        lab_free(&course->labs.items[i]);
    free(course->labs.items);
    *course = (Course){0};
}

static bool is_short_for(const char *name, const Lab *lab) {
    if (lab->short_name)
        return strcmp(name, lab->short_name) == 0;
    return (text_starts_with(lab->id, name) && lab->id[strlen(name)] == '-') ||
           (string_is_number(name) && strtol(name, NULL, 10) == lab_number(lab));
}

const Lab *course_find(const Course *course, const char *id, Error *error) {
    const Lab *abbreviated = NULL;
    size_t abbreviated_count = 0;
    for (size_t i = 0; i < course->labs.count; i++) {
        const Lab *lab = &course->labs.items[i];
        if (strcmp(lab->id, id) == 0)
            return lab;
        if (is_short_for(id, lab)) {
            abbreviated = lab;
            abbreviated_count++;
        }
    }
    if (abbreviated_count == 1)
        return abbreviated;
    Text ids = {0};
    for (size_t i = 0; i < course->labs.count; i++)
        text_format(&ids, "%s%s", i > 0 ? ", " : "", course->labs.items[i].id);
    SET_FIELD(error->message, "there is no lab `%s`; choose one of %s", id, text_string(&ids));
    text_free(&ids);
    return NULL;
}
