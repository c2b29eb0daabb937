#include "author/definitions.h"

#include <stdlib.h>
#include <string.h>

static void add(Definitions *definitions, const Tokens *tokens, size_t name, Span whole,
                Span body) {
    Definition definition = {tokens_text(tokens, (Span){name, name}), body};
    for (size_t i = whole.first; i <= whole.last; i++)
        if (tokens->items[i].kind == TOKEN_WORD)
            strings_take(&definition.mentions, tokens_text(tokens, (Span){i, i}));
    definition.returns_nothing = tokens_find(tokens, (Span){whole.first, name}, "void") &&
                                 !token_is(&tokens->items[name - 1], "*");
    ARRAY_PUSH(*definitions, definition);
}

static void add_macro(Definitions *definitions, const Token *directive) {
    char *text = alloc_substring(directive->start + 1, directive->length - 1);
    Tokens words = tokens_of(text);
    if (token_is(&words.items[1], "define") && words.items[2].kind == TOKEN_WORD)
        add(definitions, &words, 2, (Span){2, words.count - 1}, (Span){0});
    free(words.items);
    free(text);
}

/* `head` is what stands before a brace. Gives the token that names that function or class, or 0. */
static size_t find_name(const Tokens *tokens, Span head) {
    size_t name = tokens_find(tokens, head, "operator");
    for (size_t i = head.first; !name && i < head.last; i = MAX_OF(i, tokens->items[i].partner) + 1)
        if (tokens->items[i].kind == TOKEN_WORD && token_is(&tokens->items[i + 1], "(") &&
            !text_starts_with(tokens->items[i].start, "__") &&
            !token_is(&tokens->items[i], "alignas decltype"))
            name = i;
    if (name || !tokens_find(tokens, head, "struct class union"))
        return name;
    size_t bases = tokens_find(tokens, head, ":");
    return bases ? bases - 1 : head.last;
}

Definitions definitions_of(const Tokens *tokens) {
    Definitions definitions = {0};
    for (size_t i = 1, first = 1; i < tokens->count; i++) {
        const Token *token = &tokens->items[i];
        if (token->kind == TOKEN_DIRECTIVE)
            add_macro(&definitions, token);
        Span head = {first, i - 1};
        bool opens_scope =
            token[-1].kind == TOKEN_LITERAL || tokens_find(tokens, head, "namespace");
        if (token_is(token, "{") && !opens_scope) {
            size_t name = find_name(tokens, head);
            if (name)
                add(&definitions, tokens, name, (Span){first, token->partner},
                    (Span){i, token->partner});
            i = token->partner;
        }
        if (token_is(token, "; { }"))
            first = i + 1;
    }
    return definitions;
}

void definitions_free(Definitions *definitions) {
    for (size_t i = 0; i < definitions->count; i++) {
        free(definitions->items[i].name);
        strings_free(&definitions->items[i].mentions);
    }
    free(definitions->items);
}

Strings definitions_reached_from(const Definitions *definitions, const char *name) {
    Strings reached = {0};
    STRINGS_ADD(&reached, name);
    for (size_t next = 0; next < reached.count; next++) {
        for (size_t i = 0; i < definitions->count; i++) {
            const Definition *definition = &definitions->items[i];
            if (strcmp(definition->name, reached.items[next]) != 0)
                continue;
            for (size_t j = 0; j < definition->mentions.count; j++)
                if (!strings_contain(&reached, definition->mentions.items[j]))
                    STRINGS_ADD(&reached, definition->mentions.items[j]);
        }
    }
    return reached;
}
