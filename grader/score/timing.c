/* A part's timing points depend on the ratio of its time to par, the time of the lab's solution.
 * Both times always come from the same source:
 *
 *   - On the virtual GPU, both are modelled.
 *   - On a real GPU, both are measured, in turns. A measurement that is too noisy is repeated once.
 *     The part is then modelled as well, as a check on the measurement.
 *   - The students' copy of a course has no solution, so par is a number in its release file.
 *
 * Where the ratio cannot be trusted, a learner gets an estimate with a note. In a class's
 * grading the part gets no score, and waits for a person. */
#include "score/timing.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#include "judge/timing_rules.h"
#include "score/points.h"
#include "score/stored_par.h"

/* Measuring stops once its uncertainty is worth no more than this many points. */
static const double SETTLED_POINTS = 0.6;
/* If the uncertainty is still worth more than this many at the end, the time is not scored. */
static const double TOO_NOISY_POINTS = 3;
/* The model is seldom wrong by more than this factor. */
static const double MODEL_ERROR = 2;

/* A part and its par. */
typedef struct {
    const Grading *grading;
    const Build *build;
    Par par;
    const TimingCurve *curve;
    Verdict *verdict;
    bool is_stored; /* par is a number from a release, and there is no solution to run */
} TimedPart;

static double points_of(const TimedPart *timed, const TimingPair *pair) {
    return points_for_time(timed->curve, pair->own.seconds / pair->par.seconds);
}

static Program own_program(const TimedPart *timed, ProgramKind kind) {
    return (Program){
        .machine = timed->par.machine, .folder = timed->build->folder.text, .kind = kind};
}

/* A readers-writer lock on the build's folder: LOCK_EX for a timed run, and LOCK_SH for any
 * other. */
