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

/* Text without white space and the marks of comments. */
typedef struct {
    char *whole;
    char *code; /* also without what its comments say */
} Gist;

static char *squeezed(const char *start, const char *end) {
    Text text = {0};
    for (const char *at = start; at < end; at++)
        if (!strchr(" \t\n/*", *at))
            text_append(&text, at, 1);
    return text_take(&text);
}

/* Of what lies between two tokens. */
static Gist gist_between(const Tokens *tokens, Span ends) {
    const Token *first = &tokens->items[ends.first];
    char *code = tokens_text(tokens, (Span){ends.first + 1, ends.last - 1});
    Gist gist = {squeezed(first->start + first->length, tokens->items[ends.last].start),
                 squeezed(code, code + strlen(code))};
    free(code);
    return gist;
}

static Gist gist_of(const Text *bytes) {
    char *text = encoding_clean(text_string(bytes), bytes->length);
    Tokens tokens = tokens_of(text ? text : "");
    Gist gist = gist_between(&tokens, (Span){0, tokens.count - 1});
    free(tokens.items);
    free(text);
    return gist;
}

static void gist_free(Gist *gist) {
    free(gist->whole);
    free(gist->code);
}

static bool holds(const Gist *file, const Gist *body) {
    return strstr(file->code, body->code) || strstr(file->whole, body->code) ||
           strstr(file->whole, body->whole);
}

typedef struct {
    const Bundle *bundle;
    const Lab *lab;
    Gist *files;
} Search;

/* Skeletons give some functions whole, and a reference may share a helper with the solution. */
static bool is_given(const Search *search, const Gist *body) {
    for (size_t i = 0; i < search->bundle->count; i++) {
        const char *name = search->bundle->items[i].name;
        if (text_starts_with(name, "labs/") &&
            string_has_any_suffix(name, (const char *[]){".cu", "/check.c", NULL}) &&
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
        Gist body = gist_between(&tokens, definition->body);
        bool is_secret = strlen(body.code) >= SHORTEST_BODY && !is_given(search, &body);
        for (size_t j = 0; ok && is_secret && j < search->bundle->count; j++)
            ok = !holds(&search->files[j], &body) ||
                 error_set(error,
                           "%s holds all of `%s` from %s:%u; take it out, or add --anyway if "
                           "students are meant to see it",
                           search->bundle->items[j].name, definition->name,
                           lab_shown(search->lab, path), tokens.items[definition->body.first].line);
        gist_free(&body);
    }
    definitions_free(&definitions);
    free(tokens.items);
    source_free(&source);
    return ok;
}

bool leaks_are_absent(const Bundle *bundle, const Lab *lab, Error *error) {
    Search search = {bundle, lab, alloc_zeroed(bundle->count, sizeof(Gist))};
    for (size_t i = 0; i < bundle->count; i++)
        search.files[i] = gist_of(&bundle->items[i].contents);
    Path folder = path_parent(lab->solution.text);
    Strings names = {0};
    bool ok = folder_list(folder.text, &names, error);
    for (size_t i = 0; ok && i < names.count; i++)
        ok = !string_has_suffix(names.items[i], ".cu") ||
             search_for(&search, path_join(folder.text, names.items[i]).text, error);
    strings_free(&names);
    for (size_t i = 0; i < bundle->count; i++)
        gist_free(&search.files[i]);
    free(search.files);
    return ok;
}
