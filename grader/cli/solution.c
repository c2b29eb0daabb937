/* `grader solution`: the course's answers, as files and as a page with the learner's own. */
#include <string.h>

#include "cli/target.h"
#include "report/page.h"
#include "report/terminal.h"
#include "study/triage.h"
#include "system/utf8.h"

static int check_permission(Target *target, Error *error) {
    const char *id = target->lab->id;
    SolutionRule rule = target->terms.solutions;
    if (rule == SOLUTIONS_WITHHELD) {
        SET_FIELD(error->message, "this course withholds its solutions; try `grader hint`");
        return STATUS_WRONG;
    }
    if (!lab_needs_solution(target->lab, "show", error))
        return STATUS_WRONG;
    if ((rule == SOLUTIONS_ON_REQUEST && target->invocation->options.anyway) ||
        workspace_recall(&target->workspace, "passed", id))
        return STATUS_FINE;
    json_t *record;
    int status = target_latest(target, &record, error);
    if (status != STATUS_FINE)
        return status;
    bool is_passed = triage_is_passed(record);
    json_decref(record);
    SET_FIELD(error->message, "%s is not passed yet; %s", id,
              rule == SOLUTIONS_ON_REQUEST
                  ? "try `grader hint`, or add --anyway to see the solutions now"
                  : "this course shows its solutions once every part is correct");
    return is_passed ? STATUS_FINE : STATUS_WRONG;
}

/* `copy` may be null. One that the learner has edited is backed up first. */
static bool add_column(Target *target, json_t *columns, const char *title, const char *path,
                       const char *copy, Error *error) {
    Source source;
    if (!source_load(&source, path, path_name(path), error))
        return false;
    const char *text = source.files.items[0].text;
    json_array_append_new(columns, json_pack("{ss so}", "title", title, "text", utf8_json(text)));
    bool ok = true;
    if (copy) {
        Path backup;
        bool differs = strcmp(workspace_digest(copy).hex, digest_of(text, strlen(text)).hex) != 0;
        ok = (!differs || !path_exists(copy) ||
              workspace_back_up(&target->workspace, copy, &backup, error)) &&
             file_replace(copy, text, strlen(text), error);
    }
    source_free(&source);
    return ok;
}

static void append_place(Text *text, const char *folder, const char *name, const char *what) {
    text_format(text, "%s\n    ", what);
    utf8_append_inert(text, workspace_shown(path_join(folder, name).text).text);
    text_format(text, "\n");
}

static int solution(Target *target) {
    Error error;
    int status = check_permission(target, &error);
    if (status != STATUS_FINE)
        return command_fail(status, &error);
    const Lab *lab = target->lab;
    Path folder = path_format("%s/solutions/%s", target->workspace.folder.text, lab->id);
    Path tuned = lab_tuned_answer(lab);
    bool has_tuned = path_exists(tuned.text);
    json_t *columns = json_array();
    Page page = {lab->id, "compare", NULL, (const char *[]){"dom", "compare", NULL}, columns};
    bool ok = folder_make(folder.text, &error) &&
              add_column(target, columns, "Yours", target->file.text, NULL, &error) &&
              add_column(target, columns, "Par", lab->solution.text,
                         path_join(folder.text, "par.cu").text, &error) &&
              (!has_tuned || add_column(target, columns, "Tuned", tuned.text,
                                        path_join(folder.text, "tuned.cu").text, &error)) &&
              page_write(path_join(folder.text, "compare.html").text, &target->invocation->layout,
                         &page, &error);
    json_decref(columns);
    if (!ok)
        return command_fail(STATUS_BAD_USAGE, &error);
    Text text = {0};
    append_place(&text, folder.text, "par.cu",
                 "The solution that the handout teaches, whose time is par:");
    if (has_tuned)
        append_place(&text, folder.text, "tuned.cu",
                     "A tuned solution, which aims for the hardware's limit:");
    append_place(&text, folder.text, "compare.html", "Side by side with yours, in a browser:");
    terminal_finish(stdout, &text);
    return STATUS_FINE;
}

int command_solution(const Invocation *invocation) {
    return target_run(invocation, TARGET_IN_WORKSPACE, solution);
}
