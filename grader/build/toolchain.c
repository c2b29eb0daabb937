#include "build/toolchain.h"

#include <gnu/libc-version.h>
#include <stdlib.h>
#include <string.h>

#include "sandbox/task.h"

#define SYSTEM_COMPILER "/usr/bin/g++"
#define PREFIX_VARIABLE "CUDA_LABS_GCC"

/* ---- nvcc. */

static bool find_fetched_nvcc(Path *nvcc) {
    Path data;
    return path_find_user_folder("XDG_DATA_HOME", ".local/share", &data) &&
           path_find_program(path_join(data.text, "cuda-labs-toolkits/current/bin/nvcc").text,
                             nvcc);
}

bool toolchain_find_nvcc(Path *nvcc, Error *error) {
    const char *chosen = getenv(TOOLCHAIN_NVCC_VARIABLE);
    if (!chosen)
        chosen = getenv("CUDACXX");
    if (chosen && *chosen)
        return path_find_program(chosen, nvcc) ||
               error_set(error,
                         "there is no nvcc at %s; set CUDACXX to the nvcc of a CUDA "
                         "Toolkit 12 or 13, or unset it",
                         chosen);
    return find_fetched_nvcc(nvcc) || path_find_program("nvcc", nvcc) ||
           path_find_program("/usr/local/cuda/bin/nvcc", nvcc) ||
           error_set(error, "nvcc was not found; run " TOOLCHAIN_FETCHER " to fetch it (no GPU or "
                            "root is needed), or put the nvcc of CUDA Toolkit 12 or 13 on PATH");
}

/* ---- The host compiler. */

const char *toolchain_host_compiler(void) {
    const char *chosen = getenv(TOOLCHAIN_HOST_VARIABLE);
    if (chosen && *chosen)
        return chosen;
    return path_exists(SYSTEM_COMPILER) ? SYSTEM_COMPILER : "g++";
}

/* The sandbox is shown the folder above the compiler's bin. For a script in ~/bin that would be the
 * user's whole home, so the folder must look like an installation of GCC. */
static bool is_gcc_prefix(const char *folder) {
    static const char *const signs[] = {"lib/gcc", "lib64/gcc", "libexec/gcc"};
    for (size_t i = 0; i < COUNT_OF(signs); i++)
        if (path_is_folder(path_join(folder, signs[i]).text))
            return true;
    return false;
}

/* A compiler outside /usr has a C++ library of its own, which its programs must find. */
static bool put_wrapper(const Sandbox *sandbox, const char *name, const char *program,
                        Error *error) {
    char *script = alloc_format("#!/bin/sh\nexec \"$" PREFIX_VARIABLE "/%s\" \"$@\" "
                                "\"-Wl,-rpath,$" PREFIX_VARIABLE "/lib64\"\n",
                                program);
    bool ok = file_put(path_join(sandbox->kit.text, name).text, script, strlen(script), error);
    free(script);
    return ok;
}

/* A compiler other than the system's is reached through scripts in the kit, which is first on PATH.
 */
static bool show_host_compiler(Sandbox *sandbox, const char *wanted, Error *error) {
    Path found;
    if (!path_find_program(wanted, &found))
        return error_set(error,
                         "there is no host compiler %s; install the package g++, or name one "
                         "in " TOOLCHAIN_HOST_VARIABLE,
                         wanted);
    Path real = path_resolve(found.text), programs = path_parent(real.text);
    Path prefix = path_parent(programs.text);
    Path cxx = path_join(path_name(programs.text), path_name(real.text)), c = cxx;
    char *mark = strstr(c.text, "g++");
    if (!mark || strstr(c.text, "clang") || !sandbox_path_is_plain(c.text) ||
        !is_gcc_prefix(prefix.text))
        return error_set(error, "%s is not GCC's own g++; name one in " TOOLCHAIN_HOST_VARIABLE,
                         real.text);
    mark[1] = mark[2] = 'c'; /* g++-12 becomes gcc-12 */
    Path inside = sandbox_show_in_place(sandbox, prefix.text, "/compiler");
    strings_take(&sandbox->environment, alloc_format(PREFIX_VARIABLE "=%s", inside.text));
    return put_wrapper(sandbox, "g++", cxx.text, error) &&
           put_wrapper(sandbox, "gcc", c.text, error) && put_wrapper(sandbox, "cc", c.text, error);
}

