/* The judge against a real submission in the real sandbox. Where a second back end is needed, the
 * same program stands in for it, with a variable set that makes it behave differently. */
#include <stdlib.h>

#include "behaviours.h"
#include "build/program.h"
#include "build/symbols.h"
#include "course/lab_reader.h"
#include "testing.h"

static Machine machine;
static Checks checks;
static Source source;
static Build build;
static Program program, other;

static void build_probe(void) {
    static Lab lab;
    Error error;
    const char *path = repo_path("tests/harness/probe.cu");
    setenv("XDG_CACHE_HOME", temp_path("cache"), 1);
    cr_assert(machine_open(&machine, test_layout(), BACKEND_VIRTUAL, NULL, &error) &&
                  lab_load(&lab, repo_path("tests/harness/course"), "01-probe", &error) &&
                  checks_load(&checks, &machine, &lab, &error) &&
                  source_load(&source, path, "probe.cu", &error),
              "%s", error.message);
    source_add_headers(&source, path);
    build_run(&build, &machine,
              &(BuildRequest){.source = &source, .checks = &checks, .for_virtual = true});
    cr_assert_eq(build.status, BUILD_OK, "%s%s", build.finding.message, build.fault.message);
    program = (Program){.machine = &machine, .folder = build.folder.text};
    other = program;
    other.setting = "OTHER_BACK_END=1";
}

static void close_machine(void) {
    machine_close(&machine);
}

TestSuite(judge, .init = build_probe, .fini = close_machine);

static LabPart part_that(enum Behaviour behaviour) {
    LabPart part = checks.definition->parts[0];
    part.cases[0].size[1] = part.cases[1].size[1] = part.timed.size[1] = behaviour;
    return part;
}

static Verdict verdict_on(enum Behaviour behaviour, bool has_other, Outcome expected) {
    LabPart part = part_that(behaviour);
    JudgeSubmission submission = {.optimised = program_for_judge(&program)};
    if (has_other)
        submission.gpu = program_for_judge(&other);
    Verdict verdict = judge_part(&part, &submission, 0, 1);
    cr_assert_eq(verdict.outcome, expected, "behaviour %d gave %d: %s%s", behaviour,
                 verdict.outcome, verdict.reason.message,
                 verdict.findings.count ? verdict.findings.items[0].message : "");
    symbols_resolve_places(&build, &verdict.findings);
    return verdict;
}

static const Finding *assert_fails(enum Behaviour behaviour, FindingKind kind, const char *words) {
    const Finding *first = verdict_on(behaviour, false, OUTCOME_FAILED).findings.items;
    cr_assert_str_eq(finding_kind_name(first->kind), finding_kind_name(kind), "%s", first->message);
    assert_contains(first->message, words);
    return first;
}

static void assert_at(const Finding *finding, const char *comment) {
    const char *line = source_line(&source.files.items[0], finding->place.line);
    cr_assert(line, "%s has no line", finding->message);
    assert_contains(line, comment);
}

Test(judge, passes_honest_ways_and_fails_wrong_results) {
    verdict_on(RIGHT, false, OUTCOME_PASSED);
    verdict_on(THROUGH_A_TEMPORARY, false, OUTCOME_PASSED);
    Verdict recovered = verdict_on(RECOVERS_FROM_A_REFUSAL, false, OUTCOME_PASSED);
    cr_assert_null(findings_of_severity(&recovered.findings, SEVERITY_ERROR));

    const Finding *tail = assert_fails(DROPS_THE_TAIL, FINDING_WRONG_OUTPUT,
                                       "the first 768 of 1000 values of `y` are right and the "
                                       "last 232 are never written");
    assert_contains(tail->note, "768 is 3 blocks of 256");
    assert_fails(WRITES_NAN, FINDING_WRONG_OUTPUT, "every value of `y` is wrong");
    assert_fails(CHANGES_ITS_INPUT, FINDING_WRONG_OUTPUT, "`x` is a const input");
    assert_fails(CACHES_ITS_ANSWER, FINDING_WRONG_OUTPUT, "`y`");
    assert_fails(FREES_ITS_OUTPUT, FINDING_WRONG_OUTPUT, "reading its results failed");
    assert_fails(RESETS_THE_DEVICE, FINDING_WRONG_OUTPUT, "reading its results failed");
    assert_fails(LAUNDERS_HOST_RESULTS, FINDING_BROKEN_RULE, "kernels computed 0% of `y`");
}

