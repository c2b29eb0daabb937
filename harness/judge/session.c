#include "judge/session.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "judge/death.h"

enum {
    OUTPUT_KEPT = 2000,
    START_SECONDS = 60,
    EXIT_SECONDS = 10,
    /* On the virtual GPU, a process that computes meets that one's own limits first. */
    ASLEEP_SECONDS = 10,
    GPU_CALL_SECONDS = 30,
    VIRTUAL_CALL_SECONDS = 20,
    SLOWEST_STEPS_PER_SECOND = 2000000,
};

static bool fail(Session *session, SessionTrouble trouble) {
    session->trouble = trouble;
    return false;
}

static void allow(Session *session, double seconds) {
    session->watch = stopwatch_start(session->runner);
    session->seconds_allowed = seconds;
}

static bool is_late(Session *session) {
    if (!session->on_gpu && session->watch.asleep >= ASLEEP_SECONDS)
        session->seconds_allowed = ASLEEP_SECONDS;
    return stopwatch_total(&session->watch) >= session->seconds_allowed;
}

static void drain_output(Session *session) {
    char bytes[1 << 16];
    ssize_t size = read(session->output_pipe, bytes, sizeof bytes);
    if (size < 0 && errno == EINTR)
        return;
    if (size <= 0) {
        close(session->output_pipe);
        session->output_pipe = -1;
        return;
    }
    session->output_bytes += (size_t)size;
    text_append(&session->output, bytes,
                MIN_OF((size_t)size, OUTPUT_KEPT - session->output.length));
}

/* Waits for the channel to be ready for `events` or, with none, for the output to end. */
static bool wait_until_ready(Session *session, short events) {
    while (events || session->output_pipe >= 0) {
        if (is_late(session))
            return fail(session, TROUBLE_LATE);
        struct pollfd watched[] = {{.fd = events ? session->channel : -1, .events = events},
                                   {.fd = session->output_pipe, .events = POLLIN}};
        poll(watched, COUNT_OF(watched), STOPWATCH_LOOK_MS);
        if (watched[1].revents)
            drain_output(session);
        else if (watched[0].revents)
            break;
        if (session->output_bytes > (size_t)DEATH_OUTPUT_MIB << 20)
            return fail(session, TROUBLE_FLOOD);
        if (!watched[0].revents)
            stopwatch_look(&session->watch);
    }
    return true;
}

static bool transfer(Session *session, short direction, void *bytes, size_t size) {
    char *next = bytes;
    while (size > 0) {
        if (!wait_until_ready(session, direction))
            return false;
        ssize_t moved = direction == POLLIN
                            ? recv(session->channel, next, size, MSG_DONTWAIT)
                            : send(session->channel, next, size, MSG_DONTWAIT | MSG_NOSIGNAL);
        if (moved < 0 && (errno == EINTR || errno == EAGAIN))
            continue;
        if (moved <= 0)
            return fail(session, TROUBLE_CLOSED);
        next += moved;
        size -= (size_t)moved;
    }
    return true;
}

static bool send_message(Session *session, WireType type, void *body, size_t size) {
    WireHeader header = {.type = type, .size = size};
    return transfer(session, POLLOUT, &header, sizeof header) &&
           transfer(session, POLLOUT, body, size);
}

static bool receive_finding(Session *session, LabCall *call) {
    WireFinding received;
    if (!transfer(session, POLLIN, &received, sizeof received))
        return false;
    return wire_accept_finding(&call->findings, &received) || fail(session, TROUBLE_GARBLED);
}

static bool receive_trace_piece(Session *session) {
    WireTrace received;
    if (!transfer(session, POLLIN, &received, sizeof received))
        return false;
    wire_accept_trace(session->trace, &received);
    return true;
}

/* Reads the message that is due, and any findings that come before it. */
static bool receive(Session *session, LabCall *call, WireType type, void *body, size_t size) {
    WireHeader header;
    while (transfer(session, POLLIN, &header, sizeof header)) {
        if (header.type == type && header.size == size)
            return transfer(session, POLLIN, body, size);
        if (header.type == WIRE_FAULT && header.size == sizeof session->fault) {
            transfer(session, POLLIN, &session->fault, sizeof session->fault);
            session->fault.message[sizeof session->fault.message - 1] = '\0';
            return fail(session, TROUBLE_FAULT);
        }
        if (session->trace && header.type == WIRE_TRACE && header.size == sizeof(WireTrace)) {
            if (!receive_trace_piece(session))
                return false;
            continue;
        }
        if (header.type != WIRE_FINDING || header.size != sizeof(WireFinding))
            return fail(session, TROUBLE_GARBLED);
        if (!receive_finding(session, call))
            return false;
    }
    return false;
}

/* Returns the wait status. */
static int reap(Session *session) {
    int status = 0;
    kill(session->pid, SIGKILL);
    while (waitpid(session->pid, &status, 0) < 0 && errno == EINTR)
        continue;
    close(session->channel);
    if (session->output_pipe >= 0)
        close(session->output_pipe);
    session->pid = session->runner = 0;
    return status;
}

