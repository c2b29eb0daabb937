#include "build/execution.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "system/process.h"

enum {
    MAX_KERNELS = 200000
};

static bool receive_finding(Execution *execution, int channel) {
    WireFinding received;
    return wire_read(channel, &received, sizeof received) &&
           wire_accept_finding(&execution->findings, &received);
}

static bool receive_kernel(Execution *execution, int channel) {
    WireKernel kernel;
    if (!wire_read(channel, &kernel, sizeof kernel))
        return false;
    kernel.name[sizeof kernel.name - 1] = '\0';
    if (execution->kernels.count < MAX_KERNELS)
        ARRAY_PUSH(execution->kernels, kernel);
    return true;
}

static bool receive_trace(Execution *execution, int channel) {
    WireTrace received;
    if (!wire_read(channel, &received, sizeof received))
        return false;
    wire_accept_trace(&execution->trace, &received);
    return true;
}

static void receive_ending(Execution *execution, int channel) {
    WireEnded ended = {0};
    execution->has_ended = wire_read(channel, &ended, sizeof ended);
    execution->is_garbled = ended.ending == WIRE_PROGRAM_GARBLED;
}

static void receive_fault(Execution *execution, int channel) {
    wire_read(channel, &execution->fault, sizeof execution->fault);
    execution->fault.message[sizeof execution->fault.message - 1] = '\0';
}

/* False at the end of the stream, after the device's last message, or at anything that the device
 * would not send. */
static bool receive(Execution *execution, int channel) {
    WireHeader header;
    if (!wire_read(channel, &header, sizeof header))
        return false;
    if (header.type == WIRE_FINDING && header.size == sizeof(WireFinding))
        return receive_finding(execution, channel);
    if (header.type == WIRE_TRACE && header.size == sizeof(WireTrace))
        return receive_trace(execution, channel);
    if (header.type == WIRE_KERNEL && header.size == sizeof(WireKernel))
        return receive_kernel(execution, channel);
    if (header.type == WIRE_ENDED && header.size == sizeof(WireEnded))
        receive_ending(execution, channel);
    else if (header.type == WIRE_FAULT && header.size == sizeof(Error))
        receive_fault(execution, channel);
    return false;
}

void execution_receive(Execution *execution, int channel) {
    while (receive(execution, channel))
        continue;
}

/* A fatal signal that no finding accounts for gets one. */
static void explain_signal(Execution *execution) {
    int number = execution->status - PROCESS_SIGNALLED;
    if (number <= 0 || number > SIGSYS || number == SIGPIPE ||
        findings_of_severity(&execution->findings, SEVERITY_ERROR) ||
        findings_of_kind(&execution->findings, FINDING_UNSUPPORTED))
        return;
    Finding finding = {.kind = number == SIGXCPU ? FINDING_TIMEOUT : FINDING_CRASH, .count = 1};
    SET_FIELD(finding.message, "the program was ended by a signal: %s", strsignal(number));
    ARRAY_PUSH(execution->findings, finding);
}

static void explain_lost_link(Execution *execution) {
    Finding finding = {.kind = FINDING_CRASH, .count = 1};
    SET_FIELD(finding.message, "the program spoiled its link to the virtual GPU");
    SET_FIELD(finding.help, "look for host code that writes outside an array, or that uses or "
                            "closes a file descriptor which it did not open");
    ARRAY_PUSH(execution->findings, finding);
    execution->status = 1;
}

void execution_explain_ending(Execution *execution) {
    if (execution->is_garbled)
        explain_lost_link(execution);
    explain_signal(execution);
}

bool execution_await_device(const Execution *execution, pid_t device, Error *error) {
    int status = process_wait(device);
    if (execution->fault.message[0])
        return error_set(error, "%s", execution->fault.message);
    if (!execution->has_ended)
        return error_set(error,
                         "the virtual GPU ended with status %d; the machine may be out of memory",
                         status);
    return true;
}

bool execution_run(Execution *execution, const Program *program, Error *error) {
    int channel[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, channel) != 0)
        return error_set(error, "cannot make a socket: %s", strerror(errno));
    SandboxFiles files = {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO, channel[1]};
    Processes started = program_start(program, files, error);
    close(channel[1]);
    if (started.program > 0)
        execution_receive(execution, channel[0]);
    close(channel[0]);
    if (started.program < 0)
        return false;
    bool is_sound = !started.device || execution_await_device(execution, started.device, error);
    /* A program that has lost its device might never end, so it is killed. */
    if (!is_sound || execution->is_garbled)
        kill(started.program, SIGKILL);
    execution->status = process_wait(started.program);
    if (is_sound)
        execution_explain_ending(execution);
    return is_sound;
}

void execution_free(Execution *execution) {
    free(execution->findings.items);
    free(execution->kernels.items);
    text_free(&execution->trace);
}
