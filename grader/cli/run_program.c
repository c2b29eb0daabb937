#include "cli/run_program.h"

#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "build/execution.h"
#include "build/listing.h"
#include "build/own_sources.h"
#include "build/symbols.h"
#include "cli/run_project.h"
#include "cli/run_report.h"
#include "report/json_text.h"

typedef struct {
    const Options *options;
    const Machine *machine;
    RunRecord *record;
    Execution execution;
    Error error;
    bool takes_second_look;
} ProgramRun;

/* ---- Starting what has been built, and reporting on it. */

static bool execute(ProgramRun *run, const char *folder, ProgramKind kind,
                    const char *const *arguments) {
    const Options *options = run->options;
    Program program = {.machine = run->machine,
                       .folder = folder,
                       .kind = kind,
                       .arguments = arguments,
                       .virtual_gpus = options->gpus,
                       .reports_kernels = options->report != NULL,
                       .traces = run->record != NULL,
                       .is_unchecked = options->unchecked,
                       .takes_second_look = run->takes_second_look,
                       .is_unconfined = !options->confine};
    int lock = -1;
    if (run->machine->backend == BACKEND_GPU) {
        program.kind = PROGRAM_GPU;
        lock = gpu_lock(&run->machine->gpu, LOCK_SH, &program.gpu, &run->error);
        if (lock < 0)
            return false;
    }
    bool ran = execution_run(&run->execution, &program, &run->error);
    if (lock >= 0)
        close(lock);
    return ran;
}

/* Unless `is_sound`, the run's error says what failed on our side. Gives the exit status. */
static int conclude(ProgramRun *run, bool is_sound, const Findings *warnings,
                    const Source *source) {
    Execution *execution = &run->execution;
    json_t *report = run_report_print(execution, warnings, source, run->machine->backend);
    int status = run_report_status(execution);
    if (!is_sound)
        status = command_fail(STATUS_NO_VERDICT, &run->error);
    const char *file = run->options->report;
    if (file && !view_write(file, json_text_append, report, &run->error))
        status = command_fail(STATUS_BAD_USAGE, &run->error);
    if (run->record) {
        run->record->report = json_incref(report);
        text_append(&run->record->trace, text_string(&execution->trace), execution->trace.length);
    }
    json_decref(report);
    return status;
}

/* ---- One file. */

/* A confined program cannot see the caller's files, so an argument that names one names a copy. */
static bool pass_arguments(const Build *build, const Options *options, Strings *passed,
                           Error *error) {
    enum {
        LARGEST_FILE = 256 << 20
    };
    bool ok = true;
    const char *const *arguments = options->program_arguments;
    for (; ok && arguments && *arguments; arguments++) {
        struct stat status;
        if (!options->confine || stat(*arguments, &status) != 0 || !S_ISREG(status.st_mode)) {
            STRINGS_ADD(passed, *arguments);
            continue;
        }
        Path copy = path_format("files/%zu/%s", passed->count, path_name(*arguments));
        STRINGS_ADD(passed, path_join(SANDBOX_WORK, copy.text).text);
        Text bytes = {0};
        ok = file_read(*arguments, LARGEST_FILE, &bytes, error) &&
             build_add_file(build, copy.text, &bytes, error);
        text_free(&bytes);
    }
    return ok;
}

/* Whether launches are to be tried unoptimised too, as a lab's parts are. */
static bool wants_second_look(const ProgramRun *run) {
    const char *setting = getenv("CUDA_LABS_SECOND_LOOK");
    return run->machine->backend == BACKEND_VIRTUAL && !run->options->unchecked &&
           !run->options->unoptimised && !(setting && strcmp(setting, "0") == 0);
}

static bool execute_build(ProgramRun *run, const Build *build) {
    bool is_unoptimised = run->options->unoptimised;
    if (is_unoptimised && !build->has_unoptimised)
        return error_set(&run->error,
                         "nvcc cannot compile this unoptimised; leave out --unoptimised");
    ProgramKind kind = is_unoptimised ? PROGRAM_UNOPTIMISED : PROGRAM_OPTIMISED;
    run->takes_second_look = wants_second_look(run) && build->has_unoptimised;
    Strings arguments = {0};
    bool ran = pass_arguments(build, run->options, &arguments, &run->error) &&
               execute(run, build->folder.text, kind, strings_list(&arguments));
    strings_free(&arguments);
    symbols_resolve_places(build, &run->execution.findings);
    return ran;
}

static int run_one_file(ProgramRun *run, const Source *source) {
    BuildRequest request = {.source = source,
                            .for_virtual = run->machine->backend == BACKEND_VIRTUAL,
                            .with_unoptimised = run->options->unoptimised || wants_second_look(run),
                            .for_gpu = run->machine->backend == BACKEND_GPU,
                            .without_hooks = run->options->unchecked};
    Build build;
    build_run(&build, run->machine, &request);
    run->error = build.fault;
    bool is_sound = build.status != BUILD_FAULT;
    Findings warnings = {0};
    if (build.status == BUILD_OK) {
        warnings = build.warnings;
        is_sound = execute_build(run, &build);
        if (run->record)
            run->record->listing = listing_of_build(&build);
    } else if (is_sound) {
        ARRAY_PUSH(run->execution.findings, build.finding);
    }
    int status = conclude(run, is_sound, &warnings, source);
    build_free(&build);
    return status;
}

/* ---- Several files, or nvcc's own options. */

/* If the build fails, nvcc has printed why. With --unoptimised there is no second PTX file: the
 * program itself is built so, and runs as PROGRAM_OPTIMISED. */
static int run_project(ProgramRun *run, const Layout *layout) {
    Path folder;
    if (!sandbox_make_folder(&run->machine->sandbox, &folder, &run->error))
        return command_fail(STATUS_NO_VERDICT, &run->error);
    ProgramKind kind = run->machine->backend == BACKEND_GPU ? PROGRAM_GPU : PROGRAM_OPTIMISED;
    Path program = path_join(folder.text, program_file(kind));
    int built = project_build(layout, run->options, program.text, &run->error);
    if (built < 0)
        return command_fail(STATUS_NO_VERDICT, &run->error);
    if (built > 0)
        return STATUS_WRONG;
    bool is_sound = execute(run, folder.text, kind, run->options->program_arguments);
    Source source = own_sources_of(program.text, &run->execution.findings);
    int status = conclude(run, is_sound, &(Findings){0}, &source);
    source_free(&source);
    return status;
}

int run_program(const Layout *layout, const Options *options, const Source *source,
                RunRecord *record) {
    Machine machine;
    ProgramRun run = {options, &machine, record};
    Backend backend = options->backend == BACKEND_GPU ? BACKEND_GPU : BACKEND_VIRTUAL;
    int status;
    if (!machine_open(&machine, layout, backend, NULL, &run.error))
        status = command_fail(STATUS_NO_VERDICT, &run.error);
    else if (source)
        status = run_one_file(&run, source);
    else
        status = run_project(&run, layout);
    execution_free(&run.execution);
    machine_close(&machine);
    return status;
}
