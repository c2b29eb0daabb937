/* `grader pack`: a zip of one lab's file and written answers, and what it scores here. */
#include <string.h>

#include "cli/target.h"
#include "export/zip.h"
#include "report/feedback.h"
#include "report/terminal.h"
#include "score/rescore.h"
#include "study/answers.h"
#include "system/utf8.h"

static bool write_zip(const char *path, const Lab *lab, const Text *code, const Text *answers,
                      Error *error) {
    Zip zip;
    zip_open(&zip);
    zip_add(&zip, path_name(lab->skeleton.text), code, false);
    if (answers->length > 0)
        zip_add(&zip, WORKSPACE_ANSWERS, answers, false);
    return zip_close(&zip, path, error);
}

/* The course's own points and curves, but for the written answers, which a person marks. */
static void apply_points(const Target *target, json_t *record) {
    LabPolicy policy = *policy_for(&target->terms, target->lab->id);
    policy.written_points = 0;
    rescore_points(record, &policy);
}

static void report(const Target *target, json_t *record, const char *path, bool has_answers) {
    Text text = {0};
    size_t i;
    json_t *part;
    apply_points(target, record);
    json_object_del(record, "findings");
    json_array_foreach(json_object_get(record, "parts"), i, part)
        json_object_del(part, "output");
    feedback_append_record(&text, record);
    text_format(&text, "\n");
    terms_append_differences(&text, &target->terms, record_text(record, "toolchain"),
                             record_text(record, "backend"));
    if (!has_answers)
        text_format(&text, "note: " WORKSPACE_ANSWERS " has no answers for this lab, so it is left "
                           "out.\n");
    text_format(&text, "\nnext: hand in ");
    utf8_append_inert(&text, workspace_shown(path_resolve(path).text).text);
    text_format(&text, "\n");
    terminal_finish(stdout, &text);
}

static int pack_checked(Target *target, json_t *record, const char *path, Error *error) {
    Text code = {0}, answers = {0};
    bool ok = file_read(target->file.text, SOURCE_MAX_BYTES, &code, error) &&
              (strcmp(digest_of(text_string(&code), code.length).hex,
                      record_text(record, "sha256")) == 0 ||
               error_set(error, "the file was saved while it was being checked; pack it again")) &&
              answers_append_written(&answers, &target->workspace, &target->invocation->layout,
                                     target->lab, error) &&
              folder_make(path_parent(path).text, error) &&
              write_zip(path, target->lab, &code, &answers, error);
    if (ok)
        report(target, record, path, answers.length > 0);
    text_free(&code);
    text_free(&answers);
    return ok ? target_status_of(record) : command_fail(STATUS_BAD_USAGE, error);
}

static int pack(Target *target) {
    const char *out = target->invocation->options.out;
    Path path =
        out ? path_format("%s", out)
            : path_format("%s/hand-in/%s.zip", target->workspace.folder.text, target->lab->id);
    Error error = {"--out takes a name that ends in .zip"};
    json_t *record;
    int status = string_has_suffix(path.text, ".zip") ? target_check(target, false, &record, &error)
                                                      : STATUS_BAD_USAGE;
    if (status != STATUS_FINE)
        return command_fail(status, &error);
    status = pack_checked(target, record, path.text, &error);
    json_decref(record);
    return status;
}

int command_pack(const Invocation *invocation) {
    return target_run(invocation, TARGET_IN_WORKSPACE, pack);
}
