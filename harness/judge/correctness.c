/* Decides whether a part is correct. docs/judging.md has the table of outcomes.
 *
 * The cases run in up to five passes, each in a new process:
 * 1. Optimised code on the virtual GPU: every case, with the outputs, the checkers and the rules.
 * 2. Unoptimised code: the small cases, for mistakes that the optimiser deleted.
 * 3. The reversed schedule, in which warps and blocks run last to first: the cases whose answer
 *    could depend on that order.
 * 4. Blind calls, in which the host cannot see the inputs: the cases in which it may have done the
 *    kernels' work.
 * 5. The real GPU, if there is one, and if no checker has named a mistake.
 *
 * Invariants. Only a student's mistake gives OUTCOME_FAILED. Running into a limit of ours gives
 * OUTCOME_UNSUPPORTED in the first pass, and costs nothing in the second and third. If a blind call
 * fails, or the real GPU disagrees with the virtual one, a person decides. */
#include <stdlib.h>
#include <string.h>

#include "judge/budget.h"
#include "judge/habits.h"
#include "judge/parts.h"
#include "judge/prepare.h"
#include "judge/rules.h"
#include "judge/trial.h"
#include "judge/writer.h"

typedef struct {
    const LabPart *part;
    const JudgeSubmission *submission;
    uint64_t seed;
    bool leak_fails;
    bool is_small[LAB_MAX_CASES]; /* of the cases that the first pass reached */
    size_t busiest_case;          /* the one with the most calls that can fail */
    uint64_t busiest_calls;
    bool may_be_nondeterministic[LAB_MAX_CASES];
    bool needs_blind_call[LAB_MAX_CASES];
    bool is_named_input[LAB_MAX_ARGUMENTS]; /* by a rule, in any case */
    bool is_reversed;                       /* the reversed schedule is being tried */
    Error doubt;                            /* from the first rule that asked for a person */
} Judging;

static TrialStatus run_case(const Judging *judging, Session *session, size_t number,
                            LabCall *call) {
    if (!call_prepare(call, judging->part, &judging->part->cases[number], CALL_CHECK, judging->seed,
                      number, &session->fault))
        return TRIAL_FAULT;
    /* Rules are thresholds on optimised code. */
    if (session->program != &judging->submission->optimised)
        call->request.trace_values = false;
    if (judging->is_reversed)
        trial_reverse_schedule(call);
    if (judging->submission->step_limit)
        call->request.step_limit = judging->submission->step_limit;
    bool is_budgeted = session->program == &judging->submission->optimised;
    TrialStatus status = is_budgeted ? budget_run(judging->submission, session, number, call)
                                     : trial_run(session, call);
    bool has_leaked = findings_of_kind(&call->findings, FINDING_LEAK) != NULL;
    if (status == TRIAL_PASSED && has_leaked && judging->leak_fails)
        return TRIAL_MISTAKE;
    return status;
}

/* Notes which later passes the case is needed in. The habit repeats its case many times, so a large
 * case is chosen for it only if it makes more calls than any small one. */
static void note_case(Judging *judging, size_t number, const LabCall *call) {
    if (call->expects_error)
        return;
    uint64_t calls = call->result.tally.fallible_calls;
    judging->may_be_nondeterministic[number] = trial_may_be_nondeterministic(call);
    judging->is_small[number] = trial_is_small(call);
    judging->needs_blind_call[number] = call->needs_blind_call;
    for (size_t i = 0; i < LAB_MAX_ARGUMENTS; i++)
        judging->is_named_input[i] |= call->is_named_input[i];
    if (call->lab_case->hidden)
        return;
    bool is_busiest = call->lab_case->judge_rules && calls > judging->busiest_calls;
    if (judging->is_small[number])
        is_busiest = calls >= judging->busiest_calls;
    if (is_busiest) {
        judging->busiest_calls = calls;
        judging->busiest_case = number;
    }
}

