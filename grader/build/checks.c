#include "build/checks.h"

#include <stdlib.h>
#include <string.h>

#include "sandbox/task.h"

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
        if (strcmp(name, "check.c") != 0 && !string_has_suffix(name, ".h"))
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

static bool load_definition(Checks *checks, const Machine *machine, const Lab *lab,
                            const char *folder, Error *error) {
    static const char *const argv[] = {"cc",
                                       "-std=c11",
                                       "-O2",
                                       "-shared",
                                       "-fPIC",
                                       "-I.",
                                       "-Werror=implicit-function-declaration",
                                       "check.c",
                                       "-lm",
                                       "-o",
                                       "output",
                                       NULL};
    Path headers = path_join(machine->layout.root.text, "harness/include");
    Path library = path_join(folder, "check.so");
    Text object = {0};
    if (copy_c_files(headers.text, folder, &checks->identity, error) &&
        copy_c_files(lab->folder.text, folder, &checks->identity, error) &&
        cache_get(&machine->cache, &checks->identity, compile,
                  &(Compilation){machine, folder, argv}, &object, error) &&
        file_put(library.text, object.data, object.length, error))
        checks->definition = judge_load_checks(library.text, error);
    text_free(&object);
    return checks->definition != NULL;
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

static bool matches_lab(const LabDefinition *definition, const Lab *lab, Error *error) {
    if (definition->part_count != lab->parts.count)
        return error_set(error, "check.c has %zu parts, but lab.yaml has %zu",
                         definition->part_count, lab->parts.count);
    for (size_t i = 0; i < lab->parts.count; i++) {
        const LabPart *checked = &definition->parts[i];
        const Part *part = &lab->parts.items[i];
        if (strcmp(checked->name, part->name) != 0)
            return error_set(error, "part %zu is `%s` in check.c, but `%s` in lab.yaml", i + 1,
                             checked->name, part->name);
        if (judge_part_is_timed(checked) != part->timed)
            return error_set(error, "`%s` is timed in %s only", part->name,
                             part->timed ? "lab.yaml" : "check.c");
    }
    return true;
}

bool checks_load(Checks *checks, const Machine *machine, const Lab *lab, Error *error) {
    *checks = (Checks){.identity = machine->identity};
    for (size_t i = 0; i < lab->nvcc_flags.count; i++)
        digest_add_string(&checks->identity, lab->nvcc_flags.items[i]);
    Path folder;
    if (!sandbox_make_folder(&machine->sandbox, &folder, error))
        return false;
    Error cause;
    bool ok = load_definition(checks, machine, lab, folder.text, &cause) &&
              matches_lab(checks->definition, lab, &cause) &&
              compile_stubs(checks, machine, folder.text, &cause);
    folder_remove(folder.text);
    if (!ok)
        return error_set(error, "the checks of %s do not load: %s", lab->id, cause.message);
    checks->prototypes = judge_prototypes(checks->definition);
    return true;
}

void checks_free(Checks *checks) {
    free(checks->prototypes);
    text_free(&checks->stubs_object);
}
