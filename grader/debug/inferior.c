#include "debug/inferior.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <termios.h>
#include <unistd.h>

#include "system/process.h"
#include "wire/message.h"

enum {
    BUFFER_BYTES = 4 * RECORDING_MOST_BYTES,
    PATIENCE_MS = 100,
    MOST_READS_AT_ONCE = 64, /* a program may print without end */
};

static void close_if_open(int fd) {
    if (fd >= 0)
        close(fd);
}

/* On a pipe, a program's printf would wait for its buffer to fill. On a terminal each line comes
 * out when it is printed, and so in its place among the debugger's stops. */
static bool open_terminal(int ends[2]) {
    ends[0] = posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC);
    if (ends[0] < 0)
        return false;
    const char *name = grantpt(ends[0]) == 0 && unlockpt(ends[0]) == 0 ? ptsname(ends[0]) : NULL;
    ends[1] = name ? open(name, O_RDWR | O_NOCTTY | O_CLOEXEC) : -1;
    struct termios modes;
    if (ends[1] < 0 || tcgetattr(ends[1], &modes) != 0) {
        close(ends[0]);
        close_if_open(ends[1]);
        ends[0] = ends[1] = -1;
        return false;
    }
    cfmakeraw(&modes);
    tcsetattr(ends[1], TCSANOW, &modes);
    return true;
}

typedef struct {
    int input;
    int socket[2], out[2], err[2]; /* the debugger's end is first */
} Plumbing;

static _Noreturn void become_inferior(const InferiorSetup *setup, const Plumbing *files) {
    setpgid(0, 0); /* Ctrl-C is for the debugger */
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    signal(SIGINT, SIG_DFL);
    signal(SIGPIPE, SIG_DFL);
    dup2(files->input, STDIN_FILENO);
    dup2(files->out[1], STDOUT_FILENO);
    dup2(files->err[1], STDERR_FILENO);
    close(files->socket[0]);
    int status = setup->main(setup->context, files->socket[1], setup->arguments);
    fflush(NULL);
    _exit(status);
}

bool inferior_start(Inferior *inferior, const InferiorSetup *setup, Error *error) {
    const char *input = setup->input ? setup->input : "/dev/null";
    Plumbing files = {open(input, O_RDONLY | O_CLOEXEC), {-1, -1}, {-1, -1}, {-1, -1}};
    if (files.input < 0)
        return error_set(error, "cannot read %s: %s", input, strerror(errno));
    pid_t pid = -1;
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, files.socket) == 0 &&
        (open_terminal(files.out) || pipe2(files.out, O_CLOEXEC) == 0))
        pid = process_fork_with_pipe(files.err, error);
    else
        SET_FIELD(error->message, "cannot start the program: %s", strerror(errno));
    if (pid == 0)
        become_inferior(setup, &files);
    close(files.input);
    close_if_open(files.socket[1]);
    close_if_open(files.out[1]);
    if (pid < 0) {
        close_if_open(files.socket[0]);
        close_if_open(files.out[0]);
        return false;
    }
    close(files.err[1]);
    setpgid(pid, pid); /* here too, so that it holds before either process goes on */
    fcntl(files.out[0], F_SETFL, O_NONBLOCK);
    fcntl(files.err[0], F_SETFL, O_NONBLOCK);
    *inferior = (Inferior){pid,
                           files.socket[0],
                           {files.out[0], files.err[0]},
                           setup->sink,
                           alloc_resize(NULL, BUFFER_BYTES, 1)};
    return true;
}

static void drain(Inferior *inferior, size_t which) {
    int *fd = &inferior->outputs[which];
    char bytes[1 << 14];
    for (int reads = 0; *fd >= 0 && reads < MOST_READS_AT_ONCE; reads++) {
        ssize_t size = read(*fd, bytes, sizeof bytes);
        if (size > 0) {
            if (inferior->sink.write)
                inferior->sink.write(inferior->sink.context, which == 1, bytes, (size_t)size);
        } else if (size < 0 && (errno == EAGAIN || errno == EINTR)) {
            return;
        } else {
            close(*fd);
            *fd = -1;
        }
    }
}

void inferior_flush(Inferior *inferior) {
    for (size_t i = 0; inferior->pid && i < COUNT_OF(inferior->outputs); i++)
        drain(inferior, i);
}

/* Reads more from the device, and passes on any output meanwhile. INFERIOR_RECORD if bytes came. */
static InferiorNews fill(Inferior *inferior) {
    inferior->filled -= inferior->used;
    memmove(inferior->received, inferior->received + inferior->used, inferior->filled);
    inferior->used = 0;
    struct pollfd watched[] = {
        {inferior->socket, POLLIN}, {inferior->outputs[0], POLLIN}, {inferior->outputs[1], POLLIN}};
    poll(watched, COUNT_OF(watched), PATIENCE_MS);
    if (watched[1].revents || watched[2].revents)
        inferior_flush(inferior);
    if (!watched[0].revents)
        return INFERIOR_SILENT;
    ssize_t size = read(inferior->socket, inferior->received + inferior->filled,
                        BUFFER_BYTES - inferior->filled);
    if (size <= 0)
        return size < 0 && errno == EINTR ? INFERIOR_SILENT : INFERIOR_ENDED;
    inferior->filled += (size_t)size;
    return INFERIOR_RECORD;
}

InferiorNews inferior_receive(Inferior *inferior, RecordHeader *header, const uint8_t **body) {
    for (;;) {
        size_t waiting = inferior->filled - inferior->used;
        if (waiting >= sizeof *header) {
            memcpy(header, inferior->received + inferior->used, sizeof *header);
            if (header->size > RECORDING_MOST_BYTES)
                return INFERIOR_GARBLED;
            if (waiting >= sizeof *header + header->size)
                break;
        }
        InferiorNews news = fill(inferior);
        if (news != INFERIOR_RECORD)
            return news;
    }
    *body = inferior->received + inferior->used + sizeof *header;
    inferior->used += sizeof *header + header->size;
    return INFERIOR_RECORD;
}

void inferior_answer(const Inferior *inferior, const Replay *replay, RecordKind kind) {
    if (kind == RECORD_PAUSE)
        wire_write(inferior->socket, "", 1);
    if (kind != RECORD_FUNCTION)
        return;
    const DebugFunction *function = ARRAY_LAST(replay->functions);
    uint32_t count = function ? (uint32_t)function->probes.count : 0;
    wire_write(inferior->socket, &count, sizeof count);
    if (count > 0)
        wire_write(inferior->socket, function->probes.items, count * sizeof(Probe));
}

int inferior_reap(Inferior *inferior) {
    int status = process_wait(inferior->pid);
    inferior_flush(inferior);
    close(inferior->socket);
    close_if_open(inferior->outputs[0]);
    close_if_open(inferior->outputs[1]);
    free(inferior->received);
    *inferior = (Inferior){0};
    return status;
}

void inferior_kill(Inferior *inferior) {
    if (!inferior->pid)
        return;
    inferior_flush(inferior);
    kill(-inferior->pid, SIGKILL);
    /* What the dying processes say of each other is of no interest. */
    for (size_t i = 0; i < COUNT_OF(inferior->outputs); i++) {
        close_if_open(inferior->outputs[i]);
        inferior->outputs[i] = -1;
    }
    inferior_reap(inferior);
}
