/* getopt splits the command line into options, their values and operands. Two rules are added here.
 *
 * An option counts only if it is spelt in full, with two dashes. getopt would take --re for
 * --remove, and a script that relied on that would break when --reason was added.
 *
 * An unknown option is passed on whole if the command takes nvcc's options. That is why this uses
 * getopt_long_only: getopt_long would take -std=c++20 apart, as -s, -t, -d and so on. */
#include "cli/options.h"

#include <getopt.h>
#include <glib.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "score/grade.h"
#include "system/process.h"
#include "system/spelling.h"

/* What getopt returns. */
enum {
    FOUND_END = -1,
    FOUND_OPERAND = 1,
    FOUND_MISTAKE = '?',
    FOUND_FIRST_OPTION = 256, /* plus the option's index */
};

typedef struct {
    Options *options;
    Operands operands;
    ARRAY_OF(Option) accepted; /* with --help; it ends with a nameless one */
    ARRAY_OF(const char *) argv;
    int argc;
} Parser;

/* ---- Values. */

static bool parse_whole(const Option *option, const char *text, uint64_t least, uint64_t most,
                        uint64_t *number, Error *error) {
    if (g_ascii_string_to_unsigned(text, 10, least, most, number, NULL))
        return true;
    return error_set(error, "--%s takes a whole number from %" PRIu64 " to %" PRIu64 ", not `%s`",
                     option->name, least, most, text);
}

static bool parse_count(const Option *option, const char *text, size_t *count, Error *error) {
    uint64_t number = 0;
    bool ok = parse_whole(option, text, 1, option->field.most, &number, error);
    *count = (size_t)number;
    return ok;
}

static bool parse_backend(const char *text, Backend *backend, Error *error) {
    *backend = backend_named(text);
    return strcmp(text, backend_name(*backend)) == 0 ||
           error_set(error, "--backend takes auto, gpu or virtual, not `%s`", text);
}

static bool parse_words(const Option *option, const char *text, Strings *words, Error *error) {
    g_auto(GStrv) split = NULL;
    g_autoptr(GError) failure = NULL;
    g_shell_parse_argv(text, NULL, &split, &failure);
    if (g_error_matches(failure, G_SHELL_ERROR, G_SHELL_ERROR_BAD_QUOTING))
        return error_set(error, "--%s has a quotation that is never closed", option->name);
    strings_add_list(words, (const char *const *)split);
    return true;
}

static bool store(Options *options, const Option *option, const char *value, Error *error) {
    void *field = (char *)options + option->field.offset;
    switch (option->field.kind) {
    case VALUE_NONE:
        *(bool *)field = true;
        break;
    case VALUE_TEXT:
        *(const char **)field = value;
        break;
    case VALUE_LIST:
        STRINGS_ADD(field, value);
        break;
    case VALUE_WORDS:
        return parse_words(option, value, field, error);
    case VALUE_COUNT:
        return parse_count(option, value, field, error);
    case VALUE_JOBS:
        options->has_jobs = true;
        return parse_count(option, value, field, error);
    case VALUE_SEED:
        options->has_seed = true;
        return parse_whole(option, value, 0, FIELD_LARGEST_WHOLE, field, error);
    case VALUE_BACKEND:
        return parse_backend(value, field, error);
    }
    return true;
}

/* ---- Options and operands. */

Strings options_names(const Option *accepted) {
    Strings names = {0};
    for (const Option *option = accepted; option && option->name; option++)
        if (option->help)
            strings_take(&names, alloc_format("--%s", option->name));
    STRINGS_ADD(&names, "--help");
    return names;
}

/* A near miss of one of the grader's options is refused even where nvcc's are taken. */
static bool take_unknown_option(Parser *parser, const char *word, Error *error) {
    char *name = alloc_substring(word, strcspn(word, "="));
    Strings names = options_names(parser->accepted.items);
    const char *nearest = spelling_nearest(name, strings_list(&names));
    bool is_near_miss = nearest && text_starts_with(word, "--");
    bool is_for_nvcc = parser->operands == OPERANDS_FOR_NVCC && !is_near_miss;
    if (is_for_nvcc)
        STRINGS_ADD(&parser->options->nvcc_words, word);
    else if (nearest)
        SET_FIELD(error->message, "this command has no option %s; did you mean %s?", name, nearest);
    else
        SET_FIELD(error->message, "this command has no option %s; see its --help", name);
    strings_free(&names);
    free(name);
    return is_for_nvcc;
}

static bool is_spelt_in_full(const char *word, const Option *option) {
    return text_starts_with(word, "--") && strcspn(word + 2, "=") == strlen(option->name);
}

/* In `--lab --json`, the value of --lab has been forgotten. The words for --sbatch, though, do
 * start with dashes. */
static bool is_a_value(const Option *option, const char *value, bool is_next_word) {
    bool is_an_option =
        is_next_word && text_starts_with(value, "--") && option->field.kind != VALUE_WORDS;
    return *value && !is_an_option;
}

