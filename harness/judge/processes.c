#include "judge/processes.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

bool processes_start(const JudgeProgram *program, Processes *started, int *own_channel,
                     int *own_output, Error *error) {
    int channel[2];
    int output[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, channel) != 0)
        return error_set(error, "cannot make a socket: %s", strerror(errno));
    if (pipe2(output, O_CLOEXEC) != 0) {
        close(channel[0]);
        close(channel[1]);
        return error_set(error, "cannot make a pipe: %s", strerror(errno));
    }
    setsockopt(channel[0], SOL_SOCKET, SO_PASSCRED, &(int){1}, sizeof(int));
    Processes made = program->start(program->context, channel[1], output[1], error);
    close(channel[1]);
    close(output[1]);
    if (made.program <= 0) {
        close(channel[0]);
        close(output[0]);
        return false;
    }
    *started = made;
    *own_channel = channel[0];
    *own_output = output[0];
    return true;
}

pid_t processes_sender_on(int channel) {
    char byte;
    union {
        char bytes[CMSG_SPACE(sizeof(struct ucred))];
        struct cmsghdr header;
    } control;
    struct iovec data = {&byte, 1};
    struct msghdr message = {.msg_iov = &data,
                             .msg_iovlen = 1,
                             .msg_control = &control,
                             .msg_controllen = sizeof control};
    struct ucred sender = {0};
    if (recvmsg(channel, &message, MSG_PEEK | MSG_DONTWAIT) == 1 && message.msg_controllen > 0 &&
        control.header.cmsg_type == SCM_CREDENTIALS)
        memcpy(&sender, CMSG_DATA(&control.header), sizeof sender);
    return sender.pid;
}

bool processes_program_has_exited(const Processes *processes) {
    pid_t pid = processes->program;
    siginfo_t info = {0};
    return waitid(P_PID, (id_t)pid, &info, WEXITED | WNOHANG | WNOWAIT) < 0 || info.si_pid != 0;
}

static int kill_and_wait(pid_t pid) {
    int status = 0;
    kill(pid, SIGKILL);
    while (waitpid(pid, &status, 0) < 0 && errno == EINTR)
        continue;
    return status;
}

int processes_end(Processes *processes) {
    int status = kill_and_wait(processes->program);
    if (processes->device)
        kill_and_wait(processes->device);
    *processes = (Processes){0};
    return status;
}
