#include "cli/debug_subject.h"

#include <stdlib.h>
#include <string.h>

#include "build/execution.h"
#include "build/own_sources.h"
#include "build/symbols.h"
#include "cli/run_project.h"
#include "cli/run_report.h"
#include "cli/workbench.h"
#include "debug/ptx_text.h"
#include "score/record.h"
#include "study/todos.h"
#include "support/headers.h"

typedef struct {
    Invocation invocation;
    DebugSession session;
    void *session_context;

    Workbench bench;
    Cases cases;
    Path project; /* the folder of a program of several files; empty for any other */
    DebugInfo info;
    Debuggee debuggee;
} Subject;

static Path project_executable(const Subject *subject) {
    return path_join(subject->project.text, program_file(PROGRAM_OPTIMISED));
}

/* ---- What the inferior does: the child process that runs the program for the debugger. */

static void place_findings(void *context, Findings *findings) {
    const Subject *subject = context;
    if (!subject->project.text[0]) {
        symbols_resolve_places(&subject->bench.build, findings);
        return;
    }
    Source named = own_sources_of(project_executable(subject).text, findings);
    source_free(&named);
}

static int run_case(void *context, int recording, const char *const *arguments) {
    (void)arguments;
    const Subject *subject = context;
    CaseRunner runner = {&subject->bench.build, subject->invocation.options.seed,
                         .shows_output = true, .recording = &recording};
    return workbench_run(&subject->bench, &runner, subject->cases);
}

/* Advice on speed would be about unoptimised code. */
static void drop_advice(Findings *findings) {
    size_t kept = 0;
    for (size_t i = 0; i < findings->count; i++)
        if (finding_severity(findings->items[i].kind) != SEVERITY_ADVICE)
            findings->items[kept++] = findings->items[i];
    findings->count = kept;
}

static int run_whole(void *context, int recording, const char *const *arguments) {
    const Subject *subject = context;
    bool is_project = subject->project.text[0] != '\0';
    Program program = {.machine = &subject->bench.machine,
                       .folder =
                           is_project ? subject->project.text : subject->bench.build.folder.text,
                       .kind = is_project ? PROGRAM_OPTIMISED : PROGRAM_UNOPTIMISED,
                       .arguments = arguments,
                       .virtual_gpus = subject->invocation.options.gpus,
                       .is_unconfined = !subject->invocation.options.confine,
                       .recording = &recording};
    Execution execution = {0};
    Error error;
    bool is_sound = execution_run(&execution, &program, &error);
    place_findings(context, &execution.findings);
    drop_advice(&execution.findings);
    json_decref(
        run_report_print(&execution, &(Findings){0}, subject->info.source, BACKEND_VIRTUAL));
    int status = is_sound ? run_report_status(&execution) : command_fail(STATUS_NO_VERDICT, &error);
    execution_free(&execution);
    return status;
}

static int hold_session(Subject *subject, InferiorMain main, const char *folder) {
    Debuggee *debuggee = &subject->debuggee;
    debuggee->info = &subject->info;
    debuggee->folder = folder;
    debuggee->takes_arguments = main == run_whole;
    debuggee->arguments = subject->invocation.options.program_arguments;
    debuggee->main = main;
    debuggee->place_findings = place_findings;
    debuggee->context = subject;
    subject->session(debuggee, subject->session_context);
    return STATUS_FINE;
}

/* ---- A lab's case. */

static bool is_begun(const Target *target, const LabPart *part) {
    return !target->is_tracked ||
           !todos_part_is_untouched(&target->workspace, target->lab, part->name);
}

/* Sets the subject's cases if one of these fails. */
static bool find_failure(Subject *subject, Cases cases) {
    const LabPart *part = &subject->bench.checks.definition->parts[cases.part];
    CaseRunner runner = {&subject->bench.build, subject->invocation.options.seed};
    LabCall call;
    Error ignored;
    TrialStatus status = cases_run(&runner, cases, &call, &ignored);
    bool fails = status == TRIAL_MISTAKE || status == TRIAL_WRONG;
    if (fails) {
        size_t number = (size_t)(call.lab_case - part->cases);
        subject->cases = (Cases){cases.part, number, number};
    }
    call_free(&call);
    return fails;
}

