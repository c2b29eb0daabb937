/* `grader hint` and `grader explain`. */
#include "cli/target.h"
#include "report/table.h"
#include "report/terminal.h"
#include "study/hints.h"
#include "study/lessons.h"

static int hint(Target *target) {
    const Invocation *invocation = target->invocation;
    unsigned todo = (unsigned)invocation->options.todo;
    json_t *record = NULL;
    Error error;
    int status = todo ? STATUS_FINE : target_latest(target, &record, &error);
    Text text = {0};
    if (status == STATUS_FINE && !hints_reveal(&text, &target->workspace, &invocation->layout,
                                               target->lab, record, todo, &error))
        status = STATUS_BAD_USAGE;
    terminal_finish(stdout, &text);
    json_decref(record);
    return status == STATUS_FINE ? status : command_fail(status, &error);
}

int command_hint(const Invocation *invocation) {
    return target_run(invocation, TARGET_IN_WORKSPACE, hint);
}

static bool append_kinds(Text *text, const Layout *layout, Error *error) {
    Table table = {0};
    bool ok = true;
    for (FindingKind kind = 0; ok && kind < FINDING_KIND_COUNT; kind++) {
        Lesson lesson;
        ok = lesson_load(&lesson, layout, finding_kind_name(kind), error);
        if (ok)
            TABLE_ROW(&table, finding_kind_name(kind), severity_name(finding_severity(kind)),
                      lesson.title);
        lesson_free(&lesson);
    }
    table_finish(&table, text);
    return ok;
}

static bool append_lesson(Text *text, const Invocation *invocation, Error *error) {
    const Options *options = &invocation->options;
    Lesson lesson;
    bool ok = lesson_load(&lesson, &invocation->layout, options->operand, error);
    if (ok && (options->wrong || options->right)) {
        lesson_append_program(text, &lesson, options->right);
    } else if (ok) {
        lesson_append(text, &lesson);
        if (!lesson_is_about_a_part(&lesson))
            text_format(
                text, "\nTo try it:\n    grader explain %s --wrong > try.cu && grader run try.cu\n",
                options->operand);
    }
    lesson_free(&lesson);
    return ok;
}

int command_explain(const Invocation *invocation) {
    const Options *options = &invocation->options;
    bool is_program = options->wrong || options->right;
    if ((is_program && !options->operand) || (options->wrong && options->right))
        return command_fail(STATUS_BAD_USAGE,
                            &(Error){"give a kind of finding, and one of --wrong and --right"});
    Text text = {0};
    Error error;
    bool ok = options->operand ? append_lesson(&text, invocation, &error)
                               : append_kinds(&text, &invocation->layout, &error);
    if (ok && is_program)
        fputs(text_string(&text), stdout);
    else if (ok)
        terminal_print(stdout, text_string(&text));
    text_free(&text);
    return ok ? STATUS_FINE : command_fail(STATUS_BAD_USAGE, &error);
}
