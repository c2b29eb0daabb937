#include "build/checks.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

#include "sandbox/task.h"
#include "system/process.h"

/* The library is named after its lab, so that an address leads to the lab's folder. */
#define LIBRARY_SUFFIX ".checks"

typedef struct {
    const Machine *machine;
    const char *folder;
    const char *const *argv; /* writes the file "output" */
} Compilation;

static bool compile(const void *context, Text *contents, Error *error) {
    const Compilation *compilation = context;
    return task_run_tool(&compilation->machine->sandbox, compilation->folder, compilation->argv,
                         NULL, error) &&
           file_read(path_join(compilation->folder, "output").text, SIZE_MAX, contents, error);
}

static bool copy_c_files(const char *from, const char *to, Digest *digest, Error *error) {
    Strings names = {0};
    bool ok = folder_list(from, &names, error);
    for (size_t i = 0; ok && i < names.count; i++) {
        const char *name = names.items[i];
        if (!lab_file_is_of_checks(name))
            continue;
        Text contents = {0};
        ok = file_read(path_join(from, name).text, SIZE_MAX, &contents, error) &&
             file_put(path_join(to, name).text, text_string(&contents), contents.length, error);
        digest_add_string(digest, name);
        digest_add(digest, text_string(&contents), contents.length);
        text_free(&contents);
    }
    strings_free(&names);
    return ok;
}

/* ---- Placing mistakes. */

static void locate(void *const *code, size_t count, Error *place) {
    Dl_info library = {0};
    size_t i = 0;
    while (i < count &&
           !(dladdr(code[i], &library) && string_has_suffix(library.dli_fname, LIBRARY_SUFFIX)))
        i++;
    if (i == count)
        return;
    char offset[32];
    SET_FIELD(offset, "%tx", (char *)code[i] - (char *)library.dli_fbase);
    Text answer = {0};
    Error ignored;
    process_capture((const char *[]){"addr2line", "--basenames", "--inlines", "-e",
                                     library.dli_fname, offset, NULL},
                    &answer, &ignored);
    /* Not a line of the C library's that was inlined, if there is one of check.c's. */
    const char *own = strstr(text_string(&answer), "check.c:"), *id = path_name(library.dli_fname);
    SET_FIELD(place->message, "labs/%.*s/check.c:%u: ", (int)(strlen(id) - strlen(LIBRARY_SUFFIX)),
              id, own ? MAX_OF(string_number_after(own, ":"), 1) : 1);
    text_free(&answer);
}

unsigned checks_line_of_part(const Lab *lab, const char *name) {
    Text source = {0};
    Error ignored;
    file_read(path_join(lab->folder.text, "check.c").text, SIZE_MAX, &source, &ignored);
    Strings lines = strings_split(text_string(&source), '\n');
    char *quoted = alloc_format("\"%s\"", name ? name : "\n");
    size_t found = 0;
    for (size_t i = 0; i < lines.count; i++)
        if (strstr(lines.items[i], quoted) && (!found || strstr(lines.items[i], ".name")))
            found = i + 1;
    found = found ? found : MAX_OF(lines.count, 1);
    free(quoted);
    strings_free(&lines);
    text_free(&source);
    return (unsigned)found;
}

static bool blame_part(const Lab *lab, const char *name, Error *error) {
    Error cause = *error;
    return error_set(error, "labs/%s/check.c:%u: %s", lab->id, checks_line_of_part(lab, name),
                     cause.message);
}

/* The compiler names the copy that it was given. */
static bool blame_compiled_file(const Lab *lab, Error *error) {
    Error cause = *error;
    const char *place = strstr(cause.message, ": ");
    if (!text_starts_with(cause.message, "cc failed") || !place)
        return false;
    place += text_starts_with(place, ": ./") ? strlen(": ./") : strlen(": ");
    Path file = path_format("%s/%.*s", lab->folder.text, (int)strcspn(place, ":"), place);
    return path_exists(file.text) && error_set(error, "labs/%s/%s", lab->id, place);
}

/* ---- Loading. */

static bool open_library(Checks *checks, const Lab *lab, const Text *object, Error *error) {
    Path library = path_format("%s/%s" LIBRARY_SUFFIX, checks->folder.text, lab->id);
    if (!file_put(library.text, object->data, object->length, error))
        return false;
    judge_locate_with(locate);
    char *culprit;
    checks->definition = judge_load_checks(library.text, &culprit, error);
    bool ok = checks->definition || blame_part(lab, culprit, error);
    free(culprit);
    return ok;
}