/* Sets the subject's cases to the first that fails, among the visible cases of the parts that the
 * learner has begun; or, if none fails, to the first case of the last such part. This is quicker
 * than a whole check, which would build again and then time each part. */
static void seek_failure(Subject *subject, const Target *target) {
    const LabDefinition *checks = subject->bench.checks.definition;
    bool is_named = subject->invocation.options.cases != NULL;
    size_t named = subject->cases.part;
    for (size_t i = 0; i < checks->part_count; i++) {
        size_t count = cases_count(&checks->parts[i]);
        bool is_wanted = is_named ? i == named : is_begun(target, &checks->parts[i]);
        if (count == 0 || !is_wanted)
            continue;
        subject->cases = (Cases){i};
        /* The optimiser deletes some mistakes, so one case is tried without it too. */
        if (find_failure(subject, (Cases){i, 0, count - 1}) ||
            find_failure(subject, (Cases){i, .is_unoptimised = true}))
            return;
    }
}

static int choose_case(Subject *subject, Target *target) {
    const char *named = subject->invocation.options.cases;
    const LabDefinition *checks = subject->bench.checks.definition;
    Error error;
    if (named && !cases_parse(&subject->cases, checks, named, &error))
        return command_fail(STATUS_BAD_USAGE, &error);
    if (subject->cases.last == CASE_TIMED)
        return command_fail(
            STATUS_BAD_USAGE,
            &(Error){"the timed size is too large to debug; choose one of the cases "
                     "that `grader rerun --cases` lists"});
    int status = workbench_build(&subject->bench, target);
    if (status != STATUS_FINE || (named && strchr(named, ':')))
        return status;
    json_t *record = target_fresh_record(target);
    bool was_just_checked = record != NULL;
    json_decref(record);
    if (was_just_checked)
        return workbench_choose(&subject->bench, target, &subject->cases, NULL);
    if (subject->bench.build.has_unoptimised)
        seek_failure(subject, target);
    return STATUS_FINE;
}

static void name_case(Subject *subject) {
    Cases cases = subject->cases;
    const LabPart *part = &subject->bench.checks.definition->parts[cases.part];
    char *name = cases_name(part, cases.last, subject->invocation.options.seed);
    SET_FIELD(subject->debuggee.title, "`%s` with %s (case %s:%zu%s)", part->name, name, part->name,
              cases.last + 1, cases.first < cases.last ? ", after the calls before it" : "");
    free(name);
}

/* ---- One file, which is a lab's or a program. */

static bool read_debug_info(Subject *subject, Error *error) {
    const Build *build = &subject->bench.build;
    subject->info.source = build->request.source;
    bool ok = build->has_unoptimised || error_set(error, "nvcc cannot compile this file with -G");
    for (size_t i = 0; ok && i < build->units.count; i++) {
        const Unit *unit = &build->units.items[i];
        Text ptx = {0};
        if (unit->is_cuda)
            ok = file_read(path_join(build->folder.text, unit->unoptimised_ptx).text, SIZE_MAX,
                           &ptx, error);
        if (ptx.length > 0)
            debug_info_add(&subject->info, ptx.data);
        text_free(&ptx);
    }
    return ok;
}

static int debug_target(Subject *subject, Target *target) {
    bool is_program = target_is_program(target);
    if (is_program && subject->invocation.options.cases)
        return command_fail(STATUS_BAD_USAGE,
                            &(Error){"--case is for a lab's file; name the lab with --lab"});
    if (is_program)
        target->lab = NULL;
    int status = workbench_open(&subject->bench, target, BACKEND_VIRTUAL);
    subject->bench.for_debugger = true;
    if (status == STATUS_FINE)
        status =
            is_program ? workbench_build(&subject->bench, target) : choose_case(subject, target);
    if (status != STATUS_FINE)
        return status;
    Error error;
    if (!read_debug_info(subject, &error))
        return command_fail(STATUS_NO_VERDICT, &error);
    Path folder = path_resolve(path_parent(target->file.text).text);
    if (is_program) {
        SET_FIELD(subject->debuggee.title, "%s", path_name(target->file.text));
        return hold_session(subject, run_whole, folder.text);
    }
    subject->cases.is_unoptimised = true;
    name_case(subject);
    return hold_session(subject, run_case, folder.text);
}

