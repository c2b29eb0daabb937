#include "system/string_list.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

void strings_take(Strings *strings, char *string) {
    ARRAY_PUSH(*strings, string);
    ARRAY_PUSH(*strings, NULL);
    strings->count--;
}

void strings_add_list(Strings *strings, const char *const *list) {
    for (; list && *list; list++)
        strings_take(strings, alloc_string(*list));
}

const char *const *strings_list(const Strings *strings) {
    return (const char *const *)strings->items;
}

bool strings_contain(const Strings *strings, const char *string) {
    for (size_t i = 0; i < strings->count; i++)
        if (strcmp(strings->items[i], string) == 0)
            return true;
    return false;
}

static int compare_strings(const void *left, const void *right) {
    return strcmp(*(char *const *)left, *(char *const *)right);
}

void strings_sort(Strings *strings) {
    if (strings->count > 1)
        qsort(strings->items, strings->count, sizeof *strings->items, compare_strings);
}

char *strings_join(const Strings *strings, const char *separator) {
    Text joined = {0};
    for (size_t i = 0; i < strings->count; i++)
        text_format(&joined, "%s%s", i > 0 ? separator : "", strings->items[i]);
    return text_take(&joined);
}

Strings strings_split(const char *string, char separator) {
    Strings pieces = {0};
    while (*string) {
        const char *end = strchrnul(string, separator);
        strings_take(&pieces, alloc_substring(string, (size_t)(end - string)));
        string = *end ? end + 1 : end;
    }
    return pieces;
}

void strings_free(Strings *strings) {
    for (size_t i = 0; i < strings->count; i++)
        free(strings->items[i]);
    free(strings->items);
    *strings = (Strings){0};
}

bool string_has_suffix(const char *string, const char *suffix) {
    size_t length = strlen(string), suffix_length = strlen(suffix);
    return length >= suffix_length && strcasecmp(string + length - suffix_length, suffix) == 0;
}

bool string_has_any_suffix(const char *string, const char *const *suffixes) {
    for (; *suffixes; suffixes++)
        if (string_has_suffix(string, *suffixes))
            return true;
    return false;
}

bool string_is_number(const char *string) {
    return *string && string[strspn(string, "0123456789")] == '\0';
}

char *string_trim(const char *string, size_t length) {
    while (length > 0 && isspace((unsigned char)string[length - 1]))
        length--;
    for (; length > 0 && isspace((unsigned char)*string); length--)
        string++;
    return alloc_substring(string, length);
}

bool string_has_any(const char *string, const char *const *needles) {
    for (; *needles; needles++)
        if (strstr(string, *needles))
            return true;
    return false;
}

unsigned string_number_after(const char *string, const char *marker) {
    const char *found = strstr(string, marker);
    if (!found || !isdigit((unsigned char)found[strlen(marker)]))
        return 0;
    return (unsigned)strtoul(found + strlen(marker), NULL, 10);
}
