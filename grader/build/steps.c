#include "build/steps.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "build/duplicates.h"
#include "build/hooks.h"
#include "build/stand_ins.h"
#include "build/symbols.h"

#define PROTOTYPES "lab_prototypes.h"
#define STUBS_OBJECT "stubs.o"
#define FIRST_OBJECT "virtual-0.o"

bool step_lay_out(Build *build, Error *error) {
    const Source *source = build->request.source;
    const Checks *checks = build->request.checks;
    bool ok = sandbox_make_folder(&build->machine->sandbox, &build->folder, error) &&
              build_make_parents(build, BUILD_PTX, error);
    for (size_t i = 0; ok && i < source->files.count; i++) {
        const SourceFile *file = &source->files.items[i];
        const char *name = file->sandbox_path + strlen(SANDBOX_WORK "/");
        ok = build_add_string(build, name, file->text, error);
    }
    if (ok && build->is_joined) {
        char *header = units_joining_header(source);
        ok = build_add_string(build, UNITS_JOINED, header, error);
        free(header);
    }
    if (!ok || !checks)
        return ok;
    return build_add_string(build, PROTOTYPES, checks->prototypes, error) &&
           build_add_file(build, STUBS_OBJECT, &checks->stubs_object, error);
}

/* Frees `argv`. */
static Task run_tool(const Build *build, Strings *argv) {
    /* A heap that grows in huge pages spares the compilers a tenth of their time in page faults. */
    static const char *const environment[] = {
        "GLIBC_TUNABLES=glibc.malloc.hugetlb=1:glibc.malloc.top_pad=0x1000000:"
        "glibc.malloc.mmap_threshold=0x2000000",
        NULL};
    SandboxCommand command = {
        .folder = build->folder.text, .argv = strings_list(argv), .environment = environment};
    Task task = task_start(&build->machine->sandbox, &command);
    strings_free(argv);
    return task;
}

static bool is_skipped(const Build *build, bool is_wanted) {
    return !is_wanted || build->status != BUILD_OK;
}

/* ---- Compiling. */

static Strings compile_command(const Build *build, const Dialect *dialect, const Unit *unit) {
    const char *path = unit->file->sandbox_path;
    Strings argv = {0};
    STRINGS_ADD(&argv, "nvcc", path, "-Xcompiler");
    /* So that __FILE__, in an assertion's message, is not a path inside the sandbox. */
    strings_take(&argv, alloc_format("-fmacro-prefix-map=%s/=", path_parent(path).text));
    const char *name = path_name(unit->file->name);
    if (sandbox_path_is_plain(name)) {
        STRINGS_ADD(&argv, "-Xcompiler");
        strings_take(&argv, alloc_format("-fmacro-prefix-map=%s=%s", path, name));
    }
    strings_add_list(&argv, strings_list(&build->inputs->flags.passed));
    dialect_add_language(dialect, &argv);
    if (build->request.checks && !string_has_suffix(path, ".c"))
        STRINGS_ADD(&argv, "-include", SANDBOX_WORK "/" PROTOTYPES);
    if (build->is_joined && unit->is_cuda)
        STRINGS_ADD(&argv, "-rdc=true", "-include", SANDBOX_WORK "/" UNITS_JOINED);
    return argv;
}

Task step_compile_virtual(const Build *build, const Unit *unit) {
    if (is_skipped(build, build->request.for_virtual))
        return (Task){0};
    Strings argv = compile_command(build, &build->dialect, unit);
    /* The virtual GPU supplies the sanitizers' hooks, and so sees what host code reads, writes and
     * divides by. --keep leaves the PTX for step_assemble. */
    dialect_add_virtual_target(&build->dialect, &argv);
    const char *hooks = build->request.without_hooks ? HOOKS_LINES_ONLY : HOOKS_COMPILER_OPTIONS;
    STRINGS_ADD(&argv, "-lineinfo", "--no-compress", "-Xcompiler", hooks, "--keep", "--keep-dir",
                path_parent(BUILD_PTX).text, "-c", "-o", unit->virtual_object);
    return run_tool(build, &argv);
}

