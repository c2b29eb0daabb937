#include "score/par.h"

#include <string.h>

typedef struct {
    const Par *par;
    ProgramKind kind;
    Source source;
    Digest identity;
} ParProgram;

/* Free the program's source whether or not this succeeds. */
static bool identify_program(ParProgram *program, const Par *par, ProgramKind kind, Error *error) {
    *program = (ParProgram){par, kind, .identity = par->checks->identity};
    if (!source_load(&program->source, par->lab->solution.text, "solution.cu", error))
        return false;
    digest_add_string(&program->identity, program->source.digest.hex);
    digest_add_string(&program->identity, kind == PROGRAM_GPU ? par->machine->gpu_code : "virtual");
    return true;
}

/* A cache entry is one string of bytes: the text of BUILD_RESOURCES, a null, and the executable. */
static bool read_built(const Build *build, ProgramKind kind, Text *built, Error *error) {
    if (kind != PROGRAM_GPU &&
        !file_read(path_join(build->folder.text, BUILD_RESOURCES).text, SIZE_MAX, built, error))
        return false;
    text_append(built, "", 1);
    return file_read(path_join(build->folder.text, program_file(kind)).text, SIZE_MAX, built,
                     error);
}

static bool build_program(const void *context, Text *built, Error *error) {
    const ParProgram *program = context;
    const Par *par = program->par;
    Build build;
    build_run(&build, par->machine,
              &(BuildRequest){.source = &program->source,
                              .checks = par->checks,
                              .nvcc_flags = strings_list(&par->lab->nvcc_flags),
                              .for_virtual = program->kind != PROGRAM_GPU,
                              .for_gpu = program->kind == PROGRAM_GPU});
    /* The compiler's messages are left out: they could quote the solution to a student. */
    bool ok = false;
    if (build.status == BUILD_OK)
        ok = read_built(&build, program->kind, built, error);
    else if (build.status == BUILD_FAULT)
        *error = build.fault;
    else
        SET_FIELD(error->message, "the solution of %s does not build; run `grader verify`",
                  par->lab->id);
    build_free(&build);
    return ok;
}

static bool install(const ParProgram *program, Path *folder, Error *error) {
    const Machine *machine = program->par->machine;
    Text built = {0};
    bool ok = cache_get(&machine->cache, &program->identity, build_program, program, &built, error);
    size_t split = strlen(text_string(&built));
    ok = ok && sandbox_make_folder(&machine->sandbox, folder, error) &&
         file_put(path_join(folder->text, BUILD_RESOURCES).text, built.data, split, error) &&
         file_put(path_join(folder->text, program_file(program->kind)).text, built.data + split + 1,
                  built.length - split - 1, error);
    text_free(&built);
    return ok;
}

bool par_install(const Par *par, ProgramKind kind, Path *folder, Error *error) {
    ParProgram program;
    bool ok = identify_program(&program, par, kind, error) && install(&program, folder, error);
    source_free(&program.source);
    return ok;
}

static bool run_model(const void *context, Text *result, Error *error) {
    const ParProgram *built = context;
    const Par *par = built->par;
    Path folder;
    if (!install(built, &folder, error))
        return false;
    Program program = {.machine = par->machine, .folder = folder.text};
    JudgeProgram judged = program_for_judge(&program);
    Timing timing = judge_modelled_time(par->part, &judged, MODEL_SEED, par->extent, NULL, NULL);
    folder_remove(folder.text);
    if (timing.outcome != OUTCOME_PASSED)
        return error_set(error, "the course's own `%s` cannot be timed: %s", par->part->name,
                         *timing.reason.message ? timing.reason.message : "run `grader verify`");
    text_append(result, (const char *)&timing, sizeof timing);
    return true;
}

bool par_model(const Par *par, Timing *timing, Error *error) {
    ParProgram program;
    Text kept = {0};
    bool ok = identify_program(&program, par, PROGRAM_OPTIMISED, error);
    Digest key = program.identity;
    digest_add_string(&key, judge_timed_key(par->part).text);
    digest_add(&key, (const char *)&par->extent, sizeof par->extent);
    ok = ok && cache_get(&par->machine->cache, &key, run_model, &program, &kept, error);
    if (ok)
        memcpy(timing, kept.data, MIN_OF(kept.length, sizeof *timing));
    text_free(&kept);
    source_free(&program.source);
    return ok;
}
