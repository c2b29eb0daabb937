/* Whom a session blames for a malformed message. A child of the test stands in for the sandbox. */
#include <sys/socket.h>
#include <unistd.h>

#include "judge/prepare.h"
#include "judge/session.h"
#include "testing.h"

static void prepare(LabCall *call, const size_t *size) {
    lab_set(call, "n", (double)size[0]);
}

static const LabPart part = {
    .name = "idle", .arguments = {{"n", LAB_SIZE}}, .cases = {LAB_CASE(1)}, .prepare = prepare};

/* A child that waits for the judge to kill it. */
static pid_t start_idler(void) {
    pid_t pid = fork();
    if (pid == 0) {
        alarm(60);
        pause();
        _exit(1);
    }
    return pid;
}

/* `context` points to whether there is a device. */
static Processes start(const void *context, int channel, int output, Error *error) {
    (void)output;
    (void)error;
    WireFinding malformed = {.finding.kind = FINDING_KIND_COUNT};
    cr_assert(wire_send(channel, WIRE_HELLO, NULL, 0) &&
              wire_send(channel, WIRE_FINDING, &malformed, sizeof malformed));
    if (!*(const bool *)context)
        return (Processes){start_idler()};
    int link[2];
    cr_assert(socketpair(AF_UNIX, SOCK_STREAM, 0, link) == 0 && wire_write(link[1], "", 1));
    return (Processes){start_idler(), start_idler(), link[0]};
}

static SessionStatus status_after_malformed_finding(bool has_device) {
    Session session = {.program = &(JudgeProgram){start, &has_device}};
    LabCall call;
    cr_assert(call_prepare(&call, &part, part.cases, CALL_CHECK, 1, 0, &session.fault));
    SessionStatus status = session_call(&session, &call);
    if (status == SESSION_FAULT)
        assert_contains(session.fault.message, "malformed");
    call_free(&call);
    session_free(&session);
    return status;
}

Test(session, blames_the_submission_only_if_the_message_came_from_its_process) {
    cr_assert_eq(status_after_malformed_finding(false), SESSION_DIED);
    cr_assert_eq(status_after_malformed_finding(true), SESSION_FAULT);
}