Task step_compile_unoptimised(const Build *build, const Unit *unit) {
    if (is_skipped(build, build->request.with_unoptimised && unit->is_cuda))
        return (Task){0};
    Strings argv = compile_command(build, &build->dialect, unit);
    dialect_add_virtual_target(&build->dialect, &argv);
    if (build->request.for_debugger)
        STRINGS_ADD(&argv, "-G");
    else
        STRINGS_ADD(&argv, "-lineinfo", "-Xcicc", "-O0");
    STRINGS_ADD(&argv, "-ptx", "-o", unit->unoptimised_ptx);
    return run_tool(build, &argv);
}

Task step_compile_gpu(const Build *build, const Unit *unit) {
    if (is_skipped(build, build_is_for_gpu(build)))
        return (Task){0};
    Strings argv = compile_command(build, &build->dialect, unit);
    dialect_add_gpu_target(&build->dialect, build->machine, &argv);
    STRINGS_ADD(&argv, "-Xcompiler", "-g1", "-c", "-o", unit->gpu_object);
    if (!build->inputs->flags.has_optimisation)
        STRINGS_ADD(&argv, "-O2");
    return run_tool(build, &argv);
}

Task step_try_dialect(const Build *build, Dialect dialect) {
    /* With these two, only the architecture and the standard can make a difference. */
    dialect.relaxes_constexpr = true;
    dialect.is_relocatable = true;
    Strings argv = compile_command(build, &dialect, build->rejected);
    dialect_add_virtual_target(&dialect, &argv);
    STRINGS_ADD(&argv, build->rejected->is_cuda ? "-ptx" : "-c", "-o", "probe");
    return run_tool(build, &argv);
}

/* Only ptxas and nvlink see too much shared memory, or a device function with no body, so they run
 * without a GPU too. They compile for the card that the virtual GPU presents itself as. */
Task step_assemble(const Build *build, const Unit *unit) {
    if (is_skipped(build, build->request.for_virtual && unit->is_cuda))
        return (Task){0};
    Strings argv = {0};
    STRINGS_ADD(&argv, "nvcc", build_virtual_card(build), "-Xptxas", "-v", "-cubin", unit->ptx,
                "-o", unit->cubin);
    if (build_is_relocatable(build))
        STRINGS_ADD(&argv, "-rdc=true");
    strings_add_list(&argv, strings_list(&build->inputs->flags.passed));
    return run_tool(build, &argv);
}

Task step_link_device_code(const Build *build) {
    if (is_skipped(build, build->request.for_virtual && build_is_relocatable(build)))
        return (Task){0};
    Strings argv = {0};
    STRINGS_ADD(&argv, "nvcc", build_virtual_card(build), "-dlink", "-cubin", "-o", "linked.cubin");
    for (size_t i = 0; i < build->units.count; i++)
        if (build->units.items[i].is_cuda)
            STRINGS_ADD(&argv, build->units.items[i].cubin);
    return run_tool(build, &argv);
}

/* ---- Linking. */

/* Each file may have a `main` to test it with, and its own copy of a helper. */
Task step_hide_private_symbols(const Build *build, const Unit *unit, bool for_gpu) {
    bool is_built = for_gpu ? build_is_for_gpu(build) : build->request.for_virtual;
    if (is_skipped(build, is_built && build->request.checks))
        return (Task){0};
    Strings names = duplicates_in(build, unit, for_gpu);
    if (!checks_have_program(build->request.checks))
        STRINGS_ADD(&names, "main");
    if (names.count == 0)
        return (Task){0};
    Strings argv = {0};
    STRINGS_ADD(&argv, "objcopy", for_gpu ? unit->gpu_object : unit->virtual_object);
    for (size_t i = 0; i < names.count; i++)
        strings_take(&argv, alloc_format("--localize-symbol=%s", names.items[i]));
    strings_free(&names);
    return run_tool(build, &argv);
}

/* The objects become one, so that later tools find all of the program's symbols in one file. */
Task step_merge_objects(Build *build) {
    if (is_skipped(build, build->request.for_virtual && build->units.count > 1))
        return (Task){0};
    if (rename(path_join(build->folder.text, BUILD_VIRTUAL_OBJECT).text,
               path_join(build->folder.text, FIRST_OBJECT).text) != 0) {
        build->status = BUILD_FAULT;
        SET_FIELD(build->fault.message, "cannot rename a file in %s", build->folder.text);
        return (Task){0};
    }
    Strings argv = {0};
    STRINGS_ADD(&argv, "ld", "-r", "-o", BUILD_VIRTUAL_OBJECT, FIRST_OBJECT);
    for (size_t i = 1; i < build->units.count; i++)
        STRINGS_ADD(&argv, build->units.items[i].virtual_object);
    return run_tool(build, &argv);
}

