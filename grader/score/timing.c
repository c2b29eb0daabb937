#include "score/timing.h"

#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#include "build/program.h"

/* The lab's solution, as the yardstick for one part. */
typedef struct {
    const Machine *machine;
    const Checks *checks;
    const Lab *lab;
    const LabPart *part;
    uint64_t seed;
    ProgramKind kind;
    Source source;
    Digest identity; /* of its executable */
} Par;

static bool build_par(const void *context, Text *executable, Error *error) {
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
                  ? file_read(path_join(build.folder.text, program_file(par->kind)).text, SIZE_MAX,
                              executable, error)
                  : error_set(error, "the solution of %s does not build; run `grader verify`",
                              par->lab->id);
    if (build.status == BUILD_FAULT)
        *error = build.fault;
    build_free(&build);
    return ok;
}

/* Puts par's executable in a folder of its own, for the caller to remove. */
static bool install_par(const Par *par, Path *folder, Error *error) {
    Text executable = {0};
    bool ok = cache_get(&par->machine->cache, &par->identity, build_par, par, &executable, error) &&
              sandbox_make_folder(&par->machine->sandbox, folder, error) &&
              file_put(path_join(folder->text, program_file(par->kind)).text, executable.data,
                       executable.length, error);
    text_free(&executable);
    return ok;
}

static bool model_par(const void *context, Text *seconds, Error *error) {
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
    text_format(seconds, "%a", timing.seconds);
    return true;
}

static void model_both(const Par *par, const JudgeProgram *own, Verdict *verdict,
                       TimingPair *pair) {
    pair->own = judge_modelled_time(par->part, own, par->seed, verdict);
    if (pair->own.outcome != OUTCOME_PASSED)
        return;
    Digest key = par->identity;
    digest_add_string(&key, par->part->name);
    digest_add(&key, (const char *)&par->seed, sizeof par->seed);
    Text seconds = {0};
    if (cache_get(&par->machine->cache, &key, model_par, par, &seconds, &pair->own.reason))
        pair->par.seconds = strtod(text_string(&seconds), NULL);
    else
        pair->own.outcome = OUTCOME_FAULT;
    text_free(&seconds);
}

static void measure_both(const Par *par, const JudgeProgram *own, Verdict *verdict,
                         TimingPair *pair) {
    Path folder;
    if (!install_par(par, &folder, &pair->own.reason))
        return;
    int lock = gpu_lock(&par->machine->gpu, LOCK_EX, &pair->own.reason);
    if (lock >= 0) {
        Program program = {.machine = par->machine, .folder = folder.text, .kind = PROGRAM_GPU};
        JudgeProgram judged = program_for_judge(&program);
        pair->own = judge_measured_time(par->part, own, &judged, par->seed, verdict, &pair->par);
        close(lock);
    }
    folder_remove(folder.text);
}

TimingPair timing_against_par(const Build *build, const Lab *lab, size_t part_index, uint64_t seed,
                              Verdict *verdict) {
    const Checks *checks = build->request.checks;
    Par par = {.machine = build->machine,
               .checks = checks,
               .lab = lab,
               .part = &checks->definition->parts[part_index],
               .seed = seed,
               .kind = build->machine->backend == BACKEND_GPU ? PROGRAM_GPU : PROGRAM_OPTIMISED,
               .identity = checks->identity};
    TimingPair pair = {.own.outcome = OUTCOME_FAULT};
    if (!source_load(&par.source, lab->solution.text, "solution.cu", &pair.own.reason))
        return pair;
    digest_add_string(&par.identity, par.source.digest.hex);
    digest_add_string(&par.identity, par.kind == PROGRAM_GPU ? par.machine->gpu_code : "virtual");

    Program program = {.machine = par.machine, .folder = build->folder.text, .kind = par.kind};
    JudgeProgram own = program_for_judge(&program);
    if (par.kind == PROGRAM_GPU)
        measure_both(&par, &own, verdict, &pair);
    else
        model_both(&par, &own, verdict, &pair);
    source_free(&par.source);
    return pair;
}
