/* Runs a submission's own `main` as one call of a part. judge/whole_program.h is the other side.
 *
 * The input files are written to a new folder, the program runs there, and its output files are
 * read back into the call's arrays. The runner must outlive the program to send them, so the linker
 * sends `exit` here, and it returns as `main` would. The judge starts a new process for each call.
 */
#include <fcntl.h>
#include <limits.h>
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "wire/call.h"

enum {
    STANDARD_FILES = 3,
    ECHOED_BYTES = 1 << 16,
    STATUS_MASK = 0xff
};

typedef int (*Main)(int count, char **arguments, char **environment);

int runner_run_program(const char *name, Main run, void (*flush)(void), void *const *values,
                       size_t files);
_Noreturn void program_exit(int status) __asm__("__wrap_exit");
_Noreturn void library_exit(int status) __asm__("__real_exit");

static const char *const standard_names[STANDARD_FILES] = {"stdin", "stdout", "stderr"};

/* Only the thread that runs `main` can return from it. */
static _Thread_local struct {
    bool is_running;
    jmp_buf escape;
    int status;
} current;

_Noreturn void program_exit(int status) {
    if (!current.is_running)
        library_exit(status);
    current.status = status;
    longjmp(current.escape, 1);
}

/* Returns the folder, since the program may leave it; or -1. */
static int write_inputs(const CallProgram *program, void *const *values, size_t files) {
    char folder[PATH_MAX];
    const char *temporary = getenv("TMPDIR");
    SET_FIELD(folder, "%s/program-XXXXXX", temporary ? temporary : "/tmp");
    if (!mkdtemp(folder) || chdir(folder) != 0)
        return -1;
    for (size_t i = 0; i < files; i++) {
        if (!program->is_input[i])
            continue;
        size_t size = (size_t)program->sizes[i];
        FILE *file = fopen(program->names[i], "wb");
        if (!file || fwrite(values[i], 1, size, file) != size || fclose(file) != 0)
            return -1;
    }
    return open(".", O_PATH);
}

/* `kept` gets each descriptor that is replaced, or -1. */
static bool redirect(const CallProgram *program, size_t files, int kept[STANDARD_FILES]) {
    for (int number = 0; number < STANDARD_FILES; number++) {
        kept[number] = -1;
        for (size_t i = 0; i < files; i++) {
            if (strcmp(program->names[i], standard_names[number]) != 0)
                continue;
            int flags = number == STDIN_FILENO ? O_RDONLY : O_WRONLY | O_CREAT;
            int file = open(program->names[i], flags, 0600);
            kept[number] = dup(number);
            if (file < 0 || dup2(file, number) < 0)
                return false;
            close(file);
        }
    }
    return true;
}

__attribute__((noinline)) static int run_to_exit(Main run, int count, char **arguments) {
    current.is_running = true;
    if (setjmp(current.escape) == 0)
        current.status = run(count, arguments, environ);
    current.is_running = false;
    return current.status & STATUS_MASK;
}

static int run_main(const char *name, Main run, CallProgram *program) {
    char *arguments[sizeof program->command_line / 2 + 2], path[80], *rest;
    int count = 0;
    SET_FIELD(path, "./%s", name);
    arguments[count++] = path;
    for (char *word = strtok_r(program->command_line, " ", &rest); word;
         word = strtok_r(NULL, " ", &rest))
        arguments[count++] = word;
    arguments[count] = NULL;
    return run_to_exit(run, count, arguments);
}

/* Returns the file's size, or -1. */
static int64_t read_output(int folder, const char *name, void *array, int64_t room) {
    int file = openat(folder, name, O_RDONLY | O_NONBLOCK);
    if (file < 0)
        return -1;
    struct stat status;
    bool is_read = fstat(file, &status) == 0 && S_ISREG(status.st_mode) &&
                   wire_read(file, array, (size_t)MIN_OF(status.st_size, room));
    close(file);
    return is_read ? status.st_size : -1;
}

int runner_run_program(const char *name, Main run, void (*flush)(void), void *const *values,
                       size_t files) {
    CallProgram *program = values[files];
    int folder = write_inputs(program, values, files), kept[STANDARD_FILES];
    if (folder < 0 || !redirect(program, files, kept))
        return CALL_PROGRAM_NOT_STARTED;
    int status = run_main(name, run, program);
    flush();
    fflush(NULL);
    for (int number = 0; number < STANDARD_FILES; number++)
        if (kept[number] >= 0)
            dup2(kept[number], number);
    for (size_t i = 0; i < files; i++) {
        if (program->is_input[i])
            continue;
        int64_t room = program->sizes[i];
        program->sizes[i] = read_output(folder, program->names[i], values[i], room);
        /* So that the student sees what was printed, as with any other part. */
        bool was_printed =
            strcmp(program->names[i], "stdout") == 0 || strcmp(program->names[i], "stderr") == 0;
        if (was_printed && program->sizes[i] > 0)
            fwrite(values[i], 1, (size_t)MIN_OF(MIN_OF(program->sizes[i], room), ECHOED_BYTES),
                   stdout);
    }
    return status;
}
