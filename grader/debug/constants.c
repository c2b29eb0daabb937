#include "debug/constants.h"

#include <string.h>

#define MACRO "^[ \\t]*#[ \\t]*define[ \\t]+(?<name>\\w+)[ \\t]+(?<value>.*?)[ \\t]*(//.*|/\\*.*)?$"
#define CONSTANT                                                                                   \
    "^((static|inline|const|constexpr)[ \\t]+)*(const|constexpr)[ \\t]+(?<type>\\w[\\w ]*?)[ "     \
    "\\t]+"                                                                                        \
    "(?<name>\\w+)[ \\t]*=(?<value>[^;,]+);"
#define TESTED "^[ \\t]*#[ \\t]*(ifndef|undef|if[ \\t]+![ \\t]*defined)[ \\t(]+(?<name>\\w+)"

enum {
    DEEPEST_MACRO = 16,
    LONGEST_EXPANSION = 2000, /* more than the parser takes, so one that is cut short is refused */
};

typedef struct {
    bool is_macro;
    char text[];
} Meaning;

static Meaning *make_meaning(const char *type, const char *value) {
    bool has_cast = type && !g_str_equal(type, "auto");
    char *text = has_cast ? g_strdup_printf("(%s)(%s)", type, value) : g_strdup(value);
    Meaning *meaning = g_malloc(sizeof *meaning + strlen(text) + 1);
    meaning->is_macro = !type;
    memcpy(meaning->text, text, strlen(text) + 1);
    g_free(text);
    return meaning;
}

/* A name that is met twice gets a null meaning. */
static void add_match(GHashTable *constants, const GMatchInfo *match) {
    char *name = g_match_info_fetch_named(match, "name");
    char *type = g_match_info_fetch_named(match, "type");
    char *value = g_match_info_fetch_named(match, "value");
    bool is_certain = value && !g_hash_table_contains(constants, name);
    g_hash_table_insert(constants, name, is_certain ? make_meaning(type, value) : NULL);
    g_free(type);
    g_free(value);
}

static GHashTable *read_constants(const Source *source) {
    static const char *const patterns[] = {MACRO, CONSTANT, TESTED};
    GHashTable *constants = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    for (size_t i = 0; i < COUNT_OF(patterns); i++) {
        GRegex *regex = g_regex_new(patterns[i], G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
        for (size_t j = 0; j < source->files.count; j++) {
            GMatchInfo *match;
            g_regex_match(regex, source->files.items[j].text, 0, &match);
            for (; g_match_info_matches(match); g_match_info_next(match, NULL))
                add_match(constants, match);
            g_match_info_free(match);
        }
        g_regex_unref(regex);
    }
    return constants;
}

static const Meaning *meaning_of(DebugInfo *info, const char *name) {
    if (!info->constants)
        info->constants = read_constants(info->source);
    return g_hash_table_lookup(info->constants, name);
}

const char *constants_find(DebugInfo *info, const char *name) {
    const Meaning *meaning = meaning_of(info, name);
    return meaning ? meaning->text : NULL;
}

static void append_expanded(Text *expanded, DebugInfo *info, const char *text, unsigned depth) {
    while (*text && expanded->length < LONGEST_EXPANSION) {
        size_t length = MAX_OF(strspn(text, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_"), 1U);
        char *word = g_strndup(text, length);
        const Meaning *meaning = meaning_of(info, word);
        if (meaning && meaning->is_macro && depth < DEEPEST_MACRO) {
            /* The spaces keep `-` before a macro for `-1` from becoming `--`. */
            text_format(expanded, " ");
            append_expanded(expanded, info, meaning->text, depth + 1);
            text_format(expanded, " ");
        } else {
            text_format(expanded, "%s", word);
        }
        g_free(word);
        text += length;
    }
}

Expression *constants_parse(DebugInfo *info, const char *text, Error *error) {
    Text expanded = {0};
    append_expanded(&expanded, info, text, 0);
    Expression *expression = expression_parse(text_string(&expanded), &info->types, error);
    text_free(&expanded);
    return expression;
}
