/* A view is a file that is made from the store: a student's page, or grades.csv. Views of
 * students who have gone must be removed, but the instructor may keep files of their own in the
 * folder. So the store has a list of the students' views. A file is put on the list before it is
 * written, and only files on the list are ever removed. */
#include "class/publish.h"

#include <errno.h>
#include <glib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "class/access.h"
#include "intake/hand_in.h"
#include "report/class_views.h"
#include "report/feedback.h"
#include "report/json_text.h"
#include "report/student_page.h"
#include "report/view.h"
#include "system/blobs.h"
#include "system/fields.h"
#include "system/jobs.h"
#include "system/process.h"

enum {
    RECORDS_FOR_A_CORE = 200 /* fewer are not worth another process */
};

/* A pass over the students' files: the first only lists them, and the second writes them. */
typedef struct {
    const Store *store;
    json_t *paths; /* a set */
    bool writes;
    Error *error;
} Pass;

/* The record as its student may see it, for the caller to release. While the work may be a
 * classmate's, that is nothing about the work: its files, its verdicts or the comments on it. */
static json_t *for_student(const json_t *record) {
    static const char *const of_the_work[] = {
        "file",  "sha256",    "headers",   "changed_file", "lacks_definition", "written", "marks",
        "notes", "other_ids", "submitted", "late"};
    json_t *shown = json_copy((json_t *)record);
    if (!field_is_true(record, "owner_in_doubt"))
        return shown;
    for (size_t i = 0; i < COUNT_OF(of_the_work); i++)
        json_object_del(shown, of_the_work[i]);
    json_object_set_new(shown, "parts", json_array());
    return shown;
}

bool publish_page(Text *page, const Store *store, const json_t *entry, const json_t *record,
                  Error *error) {
    const json_t *files = hand_in_files(json_object_get(entry, "hand_in"));
    Source source = {0};
    json_t *shown = for_student(record);
    bool is_shown = files && !field_is_true(record, "owner_in_doubt");
    bool ok = !is_shown || hand_in_load(&source, files, store->blobs.text, error);
    if (ok)
        student_page_append(page, shown, &source);
    json_decref(shown);
    source_free(&source);
    return ok;
}

/* Lists or writes one file, and frees `text`. */
static bool put(const Pass *pass, const char *name, Text *text) {
    bool ok = true;
    if (pass->writes)
        ok = file_refresh(path_join(pass->store->root.text, name).text, text_string(text),
                          text->length, pass->error);
    else
        json_object_set_new(pass->paths, name, json_true());
    text_free(text);
    return ok;
}

static bool put_view(const Pass *pass, const char *name, View view, const json_t *value) {
    Text text = {0};
    if (pass->writes)
        view(&text, value);
    return put(pass, name, &text);
}

static bool put_copy(const Pass *pass, const json_t *record, const json_t *file) {
    Text saved = {0};
    if (pass->writes &&
        !blobs_get(pass->store->blobs.text, field_text(file, "sha256"), &saved, pass->error)) {
        text_free(&saved);
        return false;
    }
    return put(pass, class_copy_path(record, file).text, &saved);
}

/* Whoever knows the seed can work out the inputs. So the text for the student never has it, and
 * the JSON has it only if the instructor chose it. */
static bool put_record(const Pass *pass, const json_t *record) {
    const json_t *labs = json_object_get(pass->store->ledger, "labs");
    bool is_secret = field_is_true(json_object_get(labs, field_text(record, "lab")), "secret");
    json_t *shown = for_student(record), *seedless = json_copy(shown);
    json_object_del(seedless, "seed");
    bool ok = put_view(pass, class_view_path(record, "json").text, json_text_append,
                       is_secret ? seedless : shown) &&
              put_view(pass, class_view_path(record, "txt").text, feedback_append_record, seedless);
    json_decref(seedless);
    json_decref(shown);
    return ok;
}

static bool put_student(const Pass *pass, const json_t *entry, const json_t *record) {
    Text page = {0};
    bool ok = put_record(pass, record) &&
              (!pass->writes || publish_page(&page, pass->store, entry, record, pass->error)) &&
              put(pass, class_view_path(record, "html").text, &page);
    EACH_JSON(file, json_object_get(record, "written"))
        ok = ok && put_copy(pass, record, file);
    const json_t *hand_in = json_object_get(entry, "hand_in");
    if (hand_in_files(hand_in))
        return ok;
    /* A person has to choose the file to grade, and needs to see each. */
    EACH_JSON(files, json_object_get(hand_in, "candidates"))
        ok = ok && put_copy(pass, record, json_array_get(files, 0));
    return ok;
}

