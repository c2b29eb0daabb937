/* Whole programs, through `grader run` on the virtual GPU. README.md says what each folder holds
 * and which comments the programs speak through. CUDA_LABS_TEST_ONLY picks the files whose path
 * holds its value. */
#include <criterion/criterion.h>
#include <criterion/parameterized.h>
#include <glob.h>
#include <stdlib.h>
#include <unistd.h>

#include "testing.h"

#define FOLDER "tests/programs"
#define TOGETHER "together.cu"
#define UNOPTIMISED "--unoptimised"

/* By value: parameters are copied to the test's own process. */
typedef struct {
    char name[128];
    bool is_unoptimised;
} Program;

typedef struct {
    Strings source;
    Run run;
    json_t *findings, *kernels;
    Text complaints;
} Result;

static void free_programs(struct criterion_test_params *parameters) {
    cr_free(parameters->params);
}

static bool is_optimised_only(const char *path) {
    Text source = {0};
    Error ignored;
    file_read(path, SIZE_MAX, &source, &ignored);
    bool is_marked = strstr(text_string(&source), "\n// optimised only") != NULL;
    text_free(&source);
    return is_marked;
}

/* With `both_ways`, each runs unoptimised too, unless it does that as a part of TOGETHER. */
static struct criterion_test_params programs_in(const char *folder, bool both_ways) {
    Text together = {0};
    Error error;
    file_read(repo_path(FOLDER "/" TOGETHER), SIZE_MAX, &together, &error);
    glob_t files = {0};
    glob(repo_path(alloc_format(FOLDER "/%s/*.cu", folder)), 0, NULL, &files);
    Program *programs = cr_calloc(2 * files.gl_pathc + 1, sizeof *programs);
    size_t count = 0;
    for (size_t i = 0; i < files.gl_pathc; i++) {
        if (!test_takes_file(files.gl_pathv[i], 5))
            continue;
        Program program = {0};
        SET_FIELD(program.name, "%s/%s", folder, path_name(files.gl_pathv[i]));
        programs[count++] = program;
        program.is_unoptimised = true;
        if (both_ways && !strstr(text_string(&together), program.name) &&
            !is_optimised_only(files.gl_pathv[i]))
            programs[count++] = program;
    }
    globfree(&files);
    text_free(&together);
    return cr_make_param_array(Program, programs, count, free_programs);
}

/* ---- Comments. */

/* What follows `// MARKER` on a line of its own, or null. */
static const char *marked(const char *line, const char *marker) {
    line += strspn(line, " ");
    bool is_marked = text_starts_with(line, "// ") && text_starts_with(line + 3, marker);
    return is_marked ? line + 3 + strlen(marker) : NULL;
}

static const char *setting(const Strings *source, const char *marker) {
    for (size_t i = 0; i < source->count; i++)
        if (marked(source->items[i], marker))
            return marked(source->items[i], marker);
    return NULL;
}

/* ---- Running. */

static Result run_file(const Program *program) {
    const char *path = repo_path(path_join(FOLDER, program->name).text);
    const char *report_path = temp_file("report.json", "{}");
    Result result = {.source = strings_split(read_text(path), '\n')};
    setenv("CUDA_LABS_SECOND_LOOK", setting(&result.source, "second look") ? "1" : "0", 0);
    Strings words = {0};
    STRINGS_ADD(&words, "run", path, "--report", report_path);
    /* The card that made the recordings was alone in its machine. */
    if (text_starts_with(program->name, "recorded/") || strcmp(program->name, TOGETHER) == 0)
        STRINGS_ADD(&words, "--gpus=1");
    for (size_t i = 0; i < result.source.count; i++)
        STRINGS_ADD(&words, marked(result.source.items[i], "option: "));
    STRINGS_ADD(&words, program->is_unoptimised ? UNOPTIMISED : NULL);
    result.run = run_grader(strings_list(&words));
    json_t *report = parse_json(read_text(report_path));
    result.findings = json_object_get(report, "findings");
    result.kernels = json_object_get(report, "kernels");
    cr_assert(result.findings != NULL, "%s got no report: %s", program->name, result.run.err);
    return result;
}

static void complain_of(Result *result, const json_t *finding) {
    text_format(&result->complaints, "  %s:%.0f: unexpected %s: %s\n", field_text(finding, "file"),
                field_number(finding, "line"), field_text(finding, "kind"),
                field_text(finding, "message"));
}

