/* A list of owned strings, and the small string tests that the grader shares. */
#ifndef SYSTEM_STRING_LIST_H
#define SYSTEM_STRING_LIST_H

#include "support/alloc.h"
#include "support/text.h"

/* Empty when zeroed. Once it has an item, `items` ends with a null, as an argv does. */
typedef ARRAY_OF(char *) Strings;

/* Adds a string from the heap, which the list then owns. */
void strings_take(Strings *strings, char *string);
/* Adds a copy of each string of a null-ended list, which may itself be null. */
void strings_add_list(Strings *strings, const char *const *list);
#define STRINGS_ADD(strings, ...)                                                                  \
    strings_add_list((strings), (const char *const[]){__VA_ARGS__, NULL})

const char *const *strings_list(const Strings *strings);
bool strings_contain(const Strings *strings, const char *string);
void strings_sort(Strings *strings);
char *strings_join(const Strings *strings, const char *separator);
/* The pieces between separators. A separator at the very end starts no further piece. */
Strings strings_split(const char *string, char separator);
void strings_free(Strings *strings);

/* Ignores case. */
bool string_has_suffix(const char *string, const char *suffix);
bool string_has_any_suffix(const char *string, const char *const *suffixes);
/* Whether it is one or more decimal digits, and nothing else. */
bool string_is_number(const char *string);
/* A copy without the white space at either end, for the caller to free. */
char *string_trim(const char *string, size_t length);
/* Whether `string` holds any of a null-ended list. */
bool string_has_any(const char *string, const char *const *needles);
/* The whole number that follows the first `marker` in `string`; 0 if there is none. */
unsigned string_number_after(const char *string, const char *marker);

#endif
