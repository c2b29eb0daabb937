/* `grader doctor`: what this machine has, which back end follows, and how to mend what it lacks. */
#include <string.h>

#include "build/build.h"
#include "build/execution.h"
#include "build/toolchain.h"
#include "cli/commands.h"
#include "report/terminal.h"
#include "study/terms.h"
#include "study/workspace.h"
#include "system/utf8.h"

static void say(const char *subject, const char *state, const char *detail) {
    Text text = {0}, inert = {0};
    char lead[64];
    SET_FIELD(lead, "%-13s  %-7s  ", subject, state);
    utf8_append_inert(&inert, detail);
    terminal_append_folded(&text, lead, text_string(&inert), TERMINAL_COLUMNS);
    terminal_finish(stdout, &text);
    text_free(&inert);
    fflush(stdout);
}

static bool look_for(const char *subject, const char *program, const char *package) {
    Path path;
    bool is_found = path_find_program(program, &path);
    if (!is_found)
        path = path_format("%s is not on PATH; install the package %s", program, package);
    say(subject, is_found ? "found" : "missing", path.text);
    return is_found;
}

static bool look_for_tools(const Layout *layout) {
    Path nvcc;
    Error error;
    bool ok = toolchain_find_nvcc(&nvcc, &error);
    say("nvcc", ok ? "found" : "missing", ok ? nvcc.text : error.message);
    ok &= look_for("host compiler", toolchain_host_compiler(), "g++");
    ok &= look_for("binutils", "addr2line", "binutils");
    Path bundled = path_join(layout->libraries.text, LAYOUT_BUNDLED "/bwrap"), found;
    bool needs_bundled = !path_find_program("bwrap", &found) && path_exists(bundled.text);
    /* It is not required, since Landlock may do in its place. */
    look_for("bubblewrap", needs_bundled ? bundled.text : "bwrap", "bubblewrap");
    return ok;
}

static bool look_for_gpu(void) {
    Gpu gpu;
    Error error;
    if (!gpu_probe(&gpu, &error)) {
        say("driver, GPU", "none",
            path_format("%s. The course needs neither; to use an NVIDIA card, install its driver "
                        "and see that nvidia-smi lists it",
                        error.message)
                .text);
        return false;
    }
    say("driver", "found",
        path_format("for CUDA %d.%d", gpu.driver_version / 1000, gpu.driver_version % 1000 / 10)
            .text);
    say("GPU", "found",
        path_format("%s, compute capability %d.%d", gpu.name, gpu.capability / 10,
                    gpu.capability % 10)
            .text);
    return true;
}

static bool try_a_program(const Machine *machine, Error *error) {
    Path path = path_join(machine->layout.root.text, "grader/study/template/probe.cu");
    Source source;
    if (!source_load(&source, path.text, "probe.cu", error))
        return false;
    Build build;
    Execution execution = {0};
    build_run(&build, machine, &(BuildRequest){.source = &source, .for_virtual = true});
    SET_FIELD(error->message, "%s",
              build.status == BUILD_FAULT ? build.fault.message : build.finding.message);
    bool ok = build.status == BUILD_OK &&
              execution_run(&execution, &(Program){machine, build.folder.text}, error) &&
              (execution.status == 0 ||
               error_set(error, "it ended with status %d on the virtual GPU", execution.status));
    execution_free(&execution);
    build_free(&build);
    source_free(&source);
    return ok;
}

static void say_backend(const Machine *machine, const Policy *terms, bool has_gpu) {
    Error why = {"no GPU works here, so kernels run on the virtual GPU and times are modelled"};
    Machine forced = {0};
    if (machine->backend == BACKEND_GPU)
        SET_FIELD(why.message, "the GPU works, so times are measured; findings still come from the "
                               "virtual GPU");
    else if (terms->backend == BACKEND_VIRTUAL)
        SET_FIELD(why.message, "the course's time is modelled, so its grades need no GPU");
    else if (has_gpu) /* asking for the GPU fails, and says why it cannot be used */
        machine_open(&forced, &machine->layout, BACKEND_GPU, NULL, &why);
    machine_close(&forced);
    say("back end", backend_name(machine->backend), why.message);
    Text text = {0};
    if (terms->toolkit || terms->backend != BACKEND_AUTO)
        terms_append_differences(&text, terms, machine->toolchain, backend_name(machine->backend));
    terminal_finish(stdout, &text);
}

static bool try_machine(const Layout *layout, const Policy *terms, bool has_gpu) {
    Machine machine;
    Error error;
    bool ok = machine_open(&machine, layout, terms_backend(terms, BACKEND_AUTO), NULL, &error);
    say("sandbox", ok ? "works" : "failed",
        ok ? path_format("%s, with %s", sandbox_kind_name(machine.sandbox.kind), machine.toolchain)
                 .text
           : error.message);
    if (ok) {
        ok = try_a_program(&machine, &error);
        say("a test kernel", ok ? "works" : "failed", ok ? "it builds and runs" : error.message);
    }
    if (ok)
        say_backend(&machine, terms, has_gpu);
    machine_close(&machine);
    return ok;
}

int command_doctor(const Invocation *invocation) {
    Path workspace;
    Policy terms;
    Error error;
    if (!terms_load(&terms, &invocation->layout, &invocation->course,
                    workspace_find(".", &workspace) ? workspace.text : NULL, &error)) {
        policy_free(&terms);
        return command_fail(STATUS_BAD_USAGE, &error);
    }
    bool ok = look_for_tools(&invocation->layout);
    bool has_gpu = look_for_gpu();
    if (!ok)
        say("sandbox", "untried", "it needs what is missing above");
    ok = ok && try_machine(&invocation->layout, &terms, has_gpu);
    policy_free(&terms);
    puts(ok ? "\nThis machine is ready for the course."
            : "\nFix what is missing or has failed, and run `grader doctor` again.");
    return ok ? STATUS_FINE : STATUS_NO_VERDICT;
}
