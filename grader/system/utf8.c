#include "system/utf8.h"

#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unicase.h>
#include <unictype.h>
#include <unistr.h>
#include <uniwidth.h>

static const char replacement[] = "\xef\xbf\xbd";

typedef struct {
    uint32_t code; /* 0 for a null or a byte that starts no character */
    size_t size;
} Character;

static Character decode(const char *bytes, size_t left) {
    ucs4_t code = 0;
    int size = u8_mbtoucr(&code, (const uint8_t *)bytes, left);
    return size > 0 ? (Character){code, (size_t)size} : (Character){0, 1};
}

bool utf8_is_valid(const char *string) {
    return u8_check((const uint8_t *)string, strlen(string)) == NULL;
}

static bool steers_terminal(uint32_t code) {
    return code < 0x20 || (code >= 0x7f && code <= 0x9f) || (code >= 0x2028 && code <= 0x202e) ||
           (code >= 0x2066 && code <= 0x2069);
}

static void append_repaired(Text *text, const char *bytes, size_t size, bool inert) {
    for (const char *end = bytes + size; bytes < end;) {
        Character character = decode(bytes, (size_t)(end - bytes));
        if (inert && character.code == '\t')
            text_append(text, " ", 1);
        else if (character.code == 0 || (inert && steers_terminal(character.code)))
            text_append(text, replacement, sizeof replacement - 1);
        else
            text_append(text, bytes, character.size);
        bytes += character.size;
    }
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
    return (size_t)u8_strwidth((const uint8_t *)string, "UTF-8");
}

Strings utf8_words(const char *string) {
    size_t size = 0;
    char *folded = (char *)u8_casefold((const uint8_t *)string, strlen(string), NULL, UNINORM_NFKD,
                                       NULL, &size);
    Strings words = {0};
    Text word = {0};
    for (size_t at = 0; folded && at < size;) {
        Character character = decode(folded + at, size - at);
        bool is_mark = uc_is_general_category(character.code, UC_MARK);
        if (!is_mark && uc_is_alnum(character.code))
            text_append(&word, folded + at, character.size);
        else if (!is_mark && word.length > 0)
            strings_take(&words, text_take(&word));
        at += character.size;
    }
    if (word.length > 0)
        strings_take(&words, text_take(&word));
    free(folded);
    return words;
}

char *utf8_squash(const char *string) {
    Strings words = utf8_words(string);
    char *squashed = strings_join(&words, "");
    strings_free(&words);
    return squashed;
}
