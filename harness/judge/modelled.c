/* A part's time on the virtual GPU. One run at the timed size gives the outputs, which are all
 * compared, and the time of the work that made them. docs/timing.md has the method. */
#include "judge/prepare.h"
#include "judge/rules.h"
#include "judge/trial.h"

/* Where par needs more warp instructions than the usual limit, a submission gets this many times
 * par's. */
static const double STEPS_PER_STEP_OF_PAR = 20;
/* The limit for any run, even that of par. */
static const double MOST_STEPS = 4e10;

/* Of the bytes in the part's arrays, or of those that par moves if that is fewer. */
static const double LEAST_SHARE_MOVED = 0.6;

static Effort effort_of(const Tally *tally) {
    return (Effort){(double)tally->warp_instructions,
                    (double)(tally->global_load_bytes + tally->global_store_bytes +
                             tally->upload_bytes + tally->download_bytes +
                             2 * tally->device_copy_bytes + tally->memset_bytes)};
}

KernelWork judge_kernel_work(const Tally *tally) {
    enum {
        LANES = 32,
        SECTOR_BYTES = 32
    };
    uint64_t sectors = tally->global_load_sectors + tally->global_store_sectors;
    return (KernelWork){.float_operations = (double)tally->float_operations,
                        .instructions = (double)tally->warp_instructions * LANES,
                        .bytes = (double)sectors * SECTOR_BYTES,
                        .seconds = tally->kernel_seconds};
}

static void set_limits(CallRequest *request, const Yardstick *yardstick) {
    double steps = MOST_STEPS;
    if (yardstick) {
        steps = MIN_OF(STEPS_PER_STEP_OF_PAR * yardstick->par.instructions, MOST_STEPS);
        request->hopeless_seconds = yardstick->hopeless_seconds;
    }
    request->step_limit = MAX_OF((uint64_t)steps, request->step_limit);
}

/* Right outputs are not enough. The host may have made them where the model cannot see it, or they
 * may be an estimate from a few inputs that is within the tolerance. */
static bool moved_its_arrays(LabCall *call, const Yardstick *yardstick) {
    double due = 0;
    for (size_t i = 0; i < call->request.argument_count; i++) {
        const CallArgument *argument = &call->request.arguments[i];
        if (call_is_compared(argument))
            due += (double)call_array_bytes(argument) * (argument->direction == LAB_IN_OUT ? 2 : 1);
    }
    double moved = effort_of(&call->result.tally).bytes;
    if (moved >= LEAST_SHARE_MOVED * MIN_OF(due, yardstick->par.bytes))
        return true;
    Finding *finding = call_add_finding(call, FINDING_BROKEN_RULE);
    SET_FIELD(finding->message,
              "at the timed size, the device touches only about %.0f%% of the data of `%s`",
              100 * moved / due, call->part->name);
    SET_FIELD(finding->help, "let kernels do all of the work, at every size");
    return false;
}

static bool keeps_the_rules(LabCall *call, const Yardstick *yardstick, const Verdict *verdict) {
    if (verdict && verdict->forbids_libraries && !rules_hold_when_timed(call))
        return false;
    return !yardstick || moved_its_arrays(call, yardstick);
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

static bool is_limit_of_ours(const Finding *finding) {
    return finding->kind == FINDING_RUNAWAY || finding->kind == FINDING_TIMEOUT;
}

/* The virtual GPU is thousands of times slower than a real one, so running out of steps or time
 * here shows no mistake. */
static bool is_too_slow_to_tell(LabCall *call) {
    size_t findings = call->findings.count;
    trial_drop_findings(call, is_limit_of_ours);
    if (call->findings.count == findings)
        return false;
    /* With no outputs, nothing shows that these were not meant. */
    trial_drop_findings(call, finding_is_excusable);
    return !findings_of_severity(&call->findings, SEVERITY_ERROR);
}

static Timing conclude(LabCall *call, Timing timing, const Yardstick *yardstick,
                       const Verdict *verdict) {
    timing.seconds = call->result.tally.seconds;
    timing.effort = effort_of(&call->result.tally);
    timing.kernel_work = judge_kernel_work(&call->result.tally);
    timing.why = take_why(call);
    timing.was_stopped = call->result.was_stopped;
    if (timing.outcome != OUTCOME_FAULT && is_too_slow_to_tell(call)) {
        timing.outcome = OUTCOME_NEEDS_REVIEW;
        SET_FIELD(timing.reason.message,
                  "the virtual GPU could not finish its timed size, and it may be fast enough for "
                  "points; time it on a real GPU");
    }
    if (timing.outcome != OUTCOME_PASSED || timing.was_stopped)
        return timing;
    if (!keeps_the_rules(call, yardstick, verdict)) {
        timing.outcome = OUTCOME_FAILED;
        timing.broke_rule = true;
    } else if (!is_a_time(timing.seconds)) {
        timing.outcome = OUTCOME_FAULT;
        SET_FIELD(timing.reason.message,
                  "`%s` takes no time at its timed size; does `.timed` give every axis?",
                  call->part->name);
    }
    return timing;
}

Timing judge_modelled_time(const LabPart *part, const JudgeProgram *program, uint64_t seed,
                           ModelExtent extent, const Yardstick *yardstick, Verdict *verdict) {
    Session session = {.program = program};
    LabCall call;
    TrialStatus status = TRIAL_FAULT;
    if (call_prepare(&call, part, &part->timed, CALL_MODEL, seed, LAB_MAX_CASES, &session.fault)) {
        set_limits(&call.request, yardstick);
        call.request.models_every_block = extent == MODEL_EVERY_BLOCK;
        status = trial_run(&session, &call);
    }
    Timing timing = conclude(&call, trial_timing(status, &session), yardstick, verdict);
    if (verdict)
        trial_report(verdict, &call);
    call_free(&call);
    session_free(&session);
    return timing;
}