static int lock_memory(const Build *build, int kind) {
    int folder = open(build->folder.text, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    while (flock(folder, kind) != 0 && errno == EINTR)
        continue;
    return folder;
}

int timing_hold_off(const Build *build) {
    return lock_memory(build, LOCK_SH);
}

/* Par is modelled first, since its time says when the submission's run can be stopped as too
 * slow. */
static void model_to_extent(const TimedPart *timed, ModelExtent extent, Verdict *verdict,
                            TimingPair *pair) {
    Par par = timed->par;
    par.extent = extent;
    *pair = (TimingPair){.own.outcome = OUTCOME_FAULT};
    bool has_par = timed->is_stored ? stored_par_modelled(&par, &pair->par, &pair->own.reason)
                                    : par_model(&par, &pair->par, &pair->own.reason);
    if (!has_par)
        return;
    Program program = own_program(timed, PROGRAM_OPTIMISED);
    JudgeProgram own = program_for_judge(&program);
    Yardstick yardstick = {pair->par.effort, timed->curve->none_at * pair->par.seconds};
    pair->own =
        judge_modelled_time(par.part, &own, timed->grading->seed, extent, &yardstick, verdict);
}

/* A kernel can tell that it is being rehearsed for a sample, and then behave better than it does in
 * earnest. So for a grade, the sample only shows whether the time could earn anything. If it could,
 * the time that counts is that of a second run, in which the model follows every block. */
static void model_both(const TimedPart *timed, Verdict *verdict, TimingPair *pair) {
    const Grading *grading = timed->grading;
    model_to_extent(timed, MODEL_SAMPLE, verdict, pair);
    bool is_for_marks = !grading->is_for_learner && !grading->is_course_file;
    bool has_time = pair->own.outcome == OUTCOME_PASSED && !pair->own.was_stopped;
    if (!is_for_marks || !has_time || points_of(timed, pair) == 0)
        return;
    model_to_extent(timed, MODEL_EVERY_BLOCK, verdict, pair);
}

static double points_between(const TimingCurve *curve, double low, double high) {
    return points_for_time(curve, low) - points_for_time(curve, high);
}

static bool is_settled(const void *curve, double low, double high) {
    return points_between(curve, low, high) <= SETTLED_POINTS;
}

bool timing_is_too_noisy(const TimingCurve *curve, const TimingPair *pair) {
    double ratio = pair->own.seconds / pair->par.seconds;
    return pair->own.outcome == OUTCOME_PASSED &&
           points_between(curve, ratio / pair->own.doubt, ratio * pair->own.doubt) >
               TOO_NOISY_POINTS;
}

/* `par_folder` has the solution's program; it is null if `contest` has a stored time instead. */
static void run_contest(const TimedPart *timed, Contest contest, const char *par_folder,
                        TimingPair *pair) {
    Program submission = own_program(timed, PROGRAM_GPU);
    int lock = gpu_lock(&timed->par.machine->gpu, LOCK_EX, &submission.gpu, &pair->own.reason);
    if (lock < 0)
        return;
    Program solution = submission;
    solution.folder = par_folder;
    JudgeProgram own = program_for_judge(&submission), par = program_for_judge(&solution);
    contest.own = &own;
    contest.par = par_folder ? &par : NULL;
    pair->own = judge_measured_time(timed->par.part, &contest, timed->grading->seed, timed->verdict,
                                    &pair->par);
    close(lock);
}

static void measure_both(const TimedPart *timed, TimingPair *pair) {
    *pair = (TimingPair){.own.outcome = OUTCOME_FAULT, .is_measured = true};
    Contest contest = {.is_settled = is_settled, .context = timed->curve};
    if (timed->is_stored) {
        if (stored_par_measured(&timed->par, &contest.par_seconds, &pair->own.reason))
            run_contest(timed, contest, NULL, pair);
        return;
    }
    Path folder;
    if (!par_install(&timed->par, PROGRAM_GPU, &folder, &pair->own.reason))
        return;
    run_contest(timed, contest, folder.text, pair);
    folder_remove(folder.text);
}

static void measure_or_fall_back(const TimedPart *timed, TimingPair *pair) {
    measure_both(timed, pair);
    if (timing_is_too_noisy(timed->curve, pair))
        measure_both(timed, pair);
    if (!timing_is_too_noisy(timed->curve, pair))
        return;
    if (timed->grading->is_for_learner) {
        model_both(timed, timed->verdict, pair);
        SET_FIELD(pair->note.message, "the GPU's times were too noisy to score");
    } else {
        pair->own.outcome = OUTCOME_NEEDS_REVIEW;
        SET_FIELD(pair->own.reason.message,
                  "its time varies by %.0f%%, too much to score; is something else using the GPU?",
                  100 * (pair->own.doubt - 1));
    }
}

/* A stored par may come from another card, host, toolkit or version of the model. The result is
 * then an estimate, which a learner is given, but which cannot be a grade. */
static void time_against_stored_par(const TimedPart *timed, TimingPair *pair) {
    const Machine *machine = timed->par.machine;
    const char *device = stored_par_device(&timed->par);
    if (device && strcmp(device, machine_device_name(machine)) == 0)
        measure_or_fall_back(timed, pair);
    else
        model_both(timed, timed->verdict, pair);
    if (device && pair->is_measured)
        SET_FIELD(pair->caution.message, "par was measured earlier, on your instructor's machine");
    else if (device)
        SET_FIELD(pair->caution.message, "the course measures time, on the %s", device);
    else if (stored_par_is_current(&timed->par, &pair->caution))
        return;
    if (timed->grading->is_for_learner || pair->own.outcome != OUTCOME_PASSED)
        return;
    pair->own.outcome = OUTCOME_NEEDS_REVIEW;
    SET_FIELD(pair->own.reason.message, "%s; grade with the course that has the solutions",
              pair->caution.message);
}

bool timing_is_unconfirmed(const TimingCurve *curve, const TimingPair *measured,
                           const TimingPair *modelled) {
    if (modelled->par.outcome != OUTCOME_PASSED || modelled->own.outcome == OUTCOME_FAULT)
        return false;
    double fastest_credible = curve->none_at;
    if (modelled->own.outcome == OUTCOME_PASSED)
        fastest_credible = modelled->own.seconds / modelled->par.seconds / MODEL_ERROR;
    double ratio = measured->own.seconds / measured->par.seconds;
    return points_between(curve, ratio, fastest_credible) > TOO_NOISY_POINTS;
}

/* Models a part that has been measured. A measurement does not show why a part is slow, nor
 * whether the GPU did the work. It is also taken inside the submission's own process, which
 * could tamper with it. The model runs in a process that the submission cannot reach. */
static void consult_model(const TimedPart *timed, TimingPair *pair) {
    Verdict verdict = {.forbids_libraries = timed->verdict->forbids_libraries};
    TimingPair modelled;
    model_both(timed, &verdict, &modelled);
    if (modelled.own.outcome == OUTCOME_PASSED)
        pair->own.why = modelled.own.why;
    if (modelled.own.broke_rule) {
        pair->own = modelled.own;
        ARRAY_PUSH(timed->verdict->findings,
                   *findings_of_kind(&verdict.findings, FINDING_BROKEN_RULE));
    } else if (!timed->grading->is_for_learner &&
               timing_is_unconfirmed(timed->curve, pair, &modelled)) {
        pair->own.outcome = OUTCOME_NEEDS_REVIEW;
        SET_FIELD(pair->own.reason.message,
                  "it was measured at %.2f times par, but its run on the virtual GPU does not "
                  "bear that out; check that its code does not tamper with the timing",
                  pair->own.seconds / pair->par.seconds);
    }
    verdict_free(&verdict);
}

TimingPair timing_against_par(const Grading *grading, const Build *build, const Lab *lab,
                              size_t part_index, Verdict *verdict) {
    const Checks *checks = build->request.checks;
    TimedPart timed = {.grading = grading,
                       .build = build,
                       .par = {build->machine, checks, lab, &checks->definition->parts[part_index]},
                       .curve = &lab->parts.items[part_index].timing,
                       .verdict = verdict,
                       .is_stored = lab_is_without_solution(lab)};
    Program program = own_program(&timed, PROGRAM_OPTIMISED);
    JudgeProgram own = program_for_judge(&program);
    TimingPair pair = {.own = judge_timing_rules(timed.par.part, &own, grading->seed, verdict),
                       .is_measured = build->machine->backend == BACKEND_GPU};
    if (pair.own.outcome != OUTCOME_PASSED)
        return pair;
    int memory_lock = lock_memory(build, LOCK_EX);
    if (timed.is_stored)
        time_against_stored_par(&timed, &pair);
    else if (build->machine->backend == BACKEND_GPU)
        measure_or_fall_back(&timed, &pair);
    else
        model_both(&timed, verdict, &pair);
    if (pair.own.outcome == OUTCOME_PASSED && pair.is_measured)
        consult_model(&timed, &pair);
    close(memory_lock);
    if (pair.own.outcome == OUTCOME_PASSED && pair.own.why.count > 0 &&
        points_of(&timed, &pair) < timed.curve->points)
        ARRAY_PUSH(verdict->findings, pair.own.why);
    return pair;
}
