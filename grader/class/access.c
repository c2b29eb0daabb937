#include "class/access.h"

#include <errno.h>
#include <fts.h>
#include <grp.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "system/layout.h"

static const char *const own_entries[] = {LAYOUT_STORE, "students",   ACCESS_MARKS_FOLDER,
                                          "grades.csv", "totals.csv", "index.html"};

typedef struct {
    bool is_shared;
    gid_t group;
} Access;

static Access access_of(const char *root) {
    struct stat status;
    if (stat(path_join(root, LAYOUT_STORE).text, &status) != 0)
        return (Access){0};
    return (Access){(status.st_mode & S_ISGID) && (status.st_mode & S_IWGRP), status.st_gid};
}

mode_t access_mask(const char *root) {
    return access_of(root).is_shared ? S_IRWXO : S_IRWXG | S_IRWXO;
}

static bool set_access(const char *path, const struct stat *status, Access access) {
    mode_t mode;
    if (S_ISDIR(status->st_mode))
        mode = access.is_shared ? S_ISGID | 0770 : 0700;
    else if (S_ISREG(status->st_mode))
        mode = access.is_shared ? 0660 : 0600;
    else
        return true;
    if (access.is_shared && status->st_gid != access.group &&
        lchown(path, (uid_t)-1, access.group) != 0)
        return false;
    return (status->st_mode & 07777) == mode || chmod(path, mode) == 0;
}

/* It follows no link. Failures are ignored: a file that another member of the group made cannot
 * be changed, and some shared file systems have no modes. */
static void set_within(const char *root, Access access, bool deep) {
    Strings paths = {0};
    for (size_t i = 0; i < COUNT_OF(own_entries); i++)
        STRINGS_ADD(&paths, path_join(root, own_entries[i]).text);
    FTS *walk = alloc_required(fts_open(paths.items, FTS_PHYSICAL | FTS_NOCHDIR, NULL));
    for (FTSENT *entry = fts_read(walk); entry; entry = fts_read(walk)) {
        if (entry->fts_info == FTS_D || entry->fts_info == FTS_F)
            set_access(entry->fts_path, entry->fts_statp, access);
        if (entry->fts_info == FTS_D && !deep)
            fts_set(walk, entry, FTS_SKIP);
    }
    fts_close(walk);
    strings_free(&paths);
}

static bool holds_nothing_else(const char *root) {
    Strings names = {0};
    Error ignored;
    bool is_listed = folder_list(root, &names, &ignored);
    size_t own = 0;
    for (size_t i = 0; i < COUNT_OF(own_entries); i++)
        own += strings_contain(&names, own_entries[i]);
    bool is_all = is_listed && own == names.count;
    strings_free(&names);
    return is_all;
}

void access_enforce(const char *root, bool deep) {
    Access access = access_of(root);
    struct stat status;
    if (holds_nothing_else(root) && stat(root, &status) == 0)
        set_access(root, &status, access);
    set_within(root, access, deep);
}

static bool find_group(const char *name, gid_t *id, Error *error) {
    const struct group *group = getgrnam(name);
    if (!group && !string_is_number(name))
        return error_set(error, "there is no group `%s`; `id` lists yours", name);
    *id = group ? group->gr_gid : (gid_t)strtoul(name, NULL, 10);
    return true;
}

bool access_share(const char *root, const char *group, Error *error) {
    Access access = {.is_shared = group != NULL};
    if (group && !find_group(group, &access.group, error))
        return false;
    Path folders[] = {path_resolve(root), path_resolve(path_join(root, LAYOUT_STORE).text)};
    for (size_t i = 0; i < COUNT_OF(folders); i++) {
        struct stat status;
        if (stat(folders[i].text, &status) != 0 || !set_access(folders[i].text, &status, access))
            return error_set(error, "cannot change who may open %s: %s; you must own it%s", root,
                             strerror(errno), group ? ", and be in that group" : "");
    }
    set_within(root, access, true);
    return true;
}
