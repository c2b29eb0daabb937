#include "build/build.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "build/diagnose.h"
#include "build/resources.h"
#include "build/symbols.h"
#include "sandbox/task.h"

#define PROTOTYPES "lab_prototypes.h"
#define STUBS_OBJECT "stubs.o"
#define GPU_OBJECT "gpu.o"

/* Host code's calls that the virtual GPU looks at: on memory, the heap and the clocks. */
#define WRAPPED_CALLS                                                                              \
    "-Wl,--wrap=memcpy,--wrap=memmove,--wrap=memset,--wrap=malloc,--wrap=calloc,--wrap=realloc,"   \
    "--wrap=free,--wrap=_Znwm,--wrap=_Znam,--wrap=_ZdlPv,--wrap=_ZdlPvm,--wrap=_ZdaPv,"            \
    "--wrap=clock,--wrap=gettimeofday,--wrap=clock_gettime,"                                       \
    "--wrap=_ZNSt6chrono3_V212system_clock3nowEv,--wrap=_ZNSt6chrono3_V212steady_clock3nowEv"

static bool is_relocatable(const Build *build) {
    for (const char *const *flag = build->request.nvcc_flags; flag && *flag; flag++)
        if (strcmp(*flag, "-rdc=true") == 0 || strcmp(*flag, "--relocatable-device-code=true") == 0)
            return true;
    return false;
}

/* ---- The build's folder. */

/* Makes the folders that `name` lies in, for whoever owns the build's own. */
static bool make_parents(const Build *build, const char *name, Error *error) {
    struct stat owner;
    if (stat(build->folder.text, &owner) != 0)
        return error_set(error, "%s has gone", build->folder.text);
    for (const char *slash = strchr(name, '/'); slash; slash = strchr(slash + 1, '/')) {
        Path folder = path_format("%s/%.*s", build->folder.text, (int)(slash - name), name);
        if (!folder_make(folder.text, error))
            return false;
        if (owner.st_uid != geteuid() && chown(folder.text, owner.st_uid, owner.st_gid) != 0)
            return error_set(error, "cannot hand %s to the sandbox", folder.text);
    }
    return true;
}

static bool put(const Build *build, const char *name, const char *bytes, size_t size,
                Error *error) {
    return make_parents(build, name, error) &&
           file_put(path_join(build->folder.text, name).text, bytes, size, error);
}

static bool lay_out(Build *build, Error *error) {
    const Source *source = build->request.source;
    const Checks *checks = build->request.checks;
    bool ok = sandbox_make_folder(&build->machine->sandbox, &build->folder, error) &&
              make_parents(build, BUILD_PTX, error);
    for (size_t i = 0; ok && i < source->files.count; i++) {
        const SourceFile *file = &source->files.items[i];
        ok = put(build, file->sandbox_path + strlen(SANDBOX_WORK "/"), file->text,
                 strlen(file->text), error);
    }
    if (!ok || !checks)
        return ok;
    return put(build, PROTOTYPES, checks->prototypes, strlen(checks->prototypes), error) &&
           put(build, STUBS_OBJECT, checks->stubs_object.data, checks->stubs_object.length, error);
}

/* ---- Steps. Each starts a task, unless the build has failed or has no use for it. */

static Task start(const Build *build, bool wanted, Strings *argv) {
    /* A heap that grows in huge pages spares the compilers a tenth of their time in page faults. */
    static const char *const environment[] = {
        "GLIBC_TUNABLES=glibc.malloc.hugetlb=1:glibc.malloc.top_pad=0x1000000:"
        "glibc.malloc.mmap_threshold=0x2000000",
        NULL};
    SandboxCommand command = {
        .folder = build->folder.text, .argv = strings_list(argv), .environment = environment};
    Task task = {0};
    if (wanted && build->status == BUILD_OK)
        task = task_start(&build->machine->sandbox, &command);
    strings_free(argv);
    return task;
}

/* The first step to fail decides the build's status. */
static void finish(Build *build, Task *task) {
    bool succeeded = task_finish(task);
    if (build->status == BUILD_OK && succeeded)
        diagnose_warnings(build, task);
    else if (build->status == BUILD_OK)
        diagnose(build, task);
    task_free(task);
}