/* `found` is what getopt made of the word at that index. */
static bool take_option(Parser *parser, int index, int found, Error *error) {
    const char *word = parser->argv.items[index];
    int code = found == FOUND_MISTAKE ? optopt : found;
    const Option *option = NULL;
    if (code >= FOUND_FIRST_OPTION)
        option = &parser->accepted.items[code - FOUND_FIRST_OPTION];
    if (!option || !is_spelt_in_full(word, option)) {
        optind = index + 1; /* getopt may have taken the next word as an abbreviation's value */
        if (strcmp(word, "-h") != 0)
            return take_unknown_option(parser, word, error);
        parser->options->help = true;
        return true;
    }
    if (option->field.kind == VALUE_NONE) {
        if (found == FOUND_MISTAKE)
            return error_set(error, "--%s takes no value", option->name);
        return store(parser->options, option, "", error);
    }
    if (found == FOUND_MISTAKE || !is_a_value(option, optarg, optind > index + 1))
        return error_set(error, "--%s needs a value, as in --%s %s", option->name, option->name,
                         option->value_name);
    return store(parser->options, option, optarg, error);
}

static bool take_operand(Parser *parser, const char *word, Error *error) {
    Options *options = parser->options;
    bool is_listed = parser->operands == OPERANDS_MANY ||
                     (parser->operands == OPERANDS_ONE_THEN_MANY && options->operand);
    if (parser->operands == OPERANDS_FOR_NVCC) {
        STRINGS_ADD(&options->nvcc_words, word);
        options->operand = word;
    } else if (is_listed) {
        STRINGS_ADD(&options->operands, word);
    } else if (!options->operand) {
        options->operand = word;
    } else {
        return error_set(error, "`%s` is one argument too many; see this command's --help", word);
    }
    return true;
}

/* Leaves `optind` at the first word that is not read: after "--", at a command, or at the end. */
static bool take_words(Parser *parser, const struct option *table, Error *error) {
    optind = 0; /* makes getopt start afresh */
    opterr = 0;
    bool ok = true;
    for (int index = 1; ok; index = optind) {
        /* With "-", getopt reports the operands in their places, and reorders nothing. */
        int found =
            getopt_long_only(parser->argc, (char *const *)parser->argv.items, "-", table, NULL);
        if (found == FOUND_END)
            break;
        if (found == FOUND_OPERAND && parser->operands == OPERANDS_COMMAND) {
            optind = index;
            break;
        }
        if (found == FOUND_OPERAND)
            ok = take_operand(parser, optarg, error);
        else
            ok = take_option(parser, index, found, error);
    }
    return ok;
}

static bool take_rest(Parser *parser, const char *const *rest, Error *error) {
    if (parser->operands == OPERANDS_PROGRAM || parser->operands == OPERANDS_FOR_NVCC ||
        parser->operands == OPERANDS_COMMAND) {
        parser->options->program_arguments = *rest ? rest : NULL;
        return true;
    }
    for (; *rest; rest++)
        if (!take_operand(parser, *rest, error))
            return false;
    return true;
}

/* For the caller to free. */
static struct option *getopt_table(const Parser *parser) {
    struct option *table = alloc_zeroed(parser->accepted.count, sizeof *table);
    for (int i = 0; parser->accepted.items[i].name; i++) {
        const Option *option = &parser->accepted.items[i];
        int has_value = option->field.kind == VALUE_NONE ? no_argument : required_argument;
        table[i] = (struct option){option->name, has_value, NULL, FOUND_FIRST_OPTION + i};
    }
    return table;
}

bool options_parse(Options *options, const char *const *arguments, const Option *accepted,
                   Operands operands, Error *error) {
    *options = (Options){.seed = GRADE_DEFAULT_SEED, .jobs = process_core_count()};
    Parser parser = {options, operands};
    for (const Option *option = accepted; option && option->name; option++)
        ARRAY_PUSH(parser.accepted, *option);
    ARRAY_PUSH(parser.accepted, (Option){"help", NULL, OPTION_FIELD(VALUE_NONE, help)});
    ARRAY_PUSH(parser.accepted, (Option){0});

    ARRAY_PUSH(parser.argv, "grader"); /* getopt skips a program's name */
    for (const char *const *argument = arguments; *argument; argument++)
        ARRAY_PUSH(parser.argv, *argument);
    parser.argc = (int)parser.argv.count;
    ARRAY_PUSH(parser.argv, NULL);

    struct option *table = getopt_table(&parser);
    bool ok =
        take_words(&parser, table, error) && take_rest(&parser, arguments + optind - 1, error);
    free(table);
    free(parser.argv.items);
    free(parser.accepted.items);
    return ok;
}

void options_free(Options *options) {
    strings_free(&options->operands);
    strings_free(&options->nvcc_words);
    strings_free(&options->people);
    strings_free(&options->sbatch_options);
}
