#include "system/process.h"

#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <stdio.h>
#include <string.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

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
