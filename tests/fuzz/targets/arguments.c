/* Any text, as a command line with a word on each line. */
#include "cli/options.h"
#include "fuzz.h"
#include "study/cases.h"

static const LabPart parts[] = {
    {.name = "scale", .cases = {LAB_CASE(1), LAB_CASE(2)}, .timed = LAB_CASE(3)},
    {.name = "mark", .cases = {LAB_CASE(1)}},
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

int fuzz_one(const uint8_t *bytes, size_t size) {
    char *text = fuzz_string(bytes, size);
    Strings words = strings_split(text, '\n');
    Options options = {0};
    Error error;
    if (words.count > 0 && options_parse(&options, strings_list(&words), ~0U, &error)) {
        FUZZ_REQUIRE(options.jobs > 0 && options.seed <= FIELD_LARGEST_WHOLE);
        if (options.cases)
            check_case(options.cases);
        if (options.lab)
            course_find(fuzz_course(), options.lab, &error);
    }
    options_free(&options);
    strings_free(&words);
    free(text);
    return 0;
}
