/* A part's time at its timed size: modelled on the virtual GPU, or measured in turns with par. */
#include <math.h>
#include <stdlib.h>

#include "judge/trial.h"

enum {
    ROUNDS = 3
};

/* A sampled run cannot have its outputs checked, but it must at least have moved its arrays. The
 * margin allows for the error of sampling and for padding. */
static const double LEAST_SHARE_MOVED = 0.6;
/* A submission this slow has lost its timing points, and is not worth more rounds. */
static const double HOPELESS_SECONDS = 0.5;

static Timing timing_of(TrialStatus status, const Session *session) {
    if (status == TRIAL_FAULT)
        return (Timing){.outcome = OUTCOME_FAULT, .reason = session->fault};
    if (status == TRIAL_UNSUPPORTED)
        return (Timing){.outcome = OUTCOME_UNSUPPORTED};
    return (Timing){.outcome = status == TRIAL_PASSED ? OUTCOME_PASSED : OUTCOME_FAILED};
}

static bool moved_its_arrays(LabCall *call) {
    double due = 0;
    for (size_t i = 0; i < call->request.argument_count; i++) {
        const CallArgument *argument = &call->request.arguments[i];
        if (call_is_compared(argument))
            due += (double)call_array_bytes(argument) * (argument->direction == LAB_IN_OUT ? 2 : 1);
    }
    const Tally *tally = &call->result.tally;
    double moved =
        (double)(tally->global_load_bytes + tally->global_store_bytes + tally->upload_bytes +
                 tally->download_bytes + 2 * tally->device_copy_bytes + tally->memset_bytes);
    if (moved >= LEAST_SHARE_MOVED * due)
        return true;
    Finding *finding = call_add_finding(call, FINDING_WRONG_OUTPUT);
    SET_FIELD(finding->message, "at the timed size, `%s` touches only about %.0f%% of its data",
              call->part->name, 100 * moved / due);
    SET_FIELD(finding->help, "if the grid has an upper limit, each thread needs a loop");
    return false;
}

static bool is_a_time(double seconds) {
    return isfinite(seconds) && seconds > 0;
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
        SET_FIELD(session.fault.message, "the model gave no time for `%s`", part->name);
        status = TRIAL_FAULT;
    }
    Timing timing = timing_of(status, &session);
    timing.seconds = call.result.tally.seconds;
    if (verdict)
        trial_report(verdict, &call);
    call_free(&call);
    session_free(&session);
    return timing;
}

typedef struct {
    Session session;
    TrialStatus status;
    double times[ROUNDS * CALL_MAX_TIMES];
    size_t count;
} Contender;

static void take_turn(Contender *contender, LabCall *call) {
    call_forget_result(call);
    contender->status = trial_run(&contender->session, call);
    if (contender->status != TRIAL_PASSED)
        return;
    size_t before = contender->count;
    for (size_t i = 0; i < call->result.time_count; i++)
        if (is_a_time(call->result.times[i]))
            contender->times[contender->count++] = call->result.times[i];
    if (contender->count == before) {
        SET_FIELD(contender->session.fault.message, "the runner gave no time for `%s`",
                  call->part->name);
        contender->status = TRIAL_FAULT;
    }
}

static int compare_times(const void *left, const void *right) {
    double a = *(const double *)left;
    double b = *(const double *)right;
    return (a > b) - (a < b);
}

static Timing summarise(Contender *contender) {
    Timing timing = timing_of(contender->status, &contender->session);
    size_t count = contender->count;
    if (timing.outcome == OUTCOME_PASSED && count > 0) {
        double *times = contender->times;
        qsort(times, count, sizeof *times, compare_times);
        timing.seconds = times[count / 2];
        timing.spread = (times[count * 3 / 4] - times[count / 4]) / timing.seconds;
    }
    session_free(&contender->session);
    return timing;
}

/* Par goes first: if it fails, the machine is at fault and the submission is not tried. */
static void run_round(const LabPart *part, uint64_t seed, size_t round, Contender *ours,
                      Contender *theirs, Verdict *verdict) {
    LabCall call;
    if (call_prepare(&call, part, &part->timed, CALL_MEASURE, seed, LAB_MAX_CASES + round,
                     &ours->session.fault))
        take_turn(ours, &call);
    else
        ours->status = TRIAL_FAULT;
    if (ours->status == TRIAL_PASSED) {
        take_turn(theirs, &call);
        if (verdict)
            trial_report(verdict, &call);
    } else if (ours->status != TRIAL_FAULT) {
        SET_FIELD(ours->session.fault.message, "the course's own `%s` failed when timed: %s",
                  part->name,
                  call.findings.count ? call.findings.items[0].message : "it is missing");
        ours->status = TRIAL_FAULT;
    }
    call_free(&call);
}

Timing judge_measured_time(const LabPart *part, const JudgeProgram *program,
                           const JudgeProgram *par, uint64_t seed, Verdict *verdict,
                           Timing *par_timing) {
    Contender ours = {.session = {.program = par, .on_gpu = true}};
    Contender theirs = {.session = {.program = program, .on_gpu = true}};
    for (size_t round = 0; round < ROUNDS; round++) {
        run_round(part, seed, round, &ours, &theirs, verdict);
        if (ours.status != TRIAL_PASSED || theirs.status != TRIAL_PASSED ||
            theirs.times[0] > HOPELESS_SECONDS)
            break;
    }
    *par_timing = summarise(&ours);
    Timing timing = summarise(&theirs);
    return par_timing->outcome == OUTCOME_PASSED ? timing : *par_timing;
}
