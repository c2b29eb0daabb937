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
    LOOK_NANOSECONDS = 50000000,
    BYTES_PER_FILE = 4096,
    /* The limit on tasks counts all of the user's here. Compilers get more room than programs, so
     * that no program can use theirs up. */
    OTHER_TASKS = 8192,
};

/* ---- Paths. */

static size_t respell_start(Text *real, const char *text, const char *inside, const char *outside) {
    size_t length = strlen(inside);
    if (!text_starts_with(text, inside) || !strchr("/:", text[length]))
        return 0;
    text_format(real, "%s", outside);
    return length;
}

/* A path may start a word, or follow "=", "," or ":" in one. */
static char *respell(const Sandbox *sandbox, const char *folder, const char *word) {
    Text real = {0};
    while (*word) {
        size_t used = respell_start(&real, word, SANDBOX_WORK, folder);
        if (!used)
            used = respell_start(&real, word, SANDBOX_KIT, sandbox->kit.text);
        for (size_t i = 0; !used && i < sandbox->trees.count; i++)
            used = respell_start(&real, word, sandbox->trees.items[i].inside,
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
        putenv(respell(sandbox, folder, *settings));
}

/* ---- The command's own process. */

static bool give_up_privileges(void) {
    struct __user_cap_header_struct header = {_LINUX_CAPABILITY_VERSION_3, 0};
    struct __user_cap_data_struct none[_LINUX_CAPABILITY_U32S_3] = {{0}};
    return syscall(SYS_capset, &header, none) == 0 && prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0;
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
    setenv("LD_LIBRARY_PATH", sandbox->kit.text,
           0); /* a cached program names an earlier run's kit */
    Strings words = {0}, argv = {0};
    arguments_add_entry(&words, command, is_tool ? 2 * OTHER_TASKS : OTHER_TASKS);
    for (size_t i = 0; i < words.count; i++)
        strings_take(&argv, respell(sandbox, command->folder, words.items[i]));
    bool is_confined = sandbox->kind == SANDBOX_LANDLOCK;
    if (argv.items && chdir(is_tool ? command->folder : tmp) == 0 && give_up_privileges() &&
        (!is_confined || landlock_restrict(sandbox, command, tmp)) &&
        (filter_load_direct(command->role) || !is_confined))
        execv(argv.items[0], argv.items);
}

/* ---- The supervisor. */

static size_t bytes_counted;

static int count_file(const char *path, const struct stat *status, int type, struct FTW *walk) {
    (void)path, (void)walk;
    bytes_counted += BYTES_PER_FILE + (type == FTW_F ? (size_t)status->st_blocks * 512 : 0);
    return 0;
}

/* The signal that stands for the limit that it has passed, or 0. */
static int limit_passed(pid_t pid, const char *tmp, const SandboxLimits *limits) {
    bytes_counted = 0;
    nftw(tmp, count_file, 16, FTW_PHYS);
    if (bytes_counted > limits->tmp_bytes)
        return SIGXFSZ;
    struct stat threads; /* the folder has a link for each, and two of its own */
    return stat(path_format("/proc/%d/task", pid).text, &threads) == 0 &&
                   threads.st_nlink > limits->tasks + 2
               ? SIGSYS
               : 0;
}

static _Noreturn void supervise(pid_t pid, const char *tmp, const SandboxLimits *limits,
                                const sigset_t *news) {
    process_close_from(0);
    int cause = 0;
    siginfo_t end = {0};
    while (!cause && waitid(P_PID, (id_t)pid, &end, WEXITED | WNOHANG | WNOWAIT) == 0 &&
           end.si_pid == 0) {
        int heard = sigtimedwait(news, NULL, &(struct timespec){.tv_nsec = LOOK_NANOSECONDS});
        cause = heard == SIGTERM ? SIGKILL : limit_passed(pid, tmp, limits);
    }
    kill(-pid, SIGKILL);
    kill(pid, SIGKILL);
    int status = process_wait(pid);
    folder_remove(tmp);
    _exit(cause ? PROCESS_SIGNALLED + cause : status);
}

void direct_become_supervisor(const Sandbox *sandbox, const SandboxCommand *command, pid_t parent) {
    sigset_t news, before;
    sigemptyset(&news);
    sigaddset(&news, SIGCHLD);
    sigaddset(&news, SIGTERM);
    sigprocmask(SIG_BLOCK, &news, &before);
    Path tmp = path_join(command->folder, "tmp-XXXXXX");
    if (setsid() < 0 || prctl(PR_SET_PDEATHSIG, SIGTERM) != 0 || getppid() != parent ||
        !mkdtemp(tmp.text))
        return;
    pid_t supervisor = getpid(), pid = fork();
    SandboxLimits limits = sandbox_command_limits(command);
    if (pid > 0)
        supervise(pid, tmp.text, &limits, &news);
    sigprocmask(SIG_SETMASK, &before, NULL);
    /* Leaving root made it undumpable, which would give its own /proc folder to root. */
    if (pid == 0 && setsid() > 0 && prctl(PR_SET_PDEATHSIG, SIGKILL) == 0 &&
        getppid() == supervisor && prctl(PR_SET_DUMPABLE, 1) == 0)
        become_command(sandbox, command, tmp.text);
}
