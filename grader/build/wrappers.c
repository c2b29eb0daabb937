#include "build/wrappers.h"

#include <errno.h>
#include <fcntl.h>
#include <glib.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "build/nvcc_words.h"
#include "build/shell.h"
#include "build/stand_ins.h"
#include "system/process.h"
#include "system/scratch.h"

static int complain(const Error *error) {
    fprintf(stderr, "error: %s\n", error->message);
    return EXIT_FAILURE;
}

/* -G gives the lines too, and nvcc warns if it is given both. */
static void make_way_for_debug_information(const char *const *arguments) {
    if (!g_strv_contains(arguments, "-G") && !g_strv_contains(arguments, "--device-debug"))
        return;
    GString *flags = g_string_new(getenv("NVCC_PREPEND_FLAGS"));
    g_string_replace(flags, "-lineinfo ", "", 1);
    setenv("NVCC_PREPEND_FLAGS", flags->str, 1);
    g_string_free(flags, true);
}

/* The tool's stderr goes to `log`, by way of a file in that folder, and not to the user. */
static int run_quietly(const Strings *words, const char *folder, Text *log, Error *error) {
    Path path = path_join(folder, "log");
    int file = open(path.text, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
    if (file < 0) {
        SET_FIELD(error->message, "cannot make %s: %s", path.text, strerror(errno));
        return -1;
    }
    pid_t tool =
        process_start(strings_list(words), NULL, &(ProcessFile){file, STDERR_FILENO}, 1, error);
    close(file);
    int status = tool < 0 ? -1 : process_wait(tool);
    if (status < 0 || !file_read(path.text, SIZE_MAX, log, error))
        return -1;
    return status;
}

/* From CUDA 13 on, the headers of Thrust, CUB and cooperative groups refuse a standard before
 * C++17. The standard is raised only if they do, since C++17 breaks some older code. */
static int compile_in_old_standard(Strings *words, const char *folder, Error *error) {
    Text log = {0};
    int status = run_quietly(words, folder, &log, error);
    if (status < 0)
        return -1;
    if (status != 0 && strstr(text_string(&log), "CCCL_IGNORE_DEPRECATED_CPP_DIALECT")) {
        fputs("note: this toolkit's headers need C++17, so it is used in place of the `-std` "
              "that was given\n",
              stderr);
        nvcc_words_raise_standard(words);
        status = process_run(strings_list(words), error);
    } else {
        fputs(text_string(&log), stderr);
    }
    text_free(&log);
    return status;
}

static int run_nvcc(Strings *words, Error *error) {
    if (!nvcc_words_have_old_standard(words)) {
        execv(words->items[0], words->items);
        SET_FIELD(error->message, "cannot run %s: %s", words->items[0], strerror(errno));
        return -1;
    }
    Scratch scratch = {0};
    int status = -1;
    if (scratch_open(&scratch, error))
        status = compile_in_old_standard(words, scratch.folder.text, error);
    scratch_close(&scratch);
    return status;
}

int wrapper_run_nvcc(const char *folder, const char *real, const char *const *arguments) {
    Strings words = {0};
    Error error;
    int status = -1;
    STRINGS_ADD(&words, real);
    if (nvcc_words_rewrite(arguments, &words, &error)) {
        shell_redirect_tools(folder);
        make_way_for_debug_information(arguments);
        status = run_nvcc(&words, &error);
    }
    strings_free(&words);
    return status < 0 ? complain(&error) : status;
}

static bool add_stand_ins(const char *source, const char *folder, Strings *words, Error *error) {
    Path file = path_join(folder, STAND_INS_SOURCE), object = path_join(folder, "stand-ins.o");
    Text ignored = {0};
    bool ok =
        file_put(file.text, source, strlen(source), error) &&
        process_capture((const char *[]){"cc", "-fPIC", "-c", file.text, "-o", object.text, NULL},
                        &ignored, error);
    text_free(&ignored);
    STRINGS_ADD(words, object.text);
    return ok;
}

/* If the link lacks functions of NVIDIA's libraries, it is made again with stand-ins for them. */
static int link_with_libraries(Strings *words, const char *folder, Error *error) {
    Text log = {0};
    int status = run_quietly(words, folder, &log, error);
    if (status < 0)
        return -1;
    char *stand_ins = status == 0 ? NULL : stand_ins_for(text_string(&log));
    if (!stand_ins)
        fputs(text_string(&log), stderr);
    else if (add_stand_ins(stand_ins, folder, words, error))
        status = process_run(strings_list(words), error);
    else
        status = -1;
    free(stand_ins);
    text_free(&log);
    return status;
}

int wrapper_run_linker(const char *libraries, const char *real, const char *const *arguments) {
    Strings words = {0};
    Scratch scratch = {0};
    Error error;
    int status = -1;
    STRINGS_ADD(&words, real);
    if (!nvcc_words_rewrite_link(arguments, libraries, &words))
        status = process_run(strings_list(&words), &error);
    else if (scratch_open(&scratch, &error))
        status = link_with_libraries(&words, scratch.folder.text, &error);
    scratch_close(&scratch);
    strings_free(&words);
    return status < 0 ? complain(&error) : status;
}
