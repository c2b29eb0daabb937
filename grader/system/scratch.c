/* A process that is killed cannot clean up after itself. So a child, the janitor, waits on a pipe
 * that nobody writes to. The kernel closes the other end, the lifeline, when the grader and all its
 * jobs have ended, however they end, and the janitor then removes the folder. */
#include "system/scratch.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "system/process.h"

static _Noreturn void be_janitor(const char *folder, int lifeline) {
    setsid(); /* out of reach of the terminal's Ctrl-C */
    dup2(lifeline, STDIN_FILENO);
    process_close_from(STDOUT_FILENO);
    Text ignored = {0};
    file_drain(STDIN_FILENO, 1, &ignored);
    folder_remove(folder);
    _exit(0);
}

bool scratch_open(Scratch *scratch, Error *error) {
    const char *base = getenv("TMPDIR");
    if (!base || !*base)
        base = "/tmp";
    *scratch = (Scratch){.folder = path_join(path_resolve(base).text, "cuda-labs-XXXXXX")};
    if (!mkdtemp(scratch->folder.text))
        return error_set(error, "cannot make a folder in %s: %s; set TMPDIR to a writable folder",
                         base, strerror(errno));
    chmod(scratch->folder.text, 0711); /* a sandbox may run as another user */

    int ends[2];
    pid_t janitor = process_fork_with_pipe(ends, error);
    if (janitor < 0) {
        rmdir(scratch->folder.text);
        return false;
    }
    if (janitor == 0)
        be_janitor(scratch->folder.text, ends[0]);
    close(ends[0]);
    scratch->janitor = janitor;
    scratch->lifeline = ends[1];
    return true;
}

void scratch_close(Scratch *scratch) {
    if (scratch->janitor <= 0)
        return;
    close(scratch->lifeline);
    process_wait(scratch->janitor);
    scratch->janitor = 0;
}
