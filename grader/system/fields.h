/* Short forms for building and walking JSON. */
#ifndef SYSTEM_FIELDS_H
#define SYSTEM_FIELDS_H

#include <jansson.h>
#include <stdint.h>

#include "system/digest.h"
#include "system/files.h"

#define FIELD_LARGEST_WHOLE (((uint64_t)1 << 53) - 1) /* that JSON's readers keep exactly */

/* Declares `item`, and runs a statement for each element of `array`, which may be null. */
// NOLINTBEGIN(bugprone-macro-parentheses)
#define EACH_JSON(item, array)                                                                     \
    for (json_t *item = NULL, *item##_all = (json_t *)(array); item##_all; item##_all = NULL)      \
        for (size_t item##_index = 0; (item = json_array_get(item##_all, item##_index));           \
             item##_index++)
// NOLINTEND(bugprone-macro-parentheses)

/* Leaves the field out if `text` is null or empty. */
void field_set_text(json_t *object, const char *field, const char *text);
/* The field's value, which is made if it is absent. */
json_t *field_array(json_t *object, const char *field);
json_t *field_object(json_t *object, const char *field);
void field_add_text(json_t *object, const char *field, const char *text);
/* Adds {kind, message} to the object's "notes": something that a person should know. */
void field_add_note(json_t *object, const char *kind, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* "" unless the field is a string. */
const char *field_text(const json_t *object, const char *field);
/* 0 unless the field is a number. */
double field_number(const json_t *object, const char *field);
bool field_is_true(const json_t *object, const char *field);
bool field_equals(const json_t *object, const char *field, const char *text);
/* A count, a line or a seed; 0 unless the field is a number from 0 to the largest. */
uint64_t field_whole(const json_t *object, const char *field);
size_t field_length(const json_t *object, const char *field);
/* "a, b, c and 2 more" from an array of strings, for the caller to free. If any has a comma, as
 * a name may, semicolons part them. */
char *fields_join(const json_t *strings);
bool fields_contain(const json_t *strings, const char *string);
/* `compare` is qsort's, on pointers to the elements. */
void fields_sort(json_t *array, int (*compare)(const void *, const void *));
void fields_digest(Digest *digest, const json_t *value);

/* A stored object of that `format`; or null, with the cause. */
json_t *fields_load(const char *path, int format, Error *error);
/* Whether a file may be written over: false, with the cause, only if it is in a later format. One
 * that is absent or damaged may be. */
bool fields_refuse_newer(const char *path, int format, Error *error);
/* Atomically, and with every digit of each number. */
bool fields_save(const char *path, const json_t *value, Error *error);

#endif
