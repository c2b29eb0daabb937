#include "build/machine.h"

#include <glob.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "build/toolchain.h"
#include "sandbox/entry.h"
#include "sandbox/task.h"

enum {
    OLDEST_CAPABILITY = 75
};

static void show_gpu(Sandbox *sandbox, const Gpu *gpu) {
    Path driver = sandbox_show_in_place(sandbox, gpu->driver_folder.text, "/driver");
    strings_take(&sandbox->gpu_environment, alloc_format("LD_LIBRARY_PATH=%s", driver.text));
    STRINGS_ADD(&sandbox->gpu_environment, "CUDA_CACHE_DISABLE=1");
    static const char *const passed_on[] = {"CUDA_VISIBLE_DEVICES", "CUDA_DEVICE_ORDER"};
    for (size_t i = 0; i < COUNT_OF(passed_on); i++) {
        const char *value = getenv(passed_on[i]);
        if (value)
            strings_take(&sandbox->gpu_environment, alloc_format("%s=%s", passed_on[i], value));
    }
    glob_t devices = {0};
    glob("/dev/{nvidia*,dxg}", GLOB_BRACE, NULL, &devices); /* dxg is WSL's */
    strings_add_list(&sandbox->gpu_devices, (const char *const *)devices.gl_pathv);
    globfree(&devices);
}

/* Whether a user with no rights of its own can open the GPU. */
static bool gpu_is_public(const Sandbox *sandbox) {
    struct stat status;
    for (size_t i = 0; i < sandbox->gpu_devices.count; i++)
        if (stat(sandbox->gpu_devices.items[i], &status) == 0 && S_ISCHR(status.st_mode) &&
            !(status.st_mode & S_IWOTH))
            return false;
    return true;
}

static const char *const kit_files[] = {ENTRY_NAME, KIT_VGPU, KIT_DEVICE, KIT_VIRTUAL_RUNNER,
                                        KIT_GPU_RUNNER};

Digest machine_grader_version(const Layout *layout) {
    Digest version = {0};
    for (size_t i = 0; i < COUNT_OF(kit_files); i++)
        file_add_to_digest(&version,
                           path_join(layout->libraries.text, path_name(kit_files[i])).text);
    file_add_to_digest(&version, "/proc/self/exe");
    return version;
}

/* A copy, because a sandbox's user may not reach the build folder, and a rebuild may change it. */
static bool add_to_kit(Machine *machine, const char *file, Error *error) {
    const char *name = path_name(file);
    Text contents = {0};
    bool ok = file_read(path_join(machine->layout.libraries.text, name).text, SIZE_MAX, &contents,
                        error) &&
              file_put(path_join(machine->sandbox.kit.text, name).text, text_string(&contents),
                       contents.length, error);
    digest_add(&machine->identity, text_string(&contents), contents.length);
    text_free(&contents);
    return ok;
}

/* CUDA's structs differ between major versions, so another version's kit would give wrong grades.
 */
static bool fill_kit(Machine *machine, unsigned toolkit_major, Error *error) {
    Path libraries;
    if (!layout_find_libraries(&machine->layout, toolkit_major, &libraries))
        return error_set(error,
                         "this grader was built for CUDA %d alone, but found %s; build it "
                         "again, as ./run does, or give %d to " TOOLCHAIN_FETCHER,
                         CUDA_LABS_BUILT_FOR, machine->toolchain, CUDA_LABS_BUILT_FOR);
    machine->layout.libraries = libraries;
    file_add_to_digest(&machine->identity, "/proc/self/exe");
    return add_to_kit(machine, KIT_VGPU, error) && add_to_kit(machine, KIT_DEVICE, error) &&
           add_to_kit(machine, KIT_VIRTUAL_RUNNER, error) &&
           add_to_kit(machine, KIT_GPU_RUNNER, error);
}

static bool ask(const Machine *machine, const char *tool, const char *option, Text *answer,
                Error *error) {
    Path folder;
    return sandbox_make_folder(&machine->sandbox, &folder, error) &&
           task_run_tool(&machine->sandbox, folder.text, (const char *[]){tool, option, NULL},
                         answer, error);
}

