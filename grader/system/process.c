#include "system/process.h"

#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "system/files.h"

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

static void explain_failure(const char *program, int complaints, Error *error) {
    Text said = {0};
    if (lseek(complaints, 0, SEEK_SET) == 0)
        file_drain(complaints, sizeof error->message, &said);
    Strings lines = strings_split(text_string(&said), '\n');
    char *joined = strings_join(&lines, "; ");
    SET_FIELD(error->message, "%s failed: %s", program, *joined ? joined : "it gave no reason");
    free(joined);
    strings_free(&lines);
    text_free(&said);
}

bool process_capture(const char *const *argv, Text *output, Error *error) {
    int ends[2], complaints = memfd_create("complaints", MFD_CLOEXEC);
    pid_t pid = process_fork_with_pipe(ends, error);
    if (pid == 0) {
        dup2(ends[1], STDOUT_FILENO);
        dup2(complaints, STDERR_FILENO);
        execvp(argv[0], (char *const *)argv);
        perror(argv[0]);
        _exit(EXIT_FAILURE);
    }
    bool ok = pid > 0;
    if (ok) {
        close(ends[1]);
        file_drain(ends[0], SIZE_MAX, output);
        close(ends[0]);
        ok = process_wait(pid) == 0;
        if (!ok)
            explain_failure(argv[0], complaints, error);
    }
    if (complaints >= 0)
        close(complaints);
    return ok;
}
