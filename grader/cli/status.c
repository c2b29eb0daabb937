/* `grader status` and `grader list`: progress, from the last checks. They run nothing. */
#include "cli/target.h"
#include "report/json_text.h"
#include "report/terminal.h"
#include "study/standing.h"

static int status(Target *target) {
    Text text = {0};
    standing_append_list(&text, &target->workspace);
    text_format(&text, "\n");
    standing_append_next(&text, &target->workspace, target->lab);
    text_format(&text, "\nStart any other lab by editing its file. `grader --help` lists the "
                       "commands.\n");
    terminal_finish(stdout, &text);
    return STATUS_FINE;
}

int command_status(const Invocation *invocation) {
    return target_run(invocation, TARGET_IN_WORKSPACE, status);
}

static int list(Target *target) {
    if (target->invocation->options.json) {
        json_t *labs = standing_list(&target->workspace);
        command_print(stdout, json_text_append, labs);
        json_decref(labs);
    } else {
        Text text = {0};
        standing_append_list(&text, &target->workspace);
        terminal_finish(stdout, &text);
    }
    return STATUS_FINE;
}

int command_list(const Invocation *invocation) {
    return target_run(invocation, TARGET_IN_WORKSPACE, list);
}