/* If the grader is root, sandboxes run as `nobody`, unless only root can run this nvcc. */
static bool try_nvcc(Machine *machine, Text *nvcc_version, Error *error) {
    Sandbox *sandbox = &machine->sandbox;
    if (ask(machine, "nvcc", "--version", nvcc_version, error))
        return true;
    if (!sandbox->as_nobody)
        return false;
    sandbox->as_nobody = false;
    bool works = ask(machine, "nvcc", "--version", nvcc_version, error);
    sandbox->as_nobody = !works;
    return works;
}

/* The system's bubblewrap comes first: it may have rights that a tarball's has not. */
static bool try_kind(Machine *machine, SandboxKind kind, Text *nvcc_version, Error *error) {
    Sandbox *sandbox = &machine->sandbox;
    if (sandbox_choose(sandbox, kind, error) && try_nvcc(machine, nvcc_version, error))
        return true;
    Path bundled = path_join(machine->layout.libraries.text, LAYOUT_BUNDLED);
    return kind == SANDBOX_BUBBLEWRAP && sandbox_choose_bwrap_in(sandbox, bundled.text) &&
           try_nvcc(machine, nvcc_version, error);
}

/* Running with no sandbox is never chosen unless the user asks for it. */
static bool may_use(SandboxKind kind, const char *asked) {
    if (asked && *asked)
        return strcmp(asked, sandbox_kind_name(kind)) == 0;
    return kind != SANDBOX_NONE;
}

/* Takes the first kind of sandbox in which `nvcc --version` works. */
static bool try_sandbox(Machine *machine, Text *nvcc_version, Error *error) {
    const char *asked = getenv(SANDBOX_VARIABLE);
    Text causes = {0};
    bool works = false;
    for (SandboxKind kind = SANDBOX_BUBBLEWRAP; kind <= SANDBOX_NONE && !works; kind++) {
        if (!may_use(kind, asked))
            continue;
        works = try_kind(machine, kind, nvcc_version, error);
        text_format(&causes, "%s; ", works ? "" : error->message);
    }
    digest_add_string(&machine->identity, sandbox_kind_name(machine->sandbox.kind));
    if (causes.length == 0)
        SET_FIELD(error->message, SANDBOX_VARIABLE " is bubblewrap, landlock or none, not `%s`",
                  asked);
    else
        SET_FIELD(error->message,
                  "%ssee docs/security.md, or give --no-sandbox if you trust every file",
                  causes.data);
    text_free(&causes);
    return works;
}

static bool read_toolchain(Machine *machine, unsigned *major, Error *error) {
    Text nvcc = {0}, host = {0};
    bool ok = try_sandbox(machine, &nvcc, error) &&
              (ask(machine, "g++", "-dumpfullversion", &host, error) ||
               error_set(error, "g++ does not run; install the package g++, or name another one "
                                "in " TOOLCHAIN_HOST_VARIABLE));
    const char *version = strstr(text_string(&nvcc), ", V");
    version = version ? version + strlen(", V") : "of an unknown version";
    SET_FIELD(machine->toolchain, "nvcc %.*s, g++ %.*s", (int)strcspn(version, "\n"), version,
              (int)strcspn(text_string(&host), "\n"), text_string(&host));
    digest_add_string(&machine->identity, machine->toolchain);
    *major = string_number_after(machine->toolchain, "nvcc ");
    text_free(&nvcc);
    text_free(&host);
    if (ok && *major != 12 && *major != 13)
        return error_set(
            error,
            "found %s, but the grader needs CUDA Toolkit 12 or 13; run " TOOLCHAIN_FETCHER
            " to fetch one, or set CUDACXX",
            machine->toolchain);
    return ok;
}

static bool gpu_suits_toolkit(const Gpu *gpu, unsigned toolkit_major, Error *error) {
    if (gpu->capability < OLDEST_CAPABILITY)
        return error_set(error, "%s is below compute capability 7.5", gpu->name);
    return gpu->driver_version / 1000 >= (int)toolkit_major ||
           error_set(error, "the driver is for CUDA %d, but nvcc is from CUDA %u",
                     gpu->driver_version / 1000, toolkit_major);
}

