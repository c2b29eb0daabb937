/* Builds translated text with the host's `cc`, in a private folder that is gone again once the
 * library is loaded. Nothing is kept between programs, so one cannot plant code for another. */
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "vgpu/translate/translate.h"

/* Frames are read under any type, and floats must round as they do in the interpreter. */
#define COMPILER_OPTIONS                                                                           \
    "-O1", "-ftree-vectorize", "-fno-tree-slp-vectorize", "-fno-strict-aliasing", "-fwrapv",       \
        "-ffp-contract=off", "-fno-math-errno", "-fno-trapping-math", "-fno-stack-protector",      \
        "-fno-asynchronous-unwind-tables", "-w", "-pipe", "-fPIC", "-shared", "-nostdlib"

static bool write_source(const char *path, const char *text, Error *error) {
    FILE *file = fopen(path, "we");
    if (!file)
        return error_set(error, "cannot write %s: %s", path, strerror(errno));
    bool is_written = fputs(text, file) >= 0;
    if (fclose(file) != 0 || !is_written)
        return error_set(error, "cannot write %s: %s", path, strerror(errno));
    return true;
}

static bool run_compiler(const char *source, const char *library, bool is_gcc, Error *error) {
    const char *arguments[32] = {"cc", COMPILER_OPTIONS, source, "-o", library};
    size_t count = 0;
    while (arguments[count])
        count++;
    /* These passes gain nothing here, and take a third of the time. */
    if (is_gcc) {
        arguments[count++] = "-fno-predictive-commoning";
        arguments[count++] = "-fno-tree-bit-ccp";
    }
#ifdef VGPU_HAS_AVX2
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) {
        arguments[count++] = "-mavx2";
        arguments[count++] = "-mfma";
    }
#endif
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
        posix_spawn_file_actions_addopen(&actions, stream, "/dev/null", O_RDWR, 0);
    pid_t child = 0;
    int failure = posix_spawnp(&child, arguments[0], &actions, NULL, (char **)arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    if (failure)
        return error_set(error, "cannot start cc: %s", strerror(failure));
    int status = 0;
    if (TEMP_FAILURE_RETRY(waitpid(child, &status, 0)) < 0 || status != 0)
        return error_set(error, "cc failed on a translated kernel");
    return true;
}

static bool load(const char *library, Translation *translations, size_t count, Error *error) {
    void *handle = dlopen(library, RTLD_NOW | RTLD_LOCAL);
    const TranslatedCode *functions = handle ? dlsym(handle, "functions") : NULL;
    if (!functions)
        return error_set(error, "cannot load a translated kernel: %s", dlerror());
    for (size_t i = 0; i < count; i++)
        translations[i].code = functions[i];
    return true;
}

bool translate_functions(Translation *translations, size_t count, Error *error) {
    const char *temporary = getenv("TMPDIR");
    char *folder = alloc_format("%s/vgpu-XXXXXX", temporary && *temporary ? temporary : "/tmp");
    if (!mkdtemp(folder)) {
        SET_FIELD(error->message, "cannot make %s: %s", folder, strerror(errno));
        free(folder);
        return false;
    }
    char *source = alloc_format("%s/kernel.c", folder);
    char *library = alloc_format("%s/kernel.so", folder);
    char *text = translate_to_text(translations, count);
    Error cause = {{0}};
    /* Which compiler `cc` is, is not known. It is tried with GCC's own options, and then without.
     */
    bool is_loaded = write_source(source, text, &cause) &&
                     (run_compiler(source, library, true, &cause) ||
                      run_compiler(source, library, false, &cause)) &&
                     load(library, translations, count, &cause);
    if (!is_loaded)
        *error = cause;
    unlink(source);
    unlink(library);
    rmdir(folder);
    free(text);
    free(library);
    free(source);
    free(folder);
    return is_loaded;
}
