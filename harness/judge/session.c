/* The judge waits on processes that may hang, flood their output, crash or lie, and it must say
 * whose fault that is. wire/call.h has the conversation.
 *
 * Method. Every read and write goes through `transfer`, which never blocks for long: between polls
 * it drains the program's output and looks at two stopwatches, the runner's and the device's. The
 * first thing that goes wrong is kept as the session's `trouble`, and each function then returns
 * false up to `converse`. That ends the processes, and death.c turns the trouble into a finding or
 * a fault.
 *
 * Invariants:
 * 1. Each process greets before any of the submission's code runs, so a failure to start is never
 *    the student's.
 * 2. Limits count a process's own time (stopwatch.h), so a busy machine cannot use them up.
 * 3. The judge reads only as many bytes as it expects, into memory that it has sized itself.
 * 4. After any trouble the processes are gone, and the next call starts new ones. */
#include "judge/session.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "judge/compare.h"
#include "judge/host_time.h"
#include "judge/processes.h"
#include "judge/timed_arrays.h"
#include "wire/marks.h"

enum {
    OUTPUT_KEPT = 2000,
    START_SECONDS = 60,
    EXIT_SECONDS = 10,
    /* A program that computes is stopped sooner, by its request's `host_seconds`. */
    ASLEEP_SECONDS = 10,
    GPU_CALL_SECONDS = 30,
    VIRTUAL_CALL_SECONDS = 20,
    STALLED_SECONDS = 120, /* a device may sleep while the host's compiler works for it */
    SLOWEST_STEPS_PER_SECOND = 2000000,
    SLOWEST_UNCHECKED_STEPS_PER_SECOND = 10000000,
};

/* What a timed call needs between its request and its result. */
typedef struct {
    bool is_streamed;
    TimedArrays arrays;
    int marks; /* -1 unless they have been offered */
} Exchange;

static bool fail(Session *session, Trouble trouble) {
    session->trouble = trouble;
    return false;
}

/* ---- Limits of time. */

static void allow(Session *session, double seconds, double device_seconds) {
    session->watch = stopwatch_start(session->runner);
    session->seconds_allowed = seconds;
    session->device_watch = stopwatch_start(session->device);
    session->device_seconds_allowed = device_seconds;
}

static bool is_late(Session *session) {
    if (!session->on_gpu && session->watch.asleep >= ASLEEP_SECONDS)
        session->seconds_allowed = ASLEEP_SECONDS;
    return stopwatch_total(&session->watch) >= session->seconds_allowed;
}

/* A runner sleeps while its device works, so its time counts only when the device is waiting. */
static void look_at_clocks(Session *session) {
    if (session->device_seconds_allowed > 0)
        stopwatch_look(&session->device_watch);
    else
        stopwatch_look(&session->watch);
}

static bool is_in_time(Session *session) {
    const Stopwatch *device = &session->device_watch;
    if (session->program->is_debugged)
        return true;
    if (is_late(session))
        return fail(session, TROUBLE_LATE);
    if (session->device_seconds_allowed == 0)
        return true;
    if (device->asleep + device->unseen >= STALLED_SECONDS)
        return fail(session, TROUBLE_DEVICE_STALLED);
    if (device->computing >= session->device_seconds_allowed)
        return fail(session, TROUBLE_DEVICE_SLOW);
    return true;
}

static void note_device_waiting(Session *session) {
    stopwatch_look(&session->watch);
    session->device_watch.asleep = session->device_watch.unseen = 0;
}

/* ---- Moving bytes. */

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
        if (!is_in_time(session))
            return false;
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
            look_at_clocks(session);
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
            return fail(session, session->processes.device ? TROUBLE_DEVICE_GONE : TROUBLE_CLOSED);
        next += moved;
        size -= (size_t)moved;
    }
    return true;
}

/* ---- Messages. */

static bool send_message(Session *session, WireType type, void *body, size_t size) {
    WireHeader header = {.type = type, .size = size};
    return transfer(session, POLLOUT, &header, sizeof header) &&
           transfer(session, POLLOUT, body, size);
}

