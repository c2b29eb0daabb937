#include "course/nvcc_flags.h"

#include <glib.h>
#include <stdlib.h>
#include <string.h>

#include "system/files.h"

typedef enum {
    FLAG_PLAIN, /* it is passed on, and nvcc says whether it knows it */
    FLAG_WITH_VALUE,
    FLAG_ARCHITECTURE,
    FLAG_CODE,
    FLAG_RELOCATABLE,
    FLAG_STANDARD,
    FLAG_OPTIMISATION,
    FLAG_RELAXED,
    FLAG_INCLUDE,
    FLAG_LIBRARY,
    FLAG_LIBRARY_FOLDER,
    FLAG_LANGUAGE,
    FLAG_CHOICE_OF_COMPILER,
    FLAG_HOST_COMPILER,
    FLAG_HOST_LINKER,
    FLAG_REFUSED,
} FlagKind;

/* Each name has a space on both sides. */
static const struct {
    FlagKind kind;
    const char *names, *why_not;
} rows[] = {
    {FLAG_ARCHITECTURE, " -arch --gpu-architecture -gencode --generate-code "},
    {FLAG_CODE, " -code --gpu-code "},
    {FLAG_RELOCATABLE, " -rdc --relocatable-device-code "},
    {FLAG_STANDARD, " -std --std "},
    {FLAG_OPTIMISATION, " -O --optimize "},
    {FLAG_RELAXED, " -expt-relaxed-constexpr --expt-relaxed-constexpr "},
    {FLAG_INCLUDE, " -I --include-path "},
    {FLAG_LIBRARY, " -l --library "},
    {FLAG_HOST_COMPILER, " -Xcompiler --compiler-options "},
    {FLAG_HOST_LINKER, " -Xlinker --linker-options "},
    {FLAG_WITH_VALUE, " -Xptxas --ptxas-options -Xcudafe -Xcicc -Xnvlink --nvlink-options "},
    {FLAG_REFUSED,
     " -o --output-file -odir --output-directory -E --preprocess -M -MM -ptx --ptx -cubin --cubin "
     "-fatbin --fatbin -cuda --cuda -dlink --device-link -lib --lib -shared --shared -run --run "
     "-dryrun --dryrun -keep-dir --keep-dir -optf --options-file -h --help -V --version ",
     "the grader decides what nvcc reads and makes"},
    {FLAG_CHOICE_OF_COMPILER, " -ccbin --compiler-bindir "},
    {FLAG_LIBRARY_FOLDER, " -L --library-path "},
    {FLAG_LANGUAGE, " -x --x "},
    {FLAG_REFUSED, " -dlto --dlink-time-opt -lto --lto ",
     "the virtual GPU runs PTX, which this replaces"},
};

static const char *const linked_libraries[] = {"m", "pthread", "dl", "rt", "stdc++", "gomp", NULL};
/* The back end supplies these. */
static const char *const runtime_libraries[] = {"cudart",   "cudart_static", "cudadevrt", "cublas",
                                                "cublasLt", "curand",        NULL};

typedef struct {
    FlagKind kind;
    const char *why_not;
    const char *value; /* null if it is the next flag */
} Flag;

static bool find_row(Flag *flag, const char *name, size_t length) {
    Path wanted = path_format(" %.*s ", (int)length, name);
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        if (strstr(rows[i].names, wanted.text)) {
            *flag = (Flag){rows[i].kind, rows[i].why_not};
            return true;
        }
    }
    return false;
}

static Flag classify(const char *text) {
    Flag flag = {FLAG_PLAIN};
    size_t length = strcspn(text, "=");
    if (find_row(&flag, text, length)) {
        flag.value = text[length] ? text + length + 1 : NULL;
        return flag;
    }
    /* -O, -I, -L and -l may have their value joined on, as in -lm. But -lineinfo is not a library.
     */
    bool is_joined = strlen(text) > 2 && text[0] == '-' && strchr("OILl", text[1]) &&
                     strcmp(text, "-lineinfo") != 0 && strcmp(text, "-link") != 0 &&
                     !text_starts_with(text, "-Ofc");
    if (is_joined && find_row(&flag, text, 2))
        flag.value = text + 2;
    return flag;
}

/* Of several, the lowest counts, since the code must then suit it. */
static bool read_architecture(NvccFlags *flags, const char *value, Error *error) {
    if (g_strv_contains((const char *[]){"native", "all", "all-major", NULL}, value))
        return true;
    const char *number = strchr(value, '_');
    char *end = NULL;
    unsigned long architecture = number ? strtoul(number + 1, &end, 10) : 0;
    if (architecture == 0)
        return error_set(error, "`%s` is not an architecture such as sm_80", value);
    if (flags->architecture == 0 || architecture < flags->architecture) {
        flags->architecture = (unsigned)architecture;
        flags->is_specific = *end == 'a';
    }
    return flags->architecture <= NEWEST_ARCHITECTURE ||
           error_set(error, "every answer runs on the virtual GPU, which has nothing after sm_%d",
                     NEWEST_ARCHITECTURE);
}

