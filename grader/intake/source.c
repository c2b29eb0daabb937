#include "intake/source.h"

#include <stdlib.h>
#include <string.h>

#include "intake/encoding.h"

enum {
    MAX_FILES = 256
};

static bool add_file(Source *source, const char *path, const char *name, const char *sandbox_path,
                     Error *error) {
    Text saved = {0};
    char *text = NULL;
    if (file_read(path, SOURCE_MAX_BYTES, &saved, error)) {
        text = encoding_clean(text_string(&saved), saved.length);
        if (!text)
            SET_FIELD(error->message, "%s is not a text file; give the CUDA source itself", path);
    }
    if (text && source->files.count == 0)
        source->digest = digest_of(text_string(&saved), saved.length);
    if (text)
        ARRAY_PUSH(source->files,
                   (SourceFile){alloc_string(name), alloc_string(sandbox_path), text});
    text_free(&saved);
    return text != NULL;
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
static void add_headers_of(Source *source, size_t index, const char *folder) {
    SourceFile includer = source->files.items[index];
    Strings lines = strings_split(includer.text, '\n');
    for (size_t i = 0; i < lines.count && source->files.count < MAX_FILES; i++) {
        Path header = included_by(lines.items[i]);
        Path inside =
            path_normalise(path_join(path_parent(includer.sandbox_path).text, header.text).text);
        if (!header.text[0] || !path_is_within(inside.text, SOURCE_ROOT) ||
            source_find(source, inside.text))
            continue;
        bool beside_main = index == 0 || !strchr(includer.name, '/');
        Path name = beside_main ? header : path_join(path_parent(includer.name).text, header.text);
        Error ignored;
        add_file(source, path_join(folder, name.text).text, name.text, inside.text, &ignored);
    }
    strings_free(&lines);
}

void source_add_headers(Source *source, const char *path) {
    for (size_t i = 0; i < source->files.count; i++)
        add_headers_of(source, i, path_parent(path).text);
}

void source_free(Source *source) {
    for (size_t i = 0; i < source->files.count; i++) {
        free(source->files.items[i].name);
        free(source->files.items[i].sandbox_path);
        free(source->files.items[i].text);
    }
    free(source->files.items);
    *source = (Source){0};
}

const SourceFile *source_find(const Source *source, const char *sandbox_path) {
    Path wanted = path_normalise(sandbox_path);
    for (size_t i = 0; i < source->files.count; i++)
        if (strcmp(source->files.items[i].sandbox_path, wanted.text) == 0)
            return &source->files.items[i];
    return NULL;
}

char *source_line(const SourceFile *file, unsigned line) {
    const char *start = file->text;
    for (unsigned i = 1; i < line && start; i++) {
        start = strchr(start, '\n');
        start = start ? start + 1 : NULL;
    }
    return line > 0 && start && *start ? alloc_substring(start, strcspn(start, "\n")) : NULL;
}
