/* `grader match DIR`: records whose a submission is, where the files do not tell. */
#include <stdlib.h>
#include <string.h>

#include "class/matches.h"
#include "cli/results.h"
#include "intake/sheet_file.h"
#include "system/fields.h"

typedef struct {
    const Invocation *invocation;
    Results *results;
    json_t *unmatched, *all; /* from a submitter's id to {lab: layout} */
} Matcher;

static void add_place(json_t *places, const Matcher *matcher, const char *id, const json_t *item) {
    const Lab *lab = matcher->invocation->lab;
    if (!lab || field_equals(item, "lab", lab->id))
        json_object_set_new(field_object(places, id), field_text(item, "lab"),
                            json_string(field_text(item, "layout")));
}

static void find_submitters(Matcher *matcher) {
    const Results *results = matcher->results;
    const json_t *ledger = results->class.store.ledger;
    EACH_JSON(hand_in, json_object_get(ledger, "hand_ins"))
        EACH_JSON(submitter, json_object_get(hand_in, "submitters"))
            add_place(matcher->all, matcher, field_text(submitter, "id"), hand_in);
    EACH_JSON(decision, json_object_get(ledger, "matches"))
        add_place(matcher->all, matcher, field_text(decision, "student"), decision);
    /* With no roster, "unmatched" also lists people who handed in nothing, so it is not used. */
    if (results->class.roster.people.count == 0)
        return;
    EACH_JSON(item, json_object_get(results->gradebook, "unmatched"))
        add_place(matcher->unmatched, matcher, field_text(item, "student"), item);
}

static bool add_person(const Matcher *matcher, json_t *decision, const char *who, Error *error) {
    const Roster *roster = &matcher->results->class.roster;
    if (roster->people.count == 0) {
        field_add_text(decision, "people", who);
        EACH_JSON(record, json_object_get(matcher->results->gradebook, "records"))
            if (field_equals(record, "student", who))
                return true;
        return error_set(
            error, "`%s` is not in the `student` column of grades.csv, and there is no roster",
            who);
    }
    const Person *person = roster_person(roster, who);
    if (!person)
        person = roster_find(roster, &(Identity){"", who, who, who});
    if (person)
        field_add_text(decision, "people", person->id);
    return person ||
           error_set(error, "`%s` does not name exactly one person in the roster; give their id",
                     who);
}

/* Records `decision`, which has `people`, `nobody` or `removed`, for each lab that the id is in. */
static bool decide(const Matcher *matcher, const char *id, json_t *decision, Error *error) {
    json_t *places = json_object_get(matcher->unmatched, id), *layout;
    if (!places)
        places = json_object_get(matcher->all, id);
    const char *lab;
    json_object_foreach(places, lab, layout) {
        json_t *own = json_pack("{ss sO}", "lab", lab, "layout", layout);
        field_set_text(own, "student", id);
        json_object_update(own, decision);
        matches_add(&matcher->results->class, own, command_author(&matcher->invocation->options));
    }
    return places ||
           error_set(error, "no submission came under the id `%s`; `grader review` lists them", id);
}

static bool match_one(const Matcher *matcher, Error *error) {
    const Options *options = &matcher->invocation->options;
    json_t *decision = json_object();
    if (options->nobody || options->remove)
        json_object_set_new(decision, options->nobody ? "nobody" : "removed", json_true());
    bool ok = true;
    for (size_t i = 0; ok && i < options->people.count; i++)
        ok = add_person(matcher, decision, options->people.items[i], error);
    ok = ok && decide(matcher, options->student, decision, error);
    json_decref(decision);
    return ok;
}

/* ---- Many at once, from a sheet. */

static size_t column_titled(const Sheet *sheet, size_t row, const char *title) {
    size_t found = SIZE_MAX;
    for (size_t i = 0; i < sheet->rows.items[row].count; i++) {
        char *cell = sheet_plain_cell(sheet, row, i);
        if (strcasecmp(cell, title) == 0)
            found = i;
        free(cell);
    }
    return found;
}

