#include "system/utf8.h"

#include <glib.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char replacement[] = "\xef\xbf\xbd";

typedef struct {
    uint32_t code; /* 0 for a null or a byte that starts no character */
    size_t size;
} Character;

static Character decode(const char *bytes, size_t left) {
    if ((unsigned char)*bytes < 0x80)
        return (Character){(uint32_t)*bytes, 1};
    gunichar code = g_utf8_get_char_validated(bytes, (gssize)left);
    if (!g_unichar_validate(code))
        return (Character){0, 1};
    return (Character){code, (size_t)g_unichar_to_utf8(code, NULL)};
}

bool utf8_is_valid(const char *string) {
    return g_utf8_validate(string, -1, NULL);
}

/* The C0 and C1 controls, the line and paragraph separators, and the bidirectional controls. */
static bool steers_terminal(uint32_t code) {
    return code < 0x20 || (code >= 0x7f && code <= 0x9f) || (code >= 0x2028 && code <= 0x202e) ||
           (code >= 0x2066 && code <= 0x2069);
}

static void append_repaired(Text *text, const char *bytes, size_t size, bool inert) {
    const char *run = bytes, *end = bytes + size; /* what is fine is appended in one piece */
    while (bytes < end) {
        Character character = decode(bytes, (size_t)(end - bytes));
        if (character.code == 0 || (inert && steers_terminal(character.code))) {
            const char *shown = character.code == '\t' ? " " : replacement;
            text_append(text, run, (size_t)(bytes - run));
            text_append(text, shown, strlen(shown));
            run = bytes + character.size;
        }
        bytes += character.size;
    }
    if (run < end)
        text_append(text, run, (size_t)(end - run));
}

void utf8_append_inert(Text *text, const char *string) {
    append_repaired(text, string, strlen(string), true);
}

void utf8_format_inert(Text *text, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *string = NULL;
    int length = vasprintf(&string, format, arguments);
    va_end(arguments);
    utf8_append_inert(text, alloc_required(length < 0 ? NULL : string));
    free(string);
}

json_t *utf8_json_bytes(const char *bytes, size_t size) {
    Text repaired = {0};
    append_repaired(&repaired, bytes, size, false);
    json_t *string = json_string(text_string(&repaired));
    text_free(&repaired);
    return string;
}

json_t *utf8_json(const char *string) {
    return utf8_json_bytes(string, strlen(string));
}

size_t utf8_width(const char *string) {
    size_t width = 0;
    for (const char *end = string + strlen(string); string < end;) {
        Character character = decode(string, (size_t)(end - string));
        if (!g_unichar_iszerowidth(character.code) && !g_unichar_iscntrl(character.code))
            width += g_unichar_iswide(character.code) ? 2 : 1;
        string += character.size;
    }
    return width;
}

/* In lower case, and with accents apart from their letters. For the caller to free. */
static char *fold(const char *string) {
    if (g_str_is_ascii(string))
        return g_ascii_strdown(string, -1);
    g_autofree char *valid = g_utf8_make_valid(string, -1);
    g_autofree char *plain = g_utf8_normalize(valid, -1, G_NORMALIZE_NFKD);
    g_autofree char *folded = g_utf8_casefold(plain, -1);
    return g_utf8_normalize(folded, -1, G_NORMALIZE_NFKD);
}

Strings utf8_words(const char *string) {
    g_autofree char *folded = fold(string);
    Strings words = {0};
    Text word = {0};
    for (const char *at = folded; *at; at = g_utf8_next_char(at)) {
        gunichar character = g_utf8_get_char(at);
        if (g_unichar_ismark(character))
            continue;
        if (g_unichar_isalnum(character))
            text_append(&word, at, (size_t)(g_utf8_next_char(at) - at));
        else if (word.length > 0)
            strings_take(&words, text_take(&word));
    }
    if (word.length > 0)
        strings_take(&words, text_take(&word));
    return words;
}

char *utf8_squash(const char *string) {
    Strings words = utf8_words(string);
    char *squashed = strings_join(&words, "");
    strings_free(&words);
    return squashed;
}
