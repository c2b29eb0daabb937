#include "build/nvcc_words.h"

#include <glib.h>
#include <stdlib.h>
#include <string.h>

#include "build/hooks.h"
#include "build/stand_ins.h"
#include "system/files.h"

enum {
    OLDEST_TARGET = 75, /* a compute capability, times ten */
    LARGEST_OPTIONS_FILE = 1 << 20,
};

/* ---- nvcc. */

typedef struct {
    unsigned newest;      /* that the virtual GPU runs; 0 if none was named */
    const char *too_new;  /* one that it does not */
    bool has_specific;    /* "90a", which has instructions that later cards lack */
    bool wants_one_image; /* -cubin or -ptx, which take a single target */
    bool wants_ptx;
} Targets;

/* nvcc takes "-name=value", "-name value" and the same with its long name. Moves `*next` to the
 * last word used; null if this is another option. */
static const char *value_of(const char *const **next, const char *name, const char *long_name) {
    const char *word = **next;
    size_t length = strcspn(word, "=");
    bool is_it = (strlen(name) == length && strncmp(word, name, length) == 0) ||
                 (strlen(long_name) == length && strncmp(word, long_name, length) == 0);
    if (!is_it)
        return NULL;
    if (word[length])
        return word + length + 1;
    if (!(*next)[1])
        return "";
    (*next)++;
    return **next;
}

static bool is_either(const char *word, const char *name, const char *long_name) {
    return strcmp(word, name) == 0 || strcmp(word, long_name) == 0;
}

/* PTX for an older card runs on a newer one, so a target that nvcc has dropped is only raised. */
static bool note_target(Targets *targets, const char *value, Error *error) {
    if (strstr(value, "lto_"))
        return error_set(error, "`%s` leaves no PTX for the virtual GPU to run", value);
    if (strcmp(value, "native") == 0 || strcmp(value, "all") == 0 ||
        strcmp(value, "all-major") == 0) {
        targets->newest = NVCC_DEVICE_TARGET;
        return true;
    }
    const char *name = strstr(value, "compute_");
    if (!name)
        name = strstr(value, "sm_");
    char *suffix = NULL;
    unsigned long number = name ? strtoul(strchr(name, '_') + 1, &suffix, 10) : 0;
    if (number == 0)
        return error_set(error, "`%s` names no GPU; it should be like sm_80 or native", value);
    if (number > NVCC_DEVICE_TARGET) {
        targets->too_new = value;
        return true;
    }
    targets->newest = MAX_OF(targets->newest, MAX_OF((unsigned)number, OLDEST_TARGET));
    targets->has_specific |= *suffix == 'a';
    return true;
}

/* Machine code is made too, since only ptxas and nvlink find some mistakes. */
static void add_target(const Targets *targets, Strings *words) {
    const char *suffix = targets->has_specific ? "a" : "";
    unsigned ptx = MAX_OF(targets->newest, OLDEST_TARGET);
    if (targets->wants_ptx)
        strings_take(words, alloc_format("-arch=compute_%u%s", ptx, suffix));
    else if (targets->wants_one_image)
        strings_take(words, alloc_format("-arch=sm_%u%s", ptx, suffix));
    else
        strings_take(words, alloc_format("-gencode=arch=compute_%u%s,code=[compute_%u%s,sm_%u%s]",
                                         ptx, suffix, ptx, suffix, NVCC_DEVICE_TARGET, suffix));
}

static bool check_option(const char *const *next, Error *error) {
    const char *word = *next;
    if (is_either(word, "-dlto", "--dlink-time-opt"))
        return error_set(error, "`%s` leaves no PTX for the virtual GPU to run", word);
    const char *compression = value_of(&next, "-compress-mode", "--compress-mode");
    if (compression && strcmp(compression, "none") != 0)
        return error_set(error, "`%s` cannot be honoured: the virtual GPU reads plain PTX", word);
    return true;
}

/* A file of further options, as build systems write when a command line grows long. */
static void add_words_in(const char *path, const char *if_unreadable, Strings *words) {
    Text text = {0};
    Error ignored;
    char **inside = NULL;
    if (file_read(path, LARGEST_OPTIONS_FILE, &text, &ignored) &&
        g_shell_parse_argv(text_string(&text), NULL, &inside, NULL))
        strings_add_list(words, (const char *const *)inside);
    else
        STRINGS_ADD(words, if_unreadable);
    g_strfreev(inside);
    text_free(&text);
}

static Strings with_option_files(const char *const *given) {
    Strings words = {0};
    for (const char *const *next = given; *next; next++) {
        const char *path = value_of(&next, "-optf", "--options-file");
        if (path)
            add_words_in(path, path_format("--options-file=%s", path).text, &words);
        else
            STRINGS_ADD(&words, *next);
    }
    return words;
}

/* What is handed on to another tool may look like one of nvcc's own options. */
static bool passes_a_value_on(const char *word) {
    static const char *const names[] = {
        "-Xcompiler", "--compiler-options", "-Xlinker", "--linker-options",
        "-Xptxas",    "--ptxas-options",    "-Xnvlink", "--nvlink-options",
        NULL};
    return g_strv_contains(names, word);
}

