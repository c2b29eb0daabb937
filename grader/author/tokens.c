#include "author/tokens.h"

#include <stdlib.h>
#include <string.h>

static void pair_brackets(Tokens *tokens) {
    ARRAY_OF(size_t) open = {0};
    for (size_t i = 0; i < tokens->count; i++) {
        Token *token = &tokens->items[i];
        token->partner = i;
        if (token_is(token, "( [ {")) {
            ARRAY_PUSH(open, i);
        } else if (token_is(token, ") ] }") && open.count > 0) {
            token->partner = open.items[--open.count];
            tokens->items[token->partner].partner = i;
        }
    }
    free(open.items);
}

Tokens tokens_of(const char *source) {
    Tokens tokens = {0};
    Token token = {.start = source, .line = 1};
    ARRAY_PUSH(tokens, token);
    do {
        for (const char *next = token.start + token.length; token.start < next; token.start++)
            token.line += *token.start == '\n';
        token.length = lexing_next(token.start, &token.kind);
        if (token.kind != TOKEN_SPACE && token.kind != TOKEN_COMMENT)
            ARRAY_PUSH(tokens, token);
    } while (token.kind != TOKEN_END);
    pair_brackets(&tokens);
    return tokens;
}

bool token_is(const Token *token, const char *spellings) {
    while (*spellings) {
        size_t length = strcspn(spellings, " ");
        if (length == token->length && memcmp(spellings, token->start, length) == 0)
            return true;
        spellings += length + (spellings[length] == ' ');
    }
    return false;
}

size_t tokens_find(const Tokens *tokens, Span span, const char *spellings) {
    for (size_t i = span.first; i <= span.last; i = MAX_OF(i, tokens->items[i].partner) + 1)
        if (token_is(&tokens->items[i], spellings))
            return i;
    return 0;
}

char *tokens_text(const Tokens *tokens, Span span) {
    Text text = {0};
    for (size_t i = span.first; i <= span.last; i++) {
        const Token *token = &tokens->items[i];
        bool is_apart = i > span.first && token[-1].start + token[-1].length != token->start;
        text_format(&text, "%s%.*s", is_apart ? " " : "", (int)token->length, token->start);
    }
    return text_take(&text);
}
