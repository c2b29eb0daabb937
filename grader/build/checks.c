/* A lab's check.c is compiled to a shared library, and loaded into the grader itself, where it says
 * what the parts are. From that description come two things that each submission is built with: the
 * prototypes of the parts, and the stubs through which the runner calls them. The library and the
 * stubs are both cached, under a digest of all that goes into them.
 *
 * A failure here is the author's, so each error is given a line of check.c or of lab.yaml. */
#include "build/checks.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "build/agreement.h"
#include "build/given.h"
#include "course/nvcc_flags.h"
#include "sandbox/task.h"
#include "system/process.h"

/* The library is named after its lab, so that an address leads to the lab's folder. */
#define LIBRARY_SUFFIX ".checks"

typedef struct {
    const Machine *machine;
    const Lab *lab;
    const char *folder;
} Compilation;

/* ---- The files that the compiler is given. */

static bool put_file(const char *folder, const char *name, const char *text, size_t size,
                     Digest *digest, Error *error) {
    Path path = path_join(folder, name);
    digest_add_string(digest, name);
    digest_add(digest, text, size);
    /* Whoever the sandbox runs as must be able to look inside. */
    mode_t mask = umask(022);
    bool ok = folder_make(path_parent(path.text).text, error);
    umask(mask);
    return ok && file_put(path.text, text, size, error);
}

static bool copy_file(const char *from, const char *name, const char *to, Digest *digest,
                      Error *error) {
    Text contents = {0};
    bool ok = file_read(path_join(from, name).text, SIZE_MAX, &contents, error) &&
              put_file(to, name, text_string(&contents), contents.length, digest, error);
    text_free(&contents);
    return ok;
}

static bool copy_c_files(const char *from, const char *to, Digest *digest, Error *error) {
    Strings names = {0};
    bool ok = folder_list(from, &names, error);
    for (size_t i = 0; ok && i < names.count; i++)
        ok = !lab_file_is_of_checks(names.items[i]) ||
             copy_file(from, names.items[i], to, digest, error);
    strings_free(&names);
    return ok;
}

static bool lab_has(const Lab *lab, const char *name) {
    return path_exists(path_join(lab->folder.text, name).text);
}

static bool lay_out(Checks *checks, const Machine *machine, Error *error) {
    const Lab *lab = checks->lab;
    const char *folder = checks->folder.text;
    Path headers = path_join(machine->layout.root.text, "harness/include");
    bool ok =
        (lab_has(lab, "check.c") || error_set(error, "there is no %s/check.c", lab->folder.text)) &&
        given_load(&checks->given, lab, error) &&
        copy_c_files(headers.text, folder, &checks->identity, error) &&
        copy_c_files(lab->folder.text, folder, &checks->identity, error) &&
        (!lab_has(lab, LAB_HIDDEN_CASES) ||
         copy_file(lab->folder.text, LAB_HIDDEN_CASES, folder, &checks->identity, error));
    for (size_t i = 0; ok && i < checks->given.files.count; i++) {
        const SourceFile *file = &checks->given.files.items[i];
        digest_add_string(&checks->identity, file->is_unit ? "compiled" : "");
        ok = put_file(folder, file->name, file->text, strlen(file->text), &checks->identity, error);
    }
    return ok;
}

/* ---- Placing mistakes. */

/* "check.c:12", if the address lies in a line of the lab's own, and not of a library's. */
static bool find_own_line(const Dl_info *library, const void *code, Path *place) {
    static const char *const files[] = {"check.c:", LAB_REFERENCE_FILE ":"};
    char offset[32];
    SET_FIELD(offset, "%tx", (const char *)code - (const char *)library->dli_fbase);
    Text answer = {0};
    Error ignored;
    process_capture((const char *[]){"addr2line", "--basenames", "--inlines", "-e",
                                     library->dli_fname, offset, NULL},
                    &answer, &ignored);
    const char *own = NULL;
    for (size_t i = 0; i < COUNT_OF(files) && !own; i++) {
        own = strstr(text_string(&answer), files[i]);
        if (own)
            *place = path_format("%s%u", files[i], MAX_OF(string_number_after(own, ":"), 1));
    }
    text_free(&answer);
    return own != NULL;
}

