#include "build/dialect.h"

#include <stdlib.h>
#include <string.h>

/* The architectures that added something which a program can use. */
static const unsigned architectures[] = {OLDEST_ARCHITECTURE, 80, 89, NEWEST_ARCHITECTURE};

static unsigned at_least(unsigned wanted) {
    for (size_t i = 0; i < COUNT_OF(architectures); i++)
        if (architectures[i] >= wanted)
            return architectures[i];
    return wanted;
}

/* ---- What the source asks for without an error. */

/* The word after # on that line, or "". */
static const char *directive_of(const char *line) {
    line += strspn(line, " \t");
    return *line == '#' ? line + 1 + strspn(line + 1, " \t") : "";
}

/* Whether the conditional that opens on that line has another branch. */
static bool has_alternative(const Strings *lines, size_t opening) {
    size_t depth = 1;
    for (size_t i = opening + 1; i < lines->count && depth > 0; i++) {
        const char *directive = directive_of(lines->items[i]);
        if (depth == 1 && text_starts_with(directive, "el"))
            return true;
        depth += text_starts_with(directive, "if");
        depth -= text_starts_with(directive, "endif");
    }
    return false;
}

/* 80 for `__CUDA_ARCH__ >= 800`; 0 if the line has no such test. */
static unsigned architecture_tested(const char *line) {
    static const char macro[] = "__CUDA_ARCH__";
    for (const char *at = strstr(line, macro); at; at = strstr(at, macro)) {
        at += strlen(macro);
        at += strspn(at, " \t)");
        size_t length = strspn(at, ">=");
        bool is_strict = length == 1; /* `> 800` needs the next architecture */
        if (length > 0)
            return (unsigned)(strtoul(at + length, NULL, 10) / 10 + is_strict);
    }
    return 0;
}

/* The architecture that the text needs in order to mean what it says. Under an older one, code in
 * `#if __CUDA_ARCH__ >= 800` with no `#else` would compile to nothing, and an asynchronous copy
 * would compile to a plain one, which hides a missing wait. The __reduce_ functions would only
 * fail to compile, but seeing them here saves an attempt. */
static unsigned architecture_preferred(const char *text) {
    static const char *const since_80[] = {"memcpy_async", "__reduce_", NULL};
    unsigned preferred = string_has_any(text, since_80) ? 80 : 0;
    Strings lines = strings_split(strstr(text, "__CUDA_ARCH__") ? text : "", '\n');
    for (size_t i = 0; i < lines.count; i++) {
        unsigned tested = architecture_tested(lines.items[i]);
        if (tested <= NEWEST_ARCHITECTURE && text_starts_with(directive_of(lines.items[i]), "if") &&
            !has_alternative(&lines, i))
            preferred = MAX_OF(preferred, tested);
    }
    strings_free(&lines);
    return at_least(preferred);
}

/* With no -fopenmp, its pragmas would be ignored, and every thread would be thread 0. */
static bool includes_openmp(const char *text) {
    return string_has_any(text, (const char *[]){"<omp.h>", "\"omp.h\"", NULL});
}

Dialect dialect_first(const Machine *machine, const NvccFlags *flags, const Source *source) {
    Dialect dialect = {.architecture = MAX_OF(flags->architecture, (unsigned)OLDEST_ARCHITECTURE),
                       .is_specific = flags->is_specific,
                       .is_relocatable = flags->is_relocatable,
                       .relaxes_constexpr = flags->relaxes_constexpr};
    for (size_t i = 0; i < source->files.count; i++) {
        const char *text = source->files.items[i].text;
        dialect.uses_openmp |= includes_openmp(text);
        unsigned preferred = architecture_preferred(text);
        /* An older card can still run a copy that is not asynchronous. */
        bool is_optional = !strstr(text, "__CUDA_ARCH__");
        bool card_is_too_old =
            machine->backend == BACKEND_GPU && (int)preferred > machine->gpu.capability;
        if (!is_optional || !card_is_too_old)
            dialect.architecture = MAX_OF(dialect.architecture, preferred);
    }
    return dialect;
}

/* ---- What an error asks for. */

/* ptxas words it in the first way, and libcu++ names an undefined function in the second. */
static unsigned architecture_required(const char *message) {
    return MAX_OF(string_number_after(message, "requires .target sm_"),
                  string_number_after(message, "not_supported_before_SM_"));
}

