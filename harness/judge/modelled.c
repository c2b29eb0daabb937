/* A part's time on the virtual GPU, from a sample of its timed size. */
#include <math.h>

#include "judge/trial.h"

/* A sampled run cannot have its outputs checked, but it must at least have moved its arrays. The
 * margin allows for the error of sampling and for padding. */
static const double LEAST_SHARE_MOVED = 0.6;
static const double LEAST_SHARE_OF_EFFORT = 0.6;

static Effort effort_of(const Tally *tally) {
    return (Effort){(double)tally->warp_instructions,
                    (double)(tally->global_load_bytes + tally->global_store_bytes +
                             tally->upload_bytes + tally->download_bytes +
                             2 * tally->device_copy_bytes + tally->memset_bytes)};
}

static bool moved_its_arrays(LabCall *call) {
    double due = 0;
    for (size_t i = 0; i < call->request.argument_count; i++) {
        const CallArgument *argument = &call->request.arguments[i];
        if (call_is_compared(argument))
            due += (double)call_array_bytes(argument) * (argument->direction == LAB_IN_OUT ? 2 : 1);
    }
    double moved = effort_of(&call->result.tally).bytes;
    if (moved >= LEAST_SHARE_MOVED * due)
        return true;
    Finding *finding = call_add_finding(call, FINDING_WRONG_OUTPUT);
    SET_FIELD(finding->message, "at the timed size, `%s` touches only about %.0f%% of its data",
              call->part->name, 100 * moved / due);
    SET_FIELD(finding->help, "if the grid has an upper limit, each thread needs a loop");
    return false;
}

static size_t largest_case(const LabPart *part) {
    size_t largest = 0;
    double most = 0;
    for (size_t i = 0; i < LAB_MAX_CASES && part->cases[i].listed; i++) {
        double volume = 1;
        for (size_t axis = 0; axis < LAB_MAX_AXES; axis++)
            volume *= (double)MAX_OF(part->cases[i].size[axis], 1);
        largest = volume > most ? i : largest;
        most = MAX_OF(most, volume);
    }
    return largest;
}

static Effort checked_effort(const LabPart *part, Session *session, uint64_t seed) {
    size_t number = largest_case(part);
    LabCall call;
    bool has_run = call_prepare(&call, part, &part->cases[number], CALL_MODEL, seed, number,
                                &session->fault) &&
                   trial_run(session, &call) == TRIAL_PASSED;
    Effort effort = has_run ? effort_of(&call.result.tally) : (Effort){INFINITY, INFINITY};
    call_free(&call);
    return effort;
}

static bool is_why_slow(const Finding *finding) {
    return finding->kind == FINDING_SLOW;
}

/* Whether the part is slow is not known here, so the reason is kept apart from the findings. */
static Finding take_why(LabCall *call) {
    const Finding *found = findings_of_kind(&call->findings, FINDING_SLOW);
    Finding why = found ? *found : (Finding){0};
    trial_drop_findings(call, is_why_slow);
    SET_FIELD(why.case_name, "%s", call->case_name);
    return why;
}

Timing judge_modelled_time(const LabPart *part, const JudgeProgram *program, uint64_t seed,
                           Verdict *verdict) {
    Session session = {.program = program};
    LabCall call;
    TrialStatus status = TRIAL_FAULT;
    if (call_prepare(&call, part, &part->timed, CALL_MODEL, seed, LAB_MAX_CASES, &session.fault))
        status = trial_run(&session, &call);
    if (status == TRIAL_PASSED && !moved_its_arrays(&call))
        status = TRIAL_MISTAKE;
    if (status == TRIAL_PASSED && !is_a_time(call.result.tally.seconds)) {
        SET_FIELD(session.fault.message,
                  "`%s` takes no time at its timed size; does `.timed` give every axis?",
                  part->name);
        status = TRIAL_FAULT;
    }
    Timing timing = trial_timing(status, &session);
    timing.seconds = call.result.tally.seconds;
    timing.effort = effort_of(&call.result.tally);
    timing.why = take_why(&call);
    if (verdict)
        trial_report(verdict, &call);
    call_free(&call);
    if (status == TRIAL_PASSED)
        timing.checked_effort = checked_effort(part, &session, seed);
    session_free(&session);
    return timing;
}

bool judge_effort_drops(const Timing *own, const Timing *par) {
    return own->effort.instructions * par->checked_effort.instructions <
               LEAST_SHARE_OF_EFFORT * own->checked_effort.instructions *
                   par->effort.instructions ||
           own->effort.bytes * par->checked_effort.bytes <
               LEAST_SHARE_OF_EFFORT * own->checked_effort.bytes * par->effort.bytes;
}

Timing judge_timed_outputs(const LabPart *part, const JudgeProgram *program, uint64_t seed,
                           Verdict *verdict) {
    Session session = {.program = program};
    LabCall call;
    TrialStatus status = TRIAL_FAULT;
    if (call_prepare(&call, part, &part->timed, CALL_CHECK, seed, LAB_MAX_CASES, &session.fault))
        status = trial_run(&session, &call);
    Timing timing = trial_timing(status, &session);
    trial_report(verdict, &call);
    call_free(&call);
    session_free(&session);
    return timing;
}
