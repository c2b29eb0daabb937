/* `grader verify [ID]`: each skeleton must score 0 and each solution full marks, and the checks
 * must catch wrong answers. */
#include <stdlib.h>

#include "author/audit.h"
#include "cli/commands.h"
#include "report/feedback.h"
#include "report/phrases.h"
#include "report/table.h"
#include "report/terminal.h"
#include "score/remembered.h"
#include "support/clock.h"
#include "system/jobs.h"
#include "system/utf8.h"

/* Job 2 i is lab i's skeleton, and job 2 i + 1 its solution. */
typedef struct {
    Grading grading;
    const Options *options;
    const Lab *labs;
    size_t lab_count;
    Table scores, mutants;
    Text durations;
} Verification;

/* A grading that took less than this came from the cache, and says nothing of a first check. */
static const double LEAST_CHECK_SECONDS = 0.4;
static const double PATIENT_SECONDS = 30;

static bool keep_seconds(const void *seconds, Text *kept, Error *error) {
    (void)error;
    text_format(kept, "%.1f", *(const double *)seconds);
    return *(const double *)seconds >= LEAST_CHECK_SECONDS;
}

/* Adds "check_seconds": how long it took, now or when the record was made. */
static json_t *grade_solution(const Grading *grading, const Lab *lab) {
    double start = clock_seconds();
    json_t *record = grade_course_file(grading, lab, lab->solution.text);
    double seconds = clock_seconds() - start;
    Digest key = grading->machine->identity;
    digest_add_string(&key, "seconds of a check");
    digest_add_string(&key, lab->version.hex);
    Text kept = {0};
    Error ignored;
    bool is_known =
        cache_get(&grading->machine->cache, &key, keep_seconds, &seconds, &kept, &ignored);
    if (is_known)
        json_object_set_new(
            record, "check_seconds",
            json_real(seconds >= LEAST_CHECK_SECONDS ? seconds : strtod(text_string(&kept), NULL)));
    text_free(&kept);
    return record;
}

static json_t *file_job(const void *context, size_t index) {
    const Verification *verification = context;
    const Lab *lab = &verification->labs[index / 2];
    const Grading *grading = &verification->grading;
    if (index % 2 == 0)
        return grade_course_file(grading, lab, lab->skeleton.text);
    /* Labs wait for each other's turns on a GPU, so how long one takes says nothing of a check. */
    if (grading->machine->backend == BACKEND_GPU && verification->lab_count > 1)
        return grade_course_file(grading, lab, lab->solution.text);
    return grade_solution(grading, lab);
}

static void note_duration(Text *text, const Lab *lab, const json_t *solution) {
    double seconds = field_number(solution, "check_seconds");
    if (seconds == 0)
        return;
    utf8_format_inert(text, "A first check of the solution to %s takes %.1f s here.", lab->id,
                      seconds);
    if (seconds > PATIENT_SECONDS)
        text_format(text, " To shorten it, make the timed case and the largest other case smaller, "
                          "or the reference faster.");
    text_format(text, "\n");
}

/* `solution` may be null. */
static void add_rows(Table *table, const json_t *skeleton, const json_t *solution) {
    size_t i;
    const json_t *part;
    json_array_foreach(json_object_get(skeleton, "parts"), i, part) {
        const json_t *solved = json_array_get(json_object_get(solution, "parts"), i);
        const json_t *timing = json_object_get(solved, "timing");
        TABLE_ROW(table, i == 0 ? field_text(skeleton, "lab") : "", field_text(part, "name"),
                  phrase_score(part).text, solved ? phrase_score(solved).text : "withheld",
                  phrase_duration(timing, "seconds").text,
                  phrase_duration(timing, "par_seconds").text);
    }
}

int verify_score(const json_t *record, bool is_solution) {
    double score = is_solution ? field_number(record, "max_score") : 0;
    if (record_has_status(record, record_status_name(RECORD_GRADED)) &&
        field_number(record, "score") == score)
        return STATUS_FINE;
    fprintf(stderr, "The %s should build and score %g, but:\n",
            is_solution ? "solution" : "skeleton", score);
    command_print(stderr, feedback_append_record, record);
    fputc('\n', stderr);
    return record_has_score(record) ? STATUS_WRONG : STATUS_NO_VERDICT;
}

static void print_notes(const char *label, const Strings *notes) {
    Text text = {0};
    for (size_t i = 0; i < notes->count; i++)
        text_format(&text, "%s: %s\n", label, notes->items[i]);
    terminal_finish(stderr, &text);
}