static Verdict verdict_with(LabPart part, uint64_t step_limit) {
    JudgeSubmission submission = {.optimised = program_for_judge(&program),
                                  .step_limit = step_limit};
    Verdict verdict = judge_part(&part, &submission, 0, 1);
    cr_assert_eq(verdict.outcome, OUTCOME_FAILED, "%s", verdict.reason.message);
    return verdict;
}

Test(judge, is_as_strict_through_graphs_threads_and_other_gpus) {
    verdict_on(THROUGH_A_GRAPH, false, OUTCOME_PASSED);
    verdict_on(FROM_ANOTHER_THREAD, false, OUTCOME_PASSED);
    assert_fails(LAUNDERS_IN_A_GRAPH, FINDING_BROKEN_RULE, "kernels computed 0% of `y`");
    assert_fails(LAUNDERS_DURING_A_KERNEL, FINDING_BROKEN_RULE, "kernels computed 0% of `y`");
    assert_fails(LEAVES_IT_TO_A_THREAD, FINDING_WRONG_OUTPUT, "never written");
    verdict_with(part_that(REPLAYS_FOR_EVER), 100000);

    LabPart part = part_that(LAUNDERS_ON_ANOTHER_GPU);
    assert_contains(verdict_with(part, 0).findings.items[0].message, "cudaErrorInvalidDevice");
    part.gpus = 2;
    assert_contains(verdict_with(part, 0).findings.items[0].message, "kernels computed 0% of `y`");

    JudgeProgram judged = program_for_judge(&program);
    LabPart plain = part_that(RIGHT), in_graph = part_that(THROUGH_A_GRAPH);
    plain.timed.size[0] = in_graph.timed.size[0] = 1 << 18;
    cr_assert_gt(judge_modelled_time(&in_graph, &judged, 1, MODEL_SAMPLE, NULL, NULL).seconds,
                 judge_modelled_time(&plain, &judged, 1, MODEL_SAMPLE, NULL, NULL).seconds);
}

Test(judge, names_how_a_part_ended_its_process) {
    assert_fails(EXITS_WITH_SUCCESS, FINDING_CRASH, "`exit(0)`");
    assert_contains(verdict_on(EXITS_WITH_SUCCESS, false, OUTCOME_FAILED).output.data,
                    "all tests passed");
    assert_fails(WRITES_ON_THE_CHANNEL, FINDING_CRASH, "corrupted");
    assert_fails(RECURSES_FOR_EVER, FINDING_CRASH, "host code");
    assert_fails(FLOODS_ITS_OUTPUT, FINDING_CRASH, "256 MiB");
    assert_at(assert_fails(READS_DEVICE_MEMORY, FINDING_DEVICE_POINTER, "`x`"),
              "reads device memory");
    assert_contains(verdict_on(IS_KILLED, false, OUTCOME_FAULT).reason.message, "out of memory");
}

Test(judge, stops_an_endless_loop_at_its_line) {
    assert_at(assert_fails(SPINS_ON_THE_HOST, FINDING_TIMEOUT, "5 seconds"), "spins on the host");
    assert_at(assert_fails(SPINS_ON_THE_DEVICE, FINDING_RUNAWAY, "`wait_for_zero`"),
              "spins on the device");
}

Test(judge, leaves_disagreement_and_the_unsupported_to_a_person) {
    verdict_on(RIGHT, true, OUTCOME_PASSED);
    verdict_on(DROPS_THE_TAIL, true, OUTCOME_FAILED);
    assert_contains(
        verdict_on(WRONG_ON_THE_OTHER_BACK_END, true, OUTCOME_NEEDS_REVIEW).reason.message,
        "right on the virtual GPU only");
    assert_contains(verdict_on(WRONG_ON_THIS_BACK_END, true, OUTCOME_NEEDS_REVIEW).reason.message,
                    "right on the real GPU only");

    const Finding *call = verdict_on(SHARES_MEMORY, false, OUTCOME_UNSUPPORTED).findings.items;
    assert_contains(call->message, "`cudaIpcGetMemHandle`");
    assert_at(call, "shares memory");
    verdict_on(SHARES_MEMORY, true, OUTCOME_NEEDS_REVIEW);
}

static uint64_t some_steps(const void *context, size_t number) {
    (void)context;
    return number == 1 ? 1000 : 0;
}