static void conclude(const Program *program, Result *result, int status) {
    if (result->run.status != status)
        text_format(&result->complaints, "  status %d, not %d\n", result->run.status, status);
    cr_assert(result->complaints.length == 0, "%s %s\n%s", program->name,
              program->is_unoptimised ? UNOPTIMISED : "", text_string(&result->complaints));
}

/* ---- Recorded programs. */

static void compare_output(Result *result, const char *recorded) {
    if (strcmp(result->run.out, recorded) == 0)
        return;
    text_format(&result->complaints, "  the output is not the recorded one\n");
    Strings card = strings_split(recorded, '\n'), ours = strings_split(result->run.out, '\n');
    for (size_t i = 0; i < card.count; i++) {
        const char *line = i < ours.count ? ours.items[i] : "(nothing)";
        if (strcmp(card.items[i], line) != 0) {
            text_format(&result->complaints, "  line %zu is  %s\n  and was     %s\n", i + 1, line,
                        card.items[i]);
            return;
        }
    }
}

/* The .out beside the .cu that `name` begins with; this toolkit's own, if its answers differ. */
static const char *recording_of(const char *name) {
    const char *stem = repo_path(alloc_format(FOLDER "/%.*s", (int)strcspn(name, "."), name));
    const char *own = alloc_format("%s.cuda-%d.out", stem, CUDA_MAJOR);
    return read_text(access(own, F_OK) == 0 ? own : alloc_format("%s.out", stem));
}

static bool is_on_purpose(const Strings *source, const char *kind) {
    for (size_t i = 0; i < source->count; i++) {
        const char *kinds = marked(source->items[i], "finds: ");
        if (kinds && strstr(kinds, kind))
            return true;
    }
    return false;
}

static void check_against(const Program *program, Result *result, const char *recorded) {
    compare_output(result, recorded);
    bool has_error = false;
    size_t i;
    json_t *finding;
    json_array_foreach(result->findings, i, finding) {
        has_error |= strcmp(field_text(finding, "severity"), "error") == 0;
        if (strcmp(field_text(finding, "severity"), "advice") != 0 &&
            !is_on_purpose(&result->source, field_text(finding, "kind")))
            complain_of(result, finding);
    }
    conclude(program, result, has_error ? 1 : 0);
}

ParameterizedTestParameters(recorded, print_what_the_card_printed) {
    return programs_in("recorded", true);
}

ParameterizedTest(Program *program, recorded, print_what_the_card_printed) {
    Result result = run_file(program);
    check_against(program, &result, recording_of(program->name));
}

Test(together, behave_the_same_unoptimised) {
    Program program = {.name = TOGETHER, .is_unoptimised = true};
    Result result = run_file(&program);
    Text recorded = {0};
    for (size_t i = 0; i < result.source.count; i++) {
        const char *name = strstr(result.source.items[i], "recorded/");
        if (name && strstr(name, ".cu\""))
            text_format(&recorded, "%s", recording_of(name));
    }
    check_against(&program, &result, text_string(&recorded));
}

/* ---- Mistakes. */

/* Whether the comment at source[index] describes this finding. Which side of a race comes first
 * depends on the order in which threads ran, so a line marked as the other side may lead. */
static bool describes(const Strings *source, size_t index, const json_t *finding) {
    const char *expected = marked(source->items[index], "expect ");
    const char *kind = alloc_format("%s: ", field_text(finding, "kind"));
    if (!expected || !text_starts_with(expected, kind))
        return false;
    const char *phrase = expected + strlen(kind);
    if (!strstr(field_text(finding, "message"), phrase) &&
        !strstr(field_text(finding, "help"), phrase))
        return false;
    size_t line = (size_t)field_number(finding, "line"), line_below = index + 2;
    size_t other = (size_t)field_number(json_object_get(finding, "other"), "line");
    return line == line_below || (other == line_below && line >= 2 && line <= source->count &&
                                  marked(source->items[line - 2], "other side"));
}

static bool involves(const json_t *finding, size_t line) {
    return (size_t)field_number(finding, "line") == line ||
           (size_t)field_number(json_object_get(finding, "other"), "line") == line;
}

