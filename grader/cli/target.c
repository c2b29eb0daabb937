#include "cli/target.h"

#include <string.h>

#include "cli/remote.h"
#include "intake/companions.h"
#include "intake/identify.h"
#include "intake/outline.h"
#include "report/terminal.h"
#include "score/remembered.h"
#include "study/bests.h"
#include "study/cases.h"
#include "study/cells.h"
#include "study/triage.h"

void target_switch(Target *target, const Lab *lab) {
    target->lab = lab;
    target->file = workspace_lab_file(&target->workspace, lab);
    target->is_tracked = true;
}

static bool find_in_workspace(Target *target, const char *id, Error *error) {
    const Invocation *invocation = target->invocation;
    Path folder;
    if (!workspace_find(".", &folder))
        return error_set(error, "this folder is not in a workspace; go to yours, or make one with "
                                "`grader init DIR`");
    if (!workspace_open(&target->workspace, folder.text, &invocation->course, error))
        return false;
    const Lab *lab = invocation->lab;
    if (id)
        lab = course_find(&invocation->course, id, error);
    else if (!lab)
        lab = workspace_current(&target->workspace);
    if (lab)
        target_switch(target, lab);
    return lab != NULL;
}

/* If the workspace's records are damaged, the file can still be checked, as any other file is. */
static void track_if_possible(Target *target) {
    Path folder;
    Error ignored;
    if (!target->lab || !workspace_find(path_parent(target->file.text).text, &folder) ||
        !workspace_open(&target->workspace, folder.text, &target->invocation->course, &ignored))
        return;
    Path own = workspace_lab_file(&target->workspace, target->lab);
    target->is_tracked = path_is_same(own.text, target->file.text);
}

static bool find_by_path(Target *target, const char *path, TargetScope scope, Error *error) {
    const Course *course = &target->invocation->course;
    Source source;
    if (!source_load(&source, path, path_name(path), error))
        return false;
    const SourceFile *file = &source.files.items[0];
    target->file = path_format("%s", path);
    target->lab = target->invocation->lab;
    if (!target->lab)
        target->lab = identify(course, file->name, file->text);
    source_free(&source);
    track_if_possible(target);
    if (scope == TARGET_IN_WORKSPACE && !target->is_tracked)
        return error_set(error, "%s is not a lab's file in a workspace; see `grader list`", path);
    return target->lab || scope == TARGET_OR_PROGRAM ||
           error_set(error, "cannot tell which lab %s answers; name it, as in --lab %s",
                     path_name(path), course->labs.items[0].id);
}

bool target_open(Target *target, const Invocation *invocation, TargetScope scope, Error *error) {
    *target = (Target){.invocation = invocation};
    const char *operand = invocation->options.operand;
    bool is_path = operand && (path_exists(operand) || strpbrk(operand, "./"));
    bool is_found = is_path ? find_by_path(target, operand, scope, error)
                            : find_in_workspace(target, operand, error);
    if (!is_found)
        return false;
    /* Outside a workspace no course file is read, so a mistake in one cannot stop a script. */
    if (!target->is_tracked)
        return policy_load(&target->terms, NULL, &invocation->course, error);
    return terms_load(&target->terms, &invocation->layout, &invocation->course,
                      target->workspace.folder.text, error);
}

void target_close(Target *target) {
    policy_free(&target->terms);
    workspace_close(&target->workspace);
}

int target_run(const Invocation *invocation, TargetScope scope, TargetCommand command) {
    Target target;
    Error error;
    int status = target_open(&target, invocation, scope, &error)
                     ? command(&target)
                     : command_fail(STATUS_BAD_USAGE, &error);
    target_close(&target);
    return status;
}

bool target_is_program(const Target *target) {
    const Options *options = &target->invocation->options;
    if (!target->lab)
        return true;
    if (target->is_tracked || options->lab || options->cases)
        return false;
    Source source;
    Error ignored;
    if (!source_load(&source, target->file.text, path_name(target->file.text), &ignored))
        return false;
    Outline outline = outline_of(source.files.items[0].text);
    bool has_main = false;
    for (size_t i = 0; i < outline.functions.count; i++)
        has_main |= strcmp(outline.functions.items[i].name, "main") == 0;
    outline_free(&outline);
    source_free(&source);
    return has_main;
}