/* Only a real GPU's runner shares a process with the submission. What a device sends is its own
 * work, so a malformed message from it must not cost the student marks. */
static bool fail_as_malformed(Session *session) {
    if (!session->processes.device)
        return fail(session, TROUBLE_GARBLED);
    error_set(&session->fault, "the virtual GPU sent the grader a malformed message");
    return fail(session, TROUBLE_FAULT);
}

static bool receive_finding(Session *session, LabCall *call) {
    WireFinding received;
    if (!transfer(session, POLLIN, &received, sizeof received))
        return false;
    if (!wire_accept_finding(&call->findings, &received))
        return fail_as_malformed(session);
    return true;
}

static bool receive_trace_piece(Session *session) {
    WireTrace received;
    if (!transfer(session, POLLIN, &received, sizeof received))
        return false;
    wire_accept_trace(session->trace, &received);
    return true;
}

static bool receive_fault(Session *session) {
    transfer(session, POLLIN, &session->fault, sizeof session->fault);
    session->fault.message[sizeof session->fault.message - 1] = '\0';
    return fail(session, TROUBLE_FAULT);
}

static bool receive_ending(Session *session) {
    WireEnded ended;
    if (!transfer(session, POLLIN, &ended, sizeof ended))
        return false;
    return fail(session, ended.ending == WIRE_PROGRAM_CLOSED ? TROUBLE_CLOSED : TROUBLE_GARBLED);
}

static bool is_message(WireHeader header, WireType type, size_t size) {
    return header.type == type && header.size == size;
}

/* Receives a message that may come at any point, such as a finding. False if the call cannot go
 * on. */
static bool receive_unasked(Session *session, LabCall *call, WireHeader header) {
    if (is_message(header, WIRE_FINDING, sizeof(WireFinding)))
        return receive_finding(session, call);
    if (is_message(header, WIRE_FAULT, sizeof session->fault))
        return receive_fault(session);
    if (is_message(header, WIRE_TRACE, sizeof(WireTrace)) && session->trace)
        return receive_trace_piece(session);
    if (!session->processes.device)
        return fail_as_malformed(session);
    if (is_message(header, WIRE_HOST_WORK, sizeof session->host_work))
        return transfer(session, POLLIN, &session->host_work, sizeof session->host_work);
    if (is_message(header, WIRE_ENDED, sizeof(WireEnded)))
        return receive_ending(session);
    if (!is_message(header, WIRE_WAITING, 0))
        return fail_as_malformed(session);
    note_device_waiting(session);
    return true;
}

/* Reads the header of the message that is due, and any others that come before it. */
static bool await_body(Session *session, LabCall *call, WireType type, size_t size) {
    WireHeader header;
    while (transfer(session, POLLIN, &header, sizeof header)) {
        if (is_message(header, type, size))
            return true;
        if (!receive_unasked(session, call, header))
            return false;
    }
    return false;
}

static bool receive_bytes(void *session, void *bytes, size_t size) {
    return transfer(session, POLLIN, bytes, size);
}

static bool receive(Session *session, LabCall *call, WireType type, void *body, size_t size) {
    return await_body(session, call, type, size) && receive_bytes(session, body, size);
}

/* ---- Ending the processes. */

/* Returns the program's wait status. */
static int reap(Session *session) {
    int status = processes_end(&session->processes);
    close(session->channel);
    if (session->output_pipe >= 0)
        close(session->output_pipe);
    session->runner = session->device = 0;
    return status;
}

/* A process that has closed its end is usually about to exit, and its status will say why. If it
 * keeps running, it has closed a descriptor of ours, which counts as TROUBLE_GARBLED. */
static int reap_after_exit(Session *session) {
    allow(session, EXIT_SECONDS, 0);
    Trouble trouble = session->trouble;
    wait_until_ready(session, 0);
    session->trouble = trouble;
    for (; !processes_program_has_exited(&session->processes); stopwatch_look(&session->watch)) {
        if (is_late(session)) {
            if (trouble == TROUBLE_CLOSED)
                session->trouble = TROUBLE_GARBLED;
            break;
        }
        poll(NULL, 0, 1);
    }
    return reap(session);
}

