#include "export/zip.h"

#include <archive.h>
#include <archive_entry.h>
#include <time.h>

static la_ssize_t collect(struct archive *archive, void *bytes, const void *more, size_t size) {
    (void)archive;
    text_append(bytes, more, size);
    return (la_ssize_t)size;
}

void zip_open(Zip *zip) {
    /* libarchive marks names as UTF-8 only if the locale is. */
    *zip = (Zip){.archive = alloc_required(archive_write_new()),
                 .locale = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0)};
    uselocale(zip->locale);
    zip->failed = archive_write_set_format_zip(zip->archive) != ARCHIVE_OK ||
                  archive_write_set_bytes_in_last_block(zip->archive, 1) != ARCHIVE_OK ||
                  archive_write_open(zip->archive, &zip->bytes, NULL, collect, NULL) != ARCHIVE_OK;
}

void zip_add(Zip *zip, const char *name, const Text *contents, bool is_program) {
    struct archive_entry *entry = alloc_required(archive_entry_new());
    archive_entry_set_pathname(entry, name);
    archive_entry_set_filetype(entry, AE_IFREG);
    archive_entry_set_perm(entry, is_program ? 0755 : 0644);
    archive_entry_set_mtime(entry, time(NULL), 0);
    archive_entry_set_size(entry, (la_int64_t)contents->length);
    zip->failed |= archive_write_header(zip->archive, entry) < ARCHIVE_WARN ||
                   archive_write_data(zip->archive, text_string(contents), contents->length) < 0;
    archive_entry_free(entry);
}

bool zip_close(Zip *zip, const char *path, Error *error) {
    zip->failed |= archive_write_close(zip->archive) != ARCHIVE_OK;
    bool ok = false;
    if (path && zip->failed)
        SET_FIELD(error->message, "cannot make %s: %s", path, archive_error_string(zip->archive));
    else if (path)
        ok = file_replace(path, text_string(&zip->bytes), zip->bytes.length, error);
    archive_write_free(zip->archive);
    text_free(&zip->bytes);
    uselocale(LC_GLOBAL_LOCALE);
    if (zip->locale)
        freelocale(zip->locale);
    return ok;
}