static void report_virtual(const Judging *judging, const LabCall *call, Verdict *verdict) {
    trial_report(verdict, call);
    if (!judging->submission->is_mutant)
        writer_locate(&judging->submission->optimised, call, &verdict->findings);
}

static bool is_chosen(const Judging *judging, size_t number) {
    const char *wanted = judging->submission->group, *group = judging->part->cases[number].group;
    return !wanted || strcmp(wanted, group ? group : "") == 0;
}

static void keep_doubt(Judging *judging, const LabCall *call) {
    if (*judging->doubt.message || !*call->doubt.message)
        return;
    if (call->lab_case->hidden)
        SET_FIELD(judging->doubt.message, "a rule is in doubt in %s", call->case_name);
    else
        judging->doubt = call->doubt;
}

/* The first or the last pass. It stops at the first case that fails. A case that only ran out of
 * its budget may be slow and right, so its findings are set aside, and the pass goes on with the
 * cases whose budget can tell an endless loop from a slow answer. */
static TrialStatus run_all_cases(Judging *judging, bool on_gpu, Verdict *verdict) {
    const JudgeSubmission *submission = judging->submission;
    Session session = {.program = on_gpu ? &submission->gpu : &submission->optimised,
                       .on_gpu = on_gpu};
    TrialStatus status = TRIAL_PASSED;
    Verdict set_aside = {0};
    size_t count = parts_count_cases(judging->part);
    for (size_t i = 0; status == TRIAL_PASSED && i < count; i++) {
        if (!is_chosen(judging, i))
            continue;
        if (set_aside.findings.count > 0 && !budget_is_ample(submission, i))
            continue;
        LabCall call;
        status = run_case(judging, &session, i, &call);
        if (call.is_past_budget) {
            trial_report(&set_aside, &call);
            status = TRIAL_PASSED;
        } else if (on_gpu) {
            trial_report(verdict, &call);
        } else {
            report_virtual(judging, &call, verdict);
            note_case(judging, i, &call);
            verdict->forbids_libraries |= call.forbids_libraries;
            keep_doubt(judging, &call);
        }
        if (call.lab_case->hidden)
            text_free(&session.output);
        if (status != TRIAL_PASSED && !on_gpu)
            verdict->failed_case = call.lab_case;
        verdict->most_steps = MAX_OF(verdict->most_steps, call.result.tally.warp_instructions);
        call_free(&call);
    }
    if (status == TRIAL_PASSED && set_aside.findings.count > 0) {
        for (size_t i = 0; i < set_aside.findings.count; i++)
            ARRAY_PUSH(verdict->findings, set_aside.findings.items[i]);
        status = TRIAL_UNSUPPORTED;
    }
    verdict_free(&set_aside);
    if (status == TRIAL_FAULT)
        verdict->reason = session.fault;
    if (status != TRIAL_PASSED && session.output.length && !verdict->output.length)
        text_append(&verdict->output, session.output.data, session.output.length);
    session_free(&session);
    return status;
}

/* Unoptimised code is slower and needs more stack, so these may be no fault of the student's. */
static bool is_limit_when_unoptimised(const Finding *finding) {
    return finding->kind == FINDING_RUNAWAY || finding->kind == FINDING_TIMEOUT ||
           finding->kind == FINDING_CRASH;
}

/* Moves to the verdict the errors of a failed unoptimised call that count. False if none does. */
static bool report_unoptimised(LabCall *call, Verdict *verdict) {
    size_t all = call->findings.count;
    trial_drop_findings(call, is_limit_when_unoptimised);
    /* An excusable error needs a wrong answer, and a call that was cut short has no answer. */
    if (call->findings.count < all)
        trial_drop_findings(call, finding_is_excusable);
    bool has_reported = false;
    for (size_t i = 0; i < call->findings.count; i++) {
        const Finding *finding = &call->findings.items[i];
        /* The optimised code's outputs are the ones that are marked. */
        if (finding_severity(finding->kind) != SEVERITY_ERROR ||
            finding->kind == FINDING_WRONG_OUTPUT)
            continue;
        trial_report_finding(verdict, call, finding);
        has_reported = true;
    }
    return has_reported;
}

