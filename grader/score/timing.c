#include "score/timing.h"

#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#include "build/program.h"
#include "score/points.h"

/* How many points may hang on the noise: in a measurement that can stop, and in one that counts. */
static const double SETTLED_POINTS = 0.6, TOO_NOISY_POINTS = 3;

/* The lab's solution, as the yardstick for one part. */
typedef struct {
    const Machine *machine;
    const Checks *checks;
    const Lab *lab;
    const LabPart *part;
    const TimingCurve *curve;
    uint64_t seed;
    ProgramKind kind;
    Source source;
    Digest identity; /* of its executable */
} Par;

/* Gives the registers that its kernels need, a null, and the executable. */
static bool read_built(const Build *build, ProgramKind kind, Text *built, Error *error) {
    if (kind != PROGRAM_GPU &&
        !file_read(path_join(build->folder.text, BUILD_RESOURCES).text, SIZE_MAX, built, error))
        return false;
    text_append(built, "", 1);
    return file_read(path_join(build->folder.text, program_file(kind)).text, SIZE_MAX, built,
                     error);
}

static bool build_par(const void *context, Text *built, Error *error) {
    const Par *par = context;
    Build build;
    build_run(&build, par->machine,
              &(BuildRequest){.source = &par->source,
                              .checks = par->checks,
                              .nvcc_flags = strings_list(&par->lab->nvcc_flags),
                              .for_virtual = par->kind != PROGRAM_GPU,
                              .for_gpu = par->kind == PROGRAM_GPU});
    /* The compiler's words are left out: they could quote the solution to a student. */
    bool ok = build.status == BUILD_OK
                  ? read_built(&build, par->kind, built, error)
                  : error_set(error, "the solution of %s does not build; run `grader verify`",
                              par->lab->id);
    if (build.status == BUILD_FAULT)
        *error = build.fault;
    build_free(&build);
    return ok;
}

/* Puts par's executable in a folder of its own, for the caller to remove. */
static bool install_par(const Par *par, Path *folder, Error *error) {
    Text built = {0};
    bool ok = cache_get(&par->machine->cache, &par->identity, build_par, par, &built, error);
    size_t split = strlen(text_string(&built));
    ok = ok && sandbox_make_folder(&par->machine->sandbox, folder, error) &&
         file_put(path_join(folder->text, BUILD_RESOURCES).text, built.data, split, error) &&
         file_put(path_join(folder->text, program_file(par->kind)).text, built.data + split + 1,
                  built.length - split - 1, error);
    text_free(&built);
    return ok;
}

static bool model_par(const void *context, Text *result, Error *error) {
    const Par *par = context;
    Path folder;
    if (!install_par(par, &folder, error))
        return false;
    Program program = {.machine = par->machine, .folder = folder.text};
    JudgeProgram judged = program_for_judge(&program);
    Timing timing = judge_modelled_time(par->part, &judged, par->seed, NULL);
    folder_remove(folder.text);
    if (timing.outcome != OUTCOME_PASSED)
        return error_set(error, "the course's own `%s` cannot be timed: %s", par->part->name,
                         *timing.reason.message ? timing.reason.message : "run `grader verify`");
    text_append(result, (const char *)&timing, sizeof timing);
    return true;
}

static void choose_kind(Par *par, ProgramKind kind) {
    par->kind = kind;
    par->identity = par->checks->identity;
    digest_add_string(&par->identity, par->source.digest.hex);
    digest_add_string(&par->identity, kind == PROGRAM_GPU ? par->machine->gpu_code : "virtual");
}

static double points_of(const Par *par, const TimingPair *pair) {
    return points_for_time(par->curve, pair->own.seconds / pair->par.seconds);
}