/* Machine code if nvcc knows the device; otherwise PTX, which the driver compiles. */
static bool choose_gpu_code(Machine *machine, Error *error) {
    Text answer = {0};
    bool ok = ask(machine, "nvcc", "--list-gpu-code", &answer, error);
    Strings known = strings_split(text_string(&answer), '\n');
    char native[16];
    SET_FIELD(native, "sm_%d", machine->gpu.capability);
    SET_FIELD(machine->gpu_code, "arch=compute_75,code=%s",
              strings_contain(&known, native) ? native : "compute_75");
    strings_free(&known);
    text_free(&answer);
    return ok;
}

static bool refuse_gpu(const Error *why, Error *error) {
    return error_set(error,
                     "there is no GPU to use (%s); leave out --backend gpu to use the "
                     "virtual one",
                     why->message);
}

/* Any other installation of the grader has the solutions too, so a submission must not see it. */
static void hide_installations(Sandbox *sandbox) {
    for (size_t i = 0; i < sandbox->trees.count; i++) {
        const char *tree = sandbox->trees.items[i].outside;
        sandbox_hide(sandbox, path_join(tree, LAYOUT_INSTALLED_ROOT).text);
        sandbox_hide(sandbox, path_join(tree, "local/" LAYOUT_INSTALLED_ROOT).text);
    }
}

static bool open_sandbox(Machine *machine, const char *const *private_folders, Error *error) {
    Sandbox *sandbox = &machine->sandbox;
    if (!sandbox_open(sandbox, machine->scratch.folder.text, error))
        return false;
    sandbox_hide(sandbox, machine->layout.root.text);
    sandbox_hide(sandbox, machine->layout.course.text);
    sandbox_hide(sandbox, path_join(machine->layout.course.text, "solutions").text);
    sandbox_hide(sandbox, machine->cache.folder.text);
    for (; private_folders && *private_folders; private_folders++)
        sandbox_hide(sandbox, *private_folders);
    Path nvcc;
    if (!toolchain_find_nvcc(&nvcc, error) ||
        !toolchain_show(sandbox, nvcc.text, &machine->toolkit, error))
        return false;
    hide_installations(sandbox);
    return add_to_kit(machine, ENTRY_NAME, error);
}

bool machine_open(Machine *machine, const Layout *layout, Backend wanted,
                  const char *const *private_folders, Error *error) {
    *machine = (Machine){.layout = *layout, .backend = BACKEND_VIRTUAL};
    Error no_gpu = {0};
    bool has_gpu = wanted != BACKEND_VIRTUAL && gpu_probe(&machine->gpu, &no_gpu);
    if (!scratch_open(&machine->scratch, error))
        return false;
    machine->cache = cache_open(machine->scratch.folder.text);
    if (!open_sandbox(machine, private_folders, error))
        return false;
    if (has_gpu) {
        show_gpu(&machine->sandbox, &machine->gpu);
        machine->sandbox.as_nobody &= gpu_is_public(&machine->sandbox);
    }
    unsigned toolkit_major = 0;
    if (!read_toolchain(machine, &toolkit_major, error) ||
        !fill_kit(machine, toolkit_major, error) ||
        !toolchain_prove(&machine->sandbox, &machine->cache, machine->toolchain, error))
        return false;
    if (!has_gpu || !gpu_suits_toolkit(&machine->gpu, toolkit_major, &no_gpu))
        return wanted != BACKEND_GPU || refuse_gpu(&no_gpu, error);
    machine->backend = BACKEND_GPU;
    return choose_gpu_code(machine, error);
}

void machine_close(Machine *machine) {
    sandbox_close(&machine->sandbox);
    scratch_close(&machine->scratch);
}

unsigned machine_toolkit(const Machine *machine) {
    return string_number_after(machine->toolchain, "nvcc ");
}

const char *machine_device_name(const Machine *machine) {
    return machine->backend == BACKEND_GPU ? machine->gpu.name : "virtual GPU";
}

const char *machine_time_source(const Machine *machine) {
    return machine->backend == BACKEND_GPU ? "measured" : "modelled";
}
