/* Each lesson's wrong program draws its finding, and its right one draws none. To spare compiles,
 * they share two translation units, a namespace each, and a variable says which to run. */
#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

#include "build/execution.h"
#include "course/lab_reader.h"
#include "learner.h"
#include "study/lessons.h"
#include "system/process.h"
#include "wire/message.h"

typedef struct {
    FindingKind kind;
    bool is_right;
    unsigned first_line, last_line;
} Example;

static Machine machine;
static Source source;
static Build build;
static ARRAY_OF(Example) examples;

static Lesson lesson_of(FindingKind kind) {
    Lesson lesson;
    Error error;
    cr_assert(lesson_load(&lesson, test_layout(), finding_kind_name(kind), &error), "%s",
              error.message);
    return lesson;
}

static unsigned lines_in(const Text *text) {
    return (unsigned)strings_split(text_string(text), '\n').count;
}

static void add_example(Text *includes, Text *unit, FindingKind kind, bool is_right) {
    Lesson lesson = lesson_of(kind);
    Text program = {0};
    lesson_append_program(&program, &lesson, is_right);
    Example example = {kind, is_right, lines_in(unit) + 1};
    text_format(unit, "namespace example%zu {\n", examples.count);
    Strings lines = strings_split(program.data, '\n');
    for (size_t i = 0; i < lines.count; i++) {
        const char *line = lines.items[i];
        text_format(text_starts_with(line, "#include") ? includes : unit, "%s\n",
                    text_starts_with(line, "extern \"C\"") ? line + strlen("extern \"C\"") : line);
    }
    text_format(unit, "}\n");
    example.last_line = lines_in(unit);
    ARRAY_PUSH(examples, example);
}

static void build_examples(const Checks *checks, const char *entry, const char *call) {
    Text includes = {0}, unit = {0};
    text_format(&unit, "#include <stdlib.h>\n#include \"includes.h\"\n");
    for (FindingKind kind = 0; kind < FINDING_KIND_COUNT; kind++) {
        Lesson lesson = lesson_of(kind);
        for (int is_right = kind == FINDING_COMPILE_ERROR; is_right <= 1; is_right++)
            if (lesson_is_about_a_part(&lesson) == (checks != NULL))
                add_example(&includes, &unit, kind, is_right);
    }
    text_format(&unit, "%s {\n    switch (atoi(getenv(\"EXAMPLE\"))) {\n", entry);
    for (size_t i = 0; i < examples.count; i++)
        text_format(&unit, "    case %zu: return example%zu::%s;\n", i, i, call);
    text_format(&unit, "    }\n    abort();\n}\n");
    temp_file("includes.h", text_string(&includes));
    const char *path = temp_file("examples.cu", unit.data);
    Error error;
    cr_assert(source_load(&source, path, "examples.cu", &error), "%s", error.message);
    source_add_headers(&source, path);
    build_run(&build, &machine, &(BuildRequest){&source, checks, LIST("-rdc=true"), true});
    cr_assert_eq(build.status, BUILD_OK, "%s%s", build.finding.message, build.fault.message);
}

static void open_machine(void) {
    Error error;
    setenv("XDG_CACHE_HOME", path_join(test_layout()->build.text, "test-cache").text, 1);
    cr_assert(machine_open(&machine, test_layout(), BACKEND_VIRTUAL, NULL, &error), "%s",
              error.message);
}

TestSuite(lessons, .init = open_machine);

static Program *program_of(const Example *example) {
    Program program = {.machine = &machine,
                       .folder = build.folder.text,
                       .setting = alloc_format("EXAMPLE=%td", example - examples.items)};
    return alloc_copy(&program, sizeof program);
}

static Timing time_of(const LabPart *part, const Example *example) {
    JudgeProgram program = program_for_judge(program_of(example));
    return judge_modelled_time(part, &program, 1, MODEL_SAMPLE, NULL, NULL);
}

