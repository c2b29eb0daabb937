#include "intake/listing.h"

#include <errno.h>
#include <fcntl.h>
#include <glib.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "intake/kinds.h"
#include "intake/unpacker.h"
#include "system/encoding.h"
#include "system/layout.h"

enum {
    MAX_DEPTH = 32,
    MAX_MEMBERS = 1000000,
    MAX_GIB = 16,
};

const char listing_too_large[] = "is too large";

static void add_folder(Listing *listing, const char *path, const char *prefix, const char *ignored,
                       int depth);

static void add_path(Listing *listing, const char *path, const char *name, const char *ignored,
                     int depth) {
    struct stat status = {0};
    Member member = {0};
    if (lstat(path, &status) != 0)
        member.problem = "cannot be read";
    else if (S_ISLNK(status.st_mode))
        member.problem = "is a link, which is not followed";
    else if (!S_ISDIR(status.st_mode) && (size_t)status.st_size > kind_size_limit(name))
        member.problem = listing_too_large;
    if (!S_ISDIR(status.st_mode)) {
        member.name = alloc_string(name);
        member.path = alloc_string(path);
        ARRAY_PUSH(listing->members, member);
    } else if (strcmp(path, ignored) != 0 && !path_exists(path_join(path, LAYOUT_LEDGER).text)) {
        char *prefix = alloc_format("%s/", name);
        add_folder(listing, path, prefix, ignored, depth + 1);
        free(prefix);
    }
}

static void add_folder(Listing *listing, const char *path, const char *prefix, const char *ignored,
                       int depth) {
    Strings names = {0};
    Error error;
    bool readable = depth <= MAX_DEPTH && folder_list(path, &names, &error);
    if (depth > 0)
        ARRAY_PUSH(listing->members,
                   (Member){.name = alloc_string(prefix),
                            .problem = readable ? NULL : "is a folder that cannot be read"});
    for (size_t i = 0; i < names.count; i++) {
        char *step = encoding_of_name(names.items[i], false);
        char *name = alloc_format("%s%s", prefix, step);
        char *child = alloc_string(path_join(path, names.items[i]).text);
        if (!kind_is_junk(step))
            add_path(listing, child, name, ignored, depth);
        free(child);
        free(name);
        free(step);
    }
    strings_free(&names);
}

static bool spool_member(Listing *listing, Unpacker *unpacker, uint64_t *expanded) {
    size_t limit = kind_size_limit(unpacker->name);
    Member member = {.name = alloc_format("%s%s", unpacker->name, unpacker->is_folder ? "/" : ""),
                     .problem = unpacker->problem,
                     .offset = (uint64_t)ftello(listing->spool)};
    Text contents = {0};
    if (!member.problem && unpacker->size <= limit && !unpacker->is_folder &&
        !unpacker_read(unpacker, limit, &contents))
        member.problem = "is damaged";
    if (!member.problem && MAX_OF(unpacker->size, contents.length) > limit)
        member.problem = listing_too_large;
    *expanded += contents.length;
    member.size = member.problem ? 0 : contents.length;
    ARRAY_PUSH(listing->members, member);
    bool ok = fwrite(text_string(&contents), 1, member.size, listing->spool) == member.size;
    text_free(&contents);
    return ok;
}

static FILE *open_spool(void) {
    Path path = path_join(g_get_tmp_dir(), "cuda-labs-XXXXXX");
    int fd = mkostemp(path.text, O_CLOEXEC);
    if (fd < 0)
        return NULL;
    unlink(path.text);
    return fdopen(fd, "w+");
}

static bool add_archive(Listing *listing, const char *path, Error *error) {
    Unpacker unpacker;
    unpacker_open_file(&unpacker, path);
    listing->spool = open_spool();
    uint64_t expanded = 0, count = 0;
    bool spooled = listing->spool != NULL, fits = true;
    while (spooled && fits && unpacker_next(&unpacker)) {
        if (*unpacker.name && !kind_is_junk(unpacker.name))
            spooled = spool_member(listing, &unpacker, &expanded);
        count++;
        fits = count <= MAX_MEMBERS && expanded >> 30 < MAX_GIB;
    }
    spooled = spooled && fflush(listing->spool) == 0;
    const char *why_not_spooled = strerror(errno);
    Error cause;
    if (!unpacker_close(&unpacker, &cause))
        return error_set(error, "cannot unpack %s: %s; %s", path, cause.message,
                         unpacker_knows(path) ? "download it again"
                                              : "for one file, use `grader check`");
    if (!spooled)
        return error_set(error, "cannot unpack %s into TMPDIR: %s", path, why_not_spooled);
    return fits ||
           error_set(error, "%s holds more than %d files or %d GiB", path, MAX_MEMBERS, MAX_GIB);
}

static int by_name(const void *left, const void *right) {
    const Member *a = left, *b = right;
    int order = strcmp(a->name, b->name);
    return order ? order : (a->offset > b->offset) - (a->offset < b->offset);
}

bool listing_read(Listing *listing, const char *path, const char *ignored, Error *error) {
    *listing = (Listing){.origin = path_resolve(path)};
    struct stat status;
    if (stat(path, &status) != 0 || access(path, R_OK) != 0)
        return error_set(error, "cannot read %s: %s", path, strerror(errno));
    if (S_ISDIR(status.st_mode))
        add_folder(listing, listing->origin.text, "", path_resolve(ignored).text, 0);
    else if (!S_ISREG(status.st_mode))
        return error_set(error, "%s is a pipe or a device; name a folder or an archive", path);
    else if (!add_archive(listing, path, error))
        return false;
    if (listing->members.count > 1)
        qsort(listing->members.items, listing->members.count, sizeof(Member), by_name);
    return true;
}

void listing_free(Listing *listing) {
    for (size_t i = 0; i < listing->members.count; i++) {
        free(listing->members.items[i].name);
        free(listing->members.items[i].path);
    }
    free(listing->members.items);
    if (listing->spool)
        fclose(listing->spool);
    *listing = (Listing){0};
}

const char *listing_load(const Listing *listing, const Member *member, Text *contents) {
    if (member->problem)
        return member->problem;
    bool ok = true;
    if (member->path) {
        Error ignored;
        ok = file_read(member->path, kind_size_limit(member->name), contents, &ignored);
    } else {
        *contents = (Text){alloc_zeroed(member->size + 1, 1), member->size, member->size + 1};
        if (member->size > 0)
            ok = pread(fileno(listing->spool), contents->data, member->size,
                       (off_t)member->offset) == (ssize_t)member->size;
    }
    return ok ? NULL : "cannot be read";
}