static int debug_file(Subject *subject) {
    Target target;
    Error error;
    int status = target_open(&target, &subject->invocation, TARGET_OR_PROGRAM, &error)
                     ? debug_target(subject, &target)
                     : command_fail(STATUS_BAD_USAGE, &error);
    target_close(&target);
    return status;
}

/* ---- Several files, or nvcc's own options. */

/* Each file's PTX lies in the executable as a string, with a line such as `.target sm_75, debug`.
 */
static Strings ptx_within(const Text *executable) {
    static const char mark[] = ", debug\n";
    const char *end = executable->data + executable->length;
    Strings texts = {0};
    for (const char *at = executable->data;
         (at = memmem(at, (size_t)(end - at), mark, strlen(mark)));) {
        const char *start = at;
        while (start > executable->data && start[-1] != '\0')
            start--;
        STRINGS_ADD(&texts, start);
        at += strlen(at);
    }
    return texts;
}

static void add_files_of(Source *source, const char *text) {
    PtxText ptx = ptx_text_read(text);
    for (size_t i = 0; i < ptx.files.count; i++) {
        const char *path = ptx.files.items[i].path;
        if (!header_is_systems(path) && path_exists(path))
            own_sources_add(source, path);
    }
    ptx_text_free(&ptx);
}

static bool read_project(Subject *subject, Error *error) {
    Text executable = {0};
    if (!file_read(project_executable(subject).text, SIZE_MAX, &executable, error))
        return false;
    Strings texts = ptx_within(&executable);
    Source *source = &subject->bench.source;
    for (size_t i = 0; i < texts.count; i++)
        add_files_of(source, texts.items[i]);
    /* Files with no kernels may have findings too. */
    const Strings *words = &subject->invocation.options.nvcc_words;
    for (size_t i = 0; i < words->count; i++)
        if (string_has_any_suffix(words->items[i],
                                  (const char *[]){".cu", ".cpp", ".cc", ".c", NULL}))
            own_sources_add(source, path_resolve(words->items[i]).text);
    subject->info.source = source;
    for (size_t i = 0; i < texts.count; i++)
        debug_info_add(&subject->info, texts.items[i]);
    strings_free(&texts);
    text_free(&executable);
    return source->files.count > 0 || error_set(error, "the program has no device code to debug");
}

static int debug_project(Subject *subject) {
    Options options = subject->invocation.options;
    Machine *machine = &subject->bench.machine;
    Error error = {"--lab and --case take one file, and none of nvcc's options"};
    if (options.lab || options.cases || !project_check_words(&options, &error))
        return command_fail(STATUS_BAD_USAGE, &error);
    if (!machine_open(machine, &subject->invocation.layout, BACKEND_VIRTUAL, NULL, &error) ||
        !sandbox_make_folder(&machine->sandbox, &subject->project, &error))
        return command_fail(STATUS_NO_VERDICT, &error);
    options.nvcc_words = (Strings){0};
    strings_add_list(&options.nvcc_words, strings_list(&subject->invocation.options.nvcc_words));
    STRINGS_ADD(&options.nvcc_words, "-G");
    int built = project_build(&subject->invocation.layout, &options,
                              project_executable(subject).text, &error);
    strings_free(&options.nvcc_words);
    if (built > 0)
        return STATUS_WRONG;
    if (built < 0 || !read_project(subject, &error))
        return command_fail(STATUS_NO_VERDICT, &error);
    SET_FIELD(subject->debuggee.title, "%s", subject->info.source->files.items[0].name);
    return hold_session(subject, run_whole, path_resolve(".").text);
}

int debug_subject_run(const Invocation *invocation, DebugSession session, void *context) {
    Subject *subject = alloc_zeroed(1, sizeof *subject);
    subject->invocation = *invocation;
    subject->session = session;
    subject->session_context = context;
    int status =
        invocation->options.nvcc_words.count > 1 ? debug_project(subject) : debug_file(subject);
    debug_info_free(&subject->info);
    workbench_close(&subject->bench);
    free(subject);
    return status;
}
