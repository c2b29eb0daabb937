/* `grader show`: a page of pictures of one case of a part, or of a whole program. */
#include <string.h>

#include "cli/run_program.h"
#include "cli/workbench.h"
#include "intake/outline.h"
#include "report/terminal.h"
#include "score/record.h"
#include "study/picture.h"
#include "system/utf8.h"

/* Takes over the picture. */
static int write_page(const Target *target, json_t *picture) {
    const char *out = target->invocation->options.out, *file = target->file.text;
    int stem = (int)(strlen(file) - (string_has_suffix(file, ".cu") ? strlen(".cu") : 0));
    Path path = out ? path_format("%s", out) : path_format("%.*s.show.html", stem, file);
    Error error;
    bool ok = picture_write(path.text, &target->invocation->layout, picture, &error);
    json_decref(picture);
    if (!ok)
        return command_fail(STATUS_BAD_USAGE, &error);
    Text text = {0};
    text_format(&text, "Open this in a browser:\n    ");
    utf8_append_inert(&text, workspace_shown(path_resolve(path.text).text).text);
    text_format(&text, "\n");
    terminal_finish(stdout, &text);
    return STATUS_FINE;
}

static int show_part(Target *target) {
    Workbench bench;
    Cases cases;
    json_t *record = NULL;
    int status = workbench_open(&bench, target, BACKEND_VIRTUAL);
    if (status == STATUS_FINE)
        status = workbench_build(&bench, target);
    if (status == STATUS_FINE)
        status = workbench_choose(&bench, target, &cases, &record);
    if (status == STATUS_FINE && cases.last == CASE_TIMED)
        command_warn(&(Error){"the timed size is too large to draw, so this is the first case; if "
                              "the part passed, the page has its time too"});
    if (status == STATUS_FINE) {
        Error error;
        json_t *picture = picture_of_part(&bench.build, target->lab,
                                          target->invocation->options.seed, cases, record, &error);
        status = picture ? write_page(target, picture) : command_fail(STATUS_NO_VERDICT, &error);
    }
    json_decref(record);
    workbench_close(&bench);
    return status;
}

static int show_program(const Target *target, Source *source) {
    Options options = target->invocation->options;
    options.confine = true; /* strangers' programs are drawn too */
    options.backend = BACKEND_VIRTUAL;
    source_add_headers(source, target->file.text);
    RunRecord record = {0};
    int status = run_program(&target->invocation->layout, &options, source, &record);
    json_t *findings = json_object_get(record.report, "findings");
    bool never_started = status == STATUS_NO_VERDICT ||
                         field_equals(json_array_get(findings, 0), "kind", "compile-error");
    bool has_run = record.trace.length > 0 || status == STATUS_FINE || !never_started;
    if (has_run)
        status = write_page(target, picture_of_program(source, json_incref(record.listing),
                                                       json_incref(findings), &record.trace));
    json_decref(record.report);
    json_decref(record.listing);
    text_free(&record.trace);
    return status;
}

static int show(Target *target) {
    const Options *options = &target->invocation->options;
    Error error = {"--out takes a name that ends in .html"};
    Source source;
    if ((options->out && !string_has_suffix(options->out, ".html")) ||
        !source_load(&source, target->file.text, path_name(target->file.text), &error))
        return command_fail(STATUS_BAD_USAGE, &error);
    int status = target_is_program(target) ? show_program(target, &source) : show_part(target);
    source_free(&source);
    return status;
}

int command_show(const Invocation *invocation) {
    return target_run(invocation, TARGET_OR_PROGRAM, show);
}
