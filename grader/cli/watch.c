/* `grader watch`: checks at every save. It polls the files' contents, so it sees a save by rename,
 * and needs no inotify. Checks run in a child, so that keys work meanwhile. */
#include <ctype.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cli/target.h"
#include "report/cell_view.h"
#include "report/feedback.h"
#include "report/phrases.h"
#include "report/terminal.h"
#include "score/record.h"
#include "study/bests.h"
#include "study/focus.h"
#include "study/hints.h"
#include "study/standing.h"
#include "study/triage.h"
#include "system/keyboard.h"
#include "system/process.h"

enum {
    POLL_MILLISECONDS = 150
};

typedef struct {
    Target *target;
    pid_t checker; /* 0 when no check is running */
    int errors;    /* a pipe from the checker's stderr, where it says why it has no record */
    Digest *polled, *settled; /* of each lab's file and its headers */
    bool owes_hint;           /* h was pressed during the check */
} Watch;

static void begin_screen(void) {
    const char *kind = getenv("TERM");
    bool can_clear = isatty(STDOUT_FILENO) && kind && strcmp(kind, "dumb") != 0;
    fputs(can_clear ? "\033[H\033[2J" : "\n", stdout);
}

/* Frees the text. */
static void end_screen(Text *text) {
    text_format(text, "\n[h] hint  [n] next lab  [l] list  [c] check again  [q] quit\n");
    terminal_finish(stdout, text);
    fflush(stdout);
}

static void stop_checker(Watch *watch) {
    if (watch->checker <= 0)
        return;
    kill(-watch->checker, SIGKILL);
    process_wait(watch->checker);
    close(watch->errors);
    watch->checker = 0;
}

static _Noreturn void be_checker(Target *target, int errors) {
    keyboard_leave_to_parent();
    setpgid(0, 0);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    dup2(errors, STDERR_FILENO);
    json_t *record;
    Error error;
    int status = target_check(target, true, &record, &error);
    _exit(status == STATUS_FINE ? status : command_fail(status, &error));
}

static void start_checker(Watch *watch) {
    stop_checker(watch);
    watch->owes_hint = false;
    begin_screen();
    Text text = {0};
    text_format(&text, "Checking %s ...\n", watch->target->lab->id);
    end_screen(&text);
    int ends[2];
    Error error;
    pid_t pid = process_fork_with_pipe(ends, &error);
    if (pid == 0)
        be_checker(watch->target, ends[1]);
    if (pid < 0) {
        command_warn(&error);
        return;
    }
    setpgid(pid, pid);
    close(ends[1]);
    watch->checker = pid;
    watch->errors = ends[0];
}

static void append_advice(Text *text, const Target *target, const json_t *shown) {
    const Lab *next = standing_next_lab(&target->workspace, target->lab);
    if (triage_is_done(shown) && next)
        text_format(text,
                    "next: %s is done. `grader pack` makes the file to hand in. Press n for "
                    "%s.\n",
                    target->lab->id, next->id);
    else if (!workspace_is_started(&target->workspace, target->lab))
        text_format(text,
                    "next: read handouts/%s.md (or its .html), fill in the first TODO of "
                    "%s.cu, and save.\n",
                    target->lab->id, target->lab->id);
    else
        standing_append_next(text, &target->workspace, target->lab);
}

/* One line in place of the table, so that a finding and the keys fit in 24 rows. */
static void append_progress(Text *text, const json_t *record) {
    size_t i, passed = 0;
    const json_t *part, *parts = json_object_get(record, "parts");
    json_array_foreach(parts, i, part)
        passed += record_has_status(part, "passed");
    text_format(text, "%s: %s, with %zu of %zu parts passed\n\n", field_text(record, "lab"),
                phrase_both_scores(record).text, passed, json_array_size(parts));
}

static void append_result(Text *text, const Target *target) {
    json_t *record = workspace_record(&target->workspace, target->lab);
    json_t *shown = focus_on_first(record, &target->workspace, target->lab);
    const json_t *findings = json_object_get(shown, "findings"), *drawn = focus_part_to_draw(shown);
    bool is_failing = record_has_score(shown) && !triage_is_passed(shown);
    if (is_failing && json_array_size(findings) > 0) {
        append_progress(text, shown);
        cell_view_append(text, drawn);
        feedback_append_findings(text, findings);
        target_append_rerun(text, target, shown);
    } else if (is_failing && json_object_get(drawn, "cells")) {
        append_progress(text, shown);
        cell_view_append(text, drawn);
        append_advice(text, target, shown);
    } else {
        cell_view_append(text, drawn);
        feedback_append_record(text, shown);
        text_format(text, "\n");
        append_advice(text, target, shown);
    }
    bests_append_news(text, record);
    json_decref(shown);
    json_decref(record);
}

