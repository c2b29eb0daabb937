#include "system/process.h"

#include <errno.h>
#include <fcntl.h>
#include <glib.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "system/string_list.h"

pid_t process_fork_with_pipe(int ends[2], Error *error) {
    fflush(NULL); /* or the child would hold a copy of what is buffered */
    bool piped = pipe2(ends, O_CLOEXEC) == 0;
    pid_t pid = piped ? fork() : -1;
    if (pid >= 0)
        return pid;
    SET_FIELD(error->message, "cannot start a process: %s", strerror(errno));
    if (piped) {
        close(ends[0]);
        close(ends[1]);
    }
    return -1;
}

static void die_with_parent(void *unused) {
    (void)unused;
    prctl(PR_SET_PDEATHSIG, SIGKILL);
}

static char **environment_with(const char *const *settings) {
    char **environment = g_get_environ();
    for (; settings && *settings; settings++) {
        char **halves = g_strsplit(*settings, "=", 2);
        environment = g_environ_setenv(environment, halves[0], halves[1], true);
        g_strfreev(halves);
    }
    return environment;
}

pid_t process_start(const char *const *argv, const char *const *settings, const ProcessFile *files,
                    size_t file_count, Error *error) {
    int *from = alloc_zeroed(2 * file_count + 1, sizeof *from);
    int *to = from + file_count;
    for (size_t i = 0; i < file_count; i++) {
        from[i] = files[i].from;
        to[i] = files[i].to;
    }
    char **environment = environment_with(settings);
    GSpawnFlags flags = G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD |
                        G_SPAWN_CHILD_INHERITS_STDIN | G_SPAWN_LEAVE_DESCRIPTORS_OPEN;
    GError *failure = NULL;
    GPid pid = -1;
    fflush(NULL);
    if (!g_spawn_async_with_pipes_and_fds(NULL, argv, (const char *const *)environment, flags,
                                          die_with_parent, NULL, -1, -1, -1, from, to, file_count,
                                          &pid, NULL, NULL, NULL, &failure)) {
        SET_FIELD(error->message, "%s", failure->message);
        g_error_free(failure);
        pid = -1;
    }
    g_strfreev(environment);
    free(from);
    return pid;
}

int process_run(const char *const *argv, Error *error) {
    pid_t pid = process_start(argv, NULL, NULL, 0, error);
    return pid < 0 ? -1 : process_wait(pid);
}

int process_wait(pid_t pid) {
    int status = 0;
    if (TEMP_FAILURE_RETRY(waitpid(pid, &status, 0)) < 0)
        return -1;
    return WIFSIGNALED(status) ? PROCESS_SIGNALLED + WTERMSIG(status) : WEXITSTATUS(status);
}

void process_close_from(int first) {
    if (syscall(SYS_close_range, first, ~0U, 0) == 0)
        return;
    long end = sysconf(_SC_OPEN_MAX); /* Linux before 5.9 */
    for (int fd = first; fd < end && fd < 65536; fd++)
        close(fd);
}

size_t process_core_count(void) {
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? (size_t)CPU_COUNT(&cores) : 1;
}

bool process_capture(const char *const *argv, Text *output, Error *error) {
    g_autofree char *printed = NULL;
    g_autofree char *errors = NULL;
    g_autoptr(GError) failure = NULL;
    int status = 0;
    if (!g_spawn_sync(NULL, (char **)argv, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, &printed, &errors,
                      &status, &failure))
        return error_set(error, "%s failed: %s", argv[0], failure->message);
    text_append(output, printed, strlen(printed));
    if (status == 0)
        return true;
    Strings lines = strings_split(errors, '\n');
    char *joined = strings_join(&lines, "; ");
    SET_FIELD(error->message, "%s failed: %s", argv[0], *joined ? joined : "it gave no reason");
    free(joined);
    strings_free(&lines);
    return false;
}
