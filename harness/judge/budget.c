#include "judge/budget.h"

#include <inttypes.h>

enum {
    RUNAWAY_FACTOR = 1000,
    PATIENCE_FACTOR = 50
};

uint64_t budget_solution_steps(const JudgeSubmission *submission, size_t number) {
    return submission->solution_steps ? submission->solution_steps(submission->context, number) : 0;
}

static Finding *find_runaway(LabCall *call) {
    return (Finding *)findings_of_kind(&call->findings, FINDING_RUNAWAY);
}

/* Whether running out of steps is all that went wrong. Any other mistake fails the case. */
static bool only_ran_out(LabCall *call) {
    for (size_t i = 0; i < call->findings.count; i++) {
        const Finding *finding = &call->findings.items[i];
        if (finding_is_mistake(finding) && finding->kind != FINDING_RUNAWAY)
            return false;
    }
    return find_runaway(call) != NULL;
}

bool budget_is_ample(const JudgeSubmission *submission, size_t number) {
    return budget_solution_steps(submission, number) <= CALL_BASE_STEP_LIMIT / RUNAWAY_FACTOR;
}

TrialStatus budget_run(const JudgeSubmission *submission, Session *session, size_t number,
                       LabCall *call) {
    TrialStatus status = trial_run(session, call);
    if (!only_ran_out(call))
        return status;
    uint64_t steps = budget_solution_steps(submission, number);
    if (steps <= call->request.step_limit / RUNAWAY_FACTOR)
        return status;
    if (call->request.step_limit < PATIENCE_FACTOR * steps) {
        call_forget_result(call);
        call->request.step_limit = PATIENCE_FACTOR * steps;
        status = trial_run(session, call);
        if (!only_ran_out(call))
            return status;
    }
    Finding *finding = find_runaway(call);
    finding->kind = FINDING_UNSUPPORTED;
    SET_FIELD(finding->note,
              "that is %" PRIu64 " times the work of the course's solution; the answer may be "
              "right, but it is too slow for the virtual GPU",
              call->request.step_limit / steps);
    call->is_past_budget = true;
    return TRIAL_UNSUPPORTED;
}
