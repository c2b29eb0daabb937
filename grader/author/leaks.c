/* An answer can leak in a handout, in a comment or in an HTML page, laid out in any way. So both
 * the solution's functions and the files to be handed out are normalised, by dropping white space
 * and the characters that those forms add, and are then compared as plain strings. */
#include "author/leaks.h"

#include <stdlib.h>
#include <string.h>

#include "author/definitions.h"
#include "intake/source.h"
#include "system/encoding.h"

/* A shorter body, such as one call, can stand in a handout or a reference by chance. */
enum {
    SHORTEST_BODY = 60
};

/* Text without white space, the marks of comments and quotations, and what HTML escapes. */
typedef struct {
    char *whole;
    char *code; /* also without what its comments say */
} Normalised;

static size_t ignored_length(const char *at) {
    static const char *const entities[] = {"&lt;", "&gt;", "&amp;", "&quot;"};
    for (size_t i = 0; i < COUNT_OF(entities); i++)
        if (text_starts_with(at, entities[i]))
            return strlen(entities[i]);
    return strchr(" \t\n/*#<>&\"", *at) != NULL;
}

static char *squeezed(const char *start, const char *end) {
    Text text = {0};
    for (const char *at = start; at < end; at += MAX_OF(ignored_length(at), (size_t)1))
        if (ignored_length(at) == 0)
            text_append(&text, at, 1);
    return text_take(&text);
}

/* Of what lies between two tokens. */
static Normalised normalise_between(const Tokens *tokens, Span ends) {
    const Token *first = &tokens->items[ends.first];
    char *code = tokens_text(tokens, (Span){ends.first + 1, ends.last - 1});
    Normalised normalised = {squeezed(first->start + first->length, tokens->items[ends.last].start),
                             squeezed(code, code + strlen(code))};
    free(code);
    return normalised;
}

static Normalised normalise_file(const Text *bytes) {
    char *text = encoding_clean(text_string(bytes), bytes->length);
    Tokens tokens = tokens_of(text ? text : "");
    Normalised normalised = normalise_between(&tokens, (Span){0, tokens.count - 1});
    free(tokens.items);
    free(text);
    return normalised;
}

static void normalised_free(Normalised *normalised) {
    free(normalised->whole);
    free(normalised->code);
}

static bool holds(const Normalised *file, const Normalised *body) {
    return strstr(file->code, body->code) || strstr(file->whole, body->code) ||
           strstr(file->whole, body->whole);
}

/* 1 for a directive that opens a conditional, and -1 for one that closes it. */
static int nesting_of(const Token *token) {
    if (token->kind != TOKEN_DIRECTIVE)
        return 0;
    const char *name = token->start + 1 + strspn(token->start + 1, " \t");
    return text_starts_with(name, "if") - text_starts_with(name, "endif");
}

static bool is_conditional(const Tokens *tokens, size_t at) {
    int depth = 0;
    for (size_t i = 0; i < at; i++)
        depth += nesting_of(&tokens->items[i]);
    return depth > 0;
}

/* Adds the code of each function that is always compiled, and has nothing left to do. */
static void add_given(Strings *given, const Text *skeleton) {
    char *text = encoding_clean(text_string(skeleton), skeleton->length);
    Tokens tokens = tokens_of(text ? text : "");
    Definitions definitions = definitions_of(&tokens);
    for (size_t i = 0; i < definitions.count; i++) {
        Span ends = definitions.items[i].body;
        if (ends.last <= ends.first || is_conditional(&tokens, ends.first))
            continue;
        Normalised body = normalise_between(&tokens, ends);
        if (!strstr(body.whole, "TODO"))
            STRINGS_ADD(given, body.code);
        normalised_free(&body);
    }
    definitions_free(&definitions);
    free(tokens.items);
    free(text);
}

typedef struct {
    const Bundle *bundle;
    const Lab *lab;
    Normalised *files;
    Strings given;
} Search;

/* Skeletons give some functions whole, and a reference may share a helper with the solution. */
static bool is_given(const Search *search, const Normalised *body) {
    for (size_t i = 0; i < search->given.count; i++)
        if (strcmp(search->given.items[i], body->code) == 0)
            return true;
    for (size_t i = 0; i < search->bundle->count; i++) {
        const char *name = search->bundle->items[i].name;
        bool is_reference =
            string_has_any_suffix(name, (const char *[]){"/check.c", "/" LAB_REFERENCE_FILE, NULL});
        if (text_starts_with(name, "labs/") && is_reference &&
            strstr(search->files[i].code, body->code))
            return true;
    }
    return false;
}

static bool search_for(const Search *search, const char *path, Error *error) {
    Source source;
    if (!source_load(&source, path, "", error))
        return false;
    Tokens tokens = tokens_of(source.files.items[0].text);
    Definitions definitions = definitions_of(&tokens);
    bool ok = true;
    for (size_t i = 0; ok && i < definitions.count; i++) {
        const Definition *definition = &definitions.items[i];
        if (definition->body.last <= definition->body.first)
            continue;
        Normalised body = normalise_between(&tokens, definition->body);
        bool is_secret = strlen(body.code) >= SHORTEST_BODY && !is_given(search, &body);
        for (size_t j = 0; ok && is_secret && j < search->bundle->count; j++)
            ok = !holds(&search->files[j], &body) ||
                 error_set(error,
                           "%s holds all of `%s` from %s:%u; take it out, or add --anyway if "
                           "students are meant to see it",
                           search->bundle->items[j].name, definition->name,
                           lab_shown(search->lab, path), tokens.items[definition->body.first].line);
        normalised_free(&body);
    }
    definitions_free(&definitions);
    free(tokens.items);
    source_free(&source);
    return ok;
}

static bool is_skeleton(const char *name) {
    Path folder = path_parent(name);
    const char *id = path_name(folder.text);
    return strcmp(name, path_format("labs/%s/%s.cu", id, id).text) == 0;
}

bool leaks_are_absent(const Bundle *bundle, const Lab *lab, Error *error) {
    Search search = {bundle, lab, alloc_zeroed(bundle->count, sizeof(Normalised))};
    for (size_t i = 0; i < bundle->count; i++) {
        const char *name = bundle->items[i].name;
        search.files[i] = normalise_file(&bundle->items[i].contents);
        /* Only a skeleton: another .cu file may have come along in a folder under `files`. */
        if (is_skeleton(name))
            add_given(&search.given, &bundle->items[i].contents);
    }
    Path folder = path_parent(lab->solution.text);
    Strings names = {0};
    bool ok = folder_list(folder.text, &names, error);
    for (size_t i = 0; ok && i < names.count; i++)
        ok = !string_has_suffix(names.items[i], ".cu") ||
             search_for(&search, path_join(folder.text, names.items[i]).text, error);
    strings_free(&names);
    for (size_t i = 0; i < bundle->count; i++)
        normalised_free(&search.files[i]);
    free(search.files);
    strings_free(&search.given);
    return ok;
}
