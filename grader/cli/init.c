/* `grader init` and `grader reset`: making a workspace, and starting a lab again. */
#include <stdlib.h>
#include <string.h>

#include "cli/target.h"
#include "course/discovery.h"
#include "report/terminal.h"
#include "study/furnish.h"
#include "system/utf8.h"

static void append_commands(Text *text, const Layout *layout, const Workspace *workspace) {
    Path programs = path_join(layout->build.text, "bin"), found;
    text_format(text, "\nnext: run these\n");
    if (strcmp(workspace->folder.text, path_resolve(".").text) != 0) {
        text_format(text, "    cd ");
        terminal_append_quoted(text, workspace_shown(workspace->folder.text).text);
        text_format(text, "\n");
    }
    if (!path_find_program("grader", &found) ||
        strcmp(path_parent(path_resolve(found.text).text).text, programs.text) != 0) {
        text_format(text, "    export PATH=");
        terminal_append_quoted(text, programs.text);
        text_format(text, ":\"$PATH\"    # in ~/.bashrc too\n");
    }
    text_format(text, "    grader\n");
}

static void report(const Layout *layout, const Workspace *workspace, const Furnished *furnished) {
    Text text = {0};
    text_format(&text, "Files added: %zu. Updated: %zu. Already there, and left alone: %zu.\n",
                furnished->added, furnished->updated, furnished->kept);
    for (size_t i = 0; i < furnished->outdated.count; i++) {
        const char *name = furnished->outdated.items[i];
        text_format(&text, "note: the course has a newer ");
        utf8_append_inert(&text, name);
        text_format(&text, ", and yours is kept. For the new one, %s\n",
                    !strchr(name, '/') && string_has_suffix(name, ".cu")
                        ? "use `grader reset`, which makes a backup"
                        : "move yours away and run `grader init` again");
    }
    append_commands(&text, layout, workspace);
    terminal_finish(stdout, &text);
}

/* The course's own folders would be overwritten with, or mixed into, the learner's. */
static bool choose_folder(const Invocation *invocation, Path *folder, Error *error) {
    const char *operand = invocation->options.operand;
    if (!operand)
        return workspace_find(".", folder) ||
               error_set(error, "this folder is not in a workspace; name one to make, as in "
                                "`grader init my-labs`");
    *folder = path_format("%s", operand);
    return strcmp(path_resolve(operand).text, invocation->layout.course.text) != 0 ||
           error_set(error,
                     "%s is the course itself; name a new folder, as in `grader init "
                     "my-labs`",
                     operand);
}

int command_init(const Invocation *invocation) {
    Workspace workspace = {0};
    Furnished furnished = {0};
    Path folder;
    Error error;
    bool ok = choose_folder(invocation, &folder, &error) &&
              workspace_create(&workspace, folder.text, &invocation->course, &error) &&
              discovery_link(&invocation->layout, LINK_FROM_WORKSPACE, folder.text, &error) &&
              furnish_workspace(&workspace, &invocation->layout, &furnished, &error);
    if (ok)
        report(&invocation->layout, &workspace, &furnished);
    strings_free(&furnished.outdated);
    workspace_close(&workspace);
    return ok ? STATUS_FINE : command_fail(STATUS_BAD_USAGE, &error);
}

static int reset(Target *target) {
    Path backup;
    Error error;
    if (!furnish_reset(&target->workspace, target->lab, &backup, &error))
        return command_fail(STATUS_BAD_USAGE, &error);
    Text text = {0};
    text_format(&text, "%s is the skeleton again.", path_name(target->lab->skeleton.text));
    if (*backup.text) {
        text_format(&text, " Your work is in ");
        utf8_append_inert(&text, workspace_shown(backup.text).text);
    }
    text_format(&text, "\n");
    terminal_finish(stdout, &text);
    return STATUS_FINE;
}

int command_reset(const Invocation *invocation) {
    return target_run(invocation, TARGET_IN_WORKSPACE, reset);
}
