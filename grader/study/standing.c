#include "study/standing.h"

#include <string.h>

#include "report/phrases.h"
#include "report/table.h"
#include "score/record.h"
#include "study/focus.h"
#include "study/triage.h"
#include "system/fields.h"
#include "system/utf8.h"

static const char *state_of(const Workspace *workspace, const Lab *lab, const json_t *record) {
    if (!path_exists(workspace_lab_file(workspace, lab).text))
        return "absent";
    if (!workspace_is_started(workspace, lab))
        return "not-started";
    if (!workspace_is_fresh(workspace, lab, record))
        return "edited";
    if (triage_is_done(record))
        return "done";
    return triage_is_passed(record) ? "passed" : "started";
}

const Lab *standing_next_lab(const Workspace *workspace, const Lab *lab) {
    const Course *course = workspace->course;
    const Lab *next = NULL;
    for (size_t step = 1; !next && step < course->labs.count; step++) {
        const Lab *other =
            &course->labs.items[((size_t)(lab - course->labs.items) + step) % course->labs.count];
        json_t *record = workspace_record(workspace, other);
        const char *state = state_of(workspace, other, record);
        /* An earlier lab that the workspace lacks was added to the course later, and is skipped. */
        bool is_left_behind = other < lab && strcmp(state, "absent") == 0;
        if (strcmp(state, "done") != 0 && !is_left_behind)
            next = other;
        json_decref(record);
    }
    return next;
}

static json_t *entry_of(const Workspace *workspace, const Lab *lab) {
    json_t *record = workspace_record(workspace, lab);
    size_t passed = 0;
    EACH_JSON(part, json_object_get(record, "parts"))
        passed += record_has_status(part, "passed");
    json_t *entry = json_pack(
        "{so so ss sI sI sO* sO* sO*}", "lab", utf8_json(lab->id), "title", utf8_json(lab->title),
        "state", state_of(workspace, lab, record), "parts_passed", (json_int_t)passed, "parts",
        (json_int_t)lab->parts.count, "score", json_object_get(record, "score"), "max_score",
        json_object_get(record, "max_score"), RECORD_IN_COURSE,
        json_object_get(record, RECORD_IN_COURSE));
    json_decref(record);
    return entry;
}

json_t *standing_list(const Workspace *workspace) {
    json_t *labs = json_array();
    for (size_t i = 0; i < workspace->course->labs.count; i++)
        json_array_append_new(labs, entry_of(workspace, &workspace->course->labs.items[i]));
    return json_pack("{si so so}", "format", 1, "current",
                     utf8_json(workspace_current(workspace)->id), "labs", labs);
}

void standing_append_list(Text *text, const Workspace *workspace) {
    json_t *list = standing_list(workspace);
    Table table = {0};
    TABLE_ROW(&table, " ", "lab", "state", "parts", "last score");
    EACH_JSON(entry, json_object_get(list, "labs")) {
        Phrase parts;
        SET_FIELD(parts.text, "%.0f of %.0f", field_number(entry, "parts_passed"),
                  field_number(entry, "parts"));
        const char *id = field_text(entry, "lab");
        TABLE_ROW(&table, strcmp(id, field_text(list, "current")) == 0 ? "*" : " ", id,
                  field_text(entry, "state"), parts.text,
                  json_object_get(entry, "max_score") ? phrase_both_scores(entry).text : "");
    }
    table_finish(&table, text);
    json_decref(list);
}

static void append_beginning(Text *advice, const Workspace *workspace, const Lab *lab) {
    Path handout = path_format("%s/handouts/%s.md", workspace->folder.text, lab->id);
    text_format(advice, "read %s (or its .html), and fill in the TODOs of %s",
                workspace_shown(handout.text).text,
                workspace_shown(workspace_lab_file(workspace, lab).text).text);
}

static void append_when_done(Text *advice, const Workspace *workspace, const Lab *lab) {
    text_format(advice,
                "%s is done. Its questions are in " WORKSPACE_ANSWERS
                ", and `grader pack` makes the file to hand in. ",
                lab->id);
    const Lab *next = standing_next_lab(workspace, lab);
    if (!next) {
        text_format(advice, "That was the last lab");
    } else if (workspace_is_started(workspace, next)) {
        text_format(advice, "Then go on with `grader check %s`", next->id);
    } else {
        text_format(advice, "Then ");
        append_beginning(advice, workspace, next);
    }
}

static void append_when_unfinished(Text *advice, const json_t *record) {
    const json_t *part = triage_open_part(record);
    const json_t *finding = triage_first_finding(record, part);
    if (record_has_status(record, "error")) {
        text_format(advice, "`grader doctor` looks for what is wrong with this machine");
        return;
    }
    if (record_has_status(record, "build-failed"))
        text_format(advice, "make the file compile");
    else if (record_has_status(part, "passed"))
        text_format(advice, "every part is correct; `%s` can earn more", field_text(part, "name"));
    else
        text_format(advice, "work on `%s`", field_text(part, "name"));
    text_format(advice, ". Stuck? Try `grader hint`");
    bool has_run = !record_has_status(record, "build-failed") &&
                   (record_has_status(part, "failed") || record_has_status(part, "passed"));
    if (has_run)
        text_format(advice, "%s `grader show`", finding ? "," : " or");
    if (finding)
        text_format(advice, " or `grader explain %s`", field_text(finding, "kind"));
}

void standing_append_next(Text *text, const Workspace *workspace, const Lab *lab) {
    json_t *record = workspace_record(workspace, lab);
    const char *state = state_of(workspace, lab, record);
    Text advice = {0};
    if (strcmp(state, "absent") == 0) {
        text_format(&advice, "`grader init` adds %s to this workspace", lab->id);
    } else if (strcmp(state, "not-started") == 0) {
        append_beginning(&advice, workspace, lab);
        text_format(&advice, ". `grader watch` checks it at every save");
    } else if (strcmp(state, "edited") == 0) {
        text_format(&advice, "%s has changes that are not checked: run `grader check`", lab->id);
    } else if (strcmp(state, "done") == 0) {
        append_when_done(&advice, workspace, lab);
    } else {
        json_t *begun = focus_on_begun(record, workspace, lab);
        append_when_unfinished(&advice, begun);
        json_decref(begun);
    }
    text_format(text, "next: ");
    utf8_append_inert(text, text_string(&advice));
    text_format(text, ".\n");
    text_free(&advice);
    json_decref(record);
}
