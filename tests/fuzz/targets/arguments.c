/* Any text, as a command line with a word on each line. */
#include "cli/options.h"
#include "fuzz.h"
#include "study/cases.h"

static const LabPart parts[] = {
    {.name = "scale", .cases = {LAB_CASE(1), LAB_CASE(2)}, .timed = LAB_CASE(3)},
    {.name = "mark", .cases = {LAB_CASE(1)}},
};

/* One of each kind of value. */
static const Option accepted[] = {
    {"json", NULL, OPTION_FIELD(VALUE_NONE, json), ""},
    {"unoptimised", NULL, OPTION_FIELD(VALUE_NONE, unoptimised), ""},
    {"lab", "ID", OPTION_FIELD(VALUE_TEXT, lab), ""},
    {"case", "C", OPTION_FIELD(VALUE_TEXT, cases), ""},
    {"person", "ID", OPTION_FIELD(VALUE_LIST, people), ""},
    {"sbatch", "OPTIONS", OPTION_FIELD(VALUE_WORDS, sbatch_options), ""},
    {"launch", "N", OPTION_COUNT(VALUE_COUNT, launch, 9), ""},
    {"jobs", "N", OPTION_COUNT(VALUE_JOBS, jobs, 9), ""},
    {"seed", "N", OPTION_FIELD(VALUE_SEED, seed), ""},
    {"backend", "NAME", OPTION_FIELD(VALUE_BACKEND, backend), ""},
    {0},
};

static void check_case(const char *text) {
    Cases cases;
    Error error;
    if (!cases_parse(&cases, &(LabDefinition){LAB_API_VERSION, parts, COUNT_OF(parts)}, text,
                     &error))
        return;
    const LabPart *part = &parts[cases.part];
    FUZZ_REQUIRE(cases.first <= cases.last &&
                 (cases.first == CASE_TIMED ? part->timed.listed : part->cases[cases.last].listed));
}

static void check_line(const Strings *words, Operands operands) {
    Options options;
    Error error;
    if (options_parse(&options, strings_list(words), accepted, operands, &error)) {
        FUZZ_REQUIRE(options.jobs > 0 && options.seed <= FIELD_LARGEST_WHOLE);
        if (options.cases)
            check_case(options.cases);
        if (options.lab)
            course_find(fuzz_course(), options.lab, &error);
    }
    options_free(&options);
}

int fuzz_one(const uint8_t *bytes, size_t size) {
    char *text = fuzz_string(bytes, size);
    Strings words = strings_split(text, '\n');
    for (Operands operands = 0; words.count > 0 && operands <= OPERANDS_COMMAND; operands++)
        check_line(&words, operands);
    strings_free(&words);
    free(text);
    return 0;
}