static void list_students(const Pass *pass, const json_t *entries, const json_t *gradebook) {
    EACH_JSON(record, json_object_get(gradebook, "records"))
        put_student(pass, json_array_get(json_object_get(entries, "entries"), record_index),
                    record);
}

/* The writing pass is shared among the cores. */
typedef struct {
    const Store *store;
    const json_t *entries, *gradebook;
    size_t count;
} Shards;

/* All of a student's records fall to one shard, since only one process may write in a folder. */
static json_t *write_shard(const void *context, size_t index) {
    const Shards *shards = context;
    Error error = {0};
    Pass pass = {shards->store, NULL, true, &error};
    bool ok = true;
    EACH_JSON(record, json_object_get(shards->gradebook, "records"))
        if (ok && g_str_hash(field_text(record, "folder")) % shards->count == index)
            ok = put_student(
                &pass, json_array_get(json_object_get(shards->entries, "entries"), record_index),
                record);
    json_t *result = json_object();
    field_set_text(result, "error", ok ? NULL : error.message);
    return result;
}

static bool write_students(const Store *store, const json_t *entries, const json_t *gradebook,
                           Error *error) {
    size_t wanted = 1 + field_length(gradebook, "records") / RECORDS_FOR_A_CORE;
    Shards shards = {store, entries, gradebook, MIN_OF(wanted, process_core_count())};
    json_t *results = jobs_run(write_shard, &shards, shards.count, shards.count);
    bool ok = true;
    EACH_JSON(result, results) {
        const char *cause =
            json_is_string(result) ? json_string_value(result) : field_text(result, "error");
        if (*cause)
            ok = error_set(error, "%s", cause);
    }
    json_decref(results);
    return ok;
}

static void remove_stale(const Store *store, json_t *before, const json_t *now) {
    const char *name;
    json_t *ignored;
    json_object_foreach(before, name, ignored) {
        bool is_view = text_starts_with(name, "students/") ||
                       text_starts_with(name, CLASS_WITHHELD_FOLDER "/");
        if (json_object_get(now, name) || !is_view || strstr(name, "/."))
            continue;
        unlink(path_join(store->root.text, name).text);
        for (Path folder = path_parent(name); strchr(folder.text, '/');
             folder = path_parent(folder.text))
            rmdir(path_join(store->root.text, folder.text).text);
    }
}

static bool save_list(const char *path, json_t *paths, Error *error) {
    json_t *list = json_pack("{si sO}", "format", STORE_FORMAT, "paths", paths);
    bool ok = fields_save(path, list, error);
    json_decref(list);
    return ok;
}

static const struct {
    const char *name;
    View view;
} class_views[] = {{"totals.csv", class_append_totals},
                   {"index.html", class_append_html},
                   {"grades.csv", class_append_csv}};

/* A grades.csv that is there before the first publication is the instructor's own, and is kept. */
static bool move_aside(const Store *store, const char *name, Error *error) {
    Path path = path_join(store->root.text, name), aside = path_unused(path.text);
    if (!path_exists(path.text))
        return true;
    if (rename(path.text, aside.text) != 0)
        return error_set(error, "cannot move %s aside: %s", path.text, strerror(errno));
    fprintf(stderr, "The %s that was there is now %s.\n", name, aside.text);
    return true;
}

static bool write_views(const Store *store, const json_t *entries, const json_t *gradebook,
                        Error *error) {
    Path list_path = store_views_path(store);
    bool is_first = !path_exists(list_path.text), ok = true;
    for (size_t i = 0; ok && is_first && i < COUNT_OF(class_views); i++)
        ok = move_aside(store, class_views[i].name, error);
    Error ignored;
    json_t *list = fields_load(list_path.text, STORE_FORMAT, &ignored);
    Pass pass = {store, json_object(), false, error};
    list_students(&pass, entries, gradebook);
    remove_stale(store, json_object_get(list, "paths"), pass.paths);
    ok = ok && (json_equal(json_object_get(list, "paths"), pass.paths) ||
                save_list(list_path.text, pass.paths, error));
    pass.writes = true;
    ok = ok && write_students(store, entries, gradebook, error);
    for (size_t i = 0; ok && i < COUNT_OF(class_views); i++)
        ok = put_view(&pass, class_views[i].name, class_views[i].view, gradebook);
    json_decref(list);
    json_decref(pass.paths);
    return ok;
}

bool publish(const Store *store, const json_t *entries, const json_t *gradebook, Error *error) {
    if (store_is_dry_run(store))
        return true;
    mode_t outer = umask(access_mask(store->root.text));
    bool ok = write_views(store, entries, gradebook, error);
    umask(outer);
    return ok;
}
