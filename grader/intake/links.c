/* The text is read as a list of declarations. Each ends at a semicolon or with a body. The first
 * parenthesis makes it a function, whose name is the word before. Namespaces and classes are read
 * into, while functions' bodies and initialisers only have their words counted. */
#include "intake/links.h"

#include <glib.h>
#include <stdlib.h>
#include <string.h>

#include "intake/lexing.h"

typedef enum {
    SCOPE_OPEN, /* a namespace with a name, or extern "C" */
    SCOPE_PRIVATE,
    SCOPE_CLASS,
} Scope;

typedef struct {
    char name[128];
    int commas; /* between its parameters */
    bool is_function, has_value;
    bool is_named; /* `name` is final; until then it is the latest word */
    bool is_static, is_const, is_extern, is_inline;
    bool is_type, is_namespace, is_class;
} Declaration;

typedef struct {
    const char *next;
    char token[128];
    TokenKind kind;
    ARRAY_OF(Scope) scopes;
    /* Sets of words. A declared name counts as used if it is seen a second time. */
    GHashTable *seen, *repeated;
    GHashTable *defined; /* a set of keys, as in Links */
    Strings declared;
    Links links;
} Scanner;

static bool is(const Scanner *scanner, const char *token) {
    return strcmp(scanner->token, token) == 0;
}

