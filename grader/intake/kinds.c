#include "intake/kinds.h"

#include <string.h>

#include "intake/source.h"
#include "intake/unpacker.h"

FileKind kind_of(const char *name) {
    static const char *const cuda[] = {".cu", ".cu.txt", ".cuda", NULL};
    static const char *const code[] = {".txt", ".c", ".cc",  ".cpp", ".cxx",
                                       ".cuh", ".h", ".hpp", NULL};
    static const char *const documents[] = {".pdf", ".doc", ".docx", ".odt", ".pages", NULL};
    if (string_has_any_suffix(name, cuda))
        return KIND_CUDA;
    if (string_has_any_suffix(name, code) || !strchr(path_name(name), '.'))
        return KIND_CODE;
    if (string_has_any_suffix(name, documents))
        return KIND_DOCUMENT;
    return unpacker_knows(name) ? KIND_ARCHIVE : KIND_OTHER;
}

size_t kind_size_limit(const char *name) {
    if (strcmp(path_name(name), GRADESCOPE_METADATA) == 0)
        return (size_t)512 << 20; /* it holds the results of every attempt */
    FileKind kind = kind_of(name);
    return kind == KIND_ARCHIVE || kind == KIND_DOCUMENT ? 64 << 20 : SOURCE_MAX_BYTES;
}

bool kind_is_handed_out(const char *path) {
    static const char *const names[] = {"handouts/", "compile_flags.txt", NULL};
    return string_has_any(path, names);
}

bool kind_is_junk(const char *path) {
    static const char *const names[] = {"__MACOSX", "CMakeFiles", "Thumbs.db", "desktop.ini"};
    for (const char *step = path; *step; step += *step == '/') {
        size_t length = strcspn(step, "/");
        if (*step == '.' && !(length == 2 && step[1] == '.'))
            return true;
        for (size_t i = 0; i < COUNT_OF(names); i++)
            if (length == strlen(names[i]) && text_starts_with(step, names[i]))
                return true;
        step += length;
    }
    return false;
}
