#include "cli/options.h"

#include <stdlib.h>
#include <string.h>

#include "score/grade.h"
#include "system/process.h"

static const uint64_t largest_seed = ((uint64_t)1 << 53) - 1; /* what JSON readers keep exactly */
static const uint64_t most_jobs = 512;

typedef struct {
    const char *name;
    Option option;
    bool takes_value;
} Spelling;

static const Spelling spellings[] = {
    {"--lab", OPTION_LAB, true},
    {"--json", OPTION_JSON, false},
    {"--backend", OPTION_BACKEND, true},
    {"--seed", OPTION_SEED, true},
    {"--out", OPTION_OUT, true},
    {"--roster", OPTION_ROSTER, true},
    {"--jobs", OPTION_JOBS, true},
    {"--report", OPTION_REPORT, true},
    {"--unoptimised", OPTION_UNOPTIMISED, false},
    {"--unoptimized", OPTION_UNOPTIMISED, false},
    {"--help", OPTION_HELP, false},
    {"-h", OPTION_HELP, false},
};

static bool parse_whole(const char *name, const char *text, uint64_t low, uint64_t high,
                        uint64_t *value, Error *error) {
    *value = strtoull(text, NULL, 10);
    return (text[strspn(text, "0123456789")] == '\0' && *value >= low && *value <= high) ||
           error_set(error, "%s takes a whole number from %llu to %llu, not `%s`", name,
                     (unsigned long long)low, (unsigned long long)high, text);
}

static bool parse_backend(const char *text, Backend *backend, Error *error) {
    for (*backend = BACKEND_AUTO; *backend <= BACKEND_VIRTUAL; ++*backend)
        if (strcmp(text, backend_name(*backend)) == 0)
            return true;
    return error_set(error, "--backend takes auto, gpu or virtual, not `%s`", text);
}

static bool apply(Options *options, const Spelling *spelling, const char *value, Error *error) {
    uint64_t jobs = 0;
    switch (spelling->option) {
    case OPTION_BACKEND:
        return parse_backend(value, &options->backend, error);
    case OPTION_SEED:
        return parse_whole(spelling->name, value, 0, largest_seed, &options->seed, error);
    case OPTION_JOBS:
        if (!parse_whole(spelling->name, value, 1, most_jobs, &jobs, error))
            return false;
        options->jobs = jobs;
        break;
    case OPTION_ROSTER:
        return error_set(error, "this version cannot read a roster; leave out --roster, and give "
                                "each absent student an empty folder");
    case OPTION_LAB:
        options->lab = value;
        break;
    case OPTION_OUT:
        options->out = value;
        break;
    case OPTION_REPORT:
        options->report = value;
        break;
    case OPTION_JSON:
        options->json = true;
        break;
    case OPTION_UNOPTIMISED:
        options->unoptimised = true;
        break;
    default:
        options->help = true;
    }
    return true;
}

/* Takes "--name", "--name=value" or "--name value", and leaves `*next` at the last word used. */
static bool parse_option(Options *options, const char *const **next, unsigned accepted,
                         Error *error) {
    const char *word = **next;
    size_t length = strcspn(word, "=");
    for (size_t i = 0; i < COUNT_OF(spellings); i++) {
        const Spelling *spelling = &spellings[i];
        if (!(accepted & spelling->option) || strlen(spelling->name) != length ||
            strncmp(spelling->name, word, length) != 0)
            continue;
        const char *value = word[length] ? word + length + 1 : NULL;
        if (!spelling->takes_value)
            return value ? error_set(error, "%s takes no value", spelling->name)
                         : apply(options, spelling, "", error);
        if (!value && (*next)[1] && !text_starts_with((*next)[1], "--"))
            value = *++*next;
        return value && *value ? apply(options, spelling, value, error)
                               : error_set(error, "%s needs a value", spelling->name);
    }
    return error_set(error, "this command has no option %.*s; see its --help", (int)length, word);
}

bool options_parse(Options *options, const char *const *arguments, unsigned accepted,
                   Error *error) {
    *options = (Options){.seed = GRADE_DEFAULT_SEED, .jobs = process_core_count()};
    bool options_ended = false;
    for (const char *const *next = arguments; *next; next++) {
        if (!options_ended && strcmp(*next, "--") == 0) {
            options_ended = true;
            if (accepted & OPTION_PROGRAM_ARGUMENTS) {
                options->program_arguments = next + 1;
                break;
            }
        } else if (!options_ended && (*next)[0] == '-') {
            if (!parse_option(options, &next, accepted | OPTION_HELP, error))
                return false;
        } else if (options->operand) {
            return error_set(error, "`%s` is one argument too many; see this command's --help",
                             *next);
        } else {
            options->operand = *next;
        }
    }
    return true;
}