static void show_hint(Watch *watch) {
    Target *target = watch->target;
    json_t *record = workspace_record(&target->workspace, target->lab);
    Text text = {0};
    Error error;
    text_format(&text, "\n");
    if (!workspace_is_fresh(&target->workspace, target->lab, record))
        text_format(&text, "This file has not been checked yet. Press c, and then h.\n");
    else if (!hints_reveal(&text, &target->workspace, &target->invocation->layout, target->lab,
                           record, 0, &error))
        command_warn(&error);
    end_screen(&text);
    json_decref(record);
}

static void collect_checker(Watch *watch) {
    int status = 0;
    if (watch->checker <= 0 || waitpid(watch->checker, &status, WNOHANG) != watch->checker)
        return;
    kill(-watch->checker, SIGKILL); /* its jobs, if it crashed */
    watch->checker = 0;
    Text text = {0};
    file_drain(watch->errors, sizeof(Error) * 4, &text);
    close(watch->errors);
    workspace_reload(&watch->target->workspace);
    if (status != 0 && text.length == 0)
        text_format(&text, "error: the check did not finish; `grader doctor` may say why\n");
    if (text.length == 0)
        append_result(&text, watch->target);
    begin_screen();
    end_screen(&text);
    if (watch->owes_hint)
        show_hint(watch);
}

/* A file counts as saved once two polls agree, so that half a save is not checked. */
static const Lab *poll_files(Watch *watch) {
    const Workspace *workspace = &watch->target->workspace;
    const Lab *saved = NULL;
    for (size_t i = 0; i < workspace->course->labs.count; i++) {
        const Lab *lab = &workspace->course->labs.items[i];
        Digest now = workspace_answer_digest(workspace, lab);
        bool is_steady = *now.hex && strcmp(now.hex, watch->polled[i].hex) == 0;
        if (is_steady && strcmp(now.hex, watch->settled[i].hex) != 0) {
            watch->settled[i] = now;
            if (saved != watch->target->lab) /* of several, the current lab comes first */
                saved = lab;
        }
        watch->polled[i] = now;
    }
    return saved;
}

static void obey(Watch *watch, int key) {
    Target *target = watch->target;
    const Course *course = target->workspace.course;
    if (key == 'h' && watch->checker > 0) {
        watch->owes_hint = true;
    } else if (key == 'h') {
        show_hint(watch);
    } else if (key == 'l') {
        Text text = {0};
        workspace_reload(&target->workspace);
        text_format(&text, "\n");
        standing_append_list(&text, &target->workspace);
        end_screen(&text);
    } else if (key == 'n') {
        size_t index = (size_t)(target->lab - course->labs.items);
        const Lab *next = standing_next_lab(&target->workspace, target->lab);
        target_switch(target, next ? next : &course->labs.items[(index + 1) % course->labs.count]);
        start_checker(watch);
    } else if (key == 'c') {
        start_checker(watch);
    }
}

static int watch_files(Target *target) {
    size_t count = target->workspace.course->labs.count;
    Watch watch = {.target = target,
                   .polled = alloc_zeroed(count, sizeof(Digest)),
                   .settled = alloc_zeroed(count, sizeof(Digest))};
    poll_files(&watch);
    memcpy(watch.settled, watch.polled, count * sizeof(Digest));
    keyboard_open();
    start_checker(&watch);
    for (int key = KEY_NONE; key != KEY_END && tolower(key) != 'q';
         key = keyboard_read(POLL_MILLISECONDS)) {
        obey(&watch, tolower(key));
        const Lab *saved = poll_files(&watch);
        if (saved) {
            target_switch(target, saved);
            start_checker(&watch);
        }
        collect_checker(&watch);
    }
    stop_checker(&watch);
    keyboard_close();
    free(watch.polled);
    free(watch.settled);
    return STATUS_FINE;
}

int command_watch(const Invocation *invocation) {
    return target_run(invocation, TARGET_IN_WORKSPACE, watch_files);
}