/* ---- Starting them. */

/* The device does not read the link before the first call, so the greeting is still there. */
static bool find_runner(Session *session) {
    int channel = session->channel;
    session->channel = session->processes.link;
    if (wait_until_ready(session, POLLIN))
        session->runner = processes_sender_on(session->channel);
    session->channel = channel;
    char greeting;
    return recv(session->processes.link, &greeting, 1, MSG_PEEK | MSG_DONTWAIT) == 1;
}

static bool await_greetings(Session *session, LabCall *call) {
    pid_t greeter = wait_until_ready(session, POLLIN) ? processes_sender_on(session->channel) : 0;
    if (!receive(session, call, WIRE_HELLO, NULL, 0))
        return false;
    if (!session->processes.device) {
        session->runner = greeter;
        return true;
    }
    session->device = greeter;
    session->device_start_seconds = host_time_used(greeter);
    return find_runner(session);
}

/* Each greets before any of the submission's code runs, so silence is not the student's. */
static bool start(Session *session, LabCall *call) {
    if (!processes_start(session->program, &session->processes, &session->channel,
                         &session->output_pipe, &session->fault))
        return false;
    allow(session, START_SECONDS, 0);
    bool has_started = await_greetings(session, call);
    if (session->processes.device)
        close(session->processes.link);
    if (has_started)
        return true;
    if (session->processes.device)
        kill(session->processes.device, SIGKILL);
    reap_after_exit(session);
    const char *output = text_string(&session->output);
    if (session->trouble == TROUBLE_FAULT) /* it has sent its own reason */
        return false;
    return error_set(&session->fault, "the runner did not start: %.*s", (int)strcspn(output, "\n"),
                     output);
}

/* ---- One call. */

static bool offer_marks(Session *session, Exchange *exchange) {
    if (!wait_until_ready(session, POLLOUT))
        return false;
    exchange->marks = marks_offer(session->channel);
    if (exchange->marks >= 0)
        return true;
    if (errno == EPIPE || errno == ECONNRESET)
        return fail(session, TROUBLE_CLOSED);
    error_set(&session->fault, "cannot pass a socket to the runner: %s", strerror(errno));
    return fail(session, TROUBLE_FAULT);
}

static bool send_request(Session *session, LabCall *call, Exchange *exchange) {
    CallRequest *request = &call->request;
    bool sent = send_message(session, WIRE_CALL, request, sizeof *request);
    if (sent && session->processes.device && !receive(session, call, WIRE_PLACED, NULL, 0))
        return false;
    for (size_t i = 0; sent && i < request->argument_count; i++) {
        const CallArgument *argument = &request->arguments[i];
        if (!call_is_input(argument))
            continue;
        sent = send_message(session, WIRE_DATA, call->data[i].input, call_array_bytes(argument));
        if (exchange->is_streamed)
            timed_arrays_note_sent(&exchange->arrays, i);
    }
    if (sent && request->inquiry.brief_bytes > 0)
        sent = send_message(session, WIRE_DATA, call->brief.data, call->brief.length);
    if (sent && request->mode == CALL_MEASURE && !session->processes.device)
        sent = offer_marks(session, exchange);
    /* A process that died early may have left the reason in the channel, so read on. */
    return sent || session->trouble == TROUBLE_CLOSED || session->trouble == TROUBLE_DEVICE_GONE;
}

