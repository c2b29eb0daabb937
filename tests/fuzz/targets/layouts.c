/* A sound archive with any names and contents. Each of its files is "@NAME", a new line, and the
 * text up to the next "@" that starts a line. */
#include <archive.h>
#include <archive_entry.h>

#include "fuzz.h"

static void add_file(struct archive *archive, const char *start, size_t length) {
    size_t name_length = strcspn(start, "\n");
    char *name = alloc_substring(start, name_length);
    struct archive_entry *entry = archive_entry_new();
    archive_entry_set_pathname(entry, name);
    archive_entry_set_filetype(entry, string_has_suffix(name, "/") ? AE_IFDIR : AE_IFREG);
    archive_entry_set_size(entry, (la_int64_t)(length - name_length));
    if (archive_write_header(archive, entry) >= ARCHIVE_WARN)
        archive_write_data(archive, start + name_length, length - name_length);
    archive_entry_free(entry);
    free(name);
}

int fuzz_one(const uint8_t *bytes, size_t size) {
    char *text = fuzz_string(bytes, size);
    Path path = fuzz_path("class.tar");
    struct archive *archive = archive_write_new();
    archive_write_set_format_gnutar(archive);
    FUZZ_REQUIRE(archive_write_open_filename(archive, path.text) == ARCHIVE_OK);
    for (const char *start = strchr(text, '@'); start;) {
        const char *end = strstr(++start, "\n@");
        add_file(archive, start, end ? (size_t)(end - start) : strlen(start));
        start = end ? end + 1 : NULL;
    }
    archive_write_free(archive);
    fuzz_download(path.text);
    free(text);
    return 0;
}