bool toolchain_show(Sandbox *sandbox, const char *nvcc, Path *toolkit, Error *error) {
    Path programs = path_parent(path_resolve(nvcc).text);
    *toolkit = sandbox_show_in_place(sandbox, path_parent(programs.text).text, "/toolkit");
    const char *host = toolchain_host_compiler();
    bool is_usual = strcmp(host, SYSTEM_COMPILER) == 0;
    strings_take(&sandbox->environment,
                 alloc_format("PATH=%s%s/%s:" SANDBOX_PATH, is_usual ? "" : SANDBOX_KIT ":",
                              toolkit->text, path_name(programs.text)));
    /* On Arm a plain char would be unsigned, and an answer could pass there and fail elsewhere. */
    STRINGS_ADD(&sandbox->environment, "NVCC_APPEND_FLAGS=-Xcompiler -fsigned-char "
                                       "-Xcudafe --signed_chars -Xcicc --signed_chars");
    return is_usual || show_host_compiler(sandbox, host, error);
}

/* ---- The proof. */

/* nvcc reads the C and C++ libraries' headers even for this, and that is where most clashes are. */
static const char proof[] =
    "#if !__has_include(<cooperative_groups.h>) || !__has_include(<cuda/std/type_traits>)\n"
    "#error the toolkit lacks the headers of CCCL\n"
    "#elif CUDART_VERSION / 1000 != __CUDACC_VER_MAJOR__\n"
    "#error nvcc and the headers that it finds are of different toolkits\n"
    "#endif\n"
    "__global__ void proof(float *x) { *x = sqrtf(*x); }\n";

static bool compile_proof(const void *context, Text *verdict, Error *error) {
    const Sandbox *sandbox = context;
    Path folder;
    text_format(verdict, "works");
    return sandbox_make_folder(sandbox, &folder, error) &&
           file_put(path_join(folder.text, "proof.cu").text, proof, strlen(proof), error) &&
           task_run_tool(sandbox, folder.text,
                         (const char *[]){"nvcc", "-arch=compute_75", "-ptx", "proof.cu", NULL},
                         NULL, error);
}

bool toolchain_prove(const Sandbox *sandbox, const Cache *cache, const char *versions,
                     Error *error) {
    Digest key = digest_of(proof, strlen(proof));
    digest_add_string(&key, versions);
    digest_add_string(&key, gnu_get_libc_version());
    digest_add_string(&key, sandbox_kind_name(sandbox->kind));
    for (size_t i = 0; i < sandbox->trees.count; i++)
        digest_add_string(&key, sandbox->trees.items[i].outside);
    Text verdict = {0};
    Error cause;
    bool works = cache_get(cache, &key, compile_proof, sandbox, &verdict, &cause);
    text_free(&verdict);
    if (works)
        return true;
    const char *said = strstr(cause.message, "error: ");
    said = said ? said + strlen("error: ") : cause.message;
    /* nvcc goes on to offer a flag that the grader does not take. */
    const char *offer = strstr(said, "! The nvcc flag");
    size_t length = offer ? (size_t)(offer - said) : strlen(said);
    return error_set(
        error,
        "%s and glibc %s cannot compile even a trivial kernel here: %.*s. Run " TOOLCHAIN_FETCHER
        " for a toolkit that suits this system, or name another "
        "g++ in " TOOLCHAIN_HOST_VARIABLE,
        versions, gnu_get_libc_version(), (int)MIN_OF(length, (size_t)200), said);
}