/* A process that has closed the channel is on its way out, and its own status says why. */
static int reap_after_exit(Session *session) {
    allow(session, EXIT_SECONDS);
    SessionTrouble trouble = session->trouble;
    wait_until_ready(session, 0);
    session->trouble = trouble;
    for (; !is_late(session); stopwatch_look(&session->watch)) {
        siginfo_t info = {0};
        if (waitid(P_PID, (id_t)session->pid, &info, WEXITED | WNOHANG | WNOWAIT) < 0 ||
            info.si_pid != 0)
            break;
        poll(NULL, 0, 1);
    }
    return reap(session);
}

static bool spawn(Session *session) {
    int channel[2];
    int output[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, channel) != 0)
        return error_set(&session->fault, "cannot make a socket: %s", strerror(errno));
    if (pipe2(output, O_CLOEXEC) != 0) {
        close(channel[0]);
        close(channel[1]);
        return error_set(&session->fault, "cannot make a pipe: %s", strerror(errno));
    }
    setsockopt(channel[0], SOL_SOCKET, SO_PASSCRED, &(int){1}, sizeof(int));
    const JudgeProgram *program = session->program;
    pid_t pid = program->start(program->context, channel[1], output[1], &session->fault);
    close(channel[1]);
    close(output[1]);
    if (pid <= 0) {
        close(channel[0]);
        close(output[0]);
        return false;
    }
    session->pid = pid;
    session->channel = channel[0];
    session->output_pipe = output[0];
    return true;
}

/* The kernel says who sent the first byte, by the pid that they have outside the sandbox. */
static pid_t sender_on(int channel) {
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

/* The runner greets before any of the submission's code runs, so silence is not the student's. */
static bool start(Session *session, LabCall *call) {
    if (!spawn(session))
        return false;
    allow(session, START_SECONDS);
    if (wait_until_ready(session, POLLIN))
        session->runner = sender_on(session->channel);
    if (receive(session, call, WIRE_HELLO, NULL, 0))
        return true;
    reap_after_exit(session);
    const char *output = text_string(&session->output);
    return session->trouble != TROUBLE_FAULT &&
           error_set(&session->fault, "the runner did not start: %.*s", (int)strcspn(output, "\n"),
                     output);
}

static bool send_request(Session *session, LabCall *call) {
    CallRequest *request = &call->request;
    bool sent = send_message(session, WIRE_CALL, request, sizeof *request);
    for (size_t i = 0; sent && i < request->argument_count; i++) {
        const CallArgument *argument = &request->arguments[i];
        if (call_is_input(argument))
            sent = send_message(session, WIRE_DATA, call->data[i].input,
                                argument->sent_count * call_type_size(argument->type));
    }
    /* A runner that died early may have left the reason in the channel. */
    return sent || session->trouble == TROUBLE_CLOSED;
}

static bool receive_trace(Session *session, LabCall *call) {
    for (size_t i = 0; i < call->request.argument_count; i++) {
        const CallArgument *argument = &call->request.arguments[i];
        if (!call_comes_back(argument))
            continue;
        size_t size = call_origins_size(argument);
        call->data[i].origins = alloc_zeroed(size, 1);
        if (!receive(session, call, WIRE_DATA, call->data[i].origins, size))
            return false;
    }
    call->printed = alloc_zeroed(call->result.printed_length + 1, 1);
    return receive(session, call, WIRE_DATA, call->printed, call->result.printed_length);
}

static bool receive_result(Session *session, LabCall *call) {
    CallResult *result = &call->result;
    if (!receive(session, call, WIRE_RETURN, result, sizeof *result))
        return false;
    result->returned.name[sizeof result->returned.name - 1] = '\0';
    result->afterwards.name[sizeof result->afterwards.name - 1] = '\0';
    bool data_is_due = result->defined && call->request.mode != CALL_MODEL &&
                       result->returned.code == 0 && result->afterwards.code == 0;
    if (result->printed_length > CALL_MAX_PRINTED || result->has_data != data_is_due)
        return fail(session, TROUBLE_GARBLED);
    if (!data_is_due)
        return true;
    for (size_t i = 0; i < call->request.argument_count; i++) {
        const CallArgument *argument = &call->request.arguments[i];
        if (call_comes_back(argument) &&
            !receive(session, call, WIRE_DATA, call->data[i].actual, call_array_bytes(argument)))
            return false;
    }
    return !call->request.trace_values || receive_trace(session, call);
}

SessionStatus session_call(Session *session, LabCall *call) {
    text_free(&session->output);
    session->output_bytes = 0;
    session->trouble = TROUBLE_NONE;
    if (!session->pid && !start(session, call))
        return SESSION_FAULT;

    uint64_t seconds = VIRTUAL_CALL_SECONDS + call->request.step_limit / SLOWEST_STEPS_PER_SECOND;
    if (session->on_gpu) {
        seconds = GPU_CALL_SECONDS;
        call->request.trace_values = false;
    }
    allow(session, (double)seconds);
    if (send_request(session, call) && receive_result(session, call))
        return SESSION_RETURNED;

    seconds = (uint64_t)session->seconds_allowed;
    SessionTrouble trouble = session->trouble;
    int status = trouble == TROUBLE_CLOSED ? reap_after_exit(session) : reap(session);
    if (trouble == TROUBLE_FAULT)
        return SESSION_FAULT;
    return death_explain(call, trouble, status, seconds, &session->fault) ? SESSION_DIED
                                                                          : SESSION_FAULT;
}

void session_stop(Session *session) {
    if (session->pid)
        reap(session);
}

void session_free(Session *session) {
    session_stop(session);
    text_free(&session->output);
}
