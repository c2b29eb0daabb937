/* `grader verify [ID]`: each skeleton must build and score 0, and each solution full marks. */
#include "cli/commands.h"
#include "report/feedback.h"
#include "report/phrases.h"
#include "report/table.h"
#include "score/grade.h"
#include "system/jobs.h"

/* Job 2 i is lab i's skeleton, and job 2 i + 1 its solution. */
typedef struct {
    Grading grading;
    const Lab *labs;
    size_t lab_count;
} Verification;

static json_t *file_job(const void *context, size_t index) {
    const Verification *verification = context;
    const Lab *lab = &verification->labs[index / 2];
    const char *path = index % 2 ? lab->solution.text : lab->skeleton.text;
    return grade_file(&verification->grading, lab, path, path_name(path));
}

static void add_rows(Table *table, const json_t *skeleton, const json_t *solution) {
    size_t i;
    const json_t *part;
    json_array_foreach(json_object_get(solution, "parts"), i, part) {
        const json_t *timing = json_object_get(part, "timing");
        TABLE_ROW(table, i == 0 ? record_text(solution, "lab") : "", record_text(part, "name"),
                  phrase_score(json_array_get(json_object_get(skeleton, "parts"), i)).text,
                  phrase_score(part).text, phrase_duration(timing, "seconds").text,
                  phrase_duration(timing, "par_seconds").text);
    }
}

static int expect_score(const json_t *record, const char *role, double score) {
    if (record_has_status(record, record_status_name(RECORD_GRADED)) &&
        record_number(record, "score") == score)
        return STATUS_FINE;
    fprintf(stderr, "The %s should build and score %g, but:\n", role, score);
    command_print(stderr, feedback_append_record, record);
    fputc('\n', stderr);
    return record_has_score(record) ? STATUS_WRONG : STATUS_NO_VERDICT;
}

static int verify(const Verification *verification, size_t jobs) {
    const Grading *grading = &verification->grading;
    json_t *results = jobs_run(file_job, verification, 2 * verification->lab_count, jobs);
    Table table = {0};
    TABLE_ROW(&table, "lab", "part", "skeleton", "solution", "time", "par");
    int status = STATUS_FINE;
    size_t sound = 0;
    for (size_t i = 0; i < verification->lab_count; i++) {
        const Lab *lab = &verification->labs[i];
        json_t *skeleton = grade_from_job(grading, lab, json_array_get(results, 2 * i));
        json_t *solution = grade_from_job(grading, lab, json_array_get(results, 2 * i + 1));
        add_rows(&table, skeleton, solution);
        int low = expect_score(skeleton, "skeleton", 0);
        int high = expect_score(solution, "solution", record_number(solution, "max_score"));
        sound += low == STATUS_FINE && high == STATUS_FINE;
        status = MAX_OF(status, MAX_OF(low, high));
        json_decref(skeleton);
        json_decref(solution);
    }
    json_decref(results);

    Text text = {0};
    table_finish(&table, &text);
    const Machine *machine = grading->machine;
    printf("%s\n%zu of %zu labs verified on the %s; times are %s.\n", text_string(&text), sound,
           verification->lab_count, machine_device_name(machine), machine_time_source(machine));
    text_free(&text);
    return status;
}

int command_verify(const Invocation *invocation) {
    const Options *options = &invocation->options;
    Machine machine;
    Error error;
    Verification verification = {
        {&machine, options->seed, 1}, invocation->course.labs.items, invocation->course.labs.count};
    if (options->operand) {
        verification.labs = course_find(&invocation->course, options->operand, &error);
        verification.lab_count = 1;
        if (!verification.labs)
            return command_fail(STATUS_BAD_USAGE, &error);
    }
    int status = machine_open(&machine, &invocation->layout, options->backend, NULL, &error)
                     ? verify(&verification, options->jobs)
                     : command_fail(STATUS_NO_VERDICT, &error);
    machine_close(&machine);
    return status;
}
