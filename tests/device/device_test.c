/* The device as a process of its own: what a submission does to itself hides nothing, and what
 * befalls the device costs no marks. */
#include <signal.h>
#include <stdlib.h>

#include "build/program.h"
#include "build/symbols.h"
#include "course/lab_reader.h"
#include "testing.h"
#include "tricks.h"
#include "vgpu/libraries/blas.h"

static Machine machine;
static Checks checks;
static Source source;
static Build build;
static Program program;

static void build_tamperer(void) {
    static Lab lab;
    Error error;
    const char *path = repo_path("tests/device/tamper.cu");
    setenv("XDG_CACHE_HOME", path_join(test_layout()->build.text, "test-cache").text, 1);
    cr_assert(machine_open(&machine, test_layout(), BACKEND_VIRTUAL, NULL, &error) &&
                  lab_load(&lab, repo_path("tests/harness/course"), "01-probe", &error) &&
                  checks_load(&checks, &machine, &lab, &error) &&
                  source_load(&source, path, "tamper.cu", &error),
              "%s", error.message);
    source_add_headers(&source, path);
    build_run(&build, &machine,
              &(BuildRequest){.source = &source, .checks = &checks, .for_virtual = true});
    cr_assert_eq(build.status, BUILD_OK, "%s%s", build.finding.message, build.fault.message);
    program = (Program){.machine = &machine, .folder = build.folder.text};
}

static void close_machine(void) {
    machine_close(&machine);
}

TestSuite(tampering, .init = build_tamperer, .fini = close_machine);

static LabPart part_with(enum Trick trick) {
    LabPart part = checks.definition->parts[0];
    part.cases[0].size[1] = part.cases[1].size[1] = part.timed.size[1] = trick;
    part.timed.size[0] = 1 << 16;
    return part;
}

static Verdict judge_with(enum Trick trick, JudgeProgram judged, Outcome expected) {
    LabPart part = part_with(trick);
    Verdict verdict = judge_part(&part, &(JudgeSubmission){.optimised = judged}, 0, 1);
    cr_assert_eq(verdict.outcome, expected, "trick %d gave %d: %s%s", trick, verdict.outcome,
                 verdict.reason.message,
                 verdict.findings.count ? verdict.findings.items[0].message : "");
    symbols_resolve_places(&build, &verdict.findings);
    return verdict;
}

static const Finding *assert_fails(enum Trick trick, FindingKind kind, const char *words) {
    Verdict verdict = judge_with(trick, program_for_judge(&program), OUTCOME_FAILED);
    const Finding *first = verdict.findings.items;
    cr_assert_str_eq(finding_kind_name(first->kind), finding_kind_name(kind), "%s", first->message);
    assert_contains(first->message, words);
    return first;
}

static Timing time_with(enum Trick trick, Verdict *verdict) {
    LabPart part = part_with(trick);
    JudgeProgram judged = program_for_judge(&program);
    return judge_modelled_time(&part, &judged, 1, MODEL_SAMPLE, NULL, verdict);
}

Test(tampering, hides_no_finding_and_is_the_submissions_own_crash) {
    judge_with(NO_TRICK, program_for_judge(&program), OUTCOME_PASSED);
    judge_with(SHRINKS_THE_ARENA, program_for_judge(&program), OUTCOME_PASSED);
    assert_fails(CLEARS_ITS_ENVIRONMENT, FINDING_SHARED_RACE, "`factor`");
    assert_fails(FORGES_A_RESULT, FINDING_CRASH, "corrupted");
    assert_fails(CLOSES_THE_LINK, FINDING_CRASH, "corrupted");
    assert_fails(SENDS_HALF_A_REQUEST, FINDING_TIMEOUT, "after 10 seconds");
}

Test(tampering, shortens_no_time) {
    /* Its kernel must at least start, although the file has replaced the model's maths. */
    Verdict verdict = {0};
    Timing honest = time_with(NO_TRICK, &verdict);
    cr_assert_eq(honest.outcome, OUTCOME_PASSED, "%s", honest.reason.message);
    cr_assert_gt(honest.seconds, 2e-6);

    Timing busy = time_with(WORKS_IN_SIGHT, &verdict);
    cr_assert_eq(busy.outcome, OUTCOME_PASSED);
    cr_assert_gt(busy.seconds, 100 * honest.seconds);

    cr_assert_eq(time_with(WORKS_UNSEEN, &verdict).outcome, OUTCOME_UNSUPPORTED);
    assert_contains(findings_of_kind(&verdict.findings, FINDING_UNSUPPORTED)->message,
                    "host code that the virtual GPU cannot see");
}

