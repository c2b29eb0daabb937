/* `grader new-lab ID`: starts a lab, and if need be the course around it. */
#include <stdlib.h>
#include <string.h>

#include "author/scaffold.h"
#include "cli/commands.h"
#include "course/discovery.h"
#include "report/terminal.h"
#include "study/workspace.h"
#include "system/utf8.h"

/* The course is --out, or the one in the environment, or the one around the current folder. Failing
 * those, it is a new one here. */
static bool choose_course(Layout *layout, const char *out, Error *error) {
    const char *named = getenv(LAYOUT_COURSE_VARIABLE);
    if (!out && named && *named)
        out = named;
    if (out) {
        if (!folder_make(out, error))
            return false;
        layout->course = path_resolve(out);
        return true;
    }
    if (!discovery_find(layout, true, NULL, error))
        return false;
    if (strcmp(layout->course.text, layout->root.text) == 0)
        layout->course = path_resolve(".");
    return true;
}

static void report(const Layout *layout, const char *id, const Strings *made) {
    Text text = {0};
    text_format(&text, "%s is a small, working lab for you to change. It has these new files:\n",
                id);
    for (size_t i = 0; i < made->count; i++) {
        text_format(&text, "    ");
        utf8_append_inert(&text, workspace_shown(made->items[i]).text);
        text_format(&text, "\n");
    }
    text_format(&text, "The guide is ");
    utf8_append_inert(&text, path_join(layout->root.text, "docs/authoring.md").text);
    text_format(&text, "\n\nnext: run this, now and after each change\n    ");
    if (!path_is_within(path_resolve(".").text, layout->course.text)) {
        text_format(&text, "cd ");
        terminal_append_quoted(&text, workspace_shown(layout->course.text).text);
        text_format(&text, " && ");
    }
    text_format(&text, "grader verify %s --strict\n", id);
    terminal_finish(stdout, &text);
}

int command_new_lab(const Invocation *invocation) {
    const char *id = invocation->options.operand;
    Layout layout = invocation->layout;
    Strings made = {0};
    Error error;
    bool ok = choose_course(&layout, invocation->options.out, &error) &&
              scaffold_lab(&layout, id, invocation->options.form, &made, &error);
    if (ok && !discovery_trust(&layout, &error))
        command_warn(&error);
    if (ok)
        report(&layout, id, &made);
    strings_free(&made);
    return ok ? STATUS_FINE : command_fail(STATUS_BAD_USAGE, &error);
}