static int report_audit(Verification *verification, const Lab *lab, const Audit *audit) {
    bool is_strict = verification->options->strict;
    print_notes("error", &audit->mistakes);
    print_notes(is_strict ? "error" : "warning", &audit->weaknesses);
    if (audit->survived > 0) {
        Text help = {0};
        text_format(&help,
                    "help: add a case, a rule or a habit that catches each mutant; or, if it "
                    "does no harm, list it in harmless.yaml beside the solution\n");
        terminal_finish(stderr, &help);
    }
    const size_t counts[] = {audit->caught + audit->harmless + audit->survived, audit->caught,
                             audit->harmless, audit->survived};
    char cells[COUNT_OF(counts)][24];
    for (size_t i = 0; i < COUNT_OF(counts); i++)
        SET_FIELD(cells[i], "%zu", counts[i]);
    if (counts[0] > 0 && verification->mutants.count == 0)
        TABLE_ROW(&verification->mutants, "lab", "mutants", "caught", "harmless", "survived");
    if (counts[0] > 0)
        TABLE_ROW(&verification->mutants, lab->id, cells[0], cells[1], cells[2], cells[3]);
    bool fails = audit->mistakes.count > 0 || (is_strict && audit->weaknesses.count > 0);
    return fails ? STATUS_WRONG : STATUS_FINE;
}

static int audit_lab(Verification *verification, const Lab *lab) {
    const Machine *machine = verification->grading.machine;
    const Options *options = verification->options;
    Audit audit = {0};
    Checks checks;
    Error error;
    bool ok = checks_load(&checks, machine, lab, &error);
    if (ok)
        audit_handout(&audit, lab, &checks);
    audit_curves(&audit, lab);
    ok = ok && audit_hints(&audit, lab, &error) &&
         audit_checks(&audit, machine, lab, &checks, &error) &&
         (options->no_mutants || lab_is_without_solution(lab) ||
          audit_mutants(&audit, machine, lab, &checks, options->jobs, &error));
    int status = report_audit(verification, lab, &audit);
    checks_free(&checks);
    audit_free(&audit);
    return ok ? status : command_fail(STATUS_NO_VERDICT, &error);
}

static int verify_lab(Verification *verification, const json_t *results, size_t index) {
    const Grading *grading = &verification->grading;
    const Lab *lab = &verification->labs[index];
    json_t *skeleton = grade_from_job(grading, lab, json_array_get(results, 2 * index));
    json_t *solution = !lab_is_without_solution(lab)
                           ? grade_from_job(grading, lab, json_array_get(results, 2 * index + 1))
                           : NULL;
    add_rows(&verification->scores, skeleton, solution);
    note_duration(&verification->durations, lab, solution);
    int status = verify_score(skeleton, false);
    /* A fault in the checks stops the skeleton and the solution alike, and is reported once. */
    bool is_reported =
        status == STATUS_NO_VERDICT &&
        json_equal(json_object_get(skeleton, "reason"), json_object_get(solution, "reason"));
    int solved = solution && !is_reported ? verify_score(solution, true) : STATUS_FINE;
    json_decref(skeleton);
    json_decref(solution);
    status = MAX_OF(status, solved);
    return status == STATUS_FINE ? audit_lab(verification, lab) : status;
}

static int verify(Verification *verification) {
    json_t *results =
        jobs_run(file_job, verification, 2 * verification->lab_count, verification->options->jobs);
    TABLE_ROW(&verification->scores, "lab", "part", "skeleton", "solution", "time", "par");
    int worst = STATUS_FINE;
    size_t sound = 0;
    for (size_t i = 0; i < verification->lab_count; i++) {
        int status = verify_lab(verification, results, i);
        sound += status == STATUS_FINE;
        worst = MAX_OF(worst, status);
    }
    json_decref(results);

    Text text = {0};
    table_finish(&verification->scores, &text);
    text_format(&text, "%s", verification->mutants.count > 0 ? "\n" : "");
    table_finish(&verification->mutants, &text);
    const Machine *machine = verification->grading.machine;
    printf("%s\n%s%zu of %zu labs verified on the %s; times are %s.\n", text_string(&text),
           text_string(&verification->durations), sound, verification->lab_count,
           machine_device_name(machine), machine_time_source(machine));
    text_free(&text);
    text_free(&verification->durations);
    return worst;
}

int command_verify(const Invocation *invocation) {
    const Options *options = &invocation->options;
    Machine machine;
    Error error;
    Verification verification = {{&machine, options->seed, 1},
                                 options,
                                 invocation->course.labs.items,
                                 invocation->course.labs.count};
    if (options->operand) {
        verification.labs = course_find(&invocation->course, options->operand, &error);
        verification.lab_count = 1;
        if (!verification.labs)
            return command_fail(STATUS_BAD_USAGE, &error);
    }
    int status = machine_open(&machine, &invocation->layout, options->backend, NULL, &error)
                     ? verify(&verification)
                     : command_fail(STATUS_NO_VERDICT, &error);
    machine_close(&machine);
    return status;
}
