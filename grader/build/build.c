/* A build is a series of attempts, since nobody tells the grader which options a file needs (see
 * dialect.h). After an attempt that fails, the dialect is widened in one of two ways. If the error
 * says what is missing, as "requires .target sm_80" does, that is added. Otherwise the front end is
 * tried on each wider dialect, and the narrowest that it accepts is taken. That search is made only
 * once, and a dialect never narrows, so the attempts come to an end. */
#include "build/build.h"

#include <stdlib.h>

#include "build/attempt.h"
#include "build/diagnose.h"
#include "build/given.h"
#include "build/steps.h"

/* With `replaces_error`, an error from this try becomes the build's. */
static bool is_accepted(Build *build, Dialect dialect, bool replaces_error) {
    Task probe = step_try_dialect(build, dialect);
    bool succeeded = task_finish(&probe);
    if (!succeeded && (replaces_error || diagnose_blames_machine(&probe)))
        diagnose(build, &probe);
    task_free(&probe);
    return succeeded;
}

/* Sets `dialect` to the narrowest that the front end accepts; false if there is none. The widest is
 * tried first. If even that fails, the file has a true mistake, which has cost only one more pass;
 * and its error is the one to report, since the earlier error may only have needed a wider dialect.
 */
static bool find_accepted(Build *build, Dialect *dialect) {
    Dialect candidates[DIALECT_MOST_CANDIDATES];
    size_t count =
        dialect_candidates(dialect, &build->inputs->flags, build->finding.message, candidates);
    if (count == 0 || !is_accepted(build, candidates[count - 1], true))
        return false;
    size_t least = 0;
    while (least < count - 1 && !is_accepted(build, candidates[least], false))
        least++;
    *dialect = candidates[least];
    return build->status == BUILD_FAILED;
}

static void attempt_in_each_dialect(Build *build) {
    Dialect dialect = dialect_first(build->machine, &build->inputs->flags, build->request.source);
    Finding relaxation = {0};
    bool has_searched = false;
    for (;;) {
        attempt_run(build, dialect);
        bool needs_relaxation = build->relaxation.count > 0 && !dialect.relaxes_constexpr;
        if (needs_relaxation && build->status != BUILD_FAULT) {
            relaxation = build->relaxation;
            dialect.relaxes_constexpr = true;
            continue;
        }
        if (build->status != BUILD_FAILED)
            break;
        if (dialect_widen(&dialect, build->finding.message))
            continue;
        if (has_searched || !build->rejected || !find_accepted(build, &dialect))
            break;
        has_searched = true;
    }
    if (relaxation.count > 0)
        ARRAY_PUSH(build->warnings, relaxation);
    if (build->status == BUILD_FAILED && dialect_is_too_new(build->finding.message)) {
        build_mark_unsupported(build);
        SET_FIELD(build->finding.help, "the grader compiles for GPUs up to sm_%d",
                  NEWEST_ARCHITECTURE);
    }
}

static void build_source(Build *build, const Machine *machine, const BuildRequest *request) {
    static const Source nothing;
    BuildInputs *inputs = alloc_zeroed(1, sizeof *inputs);
    inputs->source =
        given_merge(request->checks ? &request->checks->given : &nothing, request->source);
    *build = (Build){.machine = machine, .request = *request, .inputs = inputs};
    build->request.source = &inputs->source;
    size_t culprit;
    if (nvcc_flags_read(&inputs->flags, request->nvcc_flags, SOURCE_FOLDER, &culprit,
                        &build->fault))
        attempt_in_each_dialect(build);
    else
        build->status = BUILD_FAULT;
}

/* An error in a file that the lab gives may still be the answer's doing, through a macro or a
 * missing function. It is the lab's if the skeleton does not build either. */
static void blame_lab_if_broken(Build *build, BuildRequest request) {
    const Lab *lab = request.checks->lab;
    Source skeleton;
    Error ignored;
    if (!source_load(&skeleton, lab->skeleton.text, path_name(lab->skeleton.text), &ignored))
        return;
    request.source = &skeleton;
    request.with_unoptimised = false;
    Build other;
    build_source(&other, build->machine, &request);
    const SourceFile *file = source_find(&request.checks->given, other.finding.place.file);
    if (other.status == BUILD_FAILED && file) {
        build->status = BUILD_FAULT;
        SET_FIELD(build->fault.message, "labs/%s/%s:%u: %s", lab->id, file->name,
                  other.finding.place.line, other.finding.message);
    }
    build_free(&other);
    source_free(&skeleton);
}

BuildRequest build_request_to_grade(const Machine *machine, const Lab *lab, const Checks *checks,
                                    const Source *source) {
    return (BuildRequest){.source = source,
                          .checks = checks,
                          .nvcc_flags = strings_list(&lab->nvcc_flags),
                          .for_virtual = true,
                          .with_unoptimised = true,
                          .for_gpu = machine->backend == BACKEND_GPU};
}

void build_run(Build *build, const Machine *machine, const BuildRequest *request) {
    build_source(build, machine, request);
    if (build->status == BUILD_FAILED && request->checks &&
        source_find(&request->checks->given, build->finding.place.file))
        blame_lab_if_broken(build, *request);
}

void build_free(Build *build) {
    attempt_discard(build);
    if (build->inputs) {
        source_free(&build->inputs->source);
        nvcc_flags_free(&build->inputs->flags);
    }
    free(build->inputs);
}
