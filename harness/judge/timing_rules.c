#include "judge/timing_rules.h"

#include "judge/prepare.h"
#include "judge/trial.h"

static TrialStatus judge_case(const LabPart *part, size_t number, Session *session, uint64_t seed,
                              Verdict *verdict) {
    LabCall call;
    TrialStatus status = TRIAL_FAULT;
    if (call_prepare(&call, part, &part->cases[number], CALL_CHECK, seed, number,
                     &session->fault)) {
        trial_allow_steps(&call, verdict);
        status = trial_run(session, &call);
    }
    size_t known = call.findings.count;
    if (status == TRIAL_PASSED && !call_run_step(&call, part->timing_rules, &session->fault))
        status = TRIAL_FAULT;
    for (size_t i = known; i < call.findings.count; i++) {
        SET_FIELD(call.findings.items[i].note,
                  "the results are right, but `%s` is timed only if it keeps this rule",
                  part->name);
        if (status == TRIAL_PASSED)
            status = TRIAL_MISTAKE;
    }
    trial_report(verdict, &call);
    call_free(&call);
    return status;
}

Timing judge_timing_rules(const LabPart *part, const JudgeProgram *program, uint64_t seed,
                          Verdict *verdict) {
    Session session = {.program = program};
    TrialStatus status = TRIAL_PASSED;
    for (size_t i = 0; i < LAB_MAX_CASES && status == TRIAL_PASSED; i++)
        if (part->timing_rules && part->cases[i].judge_rules)
            status = judge_case(part, i, &session, seed, verdict);
    Timing timing = trial_timing(status, &session);
    session_free(&session);
    return timing;
}
