#include "class/store.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#include "score/record.h"
#include "system/fields.h"
#include "system/layout.h"

bool store_exists(const char *root) {
    return path_exists(path_join(root, LAYOUT_LEDGER).text);
}

Store store_at(const char *root) {
    Store store = {.root = path_format("%s", root),
                   .folder = path_parent(path_join(root, LAYOUT_LEDGER).text),
                   .lock = -1};
    store.blobs = path_join(store.folder.text, "files");
    store.runs = path_join(store.folder.text, "runs");
    return store;
}

static bool take_lock(Store *store, Error *error) {
    if (!folder_make(store->root.text, error) || !folder_make(store->blobs.text, error) ||
        !folder_make(store->runs.text, error))
        return false;
    Path path = path_join(store->folder.text, "lock");
    store->lock = file_lock(path.text, LOCK_EX | LOCK_NB);
    if (store->lock < 0 && errno == EWOULDBLOCK) {
        fputs("Another grader is using that results folder; waiting for it.\n", stderr);
        store->lock = file_lock(path.text, LOCK_EX);
    }
    return store->lock >= 0 || error_set(error, "cannot lock %s: %s", path.text, strerror(errno));
}

/* A damaged list or run is made again, which must not befall one from a later grader. */
static bool has_nothing_newer(const Store *store, Error *error) {
    bool ok = fields_refuse_newer(store_views_path(store).text, STORE_FORMAT, error);
    EACH_JSON(hand_in, json_object_get(store->ledger, "hand_ins"))
        if (ok && *field_text(hand_in, "run"))
            ok = fields_refuse_newer(store_run_path(store, field_text(hand_in, "run")).text,
                                     RECORD_FORMAT, error);
    return ok;
}

bool store_open(Store *store, const char *root, StoreMode mode, Error *error) {
    *store = store_at(root);
    if (mode != STORE_CREATE && !store_exists(root))
        return error_set(error, "%s holds no results; name the folder that `grade --out` made",
                         root);
    if (mode != STORE_READ && !take_lock(store, error))
        return false;
    store->ledger =
        store_exists(root)
            ? fields_load(path_join(store->root.text, LAYOUT_LEDGER).text, STORE_FORMAT, error)
            : json_pack("{si}", "format", STORE_FORMAT);
    return store->ledger && has_nothing_newer(store, error);
}

bool store_save(const Store *store, Error *error) {
    return fields_save(path_join(store->root.text, LAYOUT_LEDGER).text, store->ledger, error);
}

void store_close(Store *store) {
    json_decref(store->ledger);
    store->ledger = NULL;
    if (store->lock >= 0)
        close(store->lock);
    store->lock = -1;
}

Path store_views_path(const Store *store) {
    return path_join(store->folder.text, "views.json");
}

Path store_run_path(const Store *store, const char *key) {
    return path_format("%s/%s.json", store->runs.text, path_step(key).text);
}

json_t *store_run(const Store *store, const char *key) {
    Error ignored;
    return *key ? fields_load(store_run_path(store, key).text, RECORD_FORMAT, &ignored) : NULL;
}
