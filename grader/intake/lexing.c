#include "intake/lexing.h"

#include <ctype.h>
#include <string.h>

#include "support/alloc.h"
#include "support/text.h"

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

/* Null if none starts here. */
static const char *skip_comment(const char *at) {
    if (text_starts_with(at, "//"))
        return skip_escaped(at, '\n');
    if (text_starts_with(at, "/*"))
        return after(at + 2, "*/");
    return NULL;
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
        const char *past_comment = skip_comment(at);
        if (past_comment)
            at = past_comment;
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
        if (at[0] == longer[i][0] && at[1] == longer[i][1] && text_starts_with(at, longer[i]))
            return at + strlen(longer[i]);
    return at + 1;
}

static const char *skip_word(const char *at, TokenKind *kind) {
    static const char *const raw_prefixes[] = {"R\"", "LR\"", "uR\"", "UR\"", "u8R\""};
    for (size_t i = 0; i < COUNT_OF(raw_prefixes); i++) {
        if (*at == *raw_prefixes[i] && text_starts_with(at, raw_prefixes[i])) {
            *kind = TOKEN_LITERAL;
            return skip_raw_string(strchr(at, '"'));
        }
    }
    while (is_letter(*at))
        at++;
    return at;
}

static TokenKind kind_at(const char *at) {
    if (isspace((unsigned char)*at) || (at[0] == '\\' && at[1] == '\n'))
        return TOKEN_SPACE;
    if (at[0] == '/' && (at[1] == '/' || at[1] == '*'))
        return TOKEN_COMMENT;
    if (*at == '\0')
        return TOKEN_END;
    if (*at == '#')
        return TOKEN_DIRECTIVE;
    if (*at == '"' || *at == '\'')
        return TOKEN_LITERAL;
    if (isdigit((unsigned char)*at))
        return TOKEN_NUMBER;
    return is_letter(*at) ? TOKEN_WORD : TOKEN_MARK;
}

size_t lexing_next(const char *text, TokenKind *kind) {
    const char *end = text;
    *kind = kind_at(text);
    switch (*kind) {
    case TOKEN_END:
        break;
    case TOKEN_SPACE:
        end++;
        break;
    case TOKEN_COMMENT:
        end = skip_comment(text);
        break;
    case TOKEN_DIRECTIVE:
        end = skip_directive(text);
        break;
    case TOKEN_LITERAL:
        end = skip_quoted(text);
        break;
    case TOKEN_NUMBER:
        end = skip_number(text);
        break;
    case TOKEN_WORD:
        end = skip_word(text, kind);
        break;
    case TOKEN_MARK:
        end = skip_mark(text);
        break;
    }
    return (size_t)(end - text);
}

size_t lexing_next_within(const char *text, TokenKind *kind) {
    if (*text != '#')
        return lexing_next(text, kind);
    *kind = TOKEN_MARK;
    return 1;
}
