/* A lexer for CUDA C++. It never fails: a character that starts no other token is a TOKEN_MARK,
 * as punctuation is. */
#ifndef INTAKE_LEXING_H
#define INTAKE_LEXING_H

#include <stddef.h>

typedef enum {
    TOKEN_END,
    TOKEN_SPACE,
    TOKEN_COMMENT,
    TOKEN_WORD,
    TOKEN_NUMBER,
    TOKEN_LITERAL,
    TOKEN_DIRECTIVE, /* a whole one, with any comments in it */
    TOKEN_MARK,
} TokenKind;

/* The length of the token that starts here. One that is never closed ends with the text or, for
 * a plain literal, with its line. */
size_t lexing_next(const char *text, TokenKind *kind);
/* The same, but a `#` is a mark by itself, so that the tokens inside a directive follow. */
size_t lexing_next_within(const char *text, TokenKind *kind);

#endif
