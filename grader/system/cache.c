#include "system/cache.h"

#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

enum {
    KEEP_SECONDS = 30 * 24 * 60 * 60
};

/* The cache holds built solutions and code that the grader loads, so it is its user's alone. */
static bool make_private(const char *folder) {
    Error ignored;
    struct stat status;
    return folder_make(folder, &ignored) && stat(folder, &status) == 0 &&
           status.st_uid == geteuid() && access(folder, W_OK) == 0 && chmod(folder, 0700) == 0;
}

Cache cache_open(const char *scratch) {
    Path base;
    if (path_find_user_folder("XDG_CACHE_HOME", ".cache", &base)) {
        Cache lasting = {path_join(base.text, "cuda-labs")};
        if (make_private(lasting.folder.text))
            return lasting;
    }
    Cache temporary = {path_join(scratch, "cache")};
    make_private(temporary.folder.text);
    return temporary;
}

/* An entry is the digest of its contents, then the contents. */
static bool load(const char *path, Text *contents) {
    Text entry = {0};
    Error ignored;
    bool sound = file_read(path, SIZE_MAX, &entry, &ignored) && entry.length >= DIGEST_LENGTH;
    if (sound) {
        const char *body = entry.data + DIGEST_LENGTH;
        size_t size = entry.length - DIGEST_LENGTH;
        sound = memcmp(digest_of(body, size).hex, entry.data, DIGEST_LENGTH) == 0;
        if (sound)
            text_append(contents, body, size);
    }
    text_free(&entry);
    return sound;
}

static void store(const char *path, const Text *contents) {
    Text entry = {0};
    Error ignored;
    text_format(&entry, "%s", digest_of(text_string(contents), contents->length).hex);
    text_append(&entry, text_string(contents), contents->length);
    file_replace(path, entry.data, entry.length, &ignored);
    text_free(&entry);
}

static void remove_old_entries(const Cache *cache) {
    Strings names = {0};
    Error ignored;
    folder_list(cache->folder.text, &names, &ignored);
    for (size_t i = 0; i < names.count; i++) {
        Path path = path_join(cache->folder.text, names.items[i]);
        struct stat status;
        if (lstat(path.text, &status) == 0 && time(NULL) - status.st_mtime > KEEP_SECONDS)
            unlink(path.text);
    }
    strings_free(&names);
}

bool cache_get(const Cache *cache, const Digest *key, CacheMaker make, const void *context,
               Text *contents, Error *error) {
    Path path = path_join(cache->folder.text, key->hex);
    if (load(path.text, contents))
        return true;
    remove_old_entries(cache);
    int lock = file_lock(path_format("%s.lock", path.text).text, LOCK_EX);
    bool ok = load(path.text, contents); /* another process may have made it meanwhile */
    if (!ok) {
        ok = make(context, contents, error);
        if (ok)
            store(path.text, contents);
    }
    if (lock >= 0)
        close(lock);
    return ok;
}
