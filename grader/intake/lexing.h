/* Cuts CUDA C++ into pieces. It never fails: what is not C++ comes out as marks. */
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

/* The length of the piece that starts here. One that is never closed ends with the text, or for a
 * plain literal with its line. */
size_t lexing_next(const char *text, TokenKind *kind);

#endif
