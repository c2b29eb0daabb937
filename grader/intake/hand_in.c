#include "intake/hand_in.h"

#include "system/blobs.h"
#include "system/fields.h"

json_t *hand_in_files(const json_t *hand_in) {
    const json_t *chosen = json_object_get(hand_in, "chosen");
    if (!chosen && *field_text(hand_in, "problem"))
        return NULL;
    return json_array_get(json_object_get(hand_in, "candidates"),
                          (size_t)json_integer_value(chosen));
}

bool hand_in_is_empty(const json_t *hand_in) {
    return field_length(hand_in, "candidates") == 0 && !*field_text(hand_in, "problem");
}

bool hand_in_is_answer(const json_t *hand_in) {
    return field_equals(hand_in, "claim", "answer") || field_equals(hand_in, "claim", "misnamed");
}

Digest hand_in_content(const json_t *hand_in) {
    Digest content = {0};
    digest_add_string(&content,
                      field_length(hand_in, "candidates") ? "" : field_text(hand_in, "problem"));
    EACH_JSON(files, json_object_get(hand_in, "candidates"))
        EACH_JSON(file, files)
            digest_add_string(&content, field_text(file, "sha256"));
    return content;
}

json_t *hand_in_written_versions(const json_t *hand_in) {
    json_t *versions = json_array();
    json_array_extend(versions, json_object_get(hand_in, "earlier_written"));
    if (field_length(hand_in, "written") == 0)
        return versions;
    json_t *version = json_object();
    for (const char *const *field =
             (const char *[]){"written", "layout", "time", "marked_late", "sequence", NULL};
         *field; field++)
        json_object_set(version, *field, json_object_get(hand_in, *field));
    if (field_number(hand_in, "written_sequence") > field_number(hand_in, "sequence"))
        json_object_set(version, "sequence", json_object_get(hand_in, "written_sequence"));
    json_array_append_new(versions, version);
    return versions;
}

static bool load_file(Source *source, const json_t *file, const char *blobs, Error *error) {
    const char *name = field_text(file, "name");
    Path path = path_normalise(path_join(SOURCE_ROOT, field_text(file, "path")).text);
    Text saved = {0};
    bool ok = blobs_get(blobs, field_text(file, "sha256"), &saved, error);
    if (ok &&
        !(path_is_within(path.text, SOURCE_ROOT) && source_add(source, &saved, name, path.text)))
        ok = error_set(error, "the stored %s is damaged", name);
    text_free(&saved);
    /* A unit's path goes on nvcc's command line. */
    if (ok && field_is_true(file, "unit") && sandbox_path_is_plain(path.text))
        ARRAY_LAST(source->files).is_unit = true;
    return ok;
}

bool hand_in_load(Source *source, const json_t *files, const char *blobs, Error *error) {
    *source = (Source){0};
    EACH_JSON(file, files)
        if (!load_file(source, file, blobs, error))
            return false;
    return source->files.count > 0 || error_set(error, "there is no file to grade");
}