/* `given` is null if there are no words. */
static bool take_words(const char *const *given, Targets *targets, Strings *words, Error *error) {
    for (const char *const *next = given; next && *next; next++) {
        const char *target = value_of(&next, "-arch", "--gpu-architecture");
        if (!target)
            target = value_of(&next, "-gencode", "--generate-code");
        if (!target)
            target = value_of(&next, "-code", "--gpu-code");
        if (target) {
            if (!note_target(targets, target, error))
                return false;
            continue;
        }
        if (!check_option(next, error))
            return false;
        targets->wants_ptx |= is_either(*next, "-ptx", "--ptx");
        targets->wants_one_image |= is_either(*next, "-cubin", "--cubin");
        STRINGS_ADD(words, *next);
        if (passes_a_value_on(*next) && next[1])
            STRINGS_ADD(words, *++next);
    }
    return targets->newest || !targets->too_new ||
           error_set(error, "`%s` is for a newer GPU than the virtual one, which is sm_%d",
                     targets->too_new, NVCC_DEVICE_TARGET);
}

bool nvcc_words_rewrite(const char *const *given, Strings *words, Error *error) {
    Strings all = with_option_files(given);
    Targets targets = {0};
    bool ok = take_words(strings_list(&all), &targets, words, error);
    if (ok)
        add_target(&targets, words);
    strings_free(&all);
    return ok;
}

/* Where the word has the year of a standard before C++17; null if it has none. The word may be the
 * option with its value, the value alone, or an option for the host compiler. */
static char *old_year_in(char *word) {
    if (!g_regex_match_simple("(^|-std=)(c|gnu)\\+\\+(03|11|14)$", word, G_REGEX_RAW, 0))
        return NULL;
    return word + strlen(word) - strlen("11");
}

bool nvcc_words_have_old_standard(const Strings *words) {
    for (size_t i = 0; i < words->count; i++)
        if (old_year_in(words->items[i]))
            return true;
    return false;
}

void nvcc_words_raise_standard(Strings *words) {
    for (size_t i = 0; i < words->count; i++) {
        char *year = old_year_in(words->items[i]);
        if (year)
            memcpy(year, "17", sizeof "17");
    }
}

/* ---- The linker. */

/* "cudart" for -lcudart, -l:libcudart.so and /some/libcudart.so.13; empty for any other word. */
static Path library_in(const char *word) {
    const char *name = "";
    if (text_starts_with(word, "-l:lib"))
        name = word + strlen("-l:lib");
    else if (text_starts_with(word, "-l"))
        name = word + strlen("-l");
    else if (word[0] != '-' && text_starts_with(path_name(word), "lib") &&
             (strstr(path_name(word), ".so") || string_has_suffix(word, ".a")))
        name = path_name(word) + strlen("lib");
    Path library = path_format("%.*s", (int)strcspn(name, "."), name);
    if (string_has_suffix(library.text, "_static"))
        library.text[strlen(library.text) - strlen("_static")] = '\0';
    return library;
}

/* libvgpu.so has the hooks that these would supply. */
static bool is_a_sanitizers(const char *word) {
    return strcmp(library_in(word).text, "tsan") == 0 ||
           strcmp(library_in(word).text, "ubsan") == 0 ||
           strcmp(path_name(word), "libtsan_preinit.o") == 0;
}

static bool is_replaced(const char *word) {
    Path library = library_in(word);
    return strcmp(library.text, "cudart") == 0 || stand_ins_replace_library(library.text) ||
           is_a_sanitizers(word);
}

static bool is_output(const Strings *words, size_t index) {
    static const char *const names[] = {"-o", "-soname", "-plugin", NULL};
    return index > 0 && g_strv_contains(names, words->items[index - 1]);
}

static void add_virtual_gpu(const char *libraries, Strings *words) {
    Strings hooks = strings_split(HOOKS_LINKER_OPTIONS, ',');
    strings_add_list(words, strings_list(&hooks));
    strings_free(&hooks);
    STRINGS_ADD(words, "--push-state", "--no-as-needed", path_join(libraries, "libvgpu.so").text,
                "--pop-state", "-rpath", libraries);
}

bool nvcc_words_rewrite_link(const char *const *given, const char *libraries, Strings *words) {
    Strings all = {0};
    for (const char *const *next = given; *next; next++) {
        if (**next == '@')
            add_words_in(*next + 1, *next, &all);
        else
            STRINGS_ADD(&all, *next);
    }
    bool uses_runtime = false;
    bool uses_others = false;
    for (size_t i = 0; i < all.count; i++) {
        Path library = library_in(is_output(&all, i) ? "" : all.items[i]);
        uses_runtime |= strcmp(library.text, "cudart") == 0;
        uses_others |= stand_ins_replace_library(library.text);
    }
    bool uses_cuda = uses_runtime || uses_others;
    if (uses_cuda)
        add_virtual_gpu(libraries, words);
    for (size_t i = 0; i < all.count; i++)
        if (!uses_cuda || is_output(&all, i) || !is_replaced(all.items[i]))
            STRINGS_ADD(words, all.items[i]);
    strings_free(&all);
    return uses_others;
}