static bool wants_another_target(const char *message) {
    bool was_removed = strstr(message, "without '.sync'") != NULL;
    return (strstr(message, "not supported on .target") && !was_removed) ||
           strstr(message, "before_SM_90a");
}

bool dialect_widen(Dialect *dialect, const char *message) {
    static const char *const needs_linking[] = {"separate compilation",     "function `cuda",
                                                "function `__cuda",         "-rdc",
                                                "needs the device runtime", NULL};
    unsigned required = architecture_required(message);
    if (required > dialect->architecture && required <= NEWEST_ARCHITECTURE) {
        dialect->architecture = required;
    } else if (wants_another_target(message) && !dialect->is_specific) {
        dialect->is_specific = dialect->architecture == NEWEST_ARCHITECTURE;
        dialect->architecture = NEWEST_ARCHITECTURE;
    } else if (!dialect->is_relocatable && string_has_any(message, needs_linking)) {
        dialect->is_relocatable = true;
    } else {
        return false;
    }
    return true;
}

bool dialect_is_too_new(const char *message) {
    return architecture_required(message) > NEWEST_ARCHITECTURE || wants_another_target(message);
}

size_t dialect_candidates(const Dialect *dialect, const NvccFlags *flags, const char *message,
                          Dialect candidates[DIALECT_MOST_CANDIDATES]) {
    /* No dialect mends these, and the commonest mistakes should be reported at once. */
    static const char *const hopeless[] = {"No such file",       "calling a __",
                                           "unrecognized token", "missing closing quote",
                                           "expected a \"}\"",   NULL};
    if (string_has_any(message, hopeless))
        return 0;
    size_t count = 0;
    /* First with the present standard; then with C++20, unless the lab names a standard. */
    for (int is_cxx20 = dialect->is_cxx20; is_cxx20 <= !flags->has_standard; is_cxx20++) {
        for (size_t i = 0; i < COUNT_OF(architectures); i++) {
            Dialect candidate = *dialect;
            candidate.architecture = architectures[i];
            candidate.is_cxx20 = is_cxx20;
            bool is_same =
                architectures[i] == dialect->architecture && is_cxx20 == dialect->is_cxx20;
            if (architectures[i] >= dialect->architecture && !is_same)
                candidates[count++] = candidate;
        }
        if (!dialect->is_specific) {
            Dialect candidate = *dialect;
            candidate.architecture = NEWEST_ARCHITECTURE;
            candidate.is_specific = true;
            candidate.is_cxx20 = is_cxx20;
            candidates[count++] = candidate;
        }
    }
    return count;
}

/* ---- Flags. */

void dialect_add_language(const Dialect *dialect, Strings *argv) {
    STRINGS_ADD(argv, "--extended-lambda");
    if (dialect->is_relocatable)
        STRINGS_ADD(argv, "-rdc=true");
    if (dialect->relaxes_constexpr)
        STRINGS_ADD(argv, "--expt-relaxed-constexpr");
    if (dialect->is_cxx20)
        STRINGS_ADD(argv, "-std=c++20");
    if (dialect->uses_openmp)
        STRINGS_ADD(argv, "-Xcompiler", "-fopenmp");
}

void dialect_add_virtual_target(const Dialect *dialect, Strings *argv) {
    const char *suffix = dialect->is_specific ? "a" : "";
    strings_take(argv, alloc_format("-gencode=arch=compute_%u%s,code=compute_%u%s",
                                    dialect->architecture, suffix, dialect->architecture, suffix));
}

void dialect_add_gpu_target(const Dialect *dialect, const Machine *machine, Strings *argv) {
    const char *suffix = dialect->is_specific ? "a" : "";
    /* A card that nvcc does not know gets PTX, which the driver compiles. */
    if (!strstr(machine->gpu_code, "code=sm_"))
        dialect_add_virtual_target(dialect, argv);
    else
        strings_take(argv,
                     alloc_format("-gencode=arch=compute_%u%s,code=sm_%d%s", dialect->architecture,
                                  suffix, machine->gpu.capability, suffix));
}

bool dialect_suits_gpu(const Dialect *dialect, const Gpu *gpu) {
    int architecture = (int)dialect->architecture;
    return dialect->is_specific ? gpu->capability == architecture : gpu->capability >= architecture;
}
