#include "cli/results.h"

#include "class/changes.h"
#include "class/entries.h"
#include "class/gradebook.h"
#include "class/publish.h"
#include "class/work.h"
#include "cli/remote.h"
#include "report/changes_text.h"
#include "report/class_views.h"
#include "report/phrases.h"
#include "report/review.h"
#include "report/terminal.h"
#include "score/record.h"
#include "system/fields.h"

enum {
    MOST_ROWS = 400
};

static void warn_of_other_labs(const Class *class, const Invocation *invocation) {
    const char *id;
    const json_t *settings;
    json_object_foreach(json_object_get(class->store.ledger, "labs"), id, settings) {
        Error warning;
        if (course_find(&invocation->course, id, &warning))
            continue;
        SET_FIELD(warning.message,
                  "the course in %s has no lab %s, so its results are left out; they are still "
                  "stored, and `grader rescore` with their course brings them back",
                  invocation->layout.course.text, id);
        command_warn(&warning);
    }
}

bool results_open(Results *results, const Invocation *invocation, const char *folder,
                  StoreMode mode, Error *error) {
    *results = (Results){0};
    Class *class = &results->class;
    bool ok = invocation->options.dry_run
                  ? class_open_dry_run(class, folder, mode, &invocation->course, error)
                  : class_open(class, folder, mode, &invocation->course, error);
    if (!ok)
        return false;
    if (mode != STORE_READ)
        results->baseline = changes_baseline(&class->store);
    warn_of_other_labs(&results->class, invocation);
    return mode == STORE_CREATE || results_score(results, error);
}

bool results_score(Results *results, Error *error) {
    json_decref(results->entries);
    json_decref(results->gradebook);
    results->entries = entries_list(&results->class, error);
    results->gradebook =
        results->entries ? gradebook_make(&results->class, results->entries) : NULL;
    return results->gradebook != NULL;
}

bool results_publish(Results *results, Error *error) {
    return results_score(results, error) && store_save(&results->class.store, error) &&
           publish(&results->class.store, results->entries, results->gradebook, error);
}

void results_close(Results *results) {
    json_decref(results->entries);
    json_decref(results->gradebook);
    json_decref(results->baseline);
    results->entries = results->gradebook = results->baseline = NULL;
    class_close(&results->class);
}

void results_print_changes(const Results *results) {
    json_t *changes = changes_since(results->baseline, &results->class.store, results->gradebook);
    command_print(stdout, changes_append, changes);
    command_print(stdout, changes_append_stale, results->gradebook);
    json_decref(changes);
    if (store_is_dry_run(&results->class.store))
        printf("\nThis was a dry run: nothing was stored.\n");
}

static void print_summary(const Results *results, const json_t *review) {
    const char *out = results->class.store.root.text;
    size_t undecided = field_length(review, "undecided"), notes = field_length(review, "notes"),
           written = field_length(review, "written");
    json_t *strangers = json_array();
    EACH_JSON(note, json_object_get(review, "notes"))
        if (field_equals(note, "kind", "stranger") && *field_text(note, "student"))
            json_array_append(strangers, json_object_get(note, "student"));
    printf("\nResults: %zu. Without a score: %zu. Notes: %zu. Written answers: %zu.\n",
           field_length(results->gradebook, "records"), undecided, notes, written);
    command_print_list(stdout, "Not in the roster", strangers);
    Text folder = {0};
    terminal_append_quoted(&folder, out);
    if (undecided + notes + written > 0)
        printf("Review:   grader review %s\n", text_string(&folder));
    bool awaits_marks = false;
    EACH_JSON(record, json_object_get(results->gradebook, "records"))
        awaits_marks |= phrase_awaits_marks(record);
    if (written > 0 || awaits_marks)
        printf("Marking:  grader marks %s\n", text_string(&folder));
    text_free(&folder);
    printf("Feedback: %s/<student>/<lab>.html\nGrades:   %s\nReport:   %s\n",
           path_join(out, "students").text, path_join(out, "grades.csv").text,
           path_join(out, "index.html").text);
    json_decref(strangers);
}

int results_print(const Results *results) {
    json_t *review = review_list(results->gradebook);
    if (field_length(results->gradebook, "records") <= MOST_ROWS)
        command_print(stdout, class_append_table, results->gradebook);
    results_print_changes(results);
    if (!store_is_dry_run(&results->class.store))
        print_summary(results, review);
    int status = field_length(review, "undecided") > 0 ? STATUS_NO_VERDICT : STATUS_FINE;
    json_decref(review);
    return status;
}

bool results_find(const Results *results, const Invocation *invocation, json_t **entry,
                  json_t **record, Error *error) {
    if (!invocation->options.student)
        return error_set(error, "say which student, as in --student 1001");
    ssize_t place =
        gradebook_find(results->gradebook, invocation->options.student, invocation->lab, error);
    *entry = json_array_get(json_object_get(results->entries, "entries"), (size_t)place);
    *record = json_array_get(json_object_get(results->gradebook, "records"), (size_t)place);
    return place >= 0;
}

json_t *results_labs(const Results *results, const Invocation *invocation) {
    json_t *labs = json_array();
    EACH_JSON(lab, json_object_get(results->gradebook, "labs"))
        if (!invocation->lab || field_equals(lab, "id", invocation->lab->id))
            json_array_append(labs, json_object_get(lab, "id"));
    return labs;
}

bool results_run_plan(Results *results, const Invocation *invocation, const json_t *plan,
                      Error *error) {
    const Store *store = &results->class.store;
    if (field_length(plan, "items") == 0)
        return true;
    if (invocation->options.remote)
        return store_save(store, error) &&
               remote_run_plan(&invocation->options, store, &invocation->course, plan, error);
    Machine machine;
    bool ok = work_open_machine(
                  &machine, &invocation->layout, plan,
                  (const char *[]){invocation->options.operand, store->root.text, NULL}, error) &&
              store_save(store, error);
    if (ok)
        fprintf(stderr, "Grading %zu file%s on the %s.\n", field_length(plan, "items"),
                field_length(plan, "items") > 1 ? "s" : "", machine_device_name(&machine));
    ok = ok && work_run(store, &invocation->course, &machine, json_object_get(plan, "items"),
                        invocation->options.jobs, error);
    machine_close(&machine);
    return ok;
}
