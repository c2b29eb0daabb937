#include "build/shell.h"

#include <errno.h>
#include <glib.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "build/hooks.h"
#include "build/nvcc_words.h"
#include "build/toolchain.h"
#include "system/digest.h"
#include "system/process.h"

#define LINKERS_FOLDER "linkers"
#define NVCC_FLAGS "--no-compress -lineinfo -Xcompiler "

/* ---- The folder. */

/* The script runs these words, and then its own arguments. */
static bool put_script(const char *path, const char *const *words, Error *error) {
    Text script = {0};
    text_format(&script, "#!/bin/sh\nexec");
    for (; *words; words++) {
        char *quoted = g_shell_quote(*words);
        text_format(&script, " %s", quoted);
        g_free(quoted);
    }
    text_format(&script, " \"$@\"\n");
    GError *failure = NULL;
    bool ok = file_holds(path, script.data, script.length) ||
              g_file_set_contents_full(path, script.data, (gssize)script.length,
                                       G_FILE_SET_CONTENTS_CONSISTENT, 0755, &failure) ||
              error_set(error, "%s", failure->message);
    g_clear_error(&failure);
    text_free(&script);
    return ok;
}

static bool link_toolkit(const char *folder, const char *toolkit, Error *error) {
    static const char *const names[] = {"extras", "include", "lib", "lib64", "nvvm", "targets"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        Path real = path_join(toolkit, names[i]), own = path_join(folder, names[i]);
        if (path_exists(real.text) && symlink(real.text, own.text) != 0 && errno != EEXIST)
            return error_set(error, "cannot make %s: %s", own.text, strerror(errno));
    }
    return true;
}

static bool put_linkers(const char *folder, const char *grader, const char *libraries,
                        Error *error) {
    static const char *const names[] = {"ld", "ld.bfd", "ld.gold", "ld.lld", "ld.mold"};
    Path linkers = path_join(folder, LINKERS_FOLDER);
    bool ok = folder_make(linkers.text, error);
    for (size_t i = 0; ok && i < COUNT_OF(names); i++) {
        Path real;
        if (path_find_program(names[i], &real))
            ok = put_script(path_join(linkers.text, names[i]).text,
                            (const char *[]){grader, "as-linker", libraries, real.text, NULL},
                            error);
    }
    return ok;
}

/* Makefiles run this program of the toolkit's to learn which card to build for. */
static bool put_device_query(const char *programs, Error *error) {
    return put_script(path_join(programs, "__nvcc_device_query").text,
                      (const char *[]){"echo", path_format("%d", NVCC_DEVICE_TARGET).text, NULL},
                      error);
}

static bool find_libraries(const Layout *layout, const char *nvcc, Path *libraries, Error *error) {
    Text version = {0};
    bool ok = process_capture((const char *[]){nvcc, "--version", NULL}, &version, error);
    unsigned major = string_number_after(text_string(&version), "release ");
    text_free(&version);
    return ok && (layout_find_libraries(layout, major, libraries) ||
                  error_set(error, "this grader was built for CUDA %d, but %s is from CUDA %u",
                            CUDA_LABS_BUILT_FOR, nvcc, major));
}

static bool make_folder(const Layout *layout, const char *nvcc, Path *folder, Error *error) {
    Path grader = path_resolve("/proc/self/exe"), libraries;
    Digest name = {0};
    digest_add_string(&name, grader.text);
    digest_add_string(&name, nvcc);
    *folder = path_format("%s/cuda-labs-shells/%.12s", g_get_user_cache_dir(), name.hex);
    Path programs = path_join(folder->text, "bin");
    return find_libraries(layout, nvcc, &libraries, error) && folder_make(programs.text, error) &&
           link_toolkit(folder->text, path_parent(path_parent(nvcc).text).text, error) &&
           put_linkers(folder->text, grader.text, libraries.text, error) &&
           put_device_query(programs.text, error) &&
           put_script(path_join(programs.text, "nvcc").text,
                      (const char *[]){grader.text, "as-nvcc", folder->text, nvcc, NULL}, error);
}

/* ---- The environment. */

static void put_first(const char *variable, const char *value, const char *separator) {
    const char *old = getenv(variable);
    if (old && text_starts_with(old, value))
        return;
    char *joined =
        old && *old ? alloc_format("%s%s%s", value, separator, old) : alloc_string(value);
    setenv(variable, joined, 1);
    free(joined);
}

/* Many Makefiles set the variable to /usr/local/cuda themselves, which the environment does not
 * override. MAKEFLAGS does, as a command line would, and the user's own words still come later. */
static void name_toolkit(const char *variable, const char *folder) {
    setenv(variable, folder, 1);
    /* Make would split a command at a space in the folder's name. */
    if (strpbrk(folder, " \t\n$\\"))
        return;
    const char *old = getenv("MAKEFLAGS");
    Path setting = path_format("%s=%s", variable, folder);
    if (old && strstr(old, path_format("%s=", variable).text))
        return;
    char *flags = alloc_format("%s %s", old ? old : "", setting.text);
    setenv("MAKEFLAGS", flags, 1);
    free(flags);
}

/* The real nvcc reads these variables too, so a Makefile that names it by its path still works. */
void shell_redirect_tools(const char *folder) {
    if (getenv(SHELL_UNCHECKED_VARIABLE))
        put_first("NVCC_PREPEND_FLAGS", NVCC_FLAGS HOOKS_LINES_ONLY, " ");
    else
        put_first("NVCC_PREPEND_FLAGS", NVCC_FLAGS HOOKS_COMPILER_OPTIONS, " ");
    put_first("COMPILER_PATH", path_join(folder, LINKERS_FOLDER).text, ":");
}

bool shell_enter(const Layout *layout, bool is_unchecked, Error *error) {
    Path found, folder;
    if (!toolchain_find_nvcc(&found, error))
        return false;
    Path nvcc = path_resolve(found.text);
    if (!make_folder(layout, nvcc.text, &folder, error))
        return false;
    if (is_unchecked)
        setenv(SHELL_UNCHECKED_VARIABLE, "1", 1);
    setenv(TOOLCHAIN_NVCC_VARIABLE, nvcc.text, 1);
    Path stand_in = path_join(folder.text, "bin/nvcc");
    setenv("CUDACXX", stand_in.text, 1);
    /* CMake's older FindCUDA would ask ours where its toolkit is, and use the nvcc there. */
    setenv("CUDA_NVCC_EXECUTABLE", stand_in.text, 1);
    name_toolkit("CUDA_HOME", folder.text);
    name_toolkit("CUDA_PATH", folder.text);
    put_first("PATH", path_join(folder.text, "bin").text, ":");
    /* g++ looks here after its -I folders, which may name a toolkit that this machine lacks. */
    put_first("CPATH", path_format("%s/include:%s/include/cccl", folder.text, folder.text).text,
              ":");
    shell_redirect_tools(folder.text);
    return true;
}
