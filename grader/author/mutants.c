#include "author/mutants.h"

#include <glib.h>
#include <stdlib.h>
#include <string.h>

#include "author/definitions.h"

/* The switch is a number that stands as text in the built program: in the PTX, and in a string for
 * host code. mutants_choose writes another over it. A variable would not do, since reading one from
 * device memory would change the counts that rules judge. */
#define SWITCH_OFF "1918273645"

enum {
    FIRST_SETTING = 1000000000
};

static const char switch_source[] =
    "#include <stdlib.h>\n"
    "static __host__ __device__ __forceinline__ int mutant_setting() {\n"
    "#ifdef __CUDA_ARCH__\n"
    "    int setting;\n"
    "    asm(\"mov.u32 %0, " SWITCH_OFF ";\" : \"=r\"(setting));\n"
    "    return setting;\n"
    "#else\n"
    "    static const int setting = atoi(\"" SWITCH_OFF "\");\n"
    "    return setting;\n"
    "#endif\n"
    "}\n"
    "static __host__ __device__ __forceinline__ constexpr bool mutant_is(int setting) {\n"
    "    return !__builtin_is_constant_evaluated() && mutant_setting() == setting;\n"
    "}\n"
    "#line 1\n";

/* The text that goes before and after a site, and what the mistake is called. Each @ becomes the
 * condition that this mutant is switched on. */
static const struct {
    const char *before, *after, *verb;
} forms[] = {
    [SITE_BARRIER] = {"(@ ? (void)0 : (void)", ")", "drop"},
    [SITE_CALL] = {"(@ ? cudaSuccess : ", ")", "drop"},
    [SITE_GUARD] = {"(@ || (", "))", "drop the guard"},
    [SITE_EXIT] = {"(!@ && (", "))", "drop the guard"},
    [SITE_INDEX] = {"((", ") + @)", "shift an index to"},
    [SITE_ROUNDING] = {"(@ ? 0 : (", "))", "round down"},
    [SITE_START] = {"", " if (@) return {};", "do nothing"},
    [SITE_VOID_START] = {"", " if (@) return;", "do nothing"},
};

/* ---- Finding them. */

static char *describe(const Tokens *tokens, const Site *site) {
    const char *verb = forms[site->kind].verb;
    if (site->kind == SITE_START || site->kind == SITE_VOID_START)
        return alloc_string(verb);
    if (site->kind != SITE_INDEX) {
        g_autofree char *shown = tokens_text(tokens, site->shown);
        return alloc_format("%s `%s`", verb, shown);
    }
    g_autofree char *head = tokens_text(tokens, (Span){site->shown.first, site->changed.last});
    g_autofree char *tail = tokens_text(tokens, (Span){site->changed.last + 1, site->shown.last});
    return alloc_format("%s `%s + 1%s`", verb, head, tail);
}

static bool is_taken(const Mutants *mutants, const char *function, const char *change) {
    for (size_t i = 0; i < mutants->all.count; i++)
        if (strcmp(mutants->all.items[i].function, function) == 0 &&
            strcmp(mutants->all.items[i].change, change) == 0)
            return true;
    return false;
}

static void add(Mutants *mutants, const Site *site, const char *function, const char *change,
                const char *const *parts) {
    Mutant mutant = {*site, mutants->tokens.items[site->changed.first].line, alloc_string(function),
                     alloc_string(change)};
    for (unsigned repeat = 2; is_taken(mutants, function, mutant.change); repeat++) {
        free(mutant.change);
        mutant.change = alloc_format("%s (%u)", change, repeat);
    }
    strings_add_list(&mutant.parts, parts);
    ARRAY_PUSH(mutants->all, mutant);
}

/* Parts share a helper that counts blocks, but a student can round down in any one of them. */
static void add_at(Mutants *mutants, const Site *site, const char *function, const Strings *parts) {
    char *change = describe(&mutants->tokens, site);
    if (site->kind != SITE_ROUNDING || parts->count == 1) {
        add(mutants, site, function, change, strings_list(parts));
    } else {
        for (size_t i = 0; i < parts->count; i++) {
            char *for_part = alloc_format("%s for %s", change, parts->items[i]);
            add(mutants, site, function, for_part, (const char *[]){parts->items[i], NULL});
            free(for_part);
        }
    }
    free(change);
}

static void add_in(Mutants *mutants, const Definition *definition, const Lab *lab,
                   const Strings *called, const Strings *reached) {
    Strings parts = {0};
    /* An operator is used without its name. */
    bool is_unnamed = strcmp(definition->name, "operator") == 0;
    for (size_t i = 0; i < lab->parts.count; i++)
        if (is_unnamed || strings_contain(&reached[i], definition->name))
            STRINGS_ADD(&parts, lab->parts.items[i].name);
    Sites sites =
        sites_in(&mutants->tokens, definition->body, strings_contain(called, definition->name));
    if (sites.count > 0 && sites.items[0].kind == SITE_START && definition->returns_nothing)
        sites.items[0].kind = SITE_VOID_START;
    for (size_t i = 0; i < sites.count && parts.count > 0; i++)
        add_at(mutants, &sites.items[i], definition->name, &parts);
    free(sites.items);
    strings_free(&parts);
}

