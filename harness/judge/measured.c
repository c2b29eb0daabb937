/* A part's time on a real GPU, measured in turns with par. docs/timing.md has the method. */
#include "judge/laps.h"
#include "judge/trial.h"

enum {
    LEAST_ROUNDS = 3,
    ROUNDS_TO_SUSPECT = 6, /* before slow first calls are put down to more than luck */
};

/* A submission this slow has lost its timing points, and is not worth more rounds. */
static const double HOPELESS_SECONDS = 0.5;

typedef struct {
    Session session;
    TrialStatus status;
    Laps laps;
} Contender;

static void take_turn(Contender *contender, LabCall *call) {
    call_forget_result(call);
    contender->status = trial_run(&contender->session, call);
    if (contender->status != TRIAL_PASSED)
        return;
    const CallResult *result = &call->result;
    bool has_times = result->time_count > 0 && is_a_time(result->first_seconds);
    for (size_t i = 0; i < result->time_count; i++)
        has_times &= is_a_time(result->times[i]);
    if (has_times) {
        laps_add_round(&contender->laps, result->first_seconds, result->times, result->time_count);
        return;
    }
    SET_FIELD(contender->session.fault.message, "the runner gave no time for `%s`",
              call->part->name);
    contender->status = TRIAL_FAULT;
}

/* Par goes first: if it fails, the machine is at fault and the submission is not tried. Returns the
 * time that the reference took. */
static double run_round(const LabPart *part, uint64_t seed, Contender *par, Contender *own,
                        Verdict *verdict) {
    LabCall call;
    if (call_prepare(&call, part, &part->timed, CALL_MEASURE, seed,
                     LAB_MAX_CASES + par->laps.rounds, &par->session.fault))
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

static bool needs_another_round(const Contest *contest, const Laps *own, const Laps *par) {
    if (own->rounds == LAPS_MOST_ROUNDS || laps_median(own) > HOPELESS_SECONDS)
        return false;
    if (own->rounds < (laps_time_without_memory(own, par) > 0 ? ROUNDS_TO_SUSPECT : LEAST_ROUNDS))
        return true;
    double ratio = laps_median(own) / laps_median(par);
    double doubt = laps_doubt(own, par);
    return !contest->is_settled(contest->context, ratio / doubt, ratio * doubt);
}

static Timing summarise(Contender *contender) {
    Timing timing = trial_timing(contender->status, &contender->session);
    if (timing.outcome == OUTCOME_PASSED && contender->laps.count > 0) {
        timing.seconds = laps_median(&contender->laps);
        timing.spread = laps_spread(&contender->laps);
        timing.rounds = (unsigned)contender->laps.rounds;
    }
    session_free(&contender->session);
    return timing;
}

static void count_new_data_only(Timing *timing, double seconds) {
    timing->why = (Finding){.kind = FINDING_SLOW, .count = 1, .case_name = "timed"};
    SET_FIELD(timing->why.message,
              "a call with new data takes %.1f times as long as a repeated one",
              seconds / timing->seconds);
    SET_FIELD(timing->why.note, "so the time with new data is the one that counts");
    timing->seconds = seconds;
}

Timing judge_measured_time(const LabPart *part, const Contest *contest, uint64_t seed,
                           Verdict *verdict, Timing *par_timing) {
    Contender par = {.session = {.program = contest->par, .on_gpu = true}};
    Contender own = {.session = {.program = contest->own, .on_gpu = true}};
    double reference_seconds = 0;
    do
        reference_seconds = run_round(part, seed, &par, &own, verdict);
    while (par.status == TRIAL_PASSED && own.status == TRIAL_PASSED &&
           needs_another_round(contest, &own.laps, &par.laps));
    *par_timing = summarise(&par);
    Timing timing = summarise(&own);
    if (par_timing->outcome != OUTCOME_PASSED || timing.outcome != OUTCOME_PASSED)
        return par_timing->outcome == OUTCOME_PASSED ? timing : *par_timing;
    timing.reference_seconds = reference_seconds;
    timing.doubt = laps_doubt(&own.laps, &par.laps);
    double with_new_data = laps_time_without_memory(&own.laps, &par.laps);
    if (with_new_data > 0)
        count_new_data_only(&timing, with_new_data);
    return timing;
}