/* Relocatable code registers its kernels by calling __cudaRegisterLinkedBinary_HASH, which a device
 * link would define. The virtual GPU has no device link, so the call is renamed to a function that
 * libvgpu.so has. */
Task step_redirect_registration(Build *build, const Unit *unit) {
    if (is_skipped(build, build->request.for_virtual && build_is_relocatable(build)))
        return (Task){0};
    Text undefined = {0};
    const char *list[] = {SYMBOLS_QUICK_NM, "-u", unit->virtual_object, NULL};
    if (!task_run_tool(&build->machine->sandbox, build->folder.text, list, &undefined,
                       &build->fault))
        build->status = BUILD_FAULT;
    const char *symbol = strstr(text_string(&undefined), "__cudaRegisterLinkedBinary");
    Task task = {0};
    if (symbol) {
        Strings argv = {0};
        STRINGS_ADD(&argv, "objcopy", unit->virtual_object);
        strings_take(&argv, alloc_format("--redefine-sym=%.*s=vgpu_register_linked_binary",
                                         (int)strcspn(symbol, "\n"), symbol));
        task = run_tool(build, &argv);
    }
    text_free(&undefined);
    return task;
}

Task step_link_virtual(const Build *build, bool has_stand_ins) {
    if (is_skipped(build, build->request.for_virtual))
        return (Task){0};
    Strings argv = {0};
    STRINGS_ADD(&argv, "g++", "-no-pie", "-pthread", BUILD_VIRTUAL_OBJECT);
    if (build->request.checks)
        STRINGS_ADD(&argv, STUBS_OBJECT, KIT_VIRTUAL_RUNNER, "-Wl,--wrap=main");
    if (checks_have_program(build->request.checks))
        STRINGS_ADD(&argv, "-Wl,--wrap=exit");
    strings_add_list(&argv, strings_list(&build->inputs->flags.for_host_linker));
    if (build->dialect.uses_openmp)
        STRINGS_ADD(&argv, "-lgomp");
    if (has_stand_ins)
        STRINGS_ADD(&argv, "-x", "c", STAND_INS_SOURCE, "-x", "none");
    STRINGS_ADD(&argv, KIT_VGPU, "-Wl,-rpath," SANDBOX_KIT, "-Wl," HOOKS_LINKER_OPTIONS, "-o",
                BUILD_VIRTUAL_PROGRAM);
    return run_tool(build, &argv);
}

/* A toolkit without these libraries may have stubs of them. Naming the versions passes over those,
 * since a stub has no version in its name. */
static void add_real_libraries(const Build *build, Strings *argv) {
    strings_take(argv, alloc_format("-l:libcublas.so.%u", machine_toolkit(build->machine)));
    strings_take(argv, alloc_format("-l:libcublasLt.so.%u", machine_toolkit(build->machine)));
    STRINGS_ADD(argv, "-l:libcurand.so.10");
    strings_take(argv, alloc_format("-Xlinker=-rpath=%s/lib64", build->machine->toolkit.text));
}

Task step_link_gpu(const Build *build, bool has_libraries) {
    if (is_skipped(build, build_is_for_gpu(build)))
        return (Task){0};
    Strings argv = {0};
    STRINGS_ADD(&argv, "nvcc");
    dialect_add_gpu_target(&build->dialect, build->machine, &argv);
    strings_add_list(&argv, strings_list(&build->inputs->flags.passed));
    for (size_t i = 0; i < build->units.count; i++)
        STRINGS_ADD(&argv, build->units.items[i].gpu_object);
    if (build->request.checks)
        STRINGS_ADD(&argv, STUBS_OBJECT, KIT_GPU_RUNNER, "-Xlinker", "--wrap=main");
    if (checks_have_program(build->request.checks))
        STRINGS_ADD(&argv, "-Xlinker", "--wrap=exit");
    if (build_is_relocatable(build))
        STRINGS_ADD(&argv, "-rdc=true", "-lcudadevrt");
    else
        STRINGS_ADD(&argv, "--no-device-link");
    if (build->dialect.uses_openmp)
        STRINGS_ADD(&argv, "-lgomp");
    if (has_libraries)
        add_real_libraries(build, &argv);
    STRINGS_ADD(&argv, "-o", BUILD_GPU_PROGRAM);
    return run_tool(build, &argv);
}
