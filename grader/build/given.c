#include "build/given.h"

#include <string.h>

static bool is_code(const char *name) {
    static const char *const suffixes[] = {".h",   ".hh",  ".hpp", ".hxx", ".cuh", ".inc", ".inl",
                                           ".def", ".tcc", ".c",   ".cc",  ".cpp", ".cu",  NULL};
    return string_has_any_suffix(name, suffixes);
}

bool given_load(Source *given, const Lab *lab, Error *error) {
    *given = (Source){0};
    bool ok = true;
    for (size_t i = 0; ok && i < lab->files.count; i++) {
        const char *name = lab->files.items[i];
        if (!is_code(name) && !strings_contain(&lab->included, name))
            continue;
        Path path = path_join(lab->folder.text, name);
        Text saved = {0};
        ok = file_read(path.text, SIZE_MAX, &saved, error) &&
             (source_add(given, &saved, name, path_join(SOURCE_FOLDER, name).text) ||
              error_set(error, "%s is not a text file", path.text));
        if (ok)
            ARRAY_LAST(given->files).is_unit = strings_contain(&lab->sources, name);
        text_free(&saved);
    }
    return ok;
}

static void add_copy(Source *source, const SourceFile *file, const char *text) {
    SourceFile copy = *file;
    copy.name = alloc_string(file->name);
    copy.sandbox_path = alloc_string(file->sandbox_path);
    copy.text = alloc_string(text);
    ARRAY_PUSH(source->files, copy);
}

static const SourceFile *find_same_name(const Source *given, const SourceFile *file) {
    for (size_t i = 0; i < given->files.count; i++)
        if (strcmp(path_name(given->files.items[i].name), path_name(file->name)) == 0)
            return &given->files.items[i];
    return NULL;
}

const char *given_find_changed(const Source *given, const Source *answer) {
    for (size_t i = 1; i < answer->files.count; i++) {
        const SourceFile *ours = find_same_name(given, &answer->files.items[i]);
        if (ours && strcmp(ours->text, answer->files.items[i].text) != 0)
            return ours->name;
    }
    return NULL;
}

Source given_merge(const Source *given, const Source *answer) {
    Source merged = {.digest = answer->digest};
    add_copy(&merged, answer->files.items, answer->files.items[0].text);
    for (size_t i = 0; i < given->files.count; i++)
        add_copy(&merged, &given->files.items[i], given->files.items[i].text);
    for (size_t i = 1; i < answer->files.count; i++) {
        const SourceFile *file = &answer->files.items[i], *ours = find_same_name(given, file);
        if (source_find(given, file->sandbox_path) || (ours && file->is_unit))
            continue;
        /* A copy that the student keeps in another folder becomes the course's too. */
        add_copy(&merged, file, ours ? ours->text : file->text);
    }
    return merged;
}