/* Adds the functions that the part calls to `called`, and returns all that they reach. */
static Strings reach_of(const Definitions *definitions, const LabPart *part, Strings *called) {
    char *functions = judge_functions(part);
    Strings names = strings_split(functions, ' '), reached = {0};
    for (size_t i = 0; i < names.count; i++) {
        Strings more = definitions_reached_from(definitions, names.items[i]);
        strings_add_list(&reached, strings_list(&more));
        strings_free(&more);
    }
    strings_add_list(called, strings_list(&names));
    strings_free(&names);
    free(functions);
    return reached;
}

static bool defines_any(const Definitions *definitions, const Strings *names) {
    for (size_t i = 0; i < definitions->count; i++)
        if (strings_contain(names, definitions->items[i].name))
            return true;
    return false;
}

Mutants mutants_of(const char *source, const Lab *lab, const LabDefinition *checks) {
    Mutants mutants = {.tokens = tokens_of(source)};
    Definitions definitions = definitions_of(&mutants.tokens);
    Strings *reached = alloc_zeroed(lab->parts.count, sizeof *reached), called = {0};
    for (size_t i = 0; i < lab->parts.count; i++) {
        LabPart plain = {.name = lab->parts.items[i].name};
        reached[i] = reach_of(&definitions, checks ? &checks->parts[i] : &plain, &called);
        /* A part that starts in the lab's own sources, or in a class, may reach anything. */
        bool starts_elsewhere = checks && !defines_any(&definitions, &reached[i]);
        for (size_t j = 0; starts_elsewhere && j < definitions.count; j++)
            STRINGS_ADD(&reached[i], definitions.items[j].name);
    }
    for (size_t i = 0; i < definitions.count; i++)
        if (definitions.items[i].body.first > 0)
            add_in(&mutants, &definitions.items[i], lab, &called, reached);
    strings_free(&called);
    for (size_t i = 0; i < lab->parts.count; i++)
        strings_free(&reached[i]);
    free(reached);
    definitions_free(&definitions);
    return mutants;
}

void mutants_free(Mutants *mutants) {
    for (size_t i = 0; i < mutants->all.count; i++) {
        free(mutants->all.items[i].function);
        free(mutants->all.items[i].change);
        strings_free(&mutants->all.items[i].parts);
    }
    free(mutants->all.items);
    free(mutants->tokens.items);
}

/* A void function that is only one of a part's calls, such as one that tidies up, may be harmless.
 */
bool mutant_empties_part(const Mutant *mutant) {
    if (mutant->site.kind == SITE_VOID_START)
        return strings_contain(&mutant->parts, mutant->function);
    return mutant->site.kind == SITE_START;
}

/* ---- Writing them. */

static void append_form(Text *text, const char *form, size_t index, bool is_switched) {
    for (; *form; form++)
        if (*form != '@')
            text_append(text, form, 1);
        else if (is_switched)
            text_format(text, "mutant_is(%zu)", FIRST_SETTING + index);
        else
            text_format(text, "true");
}

/* With the mutants from `first` up to `end`. */
static char *source_with(const Mutants *mutants, size_t first, size_t end, bool is_switched) {
    Text text = {0};
    text_format(&text, "%s", is_switched ? switch_source : "");
    const Mutant *all = mutants->all.items;
    for (size_t at = 1; at < mutants->tokens.count; at++) {
        const Token *token = &mutants->tokens.items[at];
        const char *gap = token[-1].start + token[-1].length;
        text_append(&text, gap, (size_t)(token->start - gap));
        for (size_t i = first; i < end; i++)
            if (all[i].site.changed.first == at)
                append_form(&text, forms[all[i].site.kind].before, i, is_switched);
        text_append(&text, token->start, token->length);
        for (size_t i = end; i-- > first;)
            if (all[i].site.changed.last == at)
                append_form(&text, forms[all[i].site.kind].after, i, is_switched);
    }
    return text_take(&text);
}

char *mutants_source_of_one(const Mutants *mutants, size_t index) {
    return source_with(mutants, index, index + 1, false);
}

char *mutants_source_of_all(const Mutants *mutants) {
    return source_with(mutants, 0, mutants->all.count, true);
}

void mutants_choose(Text *program, size_t index) {
    char setting[sizeof SWITCH_OFF];
    SET_FIELD(setting, "%zu", FIRST_SETTING + index);
    size_t length = sizeof setting - 1;
    char *end = program->data + program->length;
    for (char *at = program->data;
         (at = memmem(at, (size_t)(end - at), SWITCH_OFF, length)) != NULL; at += length)
        memcpy(at, setting, length);
}