static void take_directive(Scanner *scanner, const char *directive) {
    const char *word = directive + 1 + strspn(directive + 1, " \t");
    if (!text_starts_with(word, "define"))
        return;
    word += strlen("define");
    word += strspn(word, " \t");
    size_t length = strspn(word, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_");
    if (length > 0)
        strings_take(&scanner->links.macros, alloc_substring(word, length));
    /* What a macro names may be used through it. */
    for (word += length; *word && *word != '\n'; word += length) {
        if (text_starts_with(word, "\\\n")) {
            length = strlen("\\\n");
            continue;
        }
        TokenKind kind;
        length = lexing_next_within(word, &kind);
        if (kind == TOKEN_WORD)
            g_hash_table_add(scanner->repeated, alloc_substring(word, length));
    }
}

/* False at the end. */
static bool advance(Scanner *scanner) {
    size_t length;
    do {
        length = lexing_next(scanner->next, &scanner->kind);
        if (scanner->kind == TOKEN_DIRECTIVE)
            take_directive(scanner, scanner->next);
        scanner->next += length;
    } while (scanner->kind == TOKEN_SPACE || scanner->kind == TOKEN_COMMENT ||
             scanner->kind == TOKEN_DIRECTIVE);
    *scanner->token = '\0';
    strncat(scanner->token, scanner->next - length, MIN_OF(length, sizeof scanner->token - 1));
    if (scanner->kind == TOKEN_WORD &&
        !g_hash_table_add(scanner->seen, alloc_string(scanner->token)))
        g_hash_table_add(scanner->repeated, alloc_string(scanner->token));
    return scanner->kind != TOKEN_END;
}

/* From an opening bracket to its partner. Returns the commas that stand directly between them. */
static int skip_brackets(Scanner *scanner) {
    int commas = 0;
    for (int depth = 1; depth > 0 && advance(scanner);) {
        if (scanner->kind != TOKEN_MARK)
            continue;
        if (strchr("([{", *scanner->token))
            depth++;
        else if (strchr(")]}", *scanner->token))
            depth--;
        else if (depth == 1 && is(scanner, ","))
            commas++;
    }
    return commas;
}

static void skip_template_parameters(Scanner *scanner) {
    for (int depth = 1; depth > 0 && advance(scanner) && !is(scanner, ";");)
        depth += (int)strspn(scanner->token, "<") - (int)strspn(scanner->token, ">");
}

static bool is_within(const Scanner *scanner, Scope scope) {
    for (size_t i = 0; i < scanner->scopes.count; i++)
        if (scanner->scopes.items[i] == scope)
            return true;
    return false;
}

static void record(Scanner *scanner, const Declaration *declaration, bool has_body) {
    bool is_member = is_within(scanner, SCOPE_CLASS), is_function = declaration->is_function;
    if (!*declaration->name || declaration->is_type || declaration->is_namespace)
        return;
    bool names_a_class = declaration->is_class && !declaration->has_value;
    if (!is_function && (is_member || names_a_class))
        return;
    char *key = is_function ? alloc_format("%s/%d", declaration->name, declaration->commas)
                            : alloc_format("%s/", declaration->name);
    if (!has_body && !declaration->has_value && (is_function || declaration->is_extern)) {
        strings_take(&scanner->declared, key);
        return;
    }
    bool is_private = declaration->is_static || is_within(scanner, SCOPE_PRIVATE) ||
                      (!is_function && declaration->is_const && !declaration->is_extern);
    if (is_private && !is_member)
        STRINGS_ADD(&scanner->links.private, declaration->name);
    /* A constant is public after all if a header has declared it so. */
    bool is_declared = is_private && !is_function && strings_contain(&scanner->declared, key);
    if (!is_member && !declaration->is_inline && (!is_private || is_declared))
        STRINGS_ADD(&scanner->links.exported, key);
    g_hash_table_add(scanner->defined, key);
}

static void take_word(Scanner *scanner, Declaration *declaration) {
    static const char *const attributes[] = {"__attribute__",    "__launch_bounds__", "__align__",
                                             "__cluster_dims__", "__maxnreg__",       "alignas",
                                             "decltype",         "__declspec",        NULL};
    if (g_strv_contains(attributes, scanner->token)) {
        if (advance(scanner) && is(scanner, "("))
            skip_brackets(scanner);
        return;
    }
    if (declaration->is_named)
        return;
    declaration->is_static |= is(scanner, "static");
    declaration->is_const |= is(scanner, "const") || is(scanner, "constexpr");
    declaration->is_extern |= is(scanner, "extern");
    declaration->is_inline |= is(scanner, "inline") || is(scanner, "__forceinline__");
    declaration->is_type |=
        is(scanner, "typedef") || is(scanner, "using") || is(scanner, "static_assert");
    declaration->is_namespace |= is(scanner, "namespace");
    declaration->is_class |= is(scanner, "struct") || is(scanner, "class") ||
                             is(scanner, "union") || is(scanner, "enum");
    SET_FIELD(declaration->name, "%s", scanner->token);
}

/* Returns whether the brace ended the declaration. */
static bool take_brace(Scanner *scanner, Declaration *declaration) {
    enum {
        DEEPEST = 64
    };
    bool is_scope = declaration->is_namespace || declaration->is_class ||
                    strcmp(declaration->name, "extern") == 0;
    if (is_scope && !declaration->is_function && !declaration->has_value &&
        scanner->scopes.count < DEEPEST) {
        Scope scope = declaration->is_class ? SCOPE_CLASS : SCOPE_OPEN;
        if (strcmp(declaration->name, "namespace") == 0)
            scope = SCOPE_PRIVATE;
        ARRAY_PUSH(scanner->scopes, scope);
        return true;
    }
    skip_brackets(scanner);
    if (!declaration->is_function) {
        declaration->has_value = declaration->is_named = true;
        return false;
    }
    record(scanner, declaration, true);
    return true;
}

/* Returns whether the mark ended the declaration. */
static bool take_mark(Scanner *scanner, Declaration *declaration) {
    if (is(scanner, "{"))
        return take_brace(scanner, declaration);
    if (is(scanner, "}") || is(scanner, ";")) {
        if (is(scanner, ";"))
            record(scanner, declaration, false);
        else if (scanner->scopes.count > 0)
            scanner->scopes.count--;
        return true;
    }
    if (is(scanner, "<") && !declaration->is_named) {
        skip_template_parameters(scanner);
    } else if (is(scanner, "(") && !declaration->is_named) {
        declaration->is_function = declaration->is_named = true;
        declaration->commas = skip_brackets(scanner);
    } else if (is(scanner, "(") || is(scanner, "[")) {
        declaration->is_named |= *declaration->name != '\0';
        skip_brackets(scanner);
    } else if (is(scanner, "=")) {
        declaration->has_value = declaration->is_named = true;
    }
    return false;
}

Links links_of(const char *text) {
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, free, NULL);
    g_autoptr(GHashTable) repeated = g_hash_table_new_full(g_str_hash, g_str_equal, free, NULL);
    g_autoptr(GHashTable) defined = g_hash_table_new_full(g_str_hash, g_str_equal, free, NULL);
    Scanner scanner = {.next = text, .seen = seen, .repeated = repeated, .defined = defined};
    Declaration declaration = {0};
    while (advance(&scanner))
        if (scanner.kind == TOKEN_WORD)
            take_word(&scanner, &declaration);
        else if (scanner.kind == TOKEN_MARK && take_mark(&scanner, &declaration))
            declaration = (Declaration){0};
    for (size_t i = 0; i < scanner.declared.count; i++) {
        const char *key = scanner.declared.items[i];
        g_autofree char *name = alloc_substring(key, strcspn(key, "/"));
        if (g_hash_table_contains(repeated, name) && g_hash_table_add(defined, alloc_string(key)))
            STRINGS_ADD(&scanner.links.needed, key);
    }
    strings_free(&scanner.declared);
    free(scanner.scopes.items);
    return scanner.links;
}

void links_free(Links *links) {
    strings_free(&links->needed);
    strings_free(&links->exported);
    strings_free(&links->private);
    strings_free(&links->macros);
}
