/* Sources as JPlag and Dolos take them. Neither knows .cu, so each is written as plain C++, in
 * UTF-8, with the student's other files after it. */
#include <stdlib.h>
#include <string.h>

#include "export/filling.h"
#include "intake/hand_in.h"
#include "intake/lexing.h"
#include "system/fields.h"

typedef struct {
    Path folder;
    Text info; /* Dolos's info.csv */
    size_t count;
} Collection;

static bool is_one_of(const char *word, size_t length, const char *const *words) {
    for (; *words; words++)
        if (strlen(*words) == length && text_starts_with(word, *words))
            return true;
    return false;
}

/* The length of the parentheses that follow, with the space before them; 0 if there are none. */
static size_t arguments_length(const char *code) {
    const char *next = code + strspn(code, " \t\n");
    for (int depth = 0; *next == '(' || depth > 0;) {
        TokenKind kind;
        depth += (*next == '(') - (*next == ')');
        next += lexing_next(next, &kind);
        if (kind == TOKEN_END)
            break;
        if (depth == 0)
            return (size_t)(next - code);
    }
    return 0;
}

static void blank_qualifiers(char *code) {
    static const char *const plain[] = {"__global__",        "__device__",
                                        "__host__",          "__shared__",
                                        "__constant__",      "__managed__",
                                        "__restrict__",      "__restrict",
                                        "__forceinline__",   "__noinline__",
                                        "__inline__",        "__inline_hint__",
                                        "__grid_constant__", NULL};
    static const char *const with_arguments[] = {
        "__align__",   "__builtin_align__", "__launch_bounds__", "__cluster_dims__",
        "__maxnreg__", "__block_size__",    "__attribute__",     NULL};
    for (size_t length; *code; code += length) {
        TokenKind kind = TOKEN_MARK; /* a macro may hold them too, so a directive is read into */
        length = *code == '#' ? 1 : lexing_next(code, &kind);
        if (kind == TOKEN_WORD && is_one_of(code, length, with_arguments))
            length += arguments_length(code + length);
        else if (kind != TOKEN_WORD || !is_one_of(code, length, plain))
            continue;
        for (size_t i = 0; i < length; i++)
            if (code[i] != '\n' && code[i] != '\\')
                code[i] = ' ';
    }
}

/* Their C++ parsers stop at CUDA's own syntax. Lines and columns stay where they were. */
static void make_plain(char *code) {
    blank_qualifiers(code);
    char *open = strstr(code, "<<<"), *close;
    for (; open && (close = strstr(open, ">>>")); open = strstr(close, "<<<")) {
        memset(open, ' ', strlen("<<<"));
        memset(close, ' ', strlen(">>>"));
        *open = '(';
        *close = ')';
    }
}

static bool write_source(const Collection *collection, const char *name, const Source *source,
                         Error *error) {
    Text whole = {0};
    for (size_t i = 0; i < source->files.count; i++)
        text_format(&whole, "%s%s", i > 0 ? "\n" : "", source->files.items[i].text);
    if (whole.data)
        make_plain(whole.data);
    bool ok = file_refresh(path_join(collection->folder.text, name).text, text_string(&whole),
                           whole.length, error);
    text_free(&whole);
    return ok;
}

static bool add(Collection *collection, const char *folder, const char *name, const Source *source,
                Error *error) {
    Path path = path_format("submissions/%s/answer.cpp", folder);
    char *inert = sheet_disarm(name);
    sheet_append_cell(&collection->info, path.text);
    text_format(&collection->info, ",");
    sheet_append_cell(&collection->info, inert);
    text_format(&collection->info, "\n");
    free(inert);
    collection->count++;
    return write_source(collection, path.text, source, error);
}

/* A group's one hand-in is there once. With no choice made, each candidate is there. */
static bool add_students(Collection *collection, const Export *export, const Lab *lab,
                         Error *error) {
    json_t *seen = json_object();
    bool ok = true;
    EACH_JSON(record, export->records) {
        const json_t *hand_in =
            json_object_get(json_array_get(export->entries, record_index), "hand_in");
        Path key = path_format("%p", (const void *)hand_in);
        if (!field_equals(record, "lab", lab->id) || json_object_get(seen, key.text))
            continue;
        json_object_set_new(seen, key.text, json_true());
        const json_t *chosen = hand_in_files(hand_in);
        Source whole = {0};
        EACH_JSON(files, json_object_get(hand_in, "candidates")) {
            Source source = {0};
            ok = ok && ((chosen && files != chosen) ||
                        hand_in_load(&source, files, export->class->store.blobs.text, error));
            for (size_t i = 0; i < source.files.count; i++)
                ARRAY_PUSH(whole.files, source.files.items[i]);
            free(source.files.items);
        }
        ok = ok &&
             (whole.files.count == 0 || add(collection, path_name(field_text(record, "folder")),
                                            field_text(record, "name"), &whole, error));
        source_free(&whole);
    }
    json_decref(seen);
    return ok;
}

static bool add_course_files(Collection *collection, const Lab *lab, Error *error) {
    Source source;
    bool ok = source_load(&source, lab->skeleton.text, lab->id, error) &&
              write_source(collection, "base/skeleton.cpp", &source, error);
    source_free(&source);
    Path solutions = path_parent(lab->solution.text);
    Strings names = {0};
    ok = ok && (lab_is_without_solution(lab) || folder_list(solutions.text, &names, error));
    for (size_t i = 0; ok && i < names.count; i++) {
        if (!string_has_suffix(names.items[i], ".cu"))
            continue;
        Path name = path_format("course-%s", names.items[i]);
        name.text[strlen(name.text) - strlen(".cu")] = '\0';
        ok = source_load(&source, path_join(solutions.text, names.items[i]).text, name.text,
                         error) &&
             add(collection, name.text, name.text, &source, error);
        source_free(&source);
    }
    strings_free(&names);
    return ok;
}

static bool add_lab(const Export *export, const Lab *lab, Text *summary, Error *error) {
    Collection collection = {path_join(export->out, lab->id)};
    if (path_exists(collection.folder.text))
        return error_set(error, "%s exists; remove it, or give --out another folder",
                         collection.folder.text);
    text_format(&collection.info, "filename,full_name\n");
    bool ok = add_students(&collection, export, lab, error) &&
              add_course_files(&collection, lab, error) &&
              file_refresh(path_join(collection.folder.text, "info.csv").text, collection.info.data,
                           collection.info.length, error);
    text_free(&collection.info);
    text_format(summary, "%s: %zu sources, ours among them\n", lab->id, collection.count);
    return ok;
}

bool export_similarity(const Export *export, Text *summary, Error *error) {
    const Course *course = export->class->course;
    for (size_t i = 0; i < course->labs.count; i++)
        if (filling_wants(export, &course->labs.items[i]) &&
            !add_lab(export, &course->labs.items[i], summary, error))
            return false;
    text_format(summary, "In a lab's folder, run one of:\n"
                         "  java -jar jplag.jar -l cpp --base-code base submissions\n"
                         "  dolos run -l cpp --ignore base/skeleton.cpp info.csv\n");
    return true;
}
