#include "vgpu/ptx/lexer.h"

#include <string.h>

static bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

static bool continues_word(char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || is_digit(c) || c == '_' ||
           c == '$' || c == '.';
}

static bool looking_at(const Lexer *lexer, const char pair[2]) {
    return lexer->end - lexer->next >= 2 && lexer->next[0] == pair[0] && lexer->next[1] == pair[1];
}

static void step(Lexer *lexer) {
    if (lexer->next == lexer->end)
        return;
    if (*lexer->next == '\n')
        lexer->line++;
    lexer->next++;
}

static void skip_space(Lexer *lexer) {
    while (lexer->next < lexer->end) {
        if (looking_at(lexer, "//")) {
            while (lexer->next < lexer->end && *lexer->next != '\n')
                step(lexer);
        } else if (looking_at(lexer, "/*")) {
            lexer->next += 2;
            while (lexer->next < lexer->end && !looking_at(lexer, "*/"))
                step(lexer);
            step(lexer);
            step(lexer);
        } else if ((unsigned char)*lexer->next <= ' ') {
            step(lexer);
        } else {
            return;
        }
    }
}

Token lexer_next(Lexer *lexer) {
    skip_space(lexer);
    Token token = {.kind = TOKEN_END, .start = lexer->next};
    if (lexer->next == lexer->end)
        return token;
    char first = *lexer->next++;
    if (first == '"') {
        while (lexer->next < lexer->end && *lexer->next != '"')
            step(lexer);
        token.kind = lexer->next < lexer->end ? TOKEN_STRING : TOKEN_END;
        step(lexer);
    } else if (continues_word(first) || first == '%') {
        token.kind = is_digit(first) ? TOKEN_NUMBER : TOKEN_WORD;
        while (lexer->next < lexer->end &&
               (continues_word(*lexer->next) || looking_at(lexer, "::")))
            lexer->next += *lexer->next == ':' ? 2 : 1;
    } else {
        token.kind = TOKEN_MARK;
    }
    token.length = (size_t)(lexer->next - token.start);
    return token;
}

bool token_is(Token token, const char *text) {
    return token.length > 0 && token.start[0] == text[0] && strlen(text) == token.length &&
           memcmp(token.start, text, token.length) == 0;
}

bool token_starts_with(Token token, const char *text) {
    return token.length > 0 && token.start[0] == text[0] && token.length >= strlen(text) &&
           memcmp(token.start, text, strlen(text)) == 0;
}

bool token_contains(Token token, const char *text) {
    return memmem(token.start, token.length, text, strlen(text)) != NULL;
}

bool tokens_equal(Token a, Token b) {
    return a.length == b.length && memcmp(a.start, b.start, a.length) == 0;
}
