/* `grader pack`: a zip of one lab's files and written answers, and what it scores here. */
#include <string.h>

#include "cli/target.h"
#include "export/zip.h"
#include "report/feedback.h"
#include "report/terminal.h"
#include "study/answers.h"
#include "system/fields.h"
#include "system/utf8.h"

/* The files go in as they were saved, and each header at the path where the answer includes it. */
static bool add_sources(Zip *zip, const Target *target, Error *error) {
    Source source;
    bool ok = workspace_load_answer(&target->workspace, target->lab, &source, error);
    for (size_t i = 0; ok && i < source.files.count; i++) {
        const SourceFile *file = &source.files.items[i];
        Text saved = {0};
        ok = file_read(workspace_path(&target->workspace, file->name).text, SOURCE_MAX_BYTES,
                       &saved, error);
        bool is_header = i > 0 && !file->is_unit;
        zip_add(zip, is_header ? file->sandbox_path + strlen(SOURCE_FOLDER "/") : file->name,
                &saved, false);
        text_free(&saved);
    }
    source_free(&source);
    return ok;
}

static bool write_zip(const char *path, const Target *target, const json_t *record,
                      const Text *answers, Error *error) {
    Zip zip;
    zip_open(&zip);
    bool ok = add_sources(&zip, target, error) &&
              (workspace_is_fresh(&target->workspace, target->lab, record) ||
               error_set(error, "the file was saved while it was being checked; pack it again"));
    if (answers->length > 0)
        zip_add(&zip, WORKSPACE_ANSWERS, answers, false);
    return zip_close(&zip, ok ? path : NULL, error);
}

static void report(const Target *target, json_t *record, const char *path, bool has_answers) {
    Text text = {0};
    size_t i;
    json_t *part;
    terms_rescore(&target->terms, target->lab, record);
    json_object_del(record, "findings");
    json_array_foreach(json_object_get(record, "parts"), i, part)
        json_object_del(part, "output");
    feedback_append_record(&text, record);
    text_format(&text, "\n");
    terms_append_differences(&text, &target->terms, field_text(record, "toolchain"),
                             field_text(record, "backend"));
    if (!has_answers)
        text_format(&text, "note: " WORKSPACE_ANSWERS " has no answers for this lab, so it is left "
                           "out.\n");
    text_format(&text, "\nnext: hand in ");
    utf8_append_inert(&text, workspace_shown(path_resolve(path).text).text);
    text_format(&text, "\n");
    terminal_finish(stdout, &text);
}

static int pack_checked(Target *target, json_t *record, const char *path, Error *error) {
    Text answers = {0};
    bool ok = answers_append_written(&answers, &target->workspace, target->lab, error) &&
              folder_make(path_parent(path).text, error) &&
              write_zip(path, target, record, &answers, error);
    if (ok)
        report(target, record, path, answers.length > 0);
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