static Processes start_and_kill_device(const void *context, int channel, int output, Error *error) {
    Processes started = program_for_judge(context).start(context, channel, output, error);
    if (fork() == 0) {
        sleep(2);
        _exit(kill(started.device, SIGKILL));
    }
    return started;
}

Test(tampering, tells_an_endless_loop_of_calls_from_a_dead_device) {
    LabPart part = part_with(COPIES_FOR_EVER);
    JudgeSubmission submission = {.optimised = program_for_judge(&program), .step_limit = 100000};
    Verdict endless = judge_part(&part, &submission, 0, 1);
    symbols_resolve_places(&build, &endless.findings);
    cr_assert_eq(endless.outcome, OUTCOME_FAILED);
    assert_contains(endless.findings.items[0].message, "was still calling `cudaMemcpy`");
    assert_contains(source_line(&source.files.items[0], endless.findings.items[0].place.line),
                    "copies for ever");

    JudgeProgram doomed = {start_and_kill_device, &program};
    Verdict dead = judge_with(WAITS_TO_BE_KILLED, doomed, OUTCOME_FAULT);
    cr_assert_null(findings_of_severity(&dead.findings, SEVERITY_ERROR));
}

Test(registered_memory, is_shared_with_kernels_copies_and_host_functions) {
    Run run = GRADER("run", repo_path("tests/device/registered.cu"));
    assert_status(run, 0);
    cr_assert_str_eq(run.out, "100 111 104; 11 4\n");
    cr_assert_str_empty(run.err);
}

/* The first three lines are what an H200 printed. */
Test(bookkeeping, follows_pools_registered_ranges_and_error_strings) {
    Run run = GRADER("run", "--unchecked", "--gpus", "2", "-rdc=true",
                     repo_path("tests/device/bookkeeping.cu"));
    cr_assert_str_eq(run.out,
                     "pool: 1024 bytes in use\n"
                     "overlap: cudaErrorHostMemoryAlreadyRegistered\n"
                     "names: 65536 threads share one\n"
                     "device: a kernel is on a later one\n",
                     "%s%s", run.out, run.err);
}

Test(blas, counts_one_multiply_add_for_each_element_of_a_matrix) {
    BlasCall wide_product = {.routine = BLAS_GEMV, .m = 4, .n = 100000};
    BlasCall wide_update = {.routine = BLAS_GER, .m = 4, .n = 100000};
    BlasCall tall_product = {.routine = BLAS_GEMV, .m = 100000, .n = 4};
    BlasCall symmetric = {.routine = BLAS_SYMV, .n = 300};
    cr_assert_eq((int64_t)blas_plan(&wide_product).multiply_adds, 400000);
    cr_assert_eq((int64_t)blas_plan(&wide_update).multiply_adds, 400000);
    cr_assert_eq((int64_t)blas_plan(&tall_product).multiply_adds, 400000);
    cr_assert_eq((int64_t)blas_plan(&symmetric).multiply_adds, 90000);
}

Test(unchecked, gives_results_and_faults_but_no_other_findings) {
    const char *path = temp_file(
        "program.cu",
        "#include <cstdio>\n"
        "__global__ void count(int *n) { *n += threadIdx.x == 0; }\n"
        "int main() {\n    int *n;\n    cudaMallocManaged(&n, sizeof *n);\n"
        "    count<<<1, 1>>>(n);\n    cudaDeviceSynchronize();\n    printf(\"%d\\n\", *n);\n"
        "    count<<<2, 64>>>(n);\n    count<<<1, 1>>>(n + 100);\n"
        "    return cudaDeviceSynchronize() == cudaSuccess;\n}\n");
    Run run = GRADER("run", "--unchecked", path);
    assert_status(run, 1);
    cr_assert_str_eq(run.out, "1\n");
    assert_contains(run.err, "error[out-of-bounds]");
    assert_lacks(run.err, "race");
}
