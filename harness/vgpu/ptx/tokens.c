/* The parser's steps over single tokens and numbers. */
#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "vgpu/ptx/parser.h"

_Noreturn void parser_fail(Parser *parser, const char *format, ...) {
    char cause[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    SET_FIELD(parser->error->message, "line %u of the PTX: %s", parser->lexer.line, cause);
    longjmp(parser->escape, 1);
}

Token parser_advance(Parser *parser) {
    Token token = parser->token;
    if (token.kind == TOKEN_END)
        parser_fail(parser, "the text ends too soon");
    parser->token = lexer_next(&parser->lexer);
    return token;
}

bool parser_accept(Parser *parser, const char *text) {
    if (!token_is(parser->token, text))
        return false;
    parser_advance(parser);
    return true;
}

void parser_expect(Parser *parser, const char *text) {
    if (!parser_accept(parser, text))
        parser_fail(parser, "expected `%s`, not `%.*s`", text, TOKEN_TEXT(parser->token));
}

Token parser_expect_word(Parser *parser) {
    if (parser->token.kind != TOKEN_WORD)
        parser_fail(parser, "expected a name, not `%.*s`", TOKEN_TEXT(parser->token));
    return parser_advance(parser);
}

void parser_skip_past(Parser *parser, const char *text) {
    while (!parser_accept(parser, text))
        parser_advance(parser);
}

static uint64_t float_bits(double value, PtxType type) {
    uint64_t bits = 0;
    if (type == TYPE_F32) {
        float narrow = (float)value;
        uint32_t narrow_bits = 0;
        memcpy(&narrow_bits, &narrow, sizeof narrow);
        return narrow_bits;
    }
    memcpy(&bits, &value, sizeof value);
    return bits;
}

uint64_t parser_number(Parser *parser, PtxType type) {
    bool is_negative = parser_accept(parser, "-");
    char digits[72];
    if (parser->token.kind != TOKEN_NUMBER || parser->token.length >= sizeof digits)
        parser_fail(parser, "expected a number, not `%.*s`", TOKEN_TEXT(parser->token));
    SET_FIELD(digits, "%.*s", TOKEN_TEXT(parser->token));
    parser_advance(parser);

    /* 0f and 0d start the exact bits of a float and of a double. */
    int form = digits[0] == '0' ? tolower((unsigned char)digits[1]) : 0;
    char *end = NULL;
    uint64_t bits = 0;
    if (form == 'f') {
        bits = strtoull(digits + 2, &end, 16) ^ (is_negative ? 1U << 31 : 0);
    } else if (form == 'd' || strchr(digits, '.')) {
        double value = 0;
        if (form == 'd') {
            bits = strtoull(digits + 2, &end, 16);
            memcpy(&value, &bits, sizeof value);
        } else {
            value = strtod(digits, &end);
        }
        bits = float_bits(is_negative ? -value : value, type);
    } else {
        bits = form == 'b' ? strtoull(digits + 2, &end, 2) : strtoull(digits, &end, 0);
        bits = is_negative ? 0 - bits : bits;
        if (*end == 'U')
            end++;
    }
    if (*end)
        parser_fail(parser, "`%s` is not a number", digits);
    return bits;
}

uint64_t parser_addend(Parser *parser) {
    uint64_t sum = 0;
    while (parser_accept(parser, "+") || token_is(parser->token, "-"))
        sum += parser_number(parser, TYPE_S64);
    return sum;
}
