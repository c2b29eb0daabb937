#include "judge/trial.h"

#include <string.h>

#include "judge/compare.h"
#include "judge/outputs.h"

enum {
    SMALL_CASE_ELEMENTS = 5000
};

static bool is_error(const Finding *finding) {
    return finding_severity(finding->kind) == SEVERITY_ERROR;
}

void trial_drop_findings(LabCall *call, bool (*unwanted)(const Finding *)) {
    size_t kept = 0;
    for (size_t i = 0; i < call->findings.count; i++)
        if (!unwanted(&call->findings.items[i]))
            call->findings.items[kept++] = call->findings.items[i];
    call->findings.count = kept;
}

static bool has_mistake(const LabCall *call) {
    for (size_t i = 0; i < call->findings.count; i++)
        if (finding_is_mistake(&call->findings.items[i]))
            return true;
    return false;
}

static TrialStatus assess_death(LabCall *call) {
    if (has_mistake(call) || !findings_of_kind(&call->findings, FINDING_UNSUPPORTED))
        return TRIAL_MISTAKE;
    trial_drop_findings(call, finding_is_excusable);
    return TRIAL_UNSUPPORTED;
}

/* The outputs are wrong only when warps and blocks run in reverse. A real GPU often runs them in
 * the usual order too, so it is not asked: its being right would excuse nothing. */
static TrialStatus blame_nondeterminism(LabCall *call) {
    for (size_t i = 0; i < call->findings.count; i++)
        if (call->findings.items[i].kind == FINDING_WRONG_OUTPUT)
            SET_FIELD(call->findings.items[i].help,
                      "it is right only if warps and blocks run in the order of their numbers, "
                      "which CUDA does not promise");
    return TRIAL_MISTAKE;
}

/* The device stopped a timed run early, so there are no outputs. That does not matter if the run is
 * already too slow to earn points. */
static TrialStatus assess_stop(Session *session, LabCall *call) {
    session_stop(session);
    double hopeless = call->request.hopeless_seconds;
    bool is_hopeless = hopeless > 0 && call->result.seconds >= hopeless;
    if (!is_hopeless)
        SET_FIELD(call_add_finding(call, FINDING_RUNAWAY)->message,
                  "`%s` has more work at its timed size than the virtual GPU can finish",
                  call->part->name);
    return has_mistake(call) ? TRIAL_MISTAKE : TRIAL_PASSED;
}

static TrialStatus assess_right_outputs(Session *session, LabCall *call) {
    /* For example, the program fetched a launch's error and got the right answer another way. */
    trial_drop_findings(call, finding_is_excusable);
    bool judges_rules = call->request.trace_values && call->part->rules;
    if (judges_rules && !call_run_step(call, call->part->rules, &session->fault))
        return TRIAL_FAULT;
    return has_mistake(call) ? TRIAL_MISTAKE : TRIAL_PASSED;
}

static TrialStatus assess_return(Session *session, LabCall *call) {
    if (call->result.was_stopped)
        return assess_stop(session, call);
    if (call->expects_error) {
        /* The fault was asked for, and it leaves the process without a working device. */
        session_stop(session);
        call->findings.count = 0;
        return outputs_are_right(call) ? TRIAL_PASSED : TRIAL_MISTAKE;
    }
    if (has_mistake(call))
        return TRIAL_MISTAKE;

    size_t findings_before = call->findings.count;
    bool has_excusable_error = findings_of_severity(&call->findings, SEVERITY_ERROR) != NULL;
    if (outputs_are_right(call))
        return assess_right_outputs(session, call);
    if (*call->fault.message) {
        session->fault = call->fault;
        return TRIAL_FAULT;
    }
    /* That error is the cause, so the `wrong-output` that was just added is dropped. */
    if (has_excusable_error)
        call->findings.count = findings_before;
    if (call->request.is_reversed)
        return blame_nondeterminism(call);
    /* A real GPU often gets the right answer after an uninitialised read, but only by luck. */
    if (has_excusable_error || findings_of_kind(&call->findings, FINDING_UNINITIALIZED_READ))
        return TRIAL_MISTAKE;
    return TRIAL_WRONG;
}

