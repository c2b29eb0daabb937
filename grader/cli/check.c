/* `grader check FILE`: one file's feedback, or its record. */
#include "cli/commands.h"
#include "intake/identify.h"
#include "report/feedback.h"
#include "report/json_text.h"
#include "score/grade.h"

static const Lab *choose_lab(const Invocation *invocation, const SourceFile *file, Error *error) {
    const Lab *lab = invocation->lab;
    if (!lab)
        lab = identify(&invocation->course, file->name, file->text);
    if (!lab)
        SET_FIELD(error->message, "cannot tell which lab %s answers; name it, as in --lab %s",
                  file->name, invocation->course.labs.items[0].id);
    return lab;
}

static int status_of(const json_t *record) {
    if (!record_has_score(record))
        return STATUS_NO_VERDICT;
    size_t i;
    const json_t *part;
    json_array_foreach(json_object_get(record, "parts"), i, part)
        if (!record_has_status(part, "passed"))
            return STATUS_WRONG;
    return STATUS_FINE;
}

static int check(const Invocation *invocation, const Lab *lab, const Source *source) {
    const Options *options = &invocation->options;
    Machine machine;
    Error error;
    int status = STATUS_NO_VERDICT;
    if (machine_open(&machine, &invocation->layout, options->backend, NULL, &error)) {
        json_t *record =
            grade_source(&(Grading){&machine, options->seed, options->jobs, .is_for_learner = true},
                         lab, source);
        command_print(stdout, options->json ? json_text_append : feedback_append_record, record);
        status = status_of(record);
        json_decref(record);
    } else {
        command_fail(status, &error);
    }
    machine_close(&machine);
    return status;
}

int command_check(const Invocation *invocation) {
    const char *path = invocation->options.operand;
    Source source;
    Error error;
    if (!source_load(&source, path, path_name(path), &error))
        return command_fail(STATUS_BAD_USAGE, &error);
    source_add_own_headers(&source, path);
    const Lab *lab = choose_lab(invocation, &source.files.items[0], &error);
    int status = lab ? check(invocation, lab, &source) : command_fail(STATUS_BAD_USAGE, &error);
    source_free(&source);
    return status;
}
