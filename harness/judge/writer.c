#include "judge/writer.h"

#include "judge/fenced.h"

/* The repeat shares the call's inputs, and has its own memory for results. False if there is not
 * enough. */
static bool prepare_repeat(LabCall *repeat, const LabCall *call) {
    *repeat = (LabCall){.part = call->part, .lab_case = call->lab_case, .request = call->request};
    repeat->request.trace_values = false;
    repeat->request.find_writer = call->first_wrong;
    bool has_room = true;
    for (size_t i = 0; i < call->request.argument_count; i++) {
        const CallArgument *argument = &call->request.arguments[i];
        repeat->data[i].input = call->data[i].input;
        if (call_comes_back(argument)) {
            repeat->data[i].actual = fenced_allocate(call_array_bytes(argument));
            has_room &= repeat->data[i].actual != NULL;
        }
    }
    return has_room;
}

static void free_repeat(LabCall *repeat) {
    for (size_t i = 0; i < repeat->request.argument_count; i++)
        repeat->data[i].input = NULL;
    call_free(repeat);
}

void writer_locate(const JudgeProgram *program, const LabCall *call, Findings *findings) {
    if (!call->first_wrong.argument || !findings_of_kind(&call->findings, FINDING_WRONG_OUTPUT))
        return;
    if (call->lab_case->hidden || call->lab_case == &call->part->timed)
        return;
    /* An uninitialised read has a line already, and it is nearer the cause. */
    if (findings_of_kind(&call->findings, FINDING_UNINITIALIZED_READ))
        return;
    LabCall repeat;
    Session session = {.program = program};
    const Finding *found = NULL;
    if (prepare_repeat(&repeat, call) && session_call(&session, &repeat) == SESSION_RETURNED)
        found = findings_of_kind(&repeat.findings, FINDING_WRONG_OUTPUT);
    for (size_t i = 0; found && i < findings->count; i++) {
        if (findings->items[i].kind == FINDING_WRONG_OUTPUT) {
            findings->items[i].place = found->place;
            findings->items[i].other = found->other;
        }
    }
    session_free(&session);
    free_repeat(&repeat);
}