TrialStatus trial_run(Session *session, LabCall *call) {
    if (!compare_rejects_zeros(call, &session->fault))
        return TRIAL_FAULT;
    switch (session_call(session, call)) {
    case SESSION_FAULT:
        return TRIAL_FAULT;
    case SESSION_DIED:
        return assess_death(call);
    case SESSION_RETURNED:
        break;
    }
    if (call->part->is_program) /* it cannot start twice in one process */
        session_stop(session);
    if (call->part->is_program && call->result.returned.code == CALL_PROGRAM_NOT_STARTED) {
        SET_FIELD(session->fault.message,
                  "the program's files could not be written; is TMPDIR full?");
        return TRIAL_FAULT;
    }
    return call->result.defined ? assess_return(session, call) : TRIAL_MISSING;
}

void trial_allow_steps(LabCall *call, const Verdict *verdict) {
    call->request.step_limit = MAX_OF(call->request.step_limit, 2 * verdict->most_steps);
}

bool trial_is_small(const LabCall *call) {
    return call_largest_array(call) <= SMALL_CASE_ELEMENTS;
}

bool trial_may_be_nondeterministic(const LabCall *call) {
    const Tally *tally = &call->result.tally;
    return tally->signalling_grids + tally->shuffles > 0 && !call->expects_error &&
           call->request.mode == CALL_CHECK &&
           (trial_is_small(call) || call->lab_case->judge_rules);
}

void trial_reverse_schedule(LabCall *call) {
    call->request.is_reversed = true;
    call->request.trace_values = false;
}

static bool same_place(const Place *a, const Place *b) {
    return a->line == b->line && strcmp(a->file, b->file) == 0 &&
           memcmp(a->host_frames, b->host_frames, sizeof a->host_frames) == 0;
}

/* For a hidden case, only the kind of mistake is shown. A submission could make values, counts and
 * even the choice of a line spell out the hidden data. */
static Finding without_data(const LabCall *call, const Finding *finding) {
    Finding told = {.kind = finding->kind, .count = 1};
    SET_FIELD(told.message, "`%s` has this finding in a hidden case, whose data is not shown",
              call->part->name);
    SET_FIELD(told.help, "look for sizes and values that the visible cases lack");
    return told;
}

static bool is_shown_already(const Findings *shown, const Finding *finding) {
    for (size_t i = 0; i < shown->count; i++) {
        const Finding *earlier = &shown->items[i];
        if (earlier->kind != finding->kind)
            continue;
        /* A wrong output from a real GPU has no place, so places cannot tell two apart. */
        if (finding->kind == FINDING_WRONG_OUTPUT)
            return true;
        if (same_place(&earlier->place, &finding->place) &&
            same_place(&earlier->other, &finding->other))
            return true;
    }
    return false;
}

void trial_report_finding(Verdict *verdict, const LabCall *call, const Finding *finding) {
    Findings *shown = &verdict->findings;
    Finding told;
    if (call->lab_case->hidden) {
        bool decides = is_error(finding) || finding->kind == FINDING_UNSUPPORTED ||
                       finding->kind == FINDING_LEAK;
        if (!decides || findings_of_kind(shown, finding->kind))
            return;
        told = without_data(call, finding);
        finding = &told;
    }
    if (is_shown_already(shown, finding))
        return;
    ARRAY_PUSH(*shown, *finding);
    size_t at = shown->count - 1;
    for (; at > 0 && finding_severity(shown->items[at - 1].kind) > finding_severity(finding->kind);
         at--)
        shown->items[at] = shown->items[at - 1];
    shown->items[at] = *finding;
    SET_FIELD(shown->items[at].case_name, "%s", call->case_name);
}

void trial_report(Verdict *verdict, const LabCall *call) {
    /* A part that stopped half way leaks as a matter of course. */
    bool failed = findings_of_severity(&call->findings, SEVERITY_ERROR) != NULL;
    for (size_t i = 0; i < call->findings.count; i++) {
        const Finding *finding = &call->findings.items[i];
        if (!(failed && finding->kind == FINDING_LEAK) &&
            !finding_follows_from_race(&call->findings, finding))
            trial_report_finding(verdict, call, finding);
    }
}

Timing trial_timing(TrialStatus status, const Session *session) {
    if (status == TRIAL_FAULT)
        return (Timing){.outcome = OUTCOME_FAULT, .reason = session->fault};
    if (status == TRIAL_UNSUPPORTED)
        return (Timing){.outcome = OUTCOME_UNSUPPORTED};
    return (Timing){.outcome = status == TRIAL_PASSED ? OUTCOME_PASSED : OUTCOME_FAILED};
}
