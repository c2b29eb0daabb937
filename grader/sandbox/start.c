/* A command that fails and a sandbox that fails to start both end in an exit status, but only the
 * first may cost a student marks. They are told apart by a handshake.
 *
 * The grader forks, and the child becomes bubblewrap, or else the supervisor of direct.c. That sets
 * up the isolation and runs sandbox-entry inside it, which sets the limits, writes "ready" to a
 * pipe and executes the command. The pipe closes on exec. So the grader reads exactly "ready" if,
 * and only if, the command has started; and no code of the command's can write to that pipe. */
#include "sandbox/start.h"

#include <errno.h>
#include <fcntl.h>
#include <grp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "sandbox/arguments.h"
#include "sandbox/direct.h"
#include "sandbox/entry.h"
#include "sandbox/filter.h"
#include "sandbox/landlock.h"
#include "system/process.h"
#include "wire/message.h"

enum {
    DESCRIPTOR_COUNT = ARGUMENTS_FILTER_FD + 1
};

bool sandbox_choose(Sandbox *sandbox, SandboxKind kind, Error *error) {
    sandbox->kind = kind;
    if (kind == SANDBOX_BUBBLEWRAP)
        return path_find_program("bwrap", &sandbox->bwrap) ||
               error_set(error, "bwrap is not on PATH; install the package bubblewrap");
    if (kind == SANDBOX_LANDLOCK && landlock_version() < 1)
        return error_set(error, "this kernel or container has no Landlock");
    return sandbox_path_is_plain(sandbox->scratch.text) ||
           error_set(error, "set TMPDIR to a folder whose path has no spaces or punctuation");
}

bool sandbox_choose_bwrap_in(Sandbox *sandbox, const char *folder) {
    sandbox->bwrap_is_bundled = path_find_program(path_join(folder, "bwrap").text, &sandbox->bwrap);
    return sandbox->bwrap_is_bundled;
}

/* ---- In the child. Each become_ function returns only if it fails. */

/* Makes descriptor i a copy of wanted[i], and closes all others. */
static bool arrange_descriptors(const int wanted[DESCRIPTOR_COUNT]) {
    int null = open("/dev/null", O_RDWR | O_CLOEXEC);
    int copies[DESCRIPTOR_COUNT];
    for (int i = 0; i < DESCRIPTOR_COUNT; i++)
        copies[i] = fcntl(wanted[i] < 0 ? null : wanted[i], F_DUPFD, DESCRIPTOR_COUNT);
    for (int i = 0; i < DESCRIPTOR_COUNT; i++)
        if (dup2(copies[i], i) < 0)
            return false;
    process_close_from(DESCRIPTOR_COUNT);
    return true;
}

static void reset_signals(void) {
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    for (int number = 1; number < NSIG; number++)
        signal(number, SIG_DFL);
}

static bool drop_root(const Sandbox *sandbox) {
    if (!sandbox->as_nobody)
        return true;
    return setgroups(0, NULL) == 0 && setgid(SANDBOX_NOBODY) == 0 && setuid(SANDBOX_NOBODY) == 0;
}

static void become_bwrap(const Sandbox *sandbox, const SandboxCommand *command) {
    Strings arguments = arguments_for_bwrap(sandbox, command);
    /* The command can read bubblewrap's environment in /proc, so that gets only what it needs. */
    const char *libraries = sandbox->bwrap_is_bundled ? "$ORIGIN" : getenv("LD_LIBRARY_PATH");
    char *environment[] = {libraries ? alloc_format("LD_LIBRARY_PATH=%s", libraries) : NULL, NULL};
    /* Opened first: it may lie in a folder that only root can enter. */
    int bwrap = open(sandbox->bwrap.text, O_RDONLY | O_CLOEXEC);
    if (bwrap >= 0 && drop_root(sandbox))
        fexecve(bwrap, arguments.items, environment);
}

static _Noreturn void become_sandbox(const Sandbox *sandbox, const SandboxCommand *command,
                                     pid_t parent, const int descriptors[DESCRIPTOR_COUNT]) {
    reset_signals();
    umask(022);
    bool arranged = arrange_descriptors(descriptors);
    if (arranged && sandbox->kind == SANDBOX_BUBBLEWRAP)
        become_bwrap(sandbox, command);
    else if (arranged && close(ARGUMENTS_FILTER_FD) == 0 && drop_root(sandbox))
        direct_become_supervisor(sandbox, command, parent);
    dprintf(STDERR_FILENO, "cannot run %s: %s",
            sandbox->kind == SANDBOX_BUBBLEWRAP ? sandbox->bwrap.text : ENTRY_NAME,
            strerror(errno));
    _exit(EXIT_FAILURE);
}

/* ---- In the grader. */

/* If sandbox-entry says nothing, it never ran, and `setup_errors` has what bubblewrap said. */
static bool await_ready(int status, int setup_errors, Error *error) {
    Text word = {0};
    file_drain(status, sizeof error->message, &word);
    bool ready = strcmp(text_string(&word), ENTRY_READY) == 0;
    if (!ready) {
        if (word.length == 0 && lseek(setup_errors, 0, SEEK_SET) == 0)
            file_drain(setup_errors, sizeof error->message, &word);
        const char *cause = text_string(&word);
        if (text_starts_with(cause, ENTRY_READY)) /* and then exec failed */
            cause += strlen(ENTRY_READY);
        SET_FIELD(error->message, "the sandbox did not start: %.*s", (int)strcspn(cause, "\n"),
                  *cause ? cause : "it gave no reason");
    }
    text_free(&word);
    return ready;
}

static pid_t launch(const Sandbox *sandbox, const SandboxCommand *command, SandboxFiles files,
                    int filter, int setup_errors, Error *error) {
    int status[2];
    pid_t parent = getpid(), pid = process_fork_with_pipe(status, error);
    if (pid < 0)
        return -1;
    if (pid == 0)
        become_sandbox(sandbox, command, parent,
                       (int[DESCRIPTOR_COUNT]){[STDIN_FILENO] = files.input,
                                               [STDOUT_FILENO] = files.output,
                                               [STDERR_FILENO] = setup_errors,
                                               [WIRE_CHANNEL_FD] = files.channel,
                                               [ENTRY_STATUS_FD] = status[1],
                                               [ENTRY_ERRORS_FD] = files.errors,
                                               [ENTRY_ARENA_FD] = files.arena ? *files.arena : -1,
                                               [ARGUMENTS_FILTER_FD] = filter});
    close(status[1]);
    bool ready = await_ready(status[0], setup_errors, error);
    close(status[0]);
    if (ready)
        return pid;
    kill(pid, SIGKILL);
    process_wait(pid);
    return -1;
}

pid_t sandbox_start(const Sandbox *sandbox, const SandboxCommand *command, SandboxFiles files,
                    Error *error) {
    int filter = filter_open(command->role, error);
    if (filter < 0)
        return -1;
    int setup_errors = memfd_create("setup_errors", MFD_CLOEXEC);
    pid_t pid = launch(sandbox, command, files, filter, setup_errors, error);
    close(filter);
    if (setup_errors >= 0)
        close(setup_errors);
    return pid;
}