static void model_both(Par *par, const Build *build, Verdict *verdict, TimingPair *pair) {
    choose_kind(par, PROGRAM_OPTIMISED);
    Program program = {.machine = par->machine, .folder = build->folder.text};
    JudgeProgram own = program_for_judge(&program);
    pair->is_measured = false;
    pair->own = judge_modelled_time(par->part, &own, par->seed, verdict);
    if (pair->own.outcome != OUTCOME_PASSED)
        return;
    Digest key = par->identity;
    digest_add_string(&key, par->part->name);
    digest_add(&key, (const char *)&par->seed, sizeof par->seed);
    Text kept = {0};
    if (cache_get(&par->machine->cache, &key, model_par, par, &kept, &pair->own.reason))
        memcpy(&pair->par, kept.data, MIN_OF(kept.length, sizeof pair->par));
    else
        pair->own.outcome = OUTCOME_FAULT;
    text_free(&kept);
    if (pair->own.outcome != OUTCOME_PASSED || points_of(par, pair) == 0 ||
        !judge_effort_drops(&pair->own, &pair->par))
        return;
    Timing whole = judge_timed_outputs(par->part, &own, par->seed, verdict);
    if (whole.outcome != OUTCOME_PASSED)
        pair->own = whole;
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

static void measure_both(Par *par, const Build *build, Verdict *verdict, TimingPair *pair) {
    choose_kind(par, PROGRAM_GPU);
    *pair = (TimingPair){.own.outcome = OUTCOME_FAULT, .is_measured = true};
    Path folder;
    if (!install_par(par, &folder, &pair->own.reason))
        return;
    Program theirs = {.machine = par->machine, .folder = build->folder.text, .kind = PROGRAM_GPU};
    int lock = gpu_lock(&par->machine->gpu, LOCK_EX, &theirs.gpu, &pair->own.reason);
    if (lock >= 0) {
        Program ours = theirs;
        ours.folder = folder.text;
        JudgeProgram own = program_for_judge(&theirs), yardstick = program_for_judge(&ours);
        Contest contest = {&own, &yardstick, is_settled, par->curve};
        pair->own = judge_measured_time(par->part, &contest, par->seed, verdict, &pair->par);
        close(lock);
    }
    folder_remove(folder.text);
}

static void measure_or_fall_back(Par *par, const Grading *grading, const Build *build,
                                 Verdict *verdict, TimingPair *pair) {
    measure_both(par, build, verdict, pair);
    if (timing_is_too_noisy(par->curve, pair))
        measure_both(par, build, verdict, pair);
    pair->was_too_noisy = timing_is_too_noisy(par->curve, pair);
    if (pair->was_too_noisy && grading->is_for_learner) {
        model_both(par, build, verdict, pair);
    } else if (pair->was_too_noisy) {
        pair->own.outcome = OUTCOME_NEEDS_REVIEW;
        SET_FIELD(pair->own.reason.message,
                  "its time varies by %.0f%%, too much to score; is something else using the GPU?",
                  100 * (pair->own.doubt - 1));
    }
}

/* A measurement does not say why, so the model is asked. */
static void explain_lost_points(const Par *par, const Build *build, Verdict *verdict,
                                const TimingPair *pair) {
    Finding why = pair->own.why;
    if (pair->is_measured && why.count == 0) {
        Program program = {.machine = par->machine, .folder = build->folder.text};
        JudgeProgram own = program_for_judge(&program);
        Timing modelled = judge_modelled_time(par->part, &own, par->seed, NULL);
        why = modelled.outcome == OUTCOME_PASSED ? modelled.why : why;
    }
    if (why.count > 0)
        ARRAY_PUSH(verdict->findings, why);
}

TimingPair timing_against_par(const Grading *grading, const Build *build, const Lab *lab,
                              size_t part_index, Verdict *verdict) {
    const Checks *checks = build->request.checks;
    Par par = {.machine = build->machine,
               .checks = checks,
               .lab = lab,
               .part = &checks->definition->parts[part_index],
               .curve = &lab->parts.items[part_index].timing,
               .seed = grading->seed};
    TimingPair pair = {.own.outcome = OUTCOME_FAULT};
    if (!source_load(&par.source, lab->solution.text, "solution.cu", &pair.own.reason))
        return pair;
    if (build->machine->backend == BACKEND_GPU)
        measure_or_fall_back(&par, grading, build, verdict, &pair);
    else
        model_both(&par, build, verdict, &pair);
    if (pair.own.outcome == OUTCOME_PASSED && points_of(&par, &pair) < par.curve->points)
        explain_lost_points(&par, build, verdict, &pair);
    source_free(&par.source);
    return pair;
}
