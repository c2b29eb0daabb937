#include "runner/runner.h"

#include <stdio.h>
#include <unistd.h>

#include "runner/entry.h"
#include "support/text.h"

/* Before the submission's own constructors: whatever goes wrong after this is its doing. */
__attribute__((constructor(101))) static void greet(void) {
    wire_send(WIRE_CHANNEL_FD, WIRE_HELLO, NULL, 0);
}

_Noreturn void runner_fault(const char *what, const char *why) {
    Error error = {{0}};
    SET_FIELD(error.message, "the runner cannot %s: %s", what, why);
    wire_send(WIRE_CHANNEL_FD, WIRE_FAULT, &error, sizeof error);
    _exit(1);
}

void runner_check(cudaError_t status, const char *what) {
    if (status != cudaSuccess)
        runner_fault(what, cudaGetErrorString(status));
}

void runner_note_status(CallStatus *slot, cudaError_t status) {
    if (slot->code != cudaSuccess)
        return;
    slot->code = (int32_t)status;
    SET_FIELD(slot->name, "%s", cudaGetErrorName(status));
}

static void send_result(RunnerCall *call) {
    CallResult *result = &call->result;
    result->has_data =
        result->defined && result->returned.code == 0 && result->afterwards.code == 0;
    fflush(stdout);
    wire_send(WIRE_CHANNEL_FD, WIRE_RETURN, result, sizeof *result);
    if (!result->has_data)
        return;
    for (size_t i = 0; i < call->request.argument_count; i++) {
        const CallArgument *argument = &call->request.arguments[i];
        if (call_comes_back(argument))
            wire_send(WIRE_CHANNEL_FD, WIRE_DATA, call->after[i], call_array_bytes(argument));
    }
}

int runner_main(void) {
    /* By the line, so that what was printed before a crash is not lost with it. */
    setvbuf(stdout, NULL, _IOLBF, 0);
    for (;;) {
        RunnerCall call = {0};
        WireHeader header;
        if (!wire_read(WIRE_CHANNEL_FD, &header, sizeof header))
            _exit(0);
        if (header.type != WIRE_CALL || header.size != sizeof call.request ||
            !wire_read(WIRE_CHANNEL_FD, &call.request, sizeof call.request))
            runner_fault("read the request", "it is from another version of the grader");
        runner_receive_arrays(&call);
        call.part = runner_find_part(call.request.part);
        call.result.defined = call.part != NULL;
        if (call.part)
            runner_make_call(&call);
        send_result(&call);
        runner_release_arrays(&call);
    }
}
