#include "intake/source.h"

#include <stdlib.h>
#include <string.h>

#include "intake/cleaning.h"

enum {
    MAX_FILES = 256
};

bool source_add(Source *source, const Text *saved, const char *name, const char *sandbox_path) {
    char *text = source_clean(saved);
    if (!text)
        return false;
    Digest digest = digest_of(text_string(saved), saved->length);
    if (source->files.count == 0)
        source->digest = digest;
    ARRAY_PUSH(source->files,
               (SourceFile){alloc_string(name), alloc_string(sandbox_path), text, digest});
    return true;
}

static bool add_file(Source *source, const char *path, const char *name, const char *sandbox_path,
                     Error *error) {
    Text saved = {0};
    bool ok = file_read(path, SOURCE_MAX_BYTES, &saved, error) &&
              (source_add(source, &saved, name, sandbox_path) ||
               error_set(error, "%s is not a text file; give the CUDA source itself", path));
    text_free(&saved);
    return ok;
}

bool source_load(Source *source, const char *path, const char *name, Error *error) {
    *source = (Source){0};
    return add_file(source, path, name, SOURCE_PATH, error);
}

/* What `#include "..."` names on this line, or an empty path. */
static Path included_by(const char *line) {
    static const char *const words[] = {"#", "include", "\""};
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        line += strspn(line, " \t");
        if (!text_starts_with(line, words[i]))
            return (Path){0};
        line += strlen(words[i]);
    }
    return path_format("%.*s", (int)strcspn(line, "\""), line);
}

/* A header that cannot be added is left for the compiler to report. */
static void add_headers_of(Source *source, size_t index, HeaderFinder find, void *context) {
    Strings lines = strings_split(source->files.items[index].text, '\n');
    Path folder = path_parent(source->files.items[index].sandbox_path);
    for (size_t i = 0; i < lines.count && source->files.count < MAX_FILES; i++) {
        if (!strstr(lines.items[i], "include"))
            continue;
        Path header = included_by(lines.items[i]);
        if (!header.text[0] || header.text[0] == '/')
            continue;
        Path inside = path_normalise(path_join(folder.text, header.text).text);
        if (path_is_within(inside.text, SOURCE_ROOT) && !source_find(source, inside.text))
            find(context, source, index, header.text, inside.text);
    }
    strings_free(&lines);
}

void source_find_headers(Source *source, HeaderFinder find, void *context) {
    for (size_t i = 0; i < source->files.count; i++)
        add_headers_of(source, i, find, context);
}

typedef struct {
    Path folder;
    const char *bound; /* the folder in the sandbox that headers must stay within */
} Disk;

static void find_on_disk(void *context, Source *source, size_t index, const char *header,
                         const char *sandbox_path) {
    const Disk *disk = context;
    const char *includer = source->files.items[index].name;
    bool beside_main = index == 0 || !strchr(includer, '/');
    Path name =
        beside_main ? path_format("%s", header) : path_join(path_parent(includer).text, header);
    Error ignored;
    if (path_is_within(sandbox_path, disk->bound))
        add_file(source, path_join(disk->folder.text, name.text).text, name.text, sandbox_path,
                 &ignored);
}

void source_add_headers(Source *source, const char *path) {
    source_find_headers(source, find_on_disk, &(Disk){path_parent(path), SOURCE_ROOT});
}

void source_add_own_headers(Source *source, const char *path) {
    source_find_headers(source, find_on_disk, &(Disk){path_parent(path), SOURCE_FOLDER});
}

void source_cut(Source *source, size_t count) {
    for (; source->files.count > count; source->files.count--) {
        free(ARRAY_LAST(source->files).name);
        free(ARRAY_LAST(source->files).sandbox_path);
        free(ARRAY_LAST(source->files).text);
    }
}

void source_free(Source *source) {
    source_cut(source, 0);
    free(source->files.items);
    *source = (Source){0};
}

const SourceFile *source_find(const Source *source, const char *sandbox_path) {
    Path wanted = path_normalise(sandbox_inner_path(sandbox_path).text);
    for (size_t i = 0; i < source->files.count; i++)
        if (strcmp(source->files.items[i].sandbox_path, wanted.text) == 0)
            return &source->files.items[i];
    return NULL;
}

char *source_line(const SourceFile *file, unsigned line) {
    const char *start = file->text;
    for (unsigned i = 1; i < line; i++) {
        start = strchr(start, '\n');
        if (!start)
            return NULL;
        start++;
    }
    if (line == 0 || !*start)
        return NULL;
    return alloc_substring(start, strcspn(start, "\n"));
}