static Strings compile_command(const Build *build) {
    Strings argv = {0};
    STRINGS_ADD(&argv, "nvcc", SOURCE_PATH, "-Xcompiler");
    /* So that __FILE__, in an assertion's message, is not a path inside the sandbox. */
    strings_take(&argv, alloc_format("-fmacro-prefix-map=%s/=", path_parent(SOURCE_PATH).text));
    const char *name = path_name(build->request.source->files.items[0].name);
    if (sandbox_path_is_plain(name)) {
        STRINGS_ADD(&argv, "-Xcompiler");
        strings_take(&argv, alloc_format("-fmacro-prefix-map=%s=%s", SOURCE_PATH, name));
    }
    strings_add_list(&argv, build->request.nvcc_flags);
    if (build->request.checks)
        STRINGS_ADD(&argv, "-include", SANDBOX_WORK "/" PROTOTYPES);
    return argv;
}

static Task compile_virtual(const Build *build) {
    Strings argv = compile_command(build);
    /* The virtual GPU supplies the sanitizers' hooks, and so sees what host code reads, writes and
     * divides by. --keep leaves the PTX for check_assembly. */
    STRINGS_ADD(&argv, "-arch=compute_75", "-lineinfo", "--no-compress", "-Xcompiler",
                "-fsanitize=thread,-fsanitize=integer-divide-by-zero", "-Xcompiler",
                "-g1,-fno-builtin,-U_FORTIFY_SOURCE", "--keep", "--keep-dir",
                path_parent(BUILD_PTX).text, "-c", "-o", BUILD_VIRTUAL_OBJECT);
    return start(build, build->request.for_virtual, &argv);
}

static Task compile_unoptimised(const Build *build) {
    Strings argv = compile_command(build);
    STRINGS_ADD(&argv, "-arch=compute_75", "-lineinfo", "-Xcicc", "-O0", "-ptx", "-o",
                BUILD_UNOPTIMISED_PTX);
    return start(build, build->request.with_unoptimised, &argv);
}

static Task compile_gpu(const Build *build) {
    Strings argv = compile_command(build);
    STRINGS_ADD(&argv, "-gencode", build->machine->gpu_code, "-O2", "-Xcompiler", "-g1", "-c", "-o",
                GPU_OBJECT);
    return start(build, build->request.for_gpu, &argv);
}

/* Only ptxas and nvlink see too much shared memory, or a device function with no body, so they run
 * without a GPU too. They compile for the card that the virtual GPU presents itself as. */
static Task check_assembly(const Build *build) {
    Strings argv = {0};
    STRINGS_ADD(&argv, "nvcc", "-arch=sm_90", "-Xptxas", "-v", "-cubin", BUILD_PTX, "-o",
                "checked.cubin", is_relocatable(build) ? "-rdc=true" : NULL);
    return start(build, build->request.for_virtual, &argv);
}

static Task check_device_link(const Build *build) {
    Strings argv = {0};
    STRINGS_ADD(&argv, "nvcc", "-arch=sm_90", "-dlink", "-cubin", "checked.cubin", "-o",
                "linked.cubin");
    return start(build, build->request.for_virtual && is_relocatable(build), &argv);
}

/* Relocatable code registers itself through a symbol of its own, which a device link would define.
 * The virtual GPU needs no such link, and takes the call under one name. */
static Task redirect_registration(Build *build) {
    Text symbols = {0};
    if (build->status == BUILD_OK && build->request.for_virtual && is_relocatable(build) &&
        !task_run_tool(&build->machine->sandbox, build->folder.text,
                       (const char *[]){SYMBOLS_QUICK_NM, "-u", BUILD_VIRTUAL_OBJECT, NULL},
                       &symbols, &build->fault))
        build->status = BUILD_FAULT;
    const char *symbol = strstr(text_string(&symbols), "__cudaRegisterLinkedBinary");
    bool wanted = symbol != NULL;
    Strings argv = {0};
    STRINGS_ADD(&argv, "objcopy", BUILD_VIRTUAL_OBJECT);
    if (wanted)
        strings_take(&argv, alloc_format("--redefine-sym=%.*s=vgpu_register_linked_binary",
                                         (int)strcspn(symbol, "\n"), symbol));
    text_free(&symbols);
    return start(build, wanted, &argv);
}