static bool read_libraries(NvccFlags *flags, const Strings *names, Error *error) {
    for (size_t i = 0; i < names->count; i++) {
        const char *name = names->items[i];
        if (g_strv_contains(runtime_libraries, name))
            continue;
        if (!g_strv_contains(linked_libraries, name))
            return error_set(error, "the virtual GPU has no library `%s`", name);
        strings_take(&flags->passed, alloc_format("-l%s", name));
        strings_take(&flags->for_host_linker, alloc_format("-l%s", name));
    }
    return true;
}

/* `values` is the flag's value, split at commas. */
static bool read_flag(NvccFlags *flags, Flag flag, const Strings *values, const char *folder,
                      Error *error) {
    switch (flag.kind) {
    case FLAG_ARCHITECTURE:
        return read_architecture(flags, flag.value, error);
    case FLAG_LIBRARY:
        return read_libraries(flags, values, error);
    case FLAG_RELOCATABLE:
        flags->is_relocatable = strcmp(flag.value, "true") == 0;
        return flags->is_relocatable || strcmp(flag.value, "false") == 0 ||
               error_set(error, "it is true or false");
    case FLAG_INCLUDE:
        for (size_t i = 0; i < values->count; i++) {
            const char *path = values->items[i];
            strings_take(&flags->passed, *path == '/' ? alloc_format("-I%s", path)
                                                      : alloc_format("-I%s/%s", folder, path));
        }
        return true;
    case FLAG_LIBRARY_FOLDER:
        strings_take(&flags->for_host_linker, alloc_format("-L%s", flag.value));
        return true;
    case FLAG_LANGUAGE:
        return strcmp(flag.value, "cu") == 0 || error_set(error, "an answer is CUDA");
    case FLAG_CHOICE_OF_COMPILER:
        return g_strv_contains((const char *[]){"g++", "gcc", "/usr/bin/g++", "/usr/bin/gcc", NULL},
                               flag.value) ||
               error_set(error, "name the host compiler in CUDAHOSTCXX");
    case FLAG_HOST_COMPILER:
        strings_add_list(&flags->for_host_linker, strings_list(values));
        return true;
    case FLAG_HOST_LINKER:
        strings_take(&flags->for_host_linker, alloc_format("-Wl,%s", flag.value));
        return true;
    default:
        flags->has_standard |= flag.kind == FLAG_STANDARD;
        flags->has_optimisation |= flag.kind == FLAG_OPTIMISATION;
        flags->relaxes_constexpr |= flag.kind == FLAG_RELAXED;
        return true;
    }
}

/* The other kinds are either spelt anew for each back end, or ask for what the grader does anyway.
 */
static bool is_passed_as_written(FlagKind kind) {
    return kind != FLAG_ARCHITECTURE && kind != FLAG_CODE && kind != FLAG_RELOCATABLE &&
           kind != FLAG_INCLUDE && kind != FLAG_LIBRARY && kind != FLAG_LANGUAGE &&
           kind != FLAG_CHOICE_OF_COMPILER;
}

bool nvcc_flags_read(NvccFlags *flags, const char *const *list, const char *folder, size_t *culprit,
                     Error *error) {
    *flags = (NvccFlags){0};
    for (size_t i = 0; list && list[i]; i++) {
        *culprit = i;
        /* The grader compiles and links in steps of its own anyway. */
        flags->is_relocatable |=
            g_strv_contains((const char *[]){"-dc", "--device-c", NULL}, list[i]);
        if (g_strv_contains((const char *[]){"-c", "--compile", "-dc", "--device-c", NULL},
                            list[i]))
            continue;
        Flag flag = classify(list[i]);
        if (flag.kind == FLAG_REFUSED)
            return error_set(error, "`%s` cannot be used: %s", list[i], flag.why_not);
        bool takes_value = flag.kind != FLAG_PLAIN && flag.kind != FLAG_RELAXED;
        if (takes_value && !flag.value)
            flag.value = list[++i];
        if (takes_value && !flag.value)
            return error_set(error, "`%s` needs a value", list[*culprit]);
        Strings values = strings_split(flag.value ? flag.value : "", ',');
        Error cause;
        bool ok = read_flag(flags, flag, &values, folder, &cause);
        strings_free(&values);
        if (!ok)
            return error_set(error, "`%s` cannot be used: %s", list[*culprit], cause.message);
        for (size_t j = *culprit; j <= i && is_passed_as_written(flag.kind); j++)
            STRINGS_ADD(&flags->passed, list[j]);
    }
    return true;
}

void nvcc_flags_free(NvccFlags *flags) {
    strings_free(&flags->passed);
    strings_free(&flags->for_host_linker);
}
