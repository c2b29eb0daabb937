#include "author/tokens.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static bool is_letter(char c) {
    return isalnum((unsigned char)c) || c == '_' || (unsigned char)c >= 0x80;
}

static const char *after(const char *at, const char *closer) {
    const char *found = strstr(at, closer);
    return found ? found + strlen(closer) : at + strlen(at);
}

/* Up to `stop` or the line's end. A backslash hides the character after it. */
static const char *skip_escaped(const char *at, char stop) {
    while (*at && *at != '\n' && *at != stop)
        at += *at == '\\' && at[1] ? 2 : 1;
    return at;
}

static const char *skip_blanks(const char *at) {
    for (;;) {
        if (isspace((unsigned char)*at) || text_starts_with(at, "\\\n"))
            at++;
        else if (text_starts_with(at, "//"))
            at = skip_escaped(at, '\n');
        else if (text_starts_with(at, "/*"))
            at = after(at + 2, "*/");
        else
            return at;
    }
}

static const char *skip_quoted(const char *quote) {
    const char *end = skip_escaped(quote + 1, *quote);
    return end + (*end == *quote);
}

static const char *skip_raw_string(const char *quote) {
    char closer[24];
    SET_FIELD(closer, ")%.*s\"", (int)strcspn(quote + 1, "("), quote + 1);
    return after(quote + 1, closer);
}

static const char *skip_directive(const char *at) {
    while (*at && *at != '\n') {
        if (text_starts_with(at, "//"))
            at = skip_escaped(at, '\n');
        else if (text_starts_with(at, "/*"))
            at = after(at + 2, "*/");
        else if (*at == '"' || *at == '\'')
            at = skip_quoted(at);
        else
            at += *at == '\\' && at[1] ? 2 : 1;
    }
    return at;
}

static const char *skip_number(const char *at) {
    while (is_letter(*at) || *at == '.' || (*at == '\'' && is_letter(at[1])) ||
           ((*at == '+' || *at == '-') && strchr("eEpP", at[-1])))
        at++;
    return at;
}

static const char *skip_mark(const char *at) {
    static const char *const longer[] = {
        "<<<", ">>>", "<<=", ">>=", "<<", ">>", "<=", ">=", "==", "!=", "&&", "||",
        "++",  "--",  "->",  "::",  "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^="};
    for (size_t i = 0; i < COUNT_OF(longer); i++)
        if (text_starts_with(at, longer[i]))
            return at + strlen(longer[i]);
    return at + 1;
}

static const char *skip_token(const char *at, TokenKind *kind) {
    *kind = *at == '#'                    ? TOKEN_DIRECTIVE
            : *at == '"' || *at == '\''   ? TOKEN_LITERAL
            : isdigit((unsigned char)*at) ? TOKEN_NUMBER
            : is_letter(*at)              ? TOKEN_WORD
                                          : TOKEN_MARK;
    if (*kind != TOKEN_WORD)
        return *kind == TOKEN_DIRECTIVE ? skip_directive(at)
               : *kind == TOKEN_LITERAL ? skip_quoted(at)
               : *kind == TOKEN_NUMBER  ? skip_number(at)
                                        : skip_mark(at);
    Token word = {.start = at};
    while (is_letter(at[word.length]))
        word.length++;
    if (at[word.length] != '"' || !token_is(&word, "R LR uR UR u8R"))
        return at + word.length;
    *kind = TOKEN_LITERAL;
    return skip_raw_string(at + word.length);
}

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
        for (const char *next = skip_blanks(token.start + token.length); token.start < next;
             token.start++)
            token.line += *token.start == '\n';
        token.kind = TOKEN_END;
        token.length =
            *token.start ? (size_t)(skip_token(token.start, &token.kind) - token.start) : 0;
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
