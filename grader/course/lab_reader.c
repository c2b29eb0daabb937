#include "course/lab_reader.h"

#include <string.h>

#include "course/lab_files.h"
#include "course/lab_scoring.h"
#include "course/nvcc_flags.h"
#include "system/fields.h"

static void read_habits(YamlReader *reader, const yaml_node_t *node, Part *part) {
    const char *names[HABIT_COUNT + 1] = {0};
    for (size_t i = 0; i < HABIT_COUNT; i++) {
        names[i] = habit_kinds[i].name;
        part->habit_points[i] = reader_number(reader, reader_optional(reader, node, names[i]), 0);
    }
    reader_expect_keys(reader, node, names);
}

static bool is_kind_of_finding(const char *name) {
    for (FindingKind kind = 0; kind < FINDING_KIND_COUNT; kind++)
        if (strcmp(finding_kind_name(kind), name) == 0)
            return true;
    return false;
}

static Todo read_todo(YamlReader *reader, const yaml_node_t *node) {
    reader_expect_keys(reader, node, KEYS("id", "hints", "kinds"));
    Todo todo = {.id = (unsigned)reader_number(reader, reader_required(reader, node, "id"), 0),
                 .line = reader_line(node)};
    todo.hints = reader_strings(reader, reader_required(reader, node, "hints"));
    if (todo.hints.count != HINTS_PER_TODO)
        reader_fail(reader, node, "a TODO needs %d hints, not %zu", HINTS_PER_TODO,
                    todo.hints.count);
    const yaml_node_t *kinds = reader_optional(reader, node, "kinds");
    todo.kinds = reader_strings(reader, kinds);
    for (size_t i = 0; i < todo.kinds.count; i++)
        if (!is_kind_of_finding(todo.kinds.items[i]))
            reader_fail(reader, kinds, "there is no kind of finding `%s`", todo.kinds.items[i]);
    return todo;
}

static Part read_part(YamlReader *reader, const yaml_node_t *node) {
    reader_expect_keys(
        reader, node, KEYS("name", "points", "timing", "habits", "groups", "todos", "speed_hints"));
    Part part = {.name = alloc_string(reader_string(reader, reader_required(reader, node, "name"))),
                 .line = reader_line(node)};
    part.points = reader_number(reader, reader_required(reader, node, "points"), 0);
    const yaml_node_t *timing = reader_optional(reader, node, "timing");
    if (timing)
        lab_scoring_read_timing(reader, timing, &part);
    read_habits(reader, reader_optional(reader, node, "habits"), &part);
    const yaml_node_t *todos = reader_optional(reader, node, "todos");
    for (size_t i = 0; i < reader_length(reader, todos); i++)
        ARRAY_PUSH(part.todos, read_todo(reader, reader_item(reader, todos, i)));
    const yaml_node_t *speed_hints = reader_optional(reader, node, "speed_hints");
    part.speed_hints = reader_strings(reader, speed_hints);
    if (speed_hints && part.speed_hints.count != HINTS_PER_TODO)
        reader_fail(reader, speed_hints, "`speed_hints` needs %d hints", HINTS_PER_TODO);

    Error error;
    if (!part_points_add_up(&part, &error))
        reader_fail(reader, node, "%s", error.message);
    lab_scoring_read_groups(reader, reader_optional(reader, node, "groups"), &part);
    return part;
}

static void read_flags(YamlReader *reader, const yaml_node_t *list, Lab *lab) {
    lab->nvcc_flags = reader_strings(reader, list);
    lab->flags_line = reader_line(list);
    NvccFlags flags;
    size_t culprit;
    Error error;
    if (!nvcc_flags_read(&flags, strings_list(&lab->nvcc_flags), ".", &culprit, &error))
        reader_fail(reader, reader_item(reader, list, culprit), "%s", error.message);
    nvcc_flags_free(&flags);
}

static void read_lab(YamlReader *reader, Lab *lab) {
    const yaml_node_t *root =
        reader_versioned_root(reader, KEYS("format", "title", "short_name", "nvcc_flags", "files",
                                           "sources", "draw", "parts"));
    lab->title = alloc_string(reader_string(reader, reader_required(reader, root, "title")));
    const yaml_node_t *short_name = reader_optional(reader, root, "short_name");
    if (short_name)
        lab->short_name = alloc_string(reader_string(reader, short_name));
    read_flags(reader, reader_optional(reader, root, "nvcc_flags"), lab);
    lab_files_read(reader, root, lab);
    const yaml_node_t *draw = reader_optional(reader, root, "draw");
    lab->draws_cells = draw != NULL;
    if (draw && strcmp(reader_string(reader, draw), "cells") != 0)
        reader_fail(reader, draw, "`draw` can only be `cells`; leave it out to draw nothing");
    const yaml_node_t *parts = reader_required(reader, root, "parts");
    for (size_t i = 0; i < reader_length(reader, parts); i++)
        ARRAY_PUSH(lab->parts, read_part(reader, reader_item(reader, parts, i)));
    if (lab->parts.count == 0)
        reader_fail(reader, parts, "a lab needs at least one part");
}

static Digest version_of(const Lab *lab) {
    Digest version = {0};
    Strings names = {0};
    Error ignored;
    folder_list(lab->folder.text, &names, &ignored);
    for (size_t i = 0; i < names.count; i++)
        if (lab_file_is_of_checks(names.items[i]))
            file_add_to_digest(&version, path_join(lab->folder.text, names.items[i]).text);
    strings_free(&names);
    lab_files_digest(lab, &version);
    file_add_to_digest(&version, lab->solution.text);
    if (lab->release)
        fields_digest(&version, lab->release);
    for (size_t i = 0; i < lab->nvcc_flags.count; i++)
        digest_add_string(&version, lab->nvcc_flags.items[i]);
    for (size_t i = 0; i < lab->parts.count; i++) {
        const Part *part = &lab->parts.items[i];
        digest_add_string(&version, part->name);
        for (size_t j = 0; j < HABIT_COUNT; j++)
            digest_add_string(&version, part->habit_points[j] > 0 ? habit_kinds[j].name : "");
    }
    return version;
}

bool lab_load(Lab *lab, const char *course_folder, const char *id, Error *error) {
    *lab = (Lab){
        .id = alloc_string(id),
        .home = path_format("%s", course_folder),
        .handout = path_format("%s/handouts/%s.md", course_folder, id),
        .folder = path_format("%s/labs/%s", course_folder, id),
        .skeleton = path_format("%s/labs/%s/%s.cu", course_folder, id, id),
        .solution = path_format("%s/solutions/%s/solution.cu", course_folder, id),
    };
    Path release = path_join(lab->folder.text, LAB_RELEASE_FILE);
    if (path_exists(release.text)) {
        lab->release = fields_load(release.text, LAB_RELEASE_FORMAT, error);
        if (!lab->release)
            return false;
    }
    YamlReader reader;
    if (!reader_open(&reader, path_join(lab->folder.text, "lab.yaml").text, error))
        return false;
    read_lab(&reader, lab);
    lab->version = version_of(lab);
    return reader_close(&reader, error);
}
