#include "course/lab_files.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "sandbox/sandbox.h"
#include "system/encoding.h"

enum {
    DEEPEST_FOLDER = 16 /* a symbolic link to a parent folder would otherwise never end */
};

static void add_once(Strings *names, const char *name) {
    if (!strings_contain(names, name))
        STRINGS_ADD(names, name);
}

/* A file, or all that lies in a folder. */
static void add_tree(Strings *names, const Lab *lab, const char *name, unsigned depth) {
    Path path = path_join(lab->folder.text, name);
    if (!path_is_folder(path.text)) {
        add_once(names, name);
        return;
    }
    Strings children = {0};
    Error ignored;
    folder_list(path.text, &children, &ignored);
    for (size_t i = 0; i < children.count && depth < DEEPEST_FOLDER; i++)
        add_tree(names, lab, path_join(name, children.items[i]).text, depth + 1);
    strings_free(&children);
}

/* Sets `name` to the path within the lab's folder, without "./" or a last slash. */
static bool can_be_given(const Lab *lab, const char *written, Path *name, Error *error) {
    Path whole = path_normalise(path_join("/lab", written).text);
    if (*written == '/' || !text_starts_with(whole.text, "/lab/"))
        return error_set(error, "`%s` is not a file or a folder within the lab's", written);
    *name = path_format("%s", whole.text + strlen("/lab/"));
    if (path_is_within(name->text, LAB_HIDDEN_FOLDER))
        return error_set(error, "students never get what is in " LAB_HIDDEN_FOLDER "/");
    const char *const own[] = {"lab.yaml",
                               "check.c",
                               LAB_REFERENCE_FILE,
                               LAB_RELEASE_FILE,
                               path_name(lab->skeleton.text),
                               "submission.cu"};
    for (size_t i = 0; i < COUNT_OF(own); i++)
        if (strcmp(name->text, own[i]) == 0)
            return error_set(error, "the grader has its own use for `%s`; leave it off the list",
                             own[i]);
    return path_exists(path_join(lab->folder.text, name->text).text) ||
           error_set(error, "there is no labs/%s/%s", lab->id, name->text);
}

static bool is_source(const char *name) {
    return string_has_any_suffix(name, (const char *[]){".cu", ".cpp", ".cc", ".c", NULL});
}

/* A source, or those in a folder. */
static bool add_sources(Lab *lab, const char *name, Error *error) {
    Strings names = {0};
    add_tree(&names, lab, name, 0);
    bool ok = true, has_any = false;
    for (size_t i = 0; ok && i < names.count; i++) {
        if (!is_source(names.items[i]))
            continue;
        has_any = true;
        add_once(&lab->sources, names.items[i]);
        ok = sandbox_path_is_plain(names.items[i]) ||
             error_set(error, "nvcc cannot be given the name `%s`; use no spaces or punctuation",
                       names.items[i]);
    }
    strings_free(&names);
    return ok && (has_any || error_set(error,
                                       "`%s` is not a .cu, .cpp, .cc or .c file, nor a folder with "
                                       "one; list it under `files`",
                                       name));
}

static void read_list(YamlReader *reader, const yaml_node_t *list, Lab *lab, bool is_compiled) {
    for (size_t i = 0; i < reader_length(reader, list); i++) {
        const yaml_node_t *item = reader_item(reader, list, i);
        Path name;
        Error error;
        if (!can_be_given(lab, reader_string(reader, item), &name, &error) ||
            (is_compiled && !add_sources(lab, name.text, &error))) {
            reader_fail(reader, item, "%s", error.message);
            return;
        }
        add_tree(&lab->files, lab, name.text, 0);
    }
}

/* Adds the lab's headers that a file includes in quotes, and the headers that those include. */
static void add_included(Lab *lab, const char *includer) {
    Text saved = {0};
    Error ignored;
    file_read(path_join(lab->folder.text, includer).text, SIZE_MAX, &saved, &ignored);
    char *text = encoding_clean(text_string(&saved), saved.length);
    Strings lines = strings_split(text ? text : "", '\n');
    for (size_t i = 0; i < lines.count; i++) {
        char header[256];
        Path name;
        if (sscanf(lines.items[i], " # include \"%255[^\"]", header) != 1)
            continue;
        int folder_length = (int)(path_name(includer) - includer);
        Path beside = path_format("%.*s%s", folder_length, includer, header);
        if (!can_be_given(lab, beside.text, &name, &ignored) ||
            strings_contain(&lab->included, name.text))
            continue;
        STRINGS_ADD(&lab->included, name.text);
        add_once(&lab->files, name.text);
        add_included(lab, name.text);
    }
    strings_free(&lines);
    free(text);
    text_free(&saved);
}

void lab_files_read(YamlReader *reader, const yaml_node_t *root, Lab *lab) {
    read_list(reader, reader_optional(reader, root, "files"), lab, false);
    read_list(reader, reader_optional(reader, root, "sources"), lab, true);
    add_included(lab, path_name(lab->skeleton.text));
    for (size_t i = 0; i < lab->sources.count; i++)
        add_included(lab, lab->sources.items[i]);
}

void lab_files_digest(const Lab *lab, Digest *digest) {
    Strings names = {0};
    strings_add_list(&names, strings_list(&lab->files));
    if (path_exists(path_join(lab->folder.text, LAB_HIDDEN_CASES).text))
        add_tree(&names, lab, LAB_HIDDEN_FOLDER, 0);
    for (size_t i = 0; i < names.count; i++) {
        digest_add_string(digest, names.items[i]);
        digest_add_string(digest, strings_contain(&lab->sources, names.items[i]) ? "compiled" : "");
        file_add_to_digest(digest, path_join(lab->folder.text, names.items[i]).text);
    }
    strings_free(&names);
}
