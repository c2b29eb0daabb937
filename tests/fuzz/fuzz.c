#include "fuzz.h"

#include <stdio.h>

#include "intake/source.h"
#include "intake/survey.h"
#include "system/layout.h"
#include "system/process.h"
#include "system/scratch.h"
#include "system/utf8.h"

void fuzz_require(bool holds, const char *promise) {
    if (holds)
        return;
    fprintf(stderr, "broken: %s\n", promise);
    abort();
}

char *fuzz_string(const uint8_t *bytes, size_t size) {
    return alloc_substring(size > 0 ? (const char *)bytes : "", size);
}

Path fuzz_path(const char *name) {
    static Scratch scratch;
    Error error;
    FUZZ_REQUIRE(scratch.janitor || scratch_open(&scratch, &error));
    return path_join(scratch.folder.text, name);
}

Path fuzz_file(const char *name, const void *bytes, size_t size) {
    Path path = fuzz_path(name);
    Error error;
    FUZZ_REQUIRE(folder_make(path_parent(path.text).text, &error) &&
                 file_put(path.text, bytes, size, &error));
    return path;
}

Path fuzz_fixture(const char *name) {
    Layout layout;
    Error error;
    FUZZ_REQUIRE(layout_find(&layout, &error));
    return path_format("%s/tests/formats/format-1/%s", layout.root.text, name);
}

Path fuzz_copy(const char *name) {
    Path original = fuzz_fixture(name), copy = fuzz_path(name);
    Text printed = {0};
    Error error;
    FUZZ_REQUIRE(path_exists(copy.text) ||
                 process_capture((const char *[]){"cp", "-R", original.text, copy.text, NULL},
                                 &printed, &error));
    text_free(&printed);
    return copy;
}

const Course *fuzz_course(void) {
    static Course course;
    Error error;
    FUZZ_REQUIRE(course.labs.count || course_load(&course, fuzz_fixture("course").text, &error));
    return &course;
}

static void change(json_t *root, char *line) {
    char *space = strchrnul(line, ' ');
    json_t *value = *space ? json_loads(space + 1, JSON_DECODE_ANY, NULL) : NULL, *parent = root;
    *space = '\0';
    Strings steps = strings_split(line, '.');
    for (size_t i = 0; i < steps.count; i++) {
        const char *step = steps.items[i];
        size_t index = string_number_after(step, "");
        if (i + 1 < steps.count)
            parent = json_is_array(parent) ? json_array_get(parent, index)
                                           : json_object_get(parent, step);
        else if (json_is_array(parent))
            value ? json_array_set(parent, index, value) : json_array_remove(parent, index);
        else if (i > 0)
            value ? json_object_set(parent, step, value) : json_object_del(parent, step);
    }
    strings_free(&steps);
    json_decref(value);
}

void fuzz_change(json_t *root, const uint8_t *bytes, size_t size) {
    char *text = fuzz_string(bytes, size);
    Strings lines = strings_split(text, '\n');
    for (size_t i = 0; i < lines.count; i++)
        change(root, lines.items[i]);
    strings_free(&lines);
    free(text);
}

void fuzz_show(Text *text) {
    FUZZ_REQUIRE(utf8_is_valid(text_string(text)) && !strpbrk(text_string(text), "\x1b\r\b"));
    text_free(text);
}

void fuzz_view(View view, const json_t *value) {
    Text text = {0};
    view(&text, value);
    fuzz_show(&text);
}

static void check_hand_in(const json_t *found) {
    EACH_JSON(files, json_object_get(found, "candidates"))
        EACH_JSON(file, files) {
            Path path = path_normalise(path_join(SOURCE_ROOT, field_text(file, "path")).text);
            FUZZ_REQUIRE(path_is_within(path.text, SOURCE_ROOT));
        }
}

static void check_attempts(const Listing *listing, const Attempts *attempts) {
    Path blobs = fuzz_path("blobs");
    Error error;
    FUZZ_REQUIRE(folder_make(blobs.text, &error));
    Surveyor surveyor = surveyor_open(fuzz_course(), blobs.text);
    for (size_t i = 0; i < attempts->list.count; i++) {
        const Attempt *attempt = &attempts->list.items[i];
        FUZZ_REQUIRE(field_length(attempt->facts, "submitters") > 0);
        json_t *survey = survey_attempt(&surveyor, listing, attempt), *found;
        const char *lab;
        json_object_foreach(json_object_get(survey, "labs"), lab, found)
            check_hand_in(found);
        json_decref(survey);
    }
    surveyor_close(&surveyor);
    folder_remove(blobs.text);
}

void fuzz_download(const char *path) {
    Listing listing;
    Attempts attempts = {0};
    Error error;
    if (listing_read(&listing, path, "", &error) &&
        attempts_find(&attempts, &listing, fuzz_course(), &error))
        check_attempts(&listing, &attempts);
    for (size_t i = 0; i < listing.members.count; i++) {
        const Member *member = &listing.members.items[i];
        FUZZ_REQUIRE(utf8_is_valid(member->name) && *member->name != '/');
        FUZZ_REQUIRE(member->problem || !strstr(path_format("/%s/", member->name).text, "/../"));
    }
    attempts_free(&attempts);
    listing_free(&listing);
}
