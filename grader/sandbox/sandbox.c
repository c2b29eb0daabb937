#include "sandbox/sandbox.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#define MIB ((size_t)1 << 20)

enum {
    SMALLEST_FILE_MIB = 16
};

#define FOLDER_NAME "work-XXXXXX"

const char *const sandbox_system_files[] = {
    "/bin", "/sbin", "/lib", "/lib64", "/etc/ld.so.cache", "/etc/alternatives", "/etc/nvcc.profile",
    NULL};

const char *sandbox_kind_name(SandboxKind kind) {
    static const char *const names[] = {[SANDBOX_BUBBLEWRAP] = "bubblewrap",
                                        [SANDBOX_LANDLOCK] = "landlock",
                                        [SANDBOX_NONE] = "none"};
    return names[kind];
}

bool sandbox_path_is_plain(const char *path) {
    static const char plain[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789/._-+";
    return path[strspn(path, plain)] == '\0';
}

Path sandbox_inner_path(const char *path) {
    static const char mark[] = "/work-";
    const char *scratch = strstr(path, "/cuda-labs-");
    if (!scratch || path_is_within(path, SANDBOX_WORK "/source"))
        return path_format("%s", path);
    for (const char *found = strstr(scratch, mark); found; found = strstr(found + 1, mark))
        if (strcspn(found + 1, "/") == strlen(FOLDER_NAME))
            return path_format(SANDBOX_WORK "%s", found + 1 + strlen(FOLDER_NAME));
    return path_format("%s", path);
}

bool sandbox_grants_memory(const SandboxLimits *limits) {
    struct rlimit data, addresses;
    Text overcommit = {0};
    Error ignored;
    file_read("/proc/sys/vm/overcommit_memory", 16, &overcommit, &ignored);
    bool overcommits = overcommit.length > 0 && overcommit.data[0] != '2';
    text_free(&overcommit);
    if (!overcommits || getrlimit(RLIMIT_DATA, &data) != 0 || getrlimit(RLIMIT_AS, &addresses) != 0)
        return false;
    size_t wanted = limits->memory_bytes;
    size_t installed = (size_t)sysconf(_SC_PHYS_PAGES) * (size_t)sysconf(_SC_PAGESIZE);
    return data.rlim_max >= wanted && addresses.rlim_cur / 2 >= wanted && installed >= wanted;
}

SandboxLimits sandbox_limits(SandboxRole role) {
    if (role == SANDBOX_TOOL)
        return (SandboxLimits){.cpu_seconds = 60,
                               .wall_seconds = 900,
                               .memory_bytes = 3072 * MIB,
                               .file_bytes = 256 * MIB,
                               .tmp_bytes = 512 * MIB,
                               .tasks = 64};
    return (SandboxLimits){.cpu_seconds = 300,
                           .memory_bytes = 6144 * MIB + ALLOC_SHADOW_BYTES,
                           .file_bytes = 1024 * MIB,
                           .tmp_bytes = 64 * MIB,
                           .tasks = 256};
}

SandboxLimits sandbox_command_limits(const SandboxCommand *command) {
    return command->limits ? *command->limits : sandbox_limits(command->role);
}

bool sandbox_open(Sandbox *sandbox, const char *scratch, Error *error) {
    /* If a compiler reached the caller's limit on file size, the student would be blamed. */
    struct rlimit file_size;
    if (getrlimit(RLIMIT_FSIZE, &file_size) == 0 && file_size.rlim_max < SMALLEST_FILE_MIB * MIB)
        return error_set(error, "`ulimit -f` allows less than the %d MiB that a build needs",
                         SMALLEST_FILE_MIB);
    sandbox->scratch = path_format("%s", scratch);
    sandbox->kit = path_join(scratch, "kit");
    /* The limit on tasks does not bind root, even inside a user namespace. */
    sandbox->as_nobody = geteuid() == 0;
    sandbox_show(sandbox, "/usr", "/usr");
    sandbox_hide(sandbox, scratch);
    STRINGS_ADD(&sandbox->environment, "PATH=" SANDBOX_PATH, "HOME=/tmp", "TMPDIR=/tmp",
                "LC_ALL=C");
    return folder_make(sandbox->kit.text, error) &&
           (chmod(sandbox->kit.text, 0755) == 0 ||
            error_set(error, "cannot share %s: %s", sandbox->kit.text, strerror(errno)));
}

void sandbox_close(Sandbox *sandbox) {
    for (size_t i = 0; i < sandbox->trees.count; i++) {
        free(sandbox->trees.items[i].outside);
        free(sandbox->trees.items[i].inside);
    }
    free(sandbox->trees.items);
    strings_free(&sandbox->hidden);
    strings_free(&sandbox->environment);
    strings_free(&sandbox->gpu_devices);
    strings_free(&sandbox->gpu_environment);
}

void sandbox_show(Sandbox *sandbox, const char *outside, const char *inside) {
    SandboxTree tree = {alloc_string(path_resolve(outside).text), alloc_string(inside)};
    ARRAY_PUSH(sandbox->trees, tree);
}

Path sandbox_show_in_place(Sandbox *sandbox, const char *folder, const char *other_path) {
    bool keeps_path = sandbox_path_is_plain(folder) && !path_is_within(folder, SANDBOX_WORK) &&
                      !path_is_within(folder, SANDBOX_KIT);
    Path inside = path_format("%s", keeps_path ? folder : other_path);
    if (strcmp(folder, "/") != 0 && strcmp(folder, "/usr") != 0)
        sandbox_show(sandbox, folder, inside.text);
    return inside;
}

void sandbox_hide(Sandbox *sandbox, const char *folder) {
    if (!path_is_folder(folder))
        return;
    STRINGS_ADD(&sandbox->hidden, path_resolve(folder).text);
    strings_sort(&sandbox->hidden); /* a folder before those in it */
}

bool sandbox_shows(const Sandbox *sandbox, const char *path) {
    for (size_t i = 0; i < sandbox->trees.count; i++) {
        const char *tree = sandbox->trees.items[i].outside;
        bool shown = path_is_within(path, tree);
        for (size_t j = 0; shown && j < sandbox->hidden.count; j++)
            shown = !path_is_within(path, sandbox->hidden.items[j]) ||
                    path_is_within(tree, sandbox->hidden.items[j]);
        if (shown)
            return true;
    }
    return false;
}

bool sandbox_make_folder(const Sandbox *sandbox, Path *folder, Error *error) {
    *folder = path_join(sandbox->scratch.text, FOLDER_NAME);
    if (mkdtemp(folder->text) &&
        (!sandbox->as_nobody || chown(folder->text, SANDBOX_NOBODY, SANDBOX_NOBODY) == 0))
        return true;
    SET_FIELD(error->message, "cannot make a folder in %s: %s", sandbox->scratch.text,
              strerror(errno));
    *folder = (Path){0};
    return false;
}
