/* The order of a build's steps. Up to three things are built, side by side:
 *
 *   for the virtual GPU   compile each unit, assemble its PTX to find ptxas's errors, and link
 *   for a real GPU        compile each unit, and link
 *   unoptimised PTX       compile each CUDA unit, for the checkers and the debugger
 *
 * Whichever tool ends first, steps are finished in a fixed order, with the virtual GPU's first. The
 * first of them to fail sets the build's status, and no step starts after that. So a file gets the
 * same error every time, with or without a GPU. Every task that was started is still finished. */
#include "build/attempt.h"

#include <stdlib.h>

#include "build/diagnose.h"
#include "build/resources.h"
#include "build/stand_ins.h"
#include "build/steps.h"
#include "build/symbols.h"

/* Waits for a step, and takes from its output the build's status and any warnings. */
static void finish(Build *build, Task *task) {
    bool succeeded = task_finish(task);
    build->needs_joining |= units_share_device_code(task);
    diagnose_relaxation(build, task);
    if (build->status == BUILD_OK && succeeded)
        diagnose_warnings(build, task);
    else if (build->status == BUILD_OK)
        diagnose(build, task);
    task_free(task);
}

/* Appends the registers and the stack that the unit's kernels need to `resources`. */
static void finish_assembly(Build *build, Task *assembly, Text *resources) {
    if (!task_finish(assembly) && build->status == BUILD_OK)
        diagnose(build, assembly);
    build->needs_joining |= units_share_device_code(assembly);
    Text table = resources_from_log(text_string(&assembly->output));
    text_append(resources, text_string(&table), table.length);
    if (build->status == BUILD_OK &&
        !build_add_file(build, BUILD_RESOURCES, resources, &build->fault))
        build->status = BUILD_FAULT;
    text_free(&table);
    task_free(assembly);
}

static void finish_compilation(Build *build, const Unit *unit, Task *compilation) {
    bool was_sound = build->status == BUILD_OK;
    finish(build, compilation);
    if (was_sound && build->status == BUILD_FAILED)
        build->rejected = unit;
}

static void compile_unit(Build *build, const Unit *unit) {
    build->unit = unit;
    Task compilation = step_compile_virtual(build, unit);
    finish_compilation(build, unit, &compilation);
    if (build->status != BUILD_OK || build->units.count == 1 || !build_is_relocatable(build))
        return;
    Text ptx = {0};
    Error ignored;
    file_read(path_join(build->folder.text, unit->ptx).text, SIZE_MAX, &ptx, &ignored);
    build->needs_joining |= units_ptx_is_incomplete(text_string(&ptx));
    text_free(&ptx);
}

static void prepare_other_unit(Build *build, const Unit *unit, Text *resources) {
    build->unit = unit;
    Task assembly = step_assemble(build, unit);
    Task redirection = step_redirect_registration(build, unit);
    finish(build, &redirection);
    Task hiding = step_hide_private_symbols(build, unit, false);
    finish(build, &hiding);
    finish_assembly(build, &assembly, resources);
}

/* A link that lacks functions of NVIDIA's libraries is made again: for the virtual GPU with
 * stand-ins, and for a real one with the libraries. */
static void finish_link(Build *build, Task *link, Task (*link_again)(const Build *, bool)) {
    char *stand_ins = task_finish(link) ? NULL : stand_ins_for(text_string(&link->output));
    if (stand_ins && build->status == BUILD_OK) {
        task_free(link);
        if (!build_add_string(build, STAND_INS_SOURCE, stand_ins, &build->fault))
            build->status = BUILD_FAULT;
        *link = link_again(build, true);
    }
    free(stand_ins);
    finish(build, link);
}

static void build_for_virtual(Build *build) {
    Text resources = {0};
    for (size_t i = 0; i < build->units.count; i++)
        compile_unit(build, &build->units.items[i]);
    for (size_t i = 1; i < build->units.count; i++)
        prepare_other_unit(build, &build->units.items[i], &resources);
    build->unit = build->units.items;
    Task assembly = step_assemble(build, build->unit);
    Task redirection = step_redirect_registration(build, build->unit);
    finish(build, &redirection);
    Task merger = step_merge_objects(build);
    finish(build, &merger);
    Task link = step_link_virtual(build, false);
    if (build->status == BUILD_OK && build->request.checks && build->request.for_virtual &&
        symbols_find_tampering(build, &build->finding))
        build->status = BUILD_UNSUPPORTED;
    finish_assembly(build, &assembly, &resources);
    Task device_link = step_link_device_code(build);
    finish(build, &device_link);
    finish_link(build, &link, step_link_virtual);
    text_free(&resources);
}

