/* CUDA C++ as a list of tokens, without spaces and comments, and with brackets paired. */
#ifndef AUTHOR_TOKENS_H
#define AUTHOR_TOKENS_H

#include "intake/lexing.h"
#include "system/string_list.h"

typedef struct {
    TokenKind kind;
    const char *start;
    size_t length;
    unsigned line;
    size_t partner; /* the other bracket of its pair; any other token is its own */
} Token;

/* The first and the last are TOKEN_END, so every real token has two neighbours. They point into the
 * source, which must outlive them. Free the `items`. */
typedef ARRAY_OF(Token) Tokens;

/* The tokens from `first` to `last`, both included. */
typedef struct {
    size_t first, last;
} Span;

Tokens tokens_of(const char *source);

/* Whether the token is one of `spellings`, which has spaces between them, as in "( [ {". */
bool token_is(const Token *token, const char *spellings);
/* The span's first such token outside any brackets within it; 0 if there is none. */
size_t tokens_find(const Tokens *tokens, Span span, const char *spellings);
/* On one line and without comments, for the caller to free. */
char *tokens_text(const Tokens *tokens, Span span);

#endif