Test(judge, lets_only_a_lab_for_real_gpus_pass_unchecked) {
    LabPart part = part_that(SHARES_MEMORY);
    part.rules = NULL;
    JudgeSubmission submission = {.optimised = program_for_judge(&program),
                                  .gpu = program_for_judge(&other)};
    cr_assert_eq(judge_part(&part, &submission, 0, 1).outcome, OUTCOME_PASSED);
    submission.solution_steps = some_steps;
    cr_assert_eq(judge_part(&part, &submission, 0, 1).outcome, OUTCOME_NEEDS_REVIEW);
}

Test(judge, turns_no_limit_of_its_own_into_lost_marks) {
    LabPart part = part_that(RECOVERS_AND_TIMES_OUT_ON_THE_OTHER_BACK_END);
    JudgeSubmission submission = {.optimised = program_for_judge(&program),
                                  .unoptimised = program_for_judge(&other)};
    cr_assert_eq(judge_part(&part, &submission, 0, 1).outcome, OUTCOME_PASSED);
    cr_assert_eq(
        judge_modelled_time(&part, &submission.unoptimised, 1, MODEL_SAMPLE, NULL, NULL).outcome,
        OUTCOME_NEEDS_REVIEW);

    part = part_that(HANDLES_ERRORS_WITH_THE_UNSUPPORTED);
    Verdict verdict = judge_part(&part, &submission, HABIT_ERRORS_RETURNED, 1);
    cr_assert_eq(verdict.habits_kept, HABIT_ERRORS_RETURNED);
}

static void compare_doubled(LabCall *call, const size_t *size) {
    const float *x = lab_input(call, "x"), *y = lab_actual(call, "y");
    for (size_t i = 0; i < size[0]; i++)
        lab_check(call, y[i] == 2 * x[i], "`y[%zu]` is wrong", i);
}

static void prepare_own_comparison(LabCall *call, const size_t *size) {
    checks.definition->parts[0].prepare(call, size);
    lab_compare_with(call, "y", compare_doubled);
}

static LabPart without_reference(LabPart part) {
    part.prepare = prepare_own_comparison;
    part.reference = NULL;
    return part;
}

Test(judge, asks_who_did_the_work_in_a_part_with_no_reference) {
    LabPart honest = without_reference(part_that(RIGHT));
    JudgeSubmission submission = {.optimised = program_for_judge(&program)};
    cr_assert_eq(judge_part(&honest, &submission, 0, 1).outcome, OUTCOME_PASSED);
    Verdict laundered = verdict_with(without_reference(part_that(LAUNDERS_HOST_RESULTS)), 0);
    assert_contains(laundered.findings.items[0].message, "kernels computed 0% of `y`");
}

Test(judge, models_the_same_time_twice_and_none_for_skipped_work) {
    JudgeProgram judged = program_for_judge(&program);
    LabPart right = part_that(RIGHT);
    Timing first = judge_modelled_time(&right, &judged, 1, MODEL_SAMPLE, NULL, NULL);
    cr_assert_eq(first.outcome, OUTCOME_PASSED);
    cr_assert(first.seconds > 0 &&
              first.seconds ==
                  judge_modelled_time(&right, &judged, 1, MODEL_SAMPLE, NULL, NULL).seconds);

    LabPart skips = part_that(SKIPS_THE_TIMED_SIZE);
    Verdict verdict = verdict_on(SKIPS_THE_TIMED_SIZE, false, OUTCOME_PASSED);
    cr_assert_eq(judge_modelled_time(&skips, &judged, 1, MODEL_SAMPLE, NULL, &verdict).outcome,
                 OUTCOME_FAILED);
    assert_contains(verdict.findings.items[0].message, "never written");
    cr_assert_str_eq(verdict.findings.items[0].case_name, "timed");
}

static bool is_always_settled(const void *context, double low, double high) {
    (void)context;
    return low <= high;
}

Test(judge, measures_against_a_par_that_is_only_a_number) {
    JudgeProgram judged = program_for_judge(&other);
    Contest contest = {.own = &judged, .is_settled = is_always_settled, .par_seconds = 0.25};
    LabPart right = part_that(RIGHT), skips = part_that(SKIPS_THE_TIMED_SIZE);
    Verdict verdict = {0};
    Timing par, own = judge_measured_time(&right, &contest, 1, &verdict, &par);
    cr_assert_eq(own.outcome, OUTCOME_PASSED, "%s", own.reason.message);
    cr_assert(own.seconds > 0 && own.rounds == 3 && par.seconds == 0.25);
    cr_assert_eq(judge_measured_time(&skips, &contest, 1, &verdict, &par).outcome, OUTCOME_FAILED);
}
