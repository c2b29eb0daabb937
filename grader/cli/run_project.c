#include "cli/run_project.h"

#include <glib.h>

#include "build/shell.h"
#include "build/toolchain.h"
#include "system/process.h"

bool project_check_words(const Options *options, Error *error) {
    static const char *const make_no_program[] = {
        "-o",     "--output-file", "-c",      "--compile", "-dc",     "--device-c",
        "-ptx",   "--ptx",         "-cubin",  "--cubin",   "-fatbin", "--fatbin",
        "-lib",   "--lib",         "-shared", "--shared",  "-E",      "--preprocess",
        "-dlink", "--device-link", "-run",    "--run",     NULL};
    for (size_t i = 0; i < options->nvcc_words.count; i++)
        if (g_strv_contains(make_no_program, options->nvcc_words.items[i]))
            return error_set(error,
                             "`run` builds a program and runs it, so it takes no %s; for that, use "
                             "`grader shell nvcc`",
                             options->nvcc_words.items[i]);
    for (size_t i = 0; i < options->nvcc_words.count; i++) {
        const char *word = options->nvcc_words.items[i];
        bool may_be_a_value = i > 0 && options->nvcc_words.items[i - 1][0] == '-';
        if (word[0] != '-' && !may_be_a_value && !path_exists(word))
            return error_set(error, "there is no file `%s`; a program's own arguments go after --",
                             word);
    }
    if (options->confine || options->remote)
        return error_set(error, "%s takes one .cu file, and none of nvcc's options",
                         options->confine ? "--confine" : "--remote");
    return true;
}

int project_build(const Layout *layout, const Options *options, const char *program, Error *error) {
    Path nvcc = {"nvcc"};
    bool is_found = options->backend == BACKEND_GPU
                        ? toolchain_find_nvcc(&nvcc, error)
                        : shell_enter(layout, options->unchecked, error);
    if (!is_found)
        return -1;
    Strings argv = {0};
    STRINGS_ADD(&argv, nvcc.text);
    if (options->unoptimised)
        STRINGS_ADD(&argv, "-Xcicc", "-O0");
    strings_add_list(&argv, strings_list(&options->nvcc_words));
    STRINGS_ADD(&argv, "-o", program);
    int status = process_run(strings_list(&argv), error);
    strings_free(&argv);
    return status;
}