static Task link_virtual(const Build *build) {
    Strings argv = {0};
    STRINGS_ADD(&argv, "g++", "-no-pie", "-pthread", BUILD_VIRTUAL_OBJECT);
    if (build->request.checks)
        STRINGS_ADD(&argv, STUBS_OBJECT, KIT_VIRTUAL_RUNNER, "-Wl,--wrap=main");
    STRINGS_ADD(&argv, KIT_VGPU, "-Wl,-rpath," SANDBOX_KIT, WRAPPED_CALLS, "-o",
                BUILD_VIRTUAL_PROGRAM);
    return start(build, build->request.for_virtual, &argv);
}

static Task link_gpu(const Build *build) {
    Strings argv = {0};
    STRINGS_ADD(&argv, "nvcc", "-gencode", build->machine->gpu_code, GPU_OBJECT);
    if (build->request.checks)
        STRINGS_ADD(&argv, STUBS_OBJECT, KIT_GPU_RUNNER, "-Xlinker", "--wrap=main");
    if (is_relocatable(build))
        STRINGS_ADD(&argv, "-rdc=true", "-lcudadevrt");
    else
        STRINGS_ADD(&argv, "--no-device-link");
    STRINGS_ADD(&argv, "-o", BUILD_GPU_PROGRAM);
    return start(build, build->request.for_gpu, &argv);
}

/* ---- The order of the steps. */

static void finish_assembly(Build *build, Task *assembly) {
    if (!task_finish(assembly) && build->status == BUILD_OK)
        diagnose(build, assembly);
    Text table = resources_from_log(text_string(&assembly->output));
    if (build->status == BUILD_OK &&
        !put(build, BUILD_RESOURCES, text_string(&table), table.length, &build->fault))
        build->status = BUILD_FAULT;
    text_free(&table);
    task_free(assembly);
}

static void build_virtual(Build *build) {
    Task compilation = compile_virtual(build);
    finish(build, &compilation);
    Task assembly = check_assembly(build);
    Task redirection = redirect_registration(build);
    finish(build, &redirection);
    Task link = link_virtual(build);
    if (build->status == BUILD_OK && build->request.checks && build->request.for_virtual &&
        symbols_find_tampering(build, &build->finding))
        build->status = BUILD_UNSUPPORTED;
    finish_assembly(build, &assembly);
    Task device_link = check_device_link(build);
    finish(build, &device_link);
    finish(build, &link);
}

/* A file that builds without a GPU must not score 0 for having met one. */
static void finish_gpu(Build *build, Task *compilation) {
    bool built_for_virtual = build->request.for_virtual && build->status == BUILD_OK;
    finish(build, compilation);
    Task link = link_gpu(build);
    finish(build, &link);
    if (built_for_virtual && build->status == BUILD_FAILED) {
        build->status = BUILD_UNSUPPORTED;
        build->finding.kind = FINDING_UNSUPPORTED;
        SET_FIELD(build->finding.note, "the file builds for the virtual GPU, but not for %s",
                  build->machine->gpu.name);
    }
}

/* Without this PTX fewer mistakes are seen, so the machine's failing must not pass for nvcc's. */
static void finish_unoptimised(Build *build, Task *compilation) {
    build->has_unoptimised = task_finish(compilation) && build->request.with_unoptimised;
    if (compilation->status != 0 && build->status == BUILD_OK &&
        diagnose_blames_machine(compilation))
        diagnose(build, compilation);
    task_free(compilation);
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
    *build = (Build){.machine = machine, .request = *request};
    if (!lay_out(build, &build->fault))
        build->status = BUILD_FAULT;
    Task unoptimised = compile_unoptimised(build);
    Task gpu = compile_gpu(build);
    build_virtual(build);
    finish_gpu(build, &gpu);
    finish_unoptimised(build, &unoptimised);
}

bool build_add_file(const Build *build, const char *name, const Text *bytes, Error *error) {
    return put(build, name, text_string(bytes), bytes->length, error);
}

void build_free(Build *build) {
    free(build->warnings.items);
    if (build->folder.text[0])
        folder_remove(build->folder.text);
}

bool build_wants_relocatable_code(const Build *build) {
    static const char *const signs[] = {"separate compilation", "function `cuda",
                                        "function `__cuda", "-rdc", NULL};
    return build->status == BUILD_FAILED && string_has_any(build->finding.message, signs);
}