static bool comment_holds(const Result *result, size_t index) {
    bool is_other_side = marked(result->source.items[index], "other side");
    if (!is_other_side && !marked(result->source.items[index], "expect "))
        return true;
    size_t i;
    json_t *finding;
    json_array_foreach(result->findings, i, finding)
        if (is_other_side ? involves(finding, index + 2)
                          : describes(&result->source, index, finding))
            return true;
    return false;
}

static bool is_expected(const Strings *source, const json_t *finding) {
    for (size_t i = 0; i < source->count; i++)
        if (describes(source, i, finding))
            return true;
    return false;
}

ParameterizedTestParameters(mistakes, are_named_at_their_lines) {
    return programs_in("mistakes", false);
}

ParameterizedTest(Program *program, mistakes, are_named_at_their_lines) {
    Result result = run_file(program);
    const char *status = setting(&result.source, "status: ");
    cr_assert(status && setting(&result.source, "expect "), "%s must state a status and a finding",
              program->name);
    for (size_t i = 0; i < result.source.count; i++)
        if (!comment_holds(&result, i))
            text_format(&result.complaints, "  line %zu: not found: %s\n", i + 2,
                        marked(result.source.items[i], ""));
    size_t i;
    json_t *finding;
    json_array_foreach(result.findings, i, finding)
        if (!is_expected(&result.source, finding))
            complain_of(&result, finding);
    conclude(program, &result, (int)strtol(status, NULL, 10));
}

/* ---- Clean programs. */

ParameterizedTestParameters(clean, draw_no_finding) {
    return programs_in("clean", true);
}

ParameterizedTest(Program *program, clean, draw_no_finding) {
    Result result = run_file(program);
    /* They print only a check of their own that failed. */
    text_format(&result.complaints, "%s", result.run.out);
    size_t i;
    json_t *finding;
    json_array_foreach(result.findings, i, finding)
        complain_of(&result, finding);
    conclude(program, &result, 0);
}

/* ---- Counters. */

static const char *counts_of(const Result *result) {
    Text counted = {0};
    size_t i;
    json_t *kernel;
    json_array_foreach(result->kernels, i, kernel)
        text_format(&counted, "%s: %.0f %.0f %.0f %.0f\n", field_text(kernel, "name"),
                    field_number(kernel, "global_load_sectors"),
                    field_number(kernel, "global_store_sectors"),
                    field_number(kernel, "shared_load_wavefronts"),
                    field_number(kernel, "shared_store_wavefronts"));
    return text_string(&counted);
}

Test(counters, equal_those_worked_out_on_paper) {
    Program program = {.name = "counters.cu"};
    Result result = run_file(&program);
    Text expected = {0};
    for (size_t i = 0; i < result.source.count; i++)
        if (marked(result.source.items[i], "counts "))
            text_format(&expected, "%s\n", marked(result.source.items[i], "counts "));
    cr_assert(expected.length > 0);
    cr_assert_str_eq(counts_of(&result), text_string(&expected));
    conclude(&program, &result, 0);
}

Test(counters, equal_those_of_nsight_compute) {
    Program program = {.name = "patterns.cu"};
    Result result = run_file(&program);
    result.run.out = counts_of(&result);
    check_against(&program, &result, recording_of(program.name));
}

/* ---- The list of mistakes. */

/* A row ends in a link to its test, whose text is a word of that file, or in why it has none. */
Test(list_of_mistakes, names_tests_that_exist) {
    Strings lines = strings_split(read_text(repo_path("docs/mistakes.md")), '\n');
    size_t rows = 0;
    for (size_t i = 0; i < lines.count; i++) {
        const char *row = lines.items[i], *link = strstr(row, "](../tests/");
        if (!text_starts_with(row, "| ") || text_starts_with(row, "| Mistake |"))
            continue;
        rows++;
        cr_assert(link || strstr(row, "Not seen: "), "no test and no reason: %s", row);
        if (!link)
            continue;
        const char *word = strrchr(row, '[') + 1, *path = link + strlen("](../");
        path = alloc_substring(path, strcspn(path, ")"));
        word = alloc_substring(word, (size_t)(link - word));
        cr_assert(strstr(read_text(repo_path(path)), word) || strstr(path, word), "%s", row);
    }
    cr_assert_eq(rows, 80);
}
