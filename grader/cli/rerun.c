/* `grader rerun`: one case, with all that it prints; or that case as a program of its own. */
#include <stdlib.h>
#include <sys/file.h>
#include <unistd.h>

#include "cli/follow.h"
#include "cli/workbench.h"
#include "report/table.h"
#include "report/terminal.h"
#include "study/standalone.h"

static void add_case(Table *table, const LabPart *part, size_t index, uint64_t seed) {
    char choice[96];
    if (index == CASE_TIMED)
        SET_FIELD(choice, "%s:timed", part->name);
    else
        SET_FIELD(choice, "%s:%zu", part->name, index + 1);
    char *name = cases_name(part, index, seed);
    TABLE_ROW(table, choice, name);
    free(name);
}

static int list_cases(const LabDefinition *checks, uint64_t seed) {
    Table table = {0};
    for (const LabPart *part = checks->parts; part < checks->parts + checks->part_count; part++) {
        for (size_t i = 0; i < cases_count(part); i++)
            add_case(&table, part, i, seed);
        if (part->timed.listed)
            add_case(&table, part, CASE_TIMED, seed);
    }
    Text text = {0};
    table_finish(&table, &text);
    terminal_finish(stdout, &text);
    return STATUS_FINE;
}

static int export_case(const Workbench *bench, const Target *target, Cases cases) {
    const Options *options = &target->invocation->options;
    Standalone standalone = {&bench->machine.layout, target->lab,
                             &bench->checks.definition->parts[cases.part], target->file.text,
                             options->seed};
    Error error;
    if (!standalone_write(&standalone, cases.last, options->out, &error))
        return command_fail(STATUS_BAD_USAGE, &error);
    Text text = {0};
    text_format(&text, "The case is now a program that includes your file.\n    cd ");
    terminal_append_quoted(&text, options->out);
    text_format(&text, "\nWith no GPU, to step through host code (`grader debug` does kernels):\n"
                       "    make virtual && gdb ./virtual\n"
                       "With a GPU:\n"
                       "    make debug && cuda-gdb ./debug\n"
                       "    make profile && compute-sanitizer ./profile\n"
                       "    make profile && nsys profile ./profile\n"
                       "    make profile && ncu ./profile\n");
    if (standalone.part->is_program)
        text_format(&text, "Give it the words in the file `" STANDALONE_ARGUMENTS
                           "`, and the file `stdin` if there is one.\n"
                           "What it should write is in the folder `expected`.\n");
    terminal_finish(stdout, &text);
    return STATUS_FINE;
}

static int run_case(Workbench *bench, const Target *target, Cases cases) {
    int status = workbench_build(bench, target);
    if (status != STATUS_FINE)
        return status;
    bool on_gpu = bench->machine.backend == BACKEND_GPU;
    CaseRunner runner = {&bench->build, target->invocation->options.seed, on_gpu, true};
    if (!on_gpu && cases.is_unoptimised && !bench->build.has_unoptimised)
        return command_fail(
            STATUS_NO_VERDICT,
            &(Error){"nvcc cannot compile this unoptimised; leave out --unoptimised"});
    if (!on_gpu)
        return workbench_run(bench, &runner, cases);
    Error error;
    int lock = gpu_lock(&bench->machine.gpu, LOCK_SH, &runner.card, &error);
    if (lock < 0)
        return command_fail(STATUS_NO_VERDICT, &error);
    status = workbench_run(bench, &runner, cases);
    close(lock);
    return status;
}

static int rerun_on(Workbench *bench, Target *target) {
    const Options *options = &target->invocation->options;
    if (options->lists_cases)
        return list_cases(bench->checks.definition, options->seed);
    Cases cases;
    int status = workbench_choose(bench, target, &cases, NULL);
    if (status != STATUS_FINE)
        return status;
    if (follow_is_asked(options))
        return follow_thread(bench, target, cases);
    if (options->out)
        return export_case(bench, target, cases);
    return run_case(bench, target, cases);
}

static int rerun(Target *target) {
    bool wants_gpu = target->invocation->options.backend == BACKEND_GPU;
    Workbench bench;
    int status = workbench_open(&bench, target, wants_gpu ? BACKEND_GPU : BACKEND_VIRTUAL);
    if (status == STATUS_FINE)
        status = rerun_on(&bench, target);
    workbench_close(&bench);
    return status;
}

int command_rerun(const Invocation *invocation) {
    return target_run(invocation, TARGET_ANY_FILE, rerun);
}
