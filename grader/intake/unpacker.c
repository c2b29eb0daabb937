#include "intake/unpacker.h"

#include <archive.h>
#include <archive_entry.h>
#include <glib.h>
#include <stdlib.h>
#include <string.h>

#include "system/encoding.h"

size_t unpacker_stem_length(const char *name) {
    static const char *const suffixes[] = {".tar.gz", ".tar.bz2", ".tar.xz", ".tar.zst", ".zip",
                                           ".tar",    ".tgz",     ".tbz2",   ".txz",     ".gz",
                                           ".bz2",    ".xz",      ".zst",    ".7z",      ".rar"};
    for (size_t i = 0; i < COUNT_OF(suffixes); i++)
        if (string_has_suffix(name, suffixes[i]))
            return strlen(name) - strlen(suffixes[i]);
    return strlen(name);
}

bool unpacker_knows(const char *name) {
    return name[unpacker_stem_length(name)] != '\0';
}

static bool fail(Unpacker *unpacker) {
    const char *cause = archive_error_string(unpacker->archive);
    unpacker->failed = true;
    if (!cause)
        cause = "it is damaged";
    return error_set(&unpacker->error, "%.*s", (int)strcspn(cause, "\n"), cause);
}

/* Formats are named one by one: for some of the others, libarchive starts a program. */
static void start(Unpacker *unpacker, const char *name) {
    static int (*const supports[])(struct archive *) = {
        archive_read_support_filter_gzip, archive_read_support_filter_bzip2,
        archive_read_support_filter_xz,   archive_read_support_filter_zstd,
        archive_read_support_format_zip,  archive_read_support_format_tar,
        archive_read_support_format_7zip, archive_read_support_format_rar,
        archive_read_support_format_rar5, archive_read_support_format_raw};
    *unpacker = (Unpacker){.archive = alloc_required(archive_read_new())};
    for (size_t i = 0; i < COUNT_OF(supports); i++)
        supports[i](unpacker->archive);
    unpacker->bare_name = alloc_substring(path_name(name), unpacker_stem_length(path_name(name)));
    /* libarchive gives names in the locale's encoding, and none that it cannot hold. */
    unpacker->locale = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
    unpacker->outer_locale = uselocale(unpacker->locale);
}

void unpacker_open_file(Unpacker *unpacker, const char *path) {
    start(unpacker, path);
    if (archive_read_open_filename(unpacker->archive, path, 1 << 16) != ARCHIVE_OK)
        fail(unpacker);
}

void unpacker_open_bytes(Unpacker *unpacker, const Text *bytes, const char *name) {
    start(unpacker, name);
    if (archive_read_open_memory(unpacker->archive, text_string(bytes), bytes->length) !=
        ARCHIVE_OK)
        fail(unpacker);
}

/* Drops "." and empty steps. */
static void take_name(Unpacker *unpacker, const char *stored) {
    bool is_zip = archive_format(unpacker->archive) == ARCHIVE_FORMAT_ZIP;
    char *name = encoding_of_name(stored, is_zip);
    g_strdelimit(name, "\\", '/');
    Strings steps = strings_split(name, '/'), kept = {0};
    for (size_t i = 0; i < steps.count; i++)
        if (*steps.items[i] && strcmp(steps.items[i], ".") != 0)
            STRINGS_ADD(&kept, steps.items[i]);
    if (strings_contain(&kept, ".."))
        unpacker->problem = "has a path that leads out of its archive";
    free(unpacker->name);
    unpacker->name = strings_join(&kept, "/");
    strings_free(&steps);
    strings_free(&kept);
    free(name);
}

bool unpacker_next(Unpacker *unpacker) {
    struct archive_entry *entry;
    if (unpacker->failed)
        return false;
    int status = archive_read_next_header(unpacker->archive, &entry);
    if (status == ARCHIVE_EOF)
        return false;
    if (status != ARCHIVE_OK && status != ARCHIVE_WARN)
        return fail(unpacker);
    bool is_bare = archive_format(unpacker->archive) == ARCHIVE_FORMAT_RAW;
    if (is_bare && archive_filter_code(unpacker->archive, 0) == ARCHIVE_FILTER_NONE) {
        unpacker->failed = true;
        return error_set(&unpacker->error, "it is not an archive");
    }
    const char *name = is_bare ? unpacker->bare_name : archive_entry_pathname(entry);
    unpacker->is_folder = archive_entry_filetype(entry) == AE_IFDIR;
    unpacker->size = (uint64_t)MAX_OF(archive_entry_size(entry), 0);
    unpacker->problem = NULL;
    if (archive_entry_filetype(entry) == AE_IFLNK || archive_entry_hardlink(entry))
        unpacker->problem = "is a link, which is not followed";
    else if (archive_entry_is_encrypted(entry))
        unpacker->problem = "needs a password";
    else if (!name || strlen(name) > PATH_MAX / 4)
        unpacker->problem = "has a name that cannot be read";
    take_name(unpacker, name && strlen(name) <= PATH_MAX / 4 ? name : "unnamed.cu");
    return true;
}

bool unpacker_read(Unpacker *unpacker, size_t limit, Text *contents) {
    char buffer[1 << 16];
    while (contents->length <= limit) {
        la_ssize_t size = archive_read_data(unpacker->archive, buffer, sizeof buffer);
        if (size == ARCHIVE_FATAL)
            return fail(unpacker);
        if (size <= 0)
            return size == 0;
        text_append(contents, buffer, (size_t)size);
    }
    return true;
}

bool unpacker_close(Unpacker *unpacker, Error *error) {
    archive_read_free(unpacker->archive);
    uselocale(unpacker->outer_locale);
    if (unpacker->locale)
        freelocale(unpacker->locale);
    free(unpacker->name);
    free(unpacker->bare_name);
    if (unpacker->failed)
        *error = unpacker->error;
    return !unpacker->failed;
}
