/* There are two processes. The child gives up its privileges, restricts itself with Landlock and
 * seccomp, and becomes sandbox-entry. Its parent, the supervisor, polls for the limits that only
 * namespaces could enforce: the size of the temporary folder, and the number of threads. When the
 * child ends, passes a limit or loses the grader, the supervisor kills the child's whole process
 * group, and exits with the status that bubblewrap would give. */
#include "sandbox/direct.h"

#include <ftw.h>
#include <linux/capability.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "sandbox/arguments.h"
#include "sandbox/filter.h"
#include "sandbox/landlock.h"
#include "system/process.h"

enum {
    POLL_NANOSECONDS = 50000000,
    BYTES_PER_FILE = 4096,
    /* With no user namespace, the limit on tasks counts all of the user's, so this many are added
     * to it. Compilers get twice as many, so that no program can leave them without any. */
    OTHER_TASKS = 8192,
};

/* ---- Paths. */

/* If `text` starts with the folder `inside`, appends `outside` and returns the length replaced. */
static size_t translate_prefix(Text *real, const char *text, const char *inside,
                               const char *outside) {
    size_t length = strlen(inside);
    if (!text_starts_with(text, inside) || !strchr("/:", text[length]))
        return 0;
    text_format(real, "%s", outside);
    return length;
}

/* A copy of the word, with real paths in place of a sandbox's. A path may start the word, or follow
 * "=", "," or ":" in it, as in -Wl,-rpath,/kit. */
static char *translate_paths(const Sandbox *sandbox, const char *folder, const char *word) {
    Text real = {0};
    while (*word) {
        size_t used = translate_prefix(&real, word, SANDBOX_WORK, folder);
        if (!used)
            used = translate_prefix(&real, word, SANDBOX_KIT, sandbox->kit.text);
        for (size_t i = 0; !used && i < sandbox->trees.count; i++)
            used = translate_prefix(&real, word, sandbox->trees.items[i].inside,
                                    sandbox->trees.items[i].outside);
        word += used;
        size_t rest = strcspn(word, "=,:");
        rest += word[rest] != '\0';
        text_append(&real, word, rest);
        word += rest;
    }
    return text_take(&real);
}

static void set_environment(const Sandbox *sandbox, const char *folder,
                            const char *const *settings) {
    for (; settings && *settings; settings++)
        putenv(translate_paths(sandbox, folder, *settings));
}

/* ---- The command's own process. */

static bool give_up_privileges(void) {
    struct __user_cap_header_struct header = {_LINUX_CAPABILITY_VERSION_3, 0};
    struct __user_cap_data_struct none[_LINUX_CAPABILITY_U32S_3] = {{0}};
    return syscall(SYS_capset, &header, none) == 0 && prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0;
}

static bool restrict_self(const Sandbox *sandbox, const SandboxCommand *command, const char *tmp) {
    if (!give_up_privileges())
        return false;
    if (sandbox->kind == SANDBOX_LANDLOCK)
        return landlock_restrict(sandbox, command, tmp) && filter_load_direct(command->role);
    filter_load_direct(command->role); /* with --no-sandbox, the machine may have no seccomp */
    return true;
}

static void become_command(const Sandbox *sandbox, const SandboxCommand *command, const char *tmp) {
    bool is_tool = command->role == SANDBOX_TOOL;
    clearenv();
    set_environment(sandbox, command->folder, strings_list(&sandbox->environment));
    if (command->role == SANDBOX_GPU_PROGRAM)
        set_environment(sandbox, command->folder, strings_list(&sandbox->gpu_environment));
    set_environment(sandbox, command->folder, command->environment);
    setenv("HOME", tmp, 1);
    setenv("TMPDIR", tmp, 1);
    /* A cached program was linked with the path of an earlier run's kit. */
    setenv("LD_LIBRARY_PATH", sandbox->kit.text, 0);
    Strings words = {0}, argv = {0};
    arguments_add_entry(&words, command, is_tool ? 2 * OTHER_TASKS : OTHER_TASKS);
    for (size_t i = 0; i < words.count; i++)
        strings_take(&argv, translate_paths(sandbox, command->folder, words.items[i]));
    if (argv.items && chdir(is_tool ? command->folder : tmp) == 0 &&
        restrict_self(sandbox, command, tmp))
        execv(argv.items[0], argv.items);
}

/* ---- The supervisor. */

static size_t bytes_counted;

static int count_file(const char *path, const struct stat *status, int type, struct FTW *walk) {
    (void)path, (void)walk;
    bytes_counted += BYTES_PER_FILE + (type == FTW_F ? (size_t)status->st_blocks * 512 : 0);
    return 0;
}

/* If the command has passed a limit, the signal to report as the cause of its end; otherwise 0. */
static int limit_passed(pid_t pid, const char *tmp, const SandboxLimits *limits) {
    bytes_counted = 0;
    nftw(tmp, count_file, 16, FTW_PHYS);
    if (bytes_counted > limits->tmp_bytes)
        return SIGXFSZ;
    struct stat threads; /* the folder has a link for each, and two of its own */
    if (stat(path_format("/proc/%d/task", pid).text, &threads) != 0)
        return 0;
    return threads.st_nlink > limits->tasks + 2 ? SIGSYS : 0;
}

/* It does not reap the process, so the number of its group cannot pass to another. */
static bool is_running(pid_t pid) {
    siginfo_t end = {0};
    return waitid(P_PID, (id_t)pid, &end, WEXITED | WNOHANG | WNOWAIT) == 0 && end.si_pid == 0;
}

static _Noreturn void supervise(pid_t pid, const char *tmp, const SandboxLimits *limits,
                                const sigset_t *signals) {
    process_close_from(0);
    int cause = 0;
    while (!cause && is_running(pid)) {
        int heard = sigtimedwait(signals, NULL, &(struct timespec){.tv_nsec = POLL_NANOSECONDS});
        cause = heard == SIGTERM ? SIGKILL : limit_passed(pid, tmp, limits);
    }
    kill(-pid, SIGKILL);
    kill(pid, SIGKILL);
    int status = process_wait(pid);
    folder_remove(tmp);
    _exit(cause ? PROCESS_SIGNALLED + cause : status);
}

void direct_become_supervisor(const Sandbox *sandbox, const SandboxCommand *command, pid_t parent) {
    sigset_t signals, before;
    sigemptyset(&signals);
    sigaddset(&signals, SIGCHLD);
    sigaddset(&signals, SIGTERM);
    sigprocmask(SIG_BLOCK, &signals, &before);
    Path tmp = path_join(command->folder, "tmp-XXXXXX");
    if (setsid() < 0 || prctl(PR_SET_PDEATHSIG, SIGTERM) != 0 || getppid() != parent ||
        !mkdtemp(tmp.text))
        return;
    pid_t supervisor = getpid(), pid = fork();
    SandboxLimits limits = sandbox_command_limits(command);
    if (pid > 0)
        supervise(pid, tmp.text, &limits, &signals);
    sigprocmask(SIG_SETMASK, &before, NULL);
    /* Leaving root made it undumpable, which would give its own /proc folder to root. */
    if (pid == 0 && setsid() > 0 && prctl(PR_SET_PDEATHSIG, SIGKILL) == 0 &&
        getppid() == supervisor && prctl(PR_SET_DUMPABLE, 1) == 0)
        become_command(sandbox, command, tmp.text);
}
