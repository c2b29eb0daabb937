/* Code that was pasted from slides or web pages has odd spaces, such as U+00A0. Between tokens
 * they stop the compiler, so they become plain ones. Literals and comments are left alone: in a
 * literal an odd space is data, and after a backslash at the end of a comment a plain one would
 * join two lines. */
#include "intake/cleaning.h"

#include <glib.h>
#include <stdlib.h>
#include <string.h>

#include "intake/lexing.h"
#include "system/encoding.h"

/* Up to the first odd space, which the lexer takes for a letter. */
static size_t plain_length(const char *text, size_t length) {
    const char *ignored;
    size_t plain = 0;
    while (plain < length && encoding_odd_space(text + plain, &ignored) == 0)
        plain++;
    return plain;
}

char *source_clean(const Text *saved) {
    char *text = encoding_decode(text_string(saved), saved->length);
    if (!text || (g_str_is_ascii(text) && !strchr(text, '\x1a')))
        return text;
    Text clean = {0};
    for (const char *next = text; *next;) {
        const char *plain;
        size_t length = encoding_odd_space(next, &plain);
        if (length > 0) {
            text_append(&clean, plain, strlen(plain));
            next += length;
            continue;
        }
        TokenKind kind;
        length = lexing_next_within(next, &kind); /* a directive may have literals too */
        if (kind != TOKEN_LITERAL && kind != TOKEN_COMMENT)
            length = plain_length(next, length);
        text_append(&clean, next, length);
        next += length;
    }
    free(text);
    return text_take(&clean);
}