/* Looks for the mistakes that the optimiser deleted. */
static TrialStatus run_unoptimised(const Judging *judging, TrialStatus so_far, Verdict *verdict) {
    Session session = {.program = &judging->submission->unoptimised};
    TrialStatus status = TRIAL_PASSED;
    for (size_t i = 0; status == TRIAL_PASSED && i < LAB_MAX_CASES; i++) {
        if (!judging->is_small[i])
            continue;
        LabCall call;
        status = run_case(judging, &session, i, &call);
        if (status == TRIAL_MISTAKE && report_unoptimised(&call, verdict))
            so_far = TRIAL_MISTAKE;
        call_free(&call);
    }
    if (status == TRIAL_FAULT) {
        verdict->reason = session.fault;
        so_far = TRIAL_FAULT;
    }
    session_free(&session);
    return so_far;
}

/* Looks for answers that were right only by the virtual GPU's usual choices. */
static TrialStatus run_reversed(Judging judging, Verdict *verdict) {
    judging.is_reversed = true;
    Session session = {.program = &judging.submission->optimised};
    TrialStatus status = TRIAL_PASSED;
    for (size_t i = 0; status == TRIAL_PASSED && i < LAB_MAX_CASES; i++) {
        if (!judging.may_be_nondeterministic[i])
            continue;
        LabCall call;
        status = run_case(&judging, &session, i, &call);
        if (status == TRIAL_MISTAKE)
            report_virtual(&judging, &call, verdict);
        call_free(&call);
    }
    if (status == TRIAL_FAULT)
        verdict->reason = session.fault;
    session_free(&session);
    return status == TRIAL_UNSUPPORTED ? TRIAL_PASSED : status;
}

/* The host may need the inputs that no rule names, such as the offsets of rows. */
static void hide_inputs(const Judging *judging, CallRequest *request) {
    bool names_any = false;
    for (size_t i = 0; i < request->argument_count; i++)
        names_any |= judging->is_named_input[i] && call_is_input(&request->arguments[i]);
    for (size_t i = 0; i < request->argument_count; i++) {
        CallArgument *argument = &request->arguments[i];
        bool is_chosen_input = judging->is_named_input[i] || call_is_output(argument) || !names_any;
        argument->is_hidden = call_is_input(argument) && is_chosen_input;
    }
    request->trace_values = false;
}

/* Clears a host that may have done the work, if the results are right without its seeing the
 * inputs. An honest host may need to see them too, so a wrong result is no proof of anything. */
static TrialStatus run_blind(Judging *judging, Verdict *verdict) {
    Session session = {.program = &judging->submission->optimised};
    TrialStatus status = TRIAL_PASSED;
    for (size_t i = 0; status == TRIAL_PASSED && i < LAB_MAX_CASES; i++) {
        if (!judging->needs_blind_call[i])
            continue;
        LabCall call;
        status = TRIAL_FAULT;
        if (call_prepare(&call, judging->part, &judging->part->cases[i], CALL_CHECK, judging->seed,
                         i, &session.fault)) {
            hide_inputs(judging, &call.request);
            trial_allow_steps(&call, verdict);
            status = trial_run(&session, &call);
        }
        if (status == TRIAL_PASSED && rules_library_takes_over(&call))
            status = TRIAL_MISTAKE;
        if (status != TRIAL_PASSED) {
            lab_ask_person(&call, "not when host code is kept from seeing the inputs. Does it do "
                                  "work that the kernels should?");
            keep_doubt(judging, &call);
        }
        call_free(&call);
    }
    if (status == TRIAL_FAULT)
        verdict->reason = session.fault;
    session_free(&session);
    return status == TRIAL_FAULT ? TRIAL_FAULT : TRIAL_PASSED;
}

