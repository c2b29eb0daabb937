/* `grader grade FOLDER --out DIR`, and `grader demo`, which is that on the sample class. */
#include <string.h>
#include <unistd.h>

#include "cli/commands.h"
#include "intake/class.h"
#include "report/class_views.h"
#include "score/grade.h"
#include "system/jobs.h"
#include "system/utf8.h"

typedef struct {
    Grading grading;
    const Class *class;
} ClassJobs;

static json_t *grade_entry(const Grading *grading, const ClassEntry *entry) {
    if (entry->state == ENTRY_FOUND)
        return grade_file(grading, entry->lab, entry->path, entry->name);
    if (entry->state == ENTRY_MISSING)
        return grade_nothing(grading, entry->lab, RECORD_MISSING, "no file was found for this lab");
    return grade_nothing(grading, entry->lab, RECORD_NEEDS_REVIEW, entry->reason.message);
}

static json_t *entry_job(const void *context, size_t index) {
    const ClassJobs *jobs = context;
    json_t *record = grade_entry(&jobs->grading, &jobs->class->items[index]);
    if (isatty(STDERR_FILENO))
        fputc('.', stderr);
    return record;
}

static json_t *grade_class(const Machine *machine, const Options *options, const Class *class) {
    /* A small class has cores to spare for its parts. */
    size_t parts_at_once = MAX_OF(options->jobs / class->count, 1);
    ClassJobs jobs = {{machine, options->seed, parts_at_once}, class};
    fprintf(stderr, "Grading on the %s ...", machine_device_name(machine));
    json_t *records = jobs_run(entry_job, &jobs, class->count, options->jobs);
    fputs(" done.\n\n", stderr);
    for (size_t i = 0; i < class->count; i++) {
        const ClassEntry *entry = &class->items[i];
        json_t *record = grade_from_job(&jobs.grading, entry->lab, json_array_get(records, i));
        json_object_set_new(record, "student", utf8_json(entry->student));
        json_object_set_new(record, "name", utf8_json(entry->student));
        json_array_set_new(records, i, record);
    }
    return records;
}

static int publish(const json_t *records, const char *out) {
    int status = STATUS_FINE;
    Error error;
    size_t i;
    const json_t *record;
    command_print(stdout, class_append_table, records);
    json_array_foreach(records, i, record) {
        if (!results_write_student(out, record, &error))
            status = command_fail(STATUS_NO_VERDICT, &error);
        if (!record_has_score(record))
            status = STATUS_NO_VERDICT;
    }
    if (!results_write_class(out, records, &error))
        return command_fail(STATUS_NO_VERDICT, &error);
    printf("\nFeedback: %s/<student>/<lab>.txt\nGrades:   %s\nReport:   %s\n",
           path_join(out, CLASS_STUDENTS_FOLDER).text, path_join(out, "grades.csv").text,
           path_join(out, "index.html").text);
    return status;
}

static bool prepare_out(const char *out, const char *class_folder, Error *error) {
    if (strcmp(path_resolve(out).text, path_resolve(class_folder).text) == 0)
        return error_set(error, "%s is the class itself; give --out another folder", out);
    return folder_make(out, error) &&
           (access(out, W_OK) == 0 ||
            error_set(error, "cannot write in %s; give --out another folder", out));
}

static int grade(const Invocation *invocation, const Class *class) {
    const Options *options = &invocation->options;
    Machine machine;
    Error error;
    int status = STATUS_NO_VERDICT;
    if (machine_open(&machine, &invocation->layout, options->backend,
                     (const char *[]){options->operand, options->out, NULL}, &error)) {
        json_t *records = grade_class(&machine, options, class);
        status = publish(records, options->out);
        json_decref(records);
    } else {
        command_fail(status, &error);
    }
    machine_close(&machine);
    return status;
}

int command_grade(const Invocation *invocation) {
    const Options *options = &invocation->options;
    if (!options->out)
        return command_fail(STATUS_BAD_USAGE,
                            &(Error){"say where the results go, as in --out results"});
    Class class;
    Error error;
    bool ready = class_read(&class, options->operand, &invocation->course, invocation->lab,
                            options->out, &error) &&
                 prepare_out(options->out, options->operand, &error);
    int status = ready ? grade(invocation, &class) : command_fail(STATUS_BAD_USAGE, &error);
    class_free(&class);
    return status;
}

int command_demo(const Invocation *invocation) {
    Path class = path_join(invocation->layout.root.text, "demo/class");
    Invocation demo = *invocation;
    demo.options.operand = class.text;
    if (!demo.options.out)
        demo.options.out = "demo-results";
    return command_grade(&demo);
}
