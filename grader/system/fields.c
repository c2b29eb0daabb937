#include "system/fields.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "system/utf8.h"

enum {
    MOST_JOINED = 8
};

void field_set_text(json_t *object, const char *field, const char *text) {
    if (text && *text)
        json_object_set_new(object, field, utf8_json(text));
}

json_t *field_array(json_t *object, const char *field) {
    if (!json_is_array(json_object_get(object, field)))
        json_object_set_new(object, field, json_array());
    return json_object_get(object, field);
}

json_t *field_object(json_t *object, const char *field) {
    if (!json_is_object(json_object_get(object, field)))
        json_object_set_new(object, field, json_object());
    return json_object_get(object, field);
}

void field_add_text(json_t *object, const char *field, const char *text) {
    json_array_append_new(field_array(object, field), utf8_json(text));
}

void field_add_note(json_t *object, const char *kind, const char *format, ...) {
    char message[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    json_array_append_new(field_array(object, "notes"),
                          json_pack("{ss so}", "kind", kind, "message", utf8_json(message)));
}

const char *field_text(const json_t *object, const char *field) {
    const char *text = json_string_value(json_object_get(object, field));
    return text ? text : "";
}

double field_number(const json_t *object, const char *field) {
    return json_number_value(json_object_get(object, field));
}

bool field_is_true(const json_t *object, const char *field) {
    return json_is_true(json_object_get(object, field));
}

bool field_equals(const json_t *object, const char *field, const char *text) {
    return strcmp(field_text(object, field), text) == 0;
}

uint64_t field_whole(const json_t *object, const char *field) {
    double number = field_number(object, field);
    return number >= 0 && number <= (double)FIELD_LARGEST_WHOLE ? (uint64_t)number : 0;
}

size_t field_length(const json_t *object, const char *field) {
    return json_array_size(json_object_get(object, field));
}

char *fields_join(const json_t *strings) {
    Text text = {0};
    size_t count = json_array_size(strings);
    const char *separator = ", ";
    EACH_JSON(item, strings)
        if (json_is_string(item) && strchr(json_string_value(item), ','))
            separator = "; ";
    EACH_JSON(item, strings)
        if (item_index < MOST_JOINED && json_is_string(item))
            text_format(&text, "%s%s", item_index > 0 ? separator : "", json_string_value(item));
    if (count > MOST_JOINED)
        text_format(&text, " and %zu more", count - MOST_JOINED);
    return text_take(&text);
}

bool fields_contain(const json_t *strings, const char *string) {
    EACH_JSON(item, strings)
        if (json_is_string(item) && strcmp(json_string_value(item), string) == 0)
            return true;
    return false;
}

void fields_sort(json_t *array, int (*compare)(const void *, const void *)) {
    size_t count = json_array_size(array);
    json_t **items = alloc_zeroed(count + 1, sizeof *items);
    for (size_t i = 0; i < count; i++)
        items[i] = json_incref(json_array_get(array, i));
    qsort(items, count, sizeof *items, compare);
    for (size_t i = 0; i < count; i++)
        json_array_set_new(array, i, items[i]);
    free(items);
}

void fields_digest(Digest *digest, const json_t *value) {
    char *text = json_dumps(value, JSON_COMPACT | JSON_SORT_KEYS | JSON_ENCODE_ANY);
    digest_add_string(digest, text ? text : "");
    free(text);
}

/* `value` is null if the file is not JSON. */
static bool parse_file(const char *path, json_t **value, Error *error) {
    Text text = {0};
    bool ok = file_read(path, SIZE_MAX, &text, error);
    *value = json_loadb(text_string(&text), text.length, 0, NULL);
    text_free(&text);
    return ok;
}

static bool is_not_newer(const json_t *value, const char *path, int format, Error *error) {
    return field_number(value, "format") <= format ||
           error_set(error, "%s is from a newer grader; update this one", path);
}

json_t *fields_load(const char *path, int format, Error *error) {
    json_t *value;
    if (parse_file(path, &value, error) && is_not_newer(value, path, format, error) &&
        (field_number(value, "format") == format || error_set(error, "%s is damaged", path)))
        return value;
    json_decref(value);
    return NULL;
}

bool fields_refuse_newer(const char *path, int format, Error *error) {
    /* A class has thousands of such files. One that starts as fields_save would start it is of this
     * format, and need not be parsed. */
    Text text = {0};
    Error ignored;
    file_read(path, SIZE_MAX, &text, &ignored);
    json_t *value = NULL;
    if (!text_starts_with(text_string(&text), path_format("{\n \"format\": %d,", format).text))
        value = json_loadb(text_string(&text), text.length, 0, NULL);
    text_free(&text);
    bool ok = is_not_newer(value, path, format, error);
    json_decref(value);
    return ok;
}

bool fields_save(const char *path, const json_t *value, Error *error) {
    char *text = alloc_required(json_dumps(value, JSON_INDENT(1) | JSON_ENSURE_ASCII));
    bool ok = file_replace(path, text, strlen(text), error);
    free(text);
    return ok;
}
