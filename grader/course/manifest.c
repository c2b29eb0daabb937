#include "course/manifest.h"

#include <stdlib.h>
#include <string.h>

#include "course/handouts.h"
#include "course/lab_reader.h"
#include "course/yaml_reader.h"

bool manifest_is_in(const char *folder) {
    return path_exists(path_join(folder, MANIFEST_FILE).text);
}

static void borrow(YamlReader *reader, const yaml_node_t *node, const Course *stock,
                   const Layout *layout, Course *course) {
    Error error;
    const Lab *wanted = course_find(stock, reader_string(reader, node), &error);
    if (!wanted) {
        reader_fail(reader, node, "%s", error.message);
        return;
    }
    for (size_t i = 0; i < course->labs.count; i++)
        if (strcmp(course->labs.items[i].id, wanted->id) == 0)
            reader_fail(reader, node, "the course has a lab %s already", wanted->id);
    ARRAY_PUSH(course->labs, (Lab){0});
    Lab *lab = &ARRAY_LAST(course->labs);
    if (!lab_load(lab, layout->root.text, wanted->id, &error))
        reader_fail(reader, node, "%s", error.message);
    lab->handout = handouts_find(layout, path_name(wanted->handout.text));
}

static bool borrow_labs(Course *course, const Layout *layout, Error *error) {
    YamlReader reader;
    if (!reader_open(&reader, path_join(layout->course.text, MANIFEST_FILE).text, error))
        return false;
    const yaml_node_t *root = reader_versioned_root(&reader, KEYS("format", "stock_labs"));
    const yaml_node_t *list = reader_optional(&reader, root, "stock_labs");
    Course stock = {0};
    if (reader_length(&reader, list) > 0 && !course_load(&stock, layout->root.text, error))
        reader_fail(&reader, list, "%s", error->message);
    for (size_t i = 0; i < reader_length(&reader, list) && !reader.failed; i++)
        borrow(&reader, reader_item(&reader, list, i), &stock, layout, course);
    course_free(&stock);
    return reader_close(&reader, error);
}

static int by_id(const void *left, const void *right) {
    return strcmp(((const Lab *)left)->id, ((const Lab *)right)->id);
}

bool manifest_load_course(Course *course, const Layout *layout, Error *error) {
    const char *folder = layout->course.text;
    if (!manifest_is_in(folder))
        return course_load(course, folder, error);
    *course = (Course){0};
    if ((path_exists(path_join(folder, "labs").text) && !course_add_labs(course, folder, error)) ||
        !borrow_labs(course, layout, error))
        return false;
    if (course->labs.count == 0)
        return error_set(error,
                         "the course in %s has no labs; make one with `grader new-lab ID`, or list "
                         "`stock_labs` in " MANIFEST_FILE,
                         folder);
    qsort(course->labs.items, course->labs.count, sizeof(Lab), by_id);
    return true;
}