static void refuse_old_gpu(Build *build) {
    const Gpu *gpu = &build->machine->gpu;
    build->status = BUILD_UNSUPPORTED;
    build->finding = (Finding){.kind = FINDING_UNSUPPORTED, .count = 1};
    SET_FIELD(build->finding.message, "the file needs sm_%u%s, and %s is sm_%d",
              build->dialect.architecture, build->dialect.is_specific ? "a" : "", gpu->name,
              gpu->capability);
    SET_FIELD(build->finding.help, "use a later GPU, or --backend virtual");
}

/* A file that builds for the virtual GPU must not score 0 because a real one is present, so a
 * failure here makes it unsupported. `compilation` is the first unit's, which has been started. */
static void build_for_gpu(Build *build, Task *compilation) {
    bool built_for_virtual = build->request.for_virtual && build->status == BUILD_OK;
    finish_compilation(build, build->units.items, compilation);
    for (size_t i = 1; i < build->units.count; i++) {
        Task other = step_compile_gpu(build, &build->units.items[i]);
        finish_compilation(build, &build->units.items[i], &other);
    }
    for (size_t i = 1; i < build->units.count; i++) {
        Task hiding = step_hide_private_symbols(build, &build->units.items[i], true);
        finish(build, &hiding);
    }
    Task link = step_link_gpu(build, false);
    finish_link(build, &link, step_link_gpu);
    if (built_for_virtual && build->status == BUILD_FAILED) {
        build_mark_unsupported(build);
        SET_FIELD(build->finding.note, "the file builds for the virtual GPU, but not for %s",
                  build->machine->gpu.name);
    }
    if (build->status == BUILD_OK && build->request.for_gpu && !build_is_for_gpu(build))
        refuse_old_gpu(build);
}

/* If nvcc refuses to compile unoptimised, the build goes on without that PTX, and fewer mistakes
 * are found. If the machine is what failed, that must not change a grade, so it is a fault. */
static bool finish_unoptimised(Build *build, Task *compilation) {
    bool succeeded = task_finish(compilation);
    if (!succeeded && build->status == BUILD_OK && diagnose_blames_machine(compilation))
        diagnose(build, compilation);
    task_free(compilation);
    return succeeded;
}

void attempt_discard(Build *build) {
    free(build->warnings.items);
    free(build->clues.items);
    free(build->units.items);
    if (build->folder.text[0])
        folder_remove(build->folder.text);
}

static void build_once(Build *build, Dialect dialect, bool joined) {
    attempt_discard(build);
    *build = (Build){.machine = build->machine,
                     .request = build->request,
                     .inputs = build->inputs,
                     .units = units_of(build->request.source, joined),
                     .is_joined = joined,
                     .dialect = dialect};
    build->unit = build->units.items;
    if (!step_lay_out(build, &build->fault))
        build->status = BUILD_FAULT;
    Task unoptimised = step_compile_unoptimised(build, build->unit);
    Task gpu = step_compile_gpu(build, build->unit);
    build_for_virtual(build);
    build_for_gpu(build, &gpu);
    build->has_unoptimised =
        finish_unoptimised(build, &unoptimised) && build->request.with_unoptimised;
    for (size_t i = 1; i < build->units.count && build->has_unoptimised; i++) {
        Task other = step_compile_unoptimised(build, &build->units.items[i]);
        build->has_unoptimised = finish_unoptimised(build, &other);
    }
}

/* Names that collide only because the files were joined are not the student's mistake. */
static void build_joined(Build *build) {
    static const char *const collisions[] = {"already",      "redefinition", "redeclar",
                                             "incompatible", "ambiguous",    "more than one",
                                             "conflict",     "overload",     NULL};
    build_once(build, build->dialect, true);
    if (build->status != BUILD_FAILED || !string_has_any(build->finding.message, collisions))
        return;
    build_mark_unsupported(build);
    SET_FIELD(build->finding.note, "the files share device code, so they were compiled as one");
    SET_FIELD(build->finding.help,
              "give each header an include guard, and each type one definition");
}

void attempt_run(Build *build, Dialect dialect) {
    build_once(build, dialect, false);
    if (build->needs_joining && build->units.count > 1 && build->status != BUILD_FAULT)
        build_joined(build);
}