static size_t header_score(const Sheet *sheet, size_t row) {
    return column_titled(sheet, row, "student") != SIZE_MAX &&
           column_titled(sheet, row, "person") != SIZE_MAX;
}

/* Several rows for one submission name the members of a group. */
static bool read_row(const Matcher *matcher, json_t *decisions, const char *id, const char *who,
                     Error *error) {
    if (!*id || !*who)
        return true;
    if (!json_object_get(matcher->all, id) && !json_object_get(matcher->unmatched, id))
        return error_set(error, "no submission came under the id `%s`", id);
    json_t *decision = field_object(decisions, id);
    if (strcasecmp(who, "nobody") == 0)
        json_object_set_new(decision, "nobody", json_true());
    else if (!add_person(matcher, decision, who, error))
        return false;
    return json_object_size(decision) == 1 ||
           error_set(error, "`%s` is given both to a person and to nobody", id);
}

static bool read_sheet(const Matcher *matcher, const char *path, json_t *decisions, Error *error) {
    Text saved = {0};
    if (!file_read(path, SHEET_MAX_BYTES, &saved, error))
        return false;
    Sheet sheet;
    size_t header = 0;
    Error cause;
    bool ok = sheet_load(&sheet, &saved, header_score, &header, &cause) ||
              error_set(error, "%s: %s; it needs the columns `student` and `person`", path,
                        cause.message);
    for (size_t row = header + 1; ok && row < sheet.rows.count; row++) {
        char *id = sheet_plain_cell(&sheet, row, column_titled(&sheet, header, "student"));
        char *who = sheet_plain_cell(&sheet, row, column_titled(&sheet, header, "person"));
        ok = read_row(matcher, decisions, id, who, &cause) ||
             error_set(error, "%s: row %zu: %s", path, row + 1, cause.message);
        free(id);
        free(who);
    }
    sheet_free(&sheet);
    text_free(&saved);
    return ok;
}

static bool match_many(const Matcher *matcher, Error *error) {
    json_t *decisions = json_object(), *decision;
    bool ok = read_sheet(matcher, matcher->invocation->options.sheet, decisions, error);
    const char *id;
    json_object_foreach(decisions, id, decision)
        ok = ok && decide(matcher, id, decision, error);
    json_decref(decisions);
    return ok;
}

static bool check_usage(const Options *options, Error *error) {
    int choices = (options->people.count > 0) + options->nobody + options->remove;
    if (options->sheet)
        return (choices == 0 && !options->student) ||
               error_set(error, "--sheet goes without --student, --person, --nobody and --remove");
    if (!options->student)
        return error_set(error, "say which submission, with --student; `grader review` lists them");
    return choices == 1 || error_set(error, "give one of --person, --nobody and --remove");
}

int command_match(const Invocation *invocation) {
    const Options *options = &invocation->options;
    Error error;
    if (!check_usage(options, &error))
        return command_fail(STATUS_BAD_USAGE, &error);
    Results results;
    Matcher matcher = {invocation, &results, json_object(), json_object()};
    bool ok = results_open(&results, invocation, options->operand, STORE_CHANGE, &error);
    if (ok) {
        find_submitters(&matcher);
        ok = options->sheet ? match_many(&matcher, &error) : match_one(&matcher, &error);
    }
    int status = STATUS_FINE;
    if (!ok) {
        status = command_fail(STATUS_BAD_USAGE, &error);
    } else if (!results_publish(&results, &error)) {
        status = command_fail(STATUS_NO_VERDICT, &error);
    } else {
        results_print_changes(&results);
        printf("Still unmatched: %zu.\n", field_length(results.gradebook, "unmatched"));
    }
    json_decref(matcher.unmatched);
    json_decref(matcher.all);
    results_close(&results);
    return status;
}
