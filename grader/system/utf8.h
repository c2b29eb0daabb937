/* Text that came from a student. It may hold any bytes, and must not be able to give a terminal
 * commands. Text is called inert once all such characters have been replaced. */
#ifndef SYSTEM_UTF8_H
#define SYSTEM_UTF8_H

#include <jansson.h>

#include "system/string_list.h"

bool utf8_is_valid(const char *string);
/* Appends `string` with U+FFFD for each byte that is not UTF-8, and for each character that would
 * steer a terminal: controls, line breaks and direction overrides. A tab becomes a space. */
void utf8_append_inert(Text *text, const char *string);
/* text_format, with the whole result made inert. */
void utf8_format_inert(Text *text, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* A JSON string with U+FFFD for each byte that is not UTF-8, and for each null. */
json_t *utf8_json_bytes(const char *bytes, size_t size);
json_t *utf8_json(const char *string);
/* The columns that valid UTF-8 takes on a terminal. */
size_t utf8_width(const char *string);
/* The runs of letters and digits, in lower case and without accents, for comparing names. */
Strings utf8_words(const char *string);
/* Those words run together, for the caller to free. */
char *utf8_squash(const char *string);

#endif
