/* A part's time on a real GPU, measured in turns with par. docs/timing.md has the method. */
#include "judge/laps.h"
#include "judge/prepare.h"
#include "judge/trial.h"
#include "support/clock.h"

enum {
    LEAST_LAPS = 3,
    LAPS_TO_DISPUTE = 9,
    LAPS_BEFORE_GIVING_UP = 15,
    PATIENCE_SECONDS = 30,
};

/* A call this slow is far beyond any noise, and beyond the cost of loading its kernels. */
static const double HOPELESS_SECONDS = 2;

typedef struct {
    Session session;
    TrialStatus status;
    double seconds; /* of its latest call */
} Contender;

static void take_turn(Contender *contender, LabCall *call) {
    if (!contender->session.program)
        return;
    call_forget_result(call);
    contender->status = trial_run(&contender->session, call);
    contender->seconds = call->result.seconds;
    if (contender->status != TRIAL_PASSED || is_a_time(contender->seconds))
        return;
    SET_FIELD(contender->session.fault.message, "the runner gave no time for `%s`",
              call->part->name);
    contender->status = TRIAL_FAULT;
}

/* Par goes first: if it fails, the machine is at fault and the submission is not tried. Returns the
 * time that the reference took. */
static double run_round(const LabPart *part, uint64_t seed, size_t round, Contender *par,
                        Contender *own, Verdict *verdict) {
    LabCall call;
    if (call_prepare(&call, part, &part->timed, CALL_MEASURE, seed, LAB_MAX_CASES + round,
                     &par->session.fault))
        take_turn(par, &call);
    else
        par->status = TRIAL_FAULT;
    if (par->status == TRIAL_PASSED) {
        take_turn(own, &call);
        trial_report(verdict, &call);
    } else if (par->status != TRIAL_FAULT) {
        SET_FIELD(par->session.fault.message, "the course's own `%s` failed when timed: %s",
                  part->name,
                  call.findings.count ? call.findings.items[0].message : "it is missing");
        par->status = TRIAL_FAULT;
    }
    double reference_seconds = call.reference_seconds;
    call_free(&call);
    return reference_seconds;
}

static bool is_decided(const Contest *contest, const Laps *laps, double seconds_spent) {
    if (laps->count == 0)
        return false;
    if (laps->count == LAPS_MOST ||
        (laps->count >= LAPS_BEFORE_GIVING_UP && seconds_spent > PATIENCE_SECONDS))
        return true;
    if (laps_are_disputed(laps))
        return laps->count >= LAPS_TO_DISPUTE;
    double ratio = laps_ratio(laps), doubt = laps_doubt(laps);
    if (laps->count < LEAST_LAPS && ratio * laps_par_seconds(laps) < HOPELESS_SECONDS)
        return false;
    return contest->is_settled(contest->context, ratio / doubt, ratio * doubt);
}

Timing judge_measured_time(const LabPart *part, const Contest *contest, uint64_t seed,
                           Verdict *verdict, Timing *par_timing) {
    Contender par = {.session = {.program = contest->par, .on_gpu = true},
                     .seconds = contest->par_seconds};
    Contender own = {.session = {.program = contest->own, .on_gpu = true}};
    Laps laps = {0};
    double reference_seconds = 0, start = clock_seconds();
    for (size_t round = 0; !is_decided(contest, &laps, clock_seconds() - start); round++) {
        reference_seconds = run_round(part, seed, round, &par, &own, verdict);
        if (par.status != TRIAL_PASSED || own.status != TRIAL_PASSED)
            break;
        /* The first round loads the kernels. */
        if (round > 0 || own.seconds >= HOPELESS_SECONDS)
            laps_add(&laps, own.seconds, par.seconds, own.session.marked_seconds);
    }
    *par_timing = trial_timing(par.status, &par.session);
    Timing timing = trial_timing(own.status, &own.session);
    session_free(&par.session);
    session_free(&own.session);
    if (par_timing->outcome != OUTCOME_PASSED || timing.outcome != OUTCOME_PASSED)
        return par_timing->outcome == OUTCOME_PASSED ? timing : *par_timing;
    if (laps_are_disputed(&laps)) {
        timing.outcome = OUTCOME_NEEDS_REVIEW;
        SET_FIELD(timing.reason.message,
                  "its process reported a shorter time than the grader's own clock saw, in %zu of "
                  "%zu rounds",
                  laps.disputed, laps.count);
        return timing;
    }
    par_timing->seconds = laps_par_seconds(&laps);
    timing.seconds = laps_ratio(&laps) * par_timing->seconds;
    timing.spread = laps_spread(&laps);
    timing.doubt = laps_doubt(&laps);
    timing.rounds = (unsigned)laps.count;
    timing.reference_seconds = reference_seconds;
    return timing;
}
