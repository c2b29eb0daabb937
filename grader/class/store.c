#include "class/store.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "class/access.h"
#include "class/ledger_file.h"
#include "score/record.h"
#include "system/blobs.h"
#include "system/fields.h"
#include "system/layout.h"

/* Published views count too. Their ledger has been lost, and starting an empty one would have the
 * next publication remove them all. */
bool store_exists(const char *root) {
    Store store = store_at(root);
    return path_exists(store_views_path(&store).text) || ledger_file_exists(root);
}

bool store_must_exist(const char *root, Error *error) {
    if (store_exists(root))
        return true;
    if (errno == EACCES)
        return error_set(
            error, "%s is private; its owner can open it to a group with `grader share`", root);
    return error_set(error, "%s holds no results; name the folder that `grade --out` made", root);
}

Store store_at(const char *root) {
    Store store = {.root = path_format("%s", root),
                   .folder = path_parent(path_join(root, LAYOUT_LEDGER).text),
                   .lock = -1};
    store.blobs = path_join(store.folder.text, "files");
    store.runs = path_join(store.folder.text, "runs");
    return store;
}

static bool make_folders(const Store *store, Error *error) {
    if (!folder_make(store->root.text, error))
        return false;
    mode_t outer = umask(access_mask(store->root.text));
    bool ok = folder_make(store->blobs.text, error) && folder_make(store->runs.text, error);
    umask(outer);
    access_enforce(store->root.text, false);
    return ok;
}

static bool take_lock(Store *store, Error *error) {
    if (!make_folders(store, error))
        return false;
    Path path = path_join(store->folder.text, "lock");
    store->lock = file_lock(path.text, LOCK_EX | LOCK_NB);
    if (store->lock < 0 && errno == EWOULDBLOCK) {
        fputs("Another grader is using that results folder; waiting for it.\n", stderr);
        store->lock = file_lock(path.text, LOCK_EX);
    }
    return store->lock >= 0 || error_set(error, "cannot lock %s: %s", path.text, strerror(errno));
}

/* A run or a list of views that cannot be loaded is made again. One from a later grader cannot
 * be loaded either, so it is looked for here, before it could be overwritten. */
static bool has_nothing_newer(const Store *store, Error *error) {
    bool ok = fields_refuse_newer(store_views_path(store).text, STORE_FORMAT, error);
    json_t *seen = json_object();
    EACH_JSON(hand_in, json_object_get(store->ledger, "hand_ins")) {
        const char *key = field_text(hand_in, "run");
        if (ok && *key && !json_object_get(seen, key))
            ok = fields_refuse_newer(store_run_path(store, key).text, RECORD_FORMAT, error);
        json_object_set_new(seen, key, json_true());
    }
    json_decref(seen);
    return ok;
}

static bool load_ledger(Store *store, Error *error) {
    const char *root = store->root.text;
    bool is_recovered = false;
    store->ledger = store_exists(root) ? ledger_file_load(root, &is_recovered, error)
                                       : json_pack("{si}", "format", LEDGER_FORMAT);
    if (!store->ledger || !has_nothing_newer(store, error))
        return false;
    if (!is_recovered)
        return true;
    bool may_write = store->lock >= 0;
    fprintf(stderr, "warning: %s is damaged or gone, and was recovered from its backup; %s\n",
            path_join(root, LAYOUT_LEDGER).text,
            may_write ? "what was left of it is kept beside it" : "`grader rescore` mends it");
    return !may_write || ledger_file_mend(root, store->ledger, error);
}

bool store_open(Store *store, const char *root, StoreMode mode, Error *error) {
    *store = store_at(root);
    return (mode == STORE_CREATE || store_must_exist(root, error)) &&
           (mode == STORE_READ || take_lock(store, error)) && load_ledger(store, error);
}

/* Replaces `folder` with an empty one in `scratch`. New files go there, and blobs_path still
 * finds the stored ones through a link. */
static bool overlay(Path *folder, const char *scratch, Error *error) {
    Path real = path_resolve(folder->text);
    *folder = path_join(scratch, path_name(folder->text));
    return (mkdir(folder->text, 0700) == 0 &&
            symlink(real.text, path_join(folder->text, BLOBS_BENEATH).text) == 0) ||
           error_set(error, "cannot write in %s: %s", scratch, strerror(errno));
}

bool store_open_dry_run(Store *store, const char *root, Error *error) {
    *store = store_at(root);
    return load_ledger(store, error) && scratch_open(&store->dry_run, error) &&
           overlay(&store->blobs, store->dry_run.folder.text, error) &&
           overlay(&store->runs, store->dry_run.folder.text, error);
}

bool store_is_dry_run(const Store *store) {
    return store->dry_run.janitor > 0;
}

/* Whether files have been stored since the ledger was, by this command or by one that was killed.
 */
static bool has_new_blobs(const Store *store) {
    struct stat blobs, ledger;
    return stat(store->blobs.text, &blobs) != 0 ||
           stat(path_join(store->root.text, LAYOUT_LEDGER).text, &ledger) != 0 ||
           blobs.st_mtime >= ledger.st_mtime;
}

bool store_save(const Store *store, Error *error) {
    if (store_is_dry_run(store))
        return true;
    if (has_new_blobs(store) && !folder_flush(store->blobs.text, error))
        return false;
    mode_t outer = umask(access_mask(store->root.text));
    bool ok = ledger_file_save(store->root.text, store->ledger, error);
    umask(outer);
    return ok;
}

void store_close(Store *store) {
    json_decref(store->ledger);
    store->ledger = NULL;
    scratch_close(&store->dry_run);
    if (store->lock >= 0) {
        access_enforce(store->root.text, true);
        close(store->lock);
    }
    store->lock = -1;
}

Path store_views_path(const Store *store) {
    return path_join(store->folder.text, "views.json");
}

Path store_run_path(const Store *store, const char *key) {
    return path_format("%s/%s.json", store->runs.text, path_step(key).text);
}

bool store_put_run(const Store *store, const char *key, const json_t *run, Error *error) {
    mode_t outer = umask(access_mask(store->root.text));
    bool ok = fields_save(store_run_path(store, key).text, run, error);
    umask(outer);
    return ok;
}

json_t *store_run(const Store *store, const char *key) {
    if (!*key)
        return NULL;
    Error ignored;
    Path path = blobs_path(store->runs.text, path_name(store_run_path(store, key).text));
    return fields_load(path.text, RECORD_FORMAT, &ignored);
}