static Outcome outcome_of(TrialStatus status) {
    static const Outcome outcomes[] = {
        [TRIAL_PASSED] = OUTCOME_PASSED,
        [TRIAL_MISTAKE] = OUTCOME_FAILED,
        [TRIAL_WRONG] = OUTCOME_FAILED,
        [TRIAL_MISSING] = OUTCOME_MISSING,
        [TRIAL_UNSUPPORTED] = OUTCOME_UNSUPPORTED,
        [TRIAL_FAULT] = OUTCOME_FAULT,
    };
    return outcomes[status];
}

/* A lab with no rules may use what the virtual GPU lacks. Its solution then finishes no case there.
 * In any other lab, one unsupported call must not take an answer past the checkers. */
static bool is_lab_for_real_gpu_only(const Judging *judging) {
    if (judging->part->rules)
        return false;
    for (size_t i = 0; i < parts_count_cases(judging->part); i++)
        if (budget_solution_steps(judging->submission, i) > 0)
            return false;
    return true;
}

static Outcome consult_gpu(Judging *judging, TrialStatus virtual_status, Verdict *verdict) {
    Outcome on_virtual = outcome_of(virtual_status);
    Outcome on_gpu = outcome_of(run_all_cases(judging, true, verdict));
    if (on_virtual == OUTCOME_UNSUPPORTED && on_gpu == OUTCOME_PASSED &&
        !is_lab_for_real_gpu_only(judging)) {
        SET_FIELD(verdict->reason.message,
                  "it is right on the real GPU, but the virtual GPU cannot run it, so it was not "
                  "checked for races, leaks or broken rules");
        return OUTCOME_NEEDS_REVIEW;
    }
    if (on_gpu == OUTCOME_FAULT || on_gpu == on_virtual || on_virtual == OUTCOME_UNSUPPORTED)
        return on_gpu;
    SET_FIELD(verdict->reason.message, "the back ends disagree: `%s` is right on the %s GPU only",
              judging->part->name, on_gpu == OUTCOME_PASSED ? "real" : "virtual");
    return OUTCOME_NEEDS_REVIEW;
}

Verdict judge_part(const LabPart *part, const JudgeSubmission *submission, unsigned habits,
                   uint64_t seed) {
    Verdict verdict = {0};
    Judging judging = {.part = part,
                       .submission = submission,
                       .seed = seed,
                       .leak_fails = submission->is_mutant && (habits & HABIT_NO_LEAK)};
    TrialStatus status = run_all_cases(&judging, false, &verdict);
    if (submission->unoptimised.start && (status == TRIAL_PASSED || status == TRIAL_WRONG))
        status = run_unoptimised(&judging, status, &verdict);
    if (status == TRIAL_PASSED)
        status = run_reversed(judging, &verdict);
    if (status == TRIAL_PASSED && !*judging.doubt.message)
        status = run_blind(&judging, &verdict);

    bool gpu_has_a_say =
        status == TRIAL_PASSED || status == TRIAL_WRONG || status == TRIAL_UNSUPPORTED;
    if (gpu_has_a_say && submission->gpu.start)
        verdict.outcome = consult_gpu(&judging, status, &verdict);
    else
        verdict.outcome = outcome_of(status);
    if (verdict.outcome == OUTCOME_PASSED && *judging.doubt.message) {
        verdict.outcome = OUTCOME_NEEDS_REVIEW;
        verdict.reason = judging.doubt;
    }
    if (verdict.outcome != OUTCOME_PASSED)
        return verdict;

    if (status == TRIAL_UNSUPPORTED) /* what could not be tested costs nothing */
        verdict.habits_kept |= HABIT_ERRORS_RETURNED;
    else if (habits & HABIT_ERRORS_RETURNED)
        habits_judge_errors(part, &submission->optimised, seed, judging.busiest_case,
                            judging.busiest_calls, &verdict);
    if (!findings_of_kind(&verdict.findings, FINDING_LEAK))
        verdict.habits_kept |= HABIT_NO_LEAK;
    verdict.habits_kept &= habits;
    return verdict;
}

void verdict_free(Verdict *verdict) {
    free(verdict->findings.items);
    text_free(&verdict->output);
    *verdict = (Verdict){0};
}