static void keep(Target *target, const Source *source, json_t *record) {
    Error error;
    bool has_kept_bests = bests_update(&target->workspace, target->lab, source, record, &error);
    if (!workspace_keep_record(&target->workspace, target->lab, record, &error) || !has_kept_bests)
        command_warn(&error);
}

static void add_smallest_and_cells(json_t *record, const Build *build, uint64_t seed) {
    cases_add_smallest(record, build, seed);
    cells_add(record, build, seed);
}

json_t *target_grade(const Invocation *invocation, const Lab *lab, const Source *source,
                     Backend backend, bool for_person, Error *error) {
    const Options *options = &invocation->options;
    if (options->remote)
        return remote_check(options,
                            &(RemoteCheck){lab, source, backend, options->seed,
                                           for_person ? REMOTE_FOR_PERSON : REMOTE_FOR_LEARNER},
                            error);
    Machine machine;
    json_t *record = NULL;
    if (machine_open(&machine, &invocation->layout, backend, NULL, error)) {
        Grading grading = {&machine, options->seed, options->jobs, .is_for_learner = true};
        if (for_person && lab->draws_cells)
            grading.after_parts = add_smallest_and_cells;
        else if (for_person)
            grading.after_parts = cases_add_smallest;
        record = grade_or_remember(&grading, lab, source);
    }
    machine_close(&machine);
    return record;
}

int target_check(Target *target, bool for_person, json_t **record, Error *error) {
    const Options *options = &target->invocation->options;
    const char *path = target->file.text;
    Source source;
    Error ignored;
    if (target->is_tracked && !path_exists(path)) {
        SET_FIELD(error->message, "there is no %s; `grader init` adds it", path_name(path));
        return STATUS_BAD_USAGE;
    }
    if (!source_load(&source, path, path_name(path), error))
        return STATUS_BAD_USAGE;
    companions_add_from_disk(&source, target->lab, path);
    if (target->is_tracked)
        workspace_choose(&target->workspace, target->lab, &ignored); /* `keep` will say why not */
    *record = target_grade(target->invocation, target->lab, &source,
                           terms_backend(&target->terms, options->backend), for_person, error);
    if (*record && target->is_tracked) {
        terms_note_score(&target->terms, target->lab, *record);
        keep(target, &source, *record);
    }
    source_free(&source);
    return *record ? STATUS_FINE : STATUS_NO_VERDICT;
}

json_t *target_fresh_record(const Target *target) {
    json_t *record = target->is_tracked ? workspace_record(&target->workspace, target->lab) : NULL;
    if (record && workspace_is_fresh(&target->workspace, target->lab, record) &&
        record_has_score(record) && field_whole(record, "seed") == target->invocation->options.seed)
        return record;
    json_decref(record);
    return NULL;
}

int target_latest(Target *target, json_t **record, Error *error) {
    *record = target_fresh_record(target);
    if (!*record)
        return target_check(target, true, record, error);
    workspace_choose(&target->workspace, target->lab, error);
    return STATUS_FINE;
}

int target_status_of(const json_t *record) {
    if (!record_has_score(record))
        return STATUS_NO_VERDICT;
    return triage_is_passed(record) ? STATUS_FINE : STATUS_WRONG;
}

void target_append_rerun(Text *text, const Target *target, const json_t *record) {
    size_t i;
    const json_t *part;
    json_array_foreach(json_object_get(record, "parts"), i, part) {
        const json_t *smallest = json_object_get(part, "smallest");
        if (!smallest)
            continue;
        text_format(text, "note: the smallest case in which `%s` fails this way is %s%s\n",
                    field_text(part, "name"), field_text(smallest, "case"),
                    strchr(field_text(smallest, "choice"), '-') ? ", after the calls before it"
                                                                : "");
        text_format(text, "rerun: grader rerun ");
        terminal_append_quoted(text, target->is_tracked ? target->lab->id : target->file.text);
        if (!target->is_tracked && target->invocation->lab)
            text_format(text, " --lab %s", target->lab->id);
        text_format(text, " --case %s", field_text(smallest, "choice"));
        if (json_is_true(json_object_get(smallest, "unoptimised")))
            text_format(text, " --unoptimised");
        if (field_number(record, "seed") != GRADE_DEFAULT_SEED)
            text_format(text, " --seed %.0f", field_number(record, "seed"));
        text_format(text, "\n");
    }
}