static bool receive_origins(Session *session, LabCall *call) {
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

static bool receive_array(Session *session, LabCall *call, size_t index, Exchange *exchange) {
    size_t size = call_array_bytes(&call->request.arguments[index]);
    if (!exchange->is_streamed)
        return receive(session, call, WIRE_DATA, call->data[index].actual, size);
    return await_body(session, call, WIRE_DATA, size) &&
           timed_arrays_receive(&exchange->arrays, index, receive_bytes, session);
}

static bool receive_result(Session *session, LabCall *call, Exchange *exchange) {
    CallResult *result = &call->result;
    if (!receive(session, call, WIRE_RETURN, result, sizeof *result))
        return false;
    result->returned.name[sizeof result->returned.name - 1] = '\0';
    result->afterwards.name[sizeof result->afterwards.name - 1] = '\0';
    bool data_is_due = result->defined && !result->was_stopped && result->returned.code == 0 &&
                       result->afterwards.code == 0;
    if (result->printed_length > CALL_MAX_PRINTED || result->has_data != data_is_due ||
        (result->was_stopped && call->request.mode != CALL_MODEL))
        return fail_as_malformed(session);
    if (!data_is_due)
        return true;
    for (size_t i = 0; i < call->request.argument_count; i++)
        if (call_comes_back(&call->request.arguments[i]) &&
            !receive_array(session, call, i, exchange))
            return false;
    return !call->request.trace_values || receive_origins(session, call);
}

static void allow_call(Session *session, const LabCall *call) {
    double own_seconds = session->on_gpu ? GPU_CALL_SECONDS : VIRTUAL_CALL_SECONDS;
    if (!session->processes.device) {
        allow(session, own_seconds, 0);
        return;
    }
    uint64_t pace = call->request.mode == CALL_MODEL ? SLOWEST_UNCHECKED_STEPS_PER_SECOND
                                                     : SLOWEST_STEPS_PER_SECOND;
    uint64_t device_seconds = VIRTUAL_CALL_SECONDS + call->request.step_limit / pace;
    allow(session, own_seconds, (double)device_seconds);
}

/* A modelled time stands only if Linux's count of the program's processor time agrees with what the
 * hooks saw: see host_time.h. */
static bool time_is_believed(const Session *session, LabCall *call, double used_before) {
    if (call->request.mode != CALL_MODEL || !session->processes.device)
        return true;
    double used = host_time_used(session->runner) - used_before;
    return host_time_is_explained(call, used, &session->host_work, session->device_start_seconds);
}

static SessionStatus end_in_trouble(Session *session, LabCall *call) {
    double allowed = session->trouble == TROUBLE_DEVICE_SLOW ? session->device_seconds_allowed
                                                             : session->seconds_allowed;
    int status = session->trouble == TROUBLE_CLOSED ? reap_after_exit(session) : reap(session);
    if (session->trouble == TROUBLE_FAULT ||
        !death_explain(call, session->trouble, status, (uint64_t)allowed, &session->fault))
        return SESSION_FAULT;
    return SESSION_DIED;
}

static SessionStatus converse(Session *session, LabCall *call, Exchange *exchange) {
    allow_call(session, call);
    double used_before = host_time_used(session->runner);
    if (!send_request(session, call, exchange) || !receive_result(session, call, exchange))
        return end_in_trouble(session, call);
    if (!time_is_believed(session, call, used_before)) {
        reap(session);
        return SESSION_DIED;
    }
    if (!exchange->is_streamed || !call->result.has_data)
        return SESSION_RETURNED;
    reap(session); /* the judge may now need the device's memory */
    return timed_arrays_conclude(&exchange->arrays, &session->fault) ? SESSION_RETURNED
                                                                     : SESSION_FAULT;
}

SessionStatus session_call(Session *session, LabCall *call) {
    text_free(&session->output);
    session->output_bytes = 0;
    session->trouble = TROUBLE_NONE;
    if (!session->processes.program && !start(session, call))
        return SESSION_FAULT;
    if (session->on_gpu)
        call->request.trace_values = false;

    Exchange exchange = {compare_is_streamed(call), {.call = call}, .marks = -1};
    SessionStatus status = converse(session, call, &exchange);
    timed_arrays_free(&exchange.arrays);
    if (exchange.marks >= 0)
        session->marked_seconds = marks_seconds(exchange.marks);
    return status;
}

void session_stop(Session *session) {
    if (session->processes.program)
        reap(session);
}

void session_free(Session *session) {
    session_stop(session);
    text_free(&session->output);
}
