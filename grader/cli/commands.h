/* The grader's commands, and what they share. Each returns the exit status. */
#ifndef CLI_COMMANDS_H
#define CLI_COMMANDS_H

#include <jansson.h>
#include <stdio.h>

#include "cli/options.h"
#include "course/course.h"
#include "intake/source.h"
#include "report/view.h"

enum {
    STATUS_FINE = 0,
    STATUS_WRONG = 1,      /* the work is wrong or unfinished */
    STATUS_BAD_USAGE = 2,  /* or unreadable input */
    STATUS_NO_VERDICT = 3, /* a fault of the grader or the machine, or something unsupported */
};

typedef struct {
    Options options;
    Layout layout;
    Course course;  /* empty for a command that needs none */
    const Lab *lab; /* what --lab named, or null */
} Invocation;

int command_check(const Invocation *invocation);
int command_grade(const Invocation *invocation);
int command_demo(const Invocation *invocation);
int command_rescore(const Invocation *invocation);
int command_review(const Invocation *invocation);
int command_override(const Invocation *invocation);
int command_marks(const Invocation *invocation);
int command_match(const Invocation *invocation);
int command_remove(const Invocation *invocation);
int command_share(const Invocation *invocation);
int command_replay(const Invocation *invocation);
int command_export(const Invocation *invocation);
int command_gradescope(const Invocation *invocation);
int command_autograde(const Invocation *invocation);
int command_remote(const Invocation *invocation);
int command_work(const Invocation *invocation);
int command_verify(const Invocation *invocation);
int command_new_lab(const Invocation *invocation);
int command_release(const Invocation *invocation);
int command_run(const Invocation *invocation);
int command_init(const Invocation *invocation);
int command_status(const Invocation *invocation);
int command_list(const Invocation *invocation);
int command_watch(const Invocation *invocation);
int command_hint(const Invocation *invocation);
int command_explain(const Invocation *invocation);
int command_rerun(const Invocation *invocation);
int command_show(const Invocation *invocation);
int command_debug(const Invocation *invocation);
int command_solution(const Invocation *invocation);
int command_reset(const Invocation *invocation);
int command_best(const Invocation *invocation);
int command_restore(const Invocation *invocation);
int command_pack(const Invocation *invocation);
int command_shell(const Invocation *invocation);
int command_doctor(const Invocation *invocation);
int command_manual(const Invocation *invocation);
int command_completion(const Invocation *invocation);

/* STATUS_FINE if a skeleton scored 0, or a solution full marks; otherwise it prints the feedback.
 */
int verify_score(const json_t *record, bool is_solution);

/* Who makes a decision: --author, else the login name, else the user's number. */
const char *command_author(const Options *options);
/* Prints one inert line on stderr, and returns `status`. */
int command_fail(int status, const Error *error);
void command_warn(const Error *error);
void command_print(FILE *stream, View view, const json_t *value);
/* Prints "label: a, b" as an inert line, if there are any strings. */
void command_print_list(FILE *stream, const char *label, const json_t *strings);

#endif
