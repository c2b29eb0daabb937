#include "judge/habits.h"

#include "judge/outputs.h"
#include "judge/prepare.h"
#include "judge/trial.h"

/* Of a long run of calls, such as a copy for each row, only this many at each end are tried. */
enum {
    CALLS_AT_EACH_END = 16
};

/* Whether the part returned the error of the call that was made to fail. Getting the right answer
 * without that call will do too. */
static bool coped(LabCall *call, SessionStatus status) {
    const CallResult *result = &call->result;
    bool was_made_to_fail = findings_of_kind(&call->findings, FINDING_UNCHECKED_ERROR) != NULL;
    if (!was_made_to_fail)
        return true;
    /* If the virtual GPU could not go on, the habit was not tested, and that costs nothing. */
    if (status != SESSION_RETURNED)
        return findings_of_kind(&call->findings, FINDING_UNSUPPORTED) != NULL;
    return result->returned.code == result->injected_status || outputs_are_right(call);
}

static void report(const LabCall *call, SessionStatus status, Verdict *verdict) {
    Finding finding = *findings_of_kind(&call->findings, FINDING_UNCHECKED_ERROR);
    const char *part = call->part->name;
    if (status == SESSION_RETURNED) {
        SET_FIELD(finding.note, "the grader made this call fail, and `%s` returned `%s`", part,
                  call->result.returned.name);
    } else {
        SET_FIELD(finding.note, "the grader made this call fail, and `%s` never returned: %s", part,
                  ARRAY_LAST(call->findings).message);
        SET_FIELD(finding.help,
                  "return the error to the caller; `exit` or a crash ends the caller too");
    }
    trial_report_finding(verdict, call, &finding);
}

static void judge_clean_up(LabCall *call, Verdict *verdict) {
    const Finding *leak = findings_of_kind(&call->findings, FINDING_LEAK);
    if (!leak || call->result.returned.code == 0)
        return;
    Finding finding = *leak;
    SET_FIELD(finding.note, "the grader made a later CUDA call fail, and `%s` returned early",
              call->part->name);
    trial_report_finding(verdict, call, &finding);
}

void habits_judge_errors(const LabPart *part, const JudgeProgram *program, uint64_t seed,
                         size_t number, uint64_t calls, Verdict *verdict) {
    LabCall call;
    bool sound =
        call_prepare(&call, part, &part->cases[number], CALL_CHECK, seed, number, &verdict->reason);
    call.request.trace_values = false;
    trial_allow_steps(&call, verdict);
    bool kept = true;
    for (uint64_t failing = 1; sound && kept && failing <= calls; failing++) {
        if (failing > CALLS_AT_EACH_END && calls - failing >= CALLS_AT_EACH_END)
            continue;
        /* A new process each time: one failure may leave the submission's statics unusable. */
        Session session = {.program = program};
        call.request.fail_call = failing;
        SessionStatus status = session_call(&session, &call);
        if (status == SESSION_FAULT) {
            verdict->reason = session.fault;
            sound = false;
        } else if (coped(&call, status)) {
            judge_clean_up(&call, verdict);
        } else if (*call.fault.message) {
            verdict->reason = call.fault;
            sound = false;
        } else {
            report(&call, status, verdict);
            kept = false;
        }
        session_free(&session);
        call_forget_result(&call);
    }
    call_free(&call);
    if (!sound)
        verdict->outcome = OUTCOME_FAULT;
    else if (kept)
        verdict->habits_kept |= HABIT_ERRORS_RETURNED;
}