static bool load_definition(Checks *checks, const Machine *machine, const Lab *lab,
                            const char *folder, Error *error) {
    /* With the lines and the frames that `locate` reads. */
    Strings argv = strings_split("cc -std=c11 -O2 -fsigned-char -g1 -fno-optimize-sibling-calls "
                                 "-shared -fPIC -I. -Werror=implicit-function-declaration "
                                 "check.c -lm -o output",
                                 ' ');
    Path headers = path_join(machine->layout.root.text, "harness/include");
    Text object = {0};
    Path source = path_join(lab->folder.text, "check.c");
    bool ok = (path_exists(source.text) || error_set(error, "there is no %s", source.text)) &&
              copy_c_files(headers.text, folder, &checks->identity, error) &&
              copy_c_files(lab->folder.text, folder, &checks->identity, error) &&
              (cache_get(&machine->cache, &checks->identity, compile,
                         &(Compilation){machine, folder, strings_list(&argv)}, &object, error) ||
               blame_compiled_file(lab, error)) &&
              open_library(checks, lab, &object, error);
    text_free(&object);
    strings_free(&argv);
    return ok;
}

static bool compile_stubs(Checks *checks, const Machine *machine, const char *folder,
                          Error *error) {
    static const char *const argv[] = {"cc", "-O1", "-fPIC", "-c", "stubs.c", "-o", "output", NULL};
    char *stubs = judge_call_stubs(checks->definition);
    Digest key = machine->identity;
    digest_add_string(&key, stubs);
    bool ok = file_put(path_join(folder, "stubs.c").text, stubs, strlen(stubs), error) &&
              cache_get(&machine->cache, &key, compile, &(Compilation){machine, folder, argv},
                        &checks->stubs_object, error);
    free(stubs);
    return ok;
}

static bool part_matches(const LabPart *checked, const Part *part, size_t number, Error *error) {
    if (!checked)
        return !part || error_set(error, "`%s` is a part in lab.yaml only", part->name);
    if (!part)
        return error_set(error, "`%s` is a part in check.c only", checked->name);
    if (strcmp(checked->name, part->name) != 0)
        return error_set(error, "part %zu is `%s` in check.c, but `%s` in lab.yaml", number,
                         checked->name, part->name);
    return judge_part_is_timed(checked) == part->timed ||
           error_set(error, "`%s` is timed in %s only", part->name,
                     part->timed ? "lab.yaml" : "check.c");
}

static bool matches_lab(const LabDefinition *definition, const Lab *lab, Error *error) {
    unsigned line = 1;
    for (size_t i = 0; i < MAX_OF(lab->parts.count, definition->part_count); i++) {
        const LabPart *checked = i < definition->part_count ? &definition->parts[i] : NULL;
        const Part *part = i < lab->parts.count ? &lab->parts.items[i] : NULL;
        line = part ? part->line : line;
        Error cause;
        if (part_matches(checked, part, i + 1, &cause))
            continue;
        SET_FIELD(error->message, "%s (labs/%s/lab.yaml:%u)", cause.message, lab->id, line);
        return blame_part(lab, checked ? checked->name : NULL, error);
    }
    return true;
}

bool checks_load(Checks *checks, const Machine *machine, const Lab *lab, Error *error) {
    *checks = (Checks){.identity = machine->identity};
    for (size_t i = 0; i < lab->nvcc_flags.count; i++)
        digest_add_string(&checks->identity, lab->nvcc_flags.items[i]);
    if (!sandbox_make_folder(&machine->sandbox, &checks->folder, error))
        return false;
    Error cause;
    bool ok = load_definition(checks, machine, lab, checks->folder.text, &cause) &&
              matches_lab(checks->definition, lab, &cause) &&
              compile_stubs(checks, machine, checks->folder.text, &cause);
    if (!ok)
        return error_set(error, "the checks of %s do not load: %s", lab->id, cause.message);
    checks->prototypes = judge_prototypes(checks->definition);
    return true;
}

void checks_free(Checks *checks) {
    if (checks->folder.text[0])
        folder_remove(checks->folder.text);
    free(checks->prototypes);
    text_free(&checks->stubs_object);
}