static void expect_findings(const Example *example, const Findings *findings) {
    const char *name = finding_kind_name(example->kind);
    if (example->is_right)
        cr_expect(findings->count == 0, "the right program of %s draws: %s", name,
                  findings->count ? findings->items[0].message : "");
    else
        cr_expect(findings_of_kind(findings, example->kind), "the wrong program of %s draws: %s",
                  name, findings->count ? findings->items[0].message : "nothing");
}

static void run_program_example(const Example *example) {
    int channel[2];
    cr_assert(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, channel) == 0);
    Error error;
    Program *program = program_of(example);
    program->virtual_gpus = PROGRAM_GPUS;
    Processes started = program_start(program, (SandboxFiles){-1, -1, -1, channel[1]}, &error);
    cr_assert(started.program > 0, "%s", error.message);
    close(channel[1]);
    Execution execution = {0};
    execution_receive(&execution, channel[0]);
    close(channel[0]);
    Findings findings = execution.findings;
    process_wait(started.device);
    int status = process_wait(started.program);
    cr_expect(!example->is_right || status == 0, "%s", finding_kind_name(example->kind));
    for (size_t i = 0; i < build.warnings.count; i++) {
        unsigned line = build.warnings.items[i].place.line;
        if (line >= example->first_line && line <= example->last_line)
            ARRAY_PUSH(findings, build.warnings.items[i]);
    }
    expect_findings(example, &findings);
}

Test(lessons, whole_programs_do_what_they_say) {
    build_examples(NULL, "int main()", "main()");
    for (size_t i = 0; i < examples.count; i++)
        run_program_example(&examples.items[i]);
}

/* The right one follows the wrong one, and stands for par. */
static void expect_slower(const LabPart *part, const Example *wrong) {
    Timing slow = time_of(part, wrong);
    Timing par = time_of(part, wrong + 1);
    cr_expect(slow.why.kind == FINDING_SLOW && par.seconds > 0 && slow.seconds > 5 * par.seconds);
}

Test(lessons, answers_to_a_part_do_what_they_say) {
    Lab lab;
    Checks checks;
    Error error;
    cr_assert(lab_load(&lab, repo_path("tests/study/course"), "01-twice", &error) &&
                  checks_load(&checks, &machine, &lab, &error),
              "%s", error.message);
    build_examples(&checks, "extern \"C\" cudaError_t twice(const int *in, int *out, int n)",
                   "twice(in, out, n)");
    cr_assert(examples.count > 0);
    for (size_t i = 0; i < examples.count; i++) {
        JudgeSubmission submission = {.optimised =
                                          program_for_judge(program_of(&examples.items[i]))};
        Verdict verdict =
            judge_part(checks.definition->parts, &submission, HABIT_ERRORS_RETURNED, 1);
        cr_expect(!examples.items[i].is_right || verdict.outcome == OUTCOME_PASSED);
        if (examples.items[i].kind == FINDING_SLOW && !examples.items[i].is_right)
            expect_slower(checks.definition->parts, &examples.items[i]);
        else
            expect_findings(&examples.items[i], &verdict.findings);
    }
}

Test(explain, gives_a_wrong_program_that_does_not_compile) {
    Run run = shell("grader explain compile-error --wrong > try.cu && grader run try.cu");
    assert_status(run, 1);
    assert_contains(run.err, "error[compile-error]: calling a __host__ function");
}

Test(explain, covers_every_kind_in_80_columns) {
    const char *list = out_of(GRADER("explain"), 0);
    assert_fits_80_columns(list);
    for (FindingKind kind = 0; kind < FINDING_KIND_COUNT; kind++) {
        assert_contains(list, finding_kind_name(kind));
        assert_fits_80_columns(out_of(GRADER("explain", finding_kind_name(kind)), 0));
    }
    assert_refused(GRADER("explain", "shared_race"), 2, "did you mean `shared-race`?");
    assert_refused(GRADER("explain", "../../README"), 2, "there is no finding");
    assert_refused(GRADER("explain", "leak", "--wrong", "--right"), 2,
                   "one of --wrong and --right");
}