static void locate(void *const *code, size_t count, Error *place) {
    Path line = {"check.c:1"};
    bool is_found = false;
    for (size_t i = 0; i < count && !is_found; i++) {
        Dl_info library;
        if (!dladdr(code[i], &library) || !string_has_suffix(library.dli_fname, LIBRARY_SUFFIX))
            continue;
        is_found = find_own_line(&library, code[i], &line);
        const char *id = path_name(library.dli_fname);
        SET_FIELD(place->message, "labs/%.*s/%s: ", (int)(strlen(id) - strlen(LIBRARY_SUFFIX)), id,
                  line.text);
    }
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
    if (!found)
        found = MAX_OF(lines.count, 1);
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

/* Rewrites a compiler's error, which names a copy of the lab's file or a part's stub, so that it
 * names the lab's own line. Always false. */
static bool blame_compiled_file(const Lab *lab, Error *error) {
    Error cause = *error;
    const char *place = strstr(cause.message, ": ");
    if (!strstr(cause.message, " failed with status ") || !place)
        return false;
    place += text_starts_with(place, ": ./") ? strlen(": ./") : strlen(": ");
    Path file = path_format("%.*s", (int)strcspn(place, ":"), place);
    const char *said = strstr(place, "error: ");
    if (text_starts_with(place, JUDGE_STUB_FILE) && said) {
        const char *part = file.text + strlen(JUDGE_STUB_FILE);
        SET_FIELD(error->message,
                  "the `declaration`, `header` or `calls` of `%s` does not fit its arguments: %s",
                  part, said + strlen("error: "));
        return blame_part(lab, part, error);
    }
    return lab_has(lab, file.text) && error_set(error, "labs/%s/%s", lab->id, place);
}

/* C only warns when it drops what is written past an array's end, and the warning has no name by
 * which to make it an error. */
static bool refuse_excess(const Lab *lab, const char *log, Error *error) {
    const char *found = strstr(log, ": warning: excess elements in");
    if (!found)
        return true;
    const char *line = found;
    while (line > log && line[-1] != '\n')
        line--;
    return error_set(
        error,
        "labs/%s/%.*s: this is past the end of its list, and would be dropped; a part may have %d "
        "cases, %d timed cases, %d axes and %d arguments, and a struct %d fields",
        lab->id, (int)(found - line), line, LAB_MAX_CASES, LAB_MAX_TIMED_CASES, LAB_MAX_AXES,
        LAB_MAX_ARGUMENTS, LAB_MAX_FIELDS);
}

/* ---- Compiling. */

/* It frees `argv`. */
static bool run_compiler(const Compilation *compilation, Strings *argv, Error *error) {
    Text log = {0};
    bool ok = (task_run_tool(&compilation->machine->sandbox, compilation->folder,
                             strings_list(argv), &log, error) ||
               blame_compiled_file(compilation->lab, error)) &&
              refuse_excess(compilation->lab, text_string(&log), error);
    text_free(&log);
    strings_free(argv);
    return ok;
}

/* Through nvcc, which hands the file to gcc with the toolkit's headers in reach. */
static bool compile_file(const Compilation *compilation, const char *name, const char *options,
                         const char *object, Error *error) {
    NvccFlags flags;
    size_t unused;
    nvcc_flags_read(&flags, strings_list(&compilation->lab->nvcc_flags), ".", &unused, error);
    Strings argv = {0};
    STRINGS_ADD(&argv, "nvcc", "-I.", "-Xcompiler", "-fPIC,-fsigned-char,-ftrack-macro-expansion=0",
                "-Xcompiler", options, "-c", name, "-o", object);
    /* A header that the lab gives its students may need the lab's -I and -D here too. */
    for (size_t i = 0; i < flags.passed.count && compilation->lab->files.count > 0; i++) {
        const char *flag = flags.passed.items[i];
        if (text_starts_with(flag, "-I") || (text_starts_with(flag, "-D") && flag[2]))
            STRINGS_ADD(&argv, flag);
    }
    nvcc_flags_free(&flags);
    return run_compiler(compilation, &argv, error);
}

/* With the lines and the frames that `locate` reads. */
#define FOR_CHECKS "-O2,-g1,-fno-optimize-sibling-calls"

static bool compile_checks(const void *context, Text *library, Error *error) {
    static const char for_c[] = FOR_CHECKS ",-std=c11,-Werror=implicit-function-declaration";
    static const struct {
        const char *name, *options, *object;
    } files[] = {{"check.c", for_c, "check.o"},
                 {LAB_HIDDEN_CASES, for_c, "hidden.o"},
                 {LAB_REFERENCE_FILE, FOR_CHECKS ",-std=c++17", "reference.o"}};
    const Compilation *compilation = context;
    Strings link = {0};
    STRINGS_ADD(&link, lab_has(compilation->lab, LAB_REFERENCE_FILE) ? "g++" : "cc", "-shared",
                "-o", "checks.so");
    bool ok = true;
    for (size_t i = 0; ok && i < COUNT_OF(files); i++) {
        if (!lab_has(compilation->lab, files[i].name))
            continue;
        ok = compile_file(compilation, files[i].name, files[i].options, files[i].object, error);
        STRINGS_ADD(&link, files[i].object);
    }
    /* With -Bsymbolic, check.c's own `reference` is used even if a library of the grader's has a
     * function of that name. */
    STRINGS_ADD(&link, "-lm", "-Wl,-Bsymbolic");
    ok = ok && run_compiler(compilation, &link, error) &&
         file_read(path_join(compilation->folder, "checks.so").text, SIZE_MAX, library, error);
    strings_free(&link);
    return ok;
}

/* A flag that nvcc or a tool of its own refuses would otherwise look like each student's mistake.
 */
static bool try_flags(const Compilation *compilation, Error *error) {
    const Lab *lab = compilation->lab;
    NvccFlags flags;
    size_t unused;
    nvcc_flags_read(&flags, strings_list(&lab->nvcc_flags), ".", &unused, error);
    /* --expt-relaxed-constexpr is known to work, so alone it needs no trial. */
    size_t known_flags = flags.relaxes_constexpr ? 1 : 0;
    bool needs_trial = flags.architecture != 0 || flags.passed.count != known_flags;
    Strings argv = {0};
    STRINGS_ADD(&argv, "nvcc", "flags.cu", "-o", "flags");
    strings_take(&argv, alloc_format("-arch=sm_%u%s",
                                     MAX_OF(flags.architecture, (unsigned)OLDEST_ARCHITECTURE),
                                     flags.is_specific ? "a" : ""));
    strings_add_list(&argv, strings_list(&flags.passed));
    static const char program[] = "int main() { return 0; }\n";
    Error cause;
    Path file = path_join(compilation->folder, "flags.cu");
    bool ok = !needs_trial || (file_put(file.text, program, strlen(program), &cause) &&
                               task_run_tool(&compilation->machine->sandbox, compilation->folder,
                                             strings_list(&argv), NULL, &cause));
    if (!ok)
        SET_FIELD(
            error->message,
            "labs/%s/lab.yaml:%u: not even an empty program builds with these `nvcc_flags`: %s",
            lab->id, lab->flags_line, cause.message);
    strings_free(&argv);
    nvcc_flags_free(&flags);
    return ok;
}

static bool compile_stubs(const void *context, Text *object, Error *error) {
    const Compilation *compilation = context;
    return try_flags(compilation, error) &&
           compile_file(compilation, "calls.cpp", "-O1,-std=c++17", "calls.o", error) &&
           file_read(path_join(compilation->folder, "calls.o").text, SIZE_MAX, object, error);
}

/* ---- Loading. */

static bool load_definition(Checks *checks, const Compilation *compilation, Error *error) {
    const Lab *lab = checks->lab;
    Path library = path_format("%s/%s" LIBRARY_SUFFIX, checks->folder.text, lab->id);
    Text object = {0};
    bool ok = cache_get(&compilation->machine->cache, &checks->identity, compile_checks,
                        compilation, &object, error) &&
              file_put(library.text, object.data, object.length, error);
    text_free(&object);
    if (!ok)
        return false;
    judge_locate_with(locate);
    char *culprit;
    checks->definition = judge_load_checks(library.text, checks->home, &culprit, error);
    ok = checks->definition || blame_part(lab, culprit, error);
    free(culprit);
    return ok;
}

static bool load_stubs(Checks *checks, const Compilation *compilation, Error *error) {
    const Lab *lab = checks->lab;
    char *stubs = judge_call_stubs(checks->definition);
    /* An edit to check.c seldom changes the stubs, unless it is to a header that they include. */
    bool has_header = strstr(stubs, "#include \"") != NULL;
    Digest key = has_header ? checks->identity : compilation->machine->identity;
    for (size_t i = 0; i < lab->nvcc_flags.count; i++)
        digest_add_string(&key, lab->nvcc_flags.items[i]);
    bool ok = put_file(checks->folder.text, "calls.cpp", stubs, strlen(stubs), &key, error) &&
              cache_get(&compilation->machine->cache, &key, compile_stubs, compilation,
                        &checks->stubs_object, error);
    free(stubs);
    return ok;
}

static bool agrees_with_lab(const Checks *checks, Error *error) {
    const char *culprit;
    return agreement_check(checks->definition, checks->lab, &culprit, error) ||
           blame_part(checks->lab, culprit, error);
}

bool checks_load(Checks *checks, const Machine *machine, const Lab *lab, Error *error) {
    LabHome home = {lab->folder.text, strings_list(&lab->files)};
    *checks =
        (Checks){.lab = lab, .home = alloc_copy(&home, sizeof home), .identity = machine->identity};
    for (size_t i = 0; i < lab->nvcc_flags.count; i++)
        digest_add_string(&checks->identity, lab->nvcc_flags.items[i]);
    if (!sandbox_make_folder(&machine->sandbox, &checks->folder, error))
        return false;
    Compilation compilation = {machine, lab, checks->folder.text};
    Error cause;
    bool ok = lay_out(checks, machine, &cause) && load_definition(checks, &compilation, &cause) &&
              agrees_with_lab(checks, &cause) && load_stubs(checks, &compilation, &cause);
    if (!ok)
        return error_set(error, "the checks of %s do not load: %s", lab->id, cause.message);
    /* Data files change nothing that was compiled above, but they do change par and which mutants
     * are caught, and those are cached under this identity too. */
    if (lab->files.count > 0 || lab_has(lab, LAB_HIDDEN_CASES))
        digest_add_string(&checks->identity, lab->version.hex);
    checks->prototypes = judge_prototypes(checks->definition);
    return true;
}

bool checks_have_program(const Checks *checks) {
    for (size_t i = 0; checks && i < checks->definition->part_count; i++)
        if (checks->definition->parts[i].is_program)
            return true;
    return false;
}

void checks_free(Checks *checks) {
    if (checks->folder.text[0])
        folder_remove(checks->folder.text);
    judge_free_checks(checks->definition);
    free(checks->home);
    source_free(&checks->given);
    free(checks->prototypes);
    text_free(&checks->stubs_object);
}
