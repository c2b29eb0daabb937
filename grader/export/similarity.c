/* Sources as JPlag and Dolos take them. Neither knows .cu, so each is written as plain C++, in
 * UTF-8, with the student's other files after it. JPlag skips a file that it cannot parse, so
 * qualifiers such as __global__ are blanked, and k<<<a, b>>>(x) becomes k(a, b)(x). */
#include <glib.h>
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
    g_autofree char *whole = alloc_substring(word, length);
    return g_strv_contains(words, whole);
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
        TokenKind kind;
        length = lexing_next_within(code, &kind); /* a macro may hold them too */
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
    for (char *open = strstr(code, "<<<"); open; open = strstr(open, "<<<")) {
        char *close = strstr(open, ">>>");
        if (!close)
            return;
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

/* Appends the files that were graded to `whole`; or, if a person has yet to choose, all that could
 * be. */
static bool load_answers(Source *whole, const json_t *hand_in, const char *blobs, Error *error) {
    const json_t *chosen = hand_in_files(hand_in);
    bool ok = true;
    EACH_JSON(files, json_object_get(hand_in, "candidates")) {
        if (!ok || (chosen && files != chosen))
            continue;
        Source source;
        ok = hand_in_load(&source, files, blobs, error);
        for (size_t i = 0; i < source.files.count; i++)
            ARRAY_PUSH(whole->files, source.files.items[i]);
        free(source.files.items);
    }
    return ok;
}

/* A group's members share one hand-in, which is added once. */
static bool add_students(Collection *collection, const Export *export, const Lab *lab,
                         Error *error) {
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    EACH_JSON(record, export->records) {
        json_t *hand_in = json_object_get(json_array_get(export->entries, record_index), "hand_in");
        if (!field_equals(record, "lab", lab->id) || !g_hash_table_add(seen, hand_in))
            continue;
        Source whole = {0};
        bool ok = load_answers(&whole, hand_in, export->class->store.blobs.text, error);
        if (ok && whole.files.count > 0)
            ok = add(collection, path_name(field_text(record, "folder")),
                     field_text(record, "name"), &whole, error);
        source_free(&whole);
        if (!ok)
            return false;
    }
    return true;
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
    text_format(summary, "%s: %zu sources, including the course's own solutions\n", lab->id,
                collection.count);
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
