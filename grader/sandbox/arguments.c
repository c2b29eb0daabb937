#include "sandbox/arguments.h"

#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "sandbox/entry.h"

static void add_number(Strings *arguments, size_t number) {
    strings_take(arguments, alloc_format("%zu", number));
}

static void add_tmpfs(Strings *arguments, const char *path, size_t bytes) {
    STRINGS_ADD(arguments, "--size");
    add_number(arguments, bytes);
    STRINGS_ADD(arguments, "--tmpfs", path);
}

static void add_system_files(Strings *arguments) {
    const char *const *paths = sandbox_system_files;
    for (size_t i = 0; paths[i]; i++) {
        /* Where /lib links into /usr it stays a link: a second mount would show what is hidden. */
        Path target = path_resolve(paths[i]);
        if (path_is_within(target.text, "/usr") && !text_starts_with(paths[i], "/etc"))
            STRINGS_ADD(arguments, "--symlink", target.text, paths[i]);
        else
            STRINGS_ADD(arguments, "--ro-bind-try", paths[i], paths[i]);
    }
}

static bool is_covered(const Strings *covers, size_t first, const char *path) {
    for (size_t i = first; i < covers->count; i++)
        if (path_is_within(path, covers->items[i]))
            return true;
    return false;
}

/* Mounts each tree, and an empty folder over each hidden one in it. A later tree may lie in one of
 * those covers, so they become read-only last. */
static void add_trees(Strings *arguments, const Sandbox *sandbox) {
    Strings covers = {0};
    for (size_t i = 0; i < sandbox->trees.count; i++) {
        const SandboxTree *tree = &sandbox->trees.items[i];
        size_t first = covers.count;
        STRINGS_ADD(arguments, "--ro-bind", tree->outside, tree->inside);
        for (size_t j = 0; j < sandbox->hidden.count; j++) {
            const char *hidden = sandbox->hidden.items[j];
            if (!path_is_within(hidden, tree->outside) || strcmp(hidden, tree->outside) == 0)
                continue;
            Path cover = path_format("%s%s", tree->inside, hidden + strlen(tree->outside));
            if (is_covered(&covers, first, cover.text))
                continue;
            STRINGS_ADD(arguments, "--tmpfs", cover.text);
            STRINGS_ADD(&covers, cover.text);
        }
    }
    for (size_t i = 0; i < covers.count; i++)
        STRINGS_ADD(arguments, "--remount-ro", covers.items[i]);
    strings_free(&covers);
}

static void add_mounts(Strings *arguments, const Sandbox *sandbox, const SandboxCommand *command,
                       const SandboxLimits *limits) {
    bool is_tool = command->role == SANDBOX_TOOL;
    STRINGS_ADD(arguments, "--proc", "/proc", "--dev", "/dev");
    if (command->role == SANDBOX_GPU_PROGRAM) {
        for (size_t i = 0; i < sandbox->gpu_devices.count; i++)
            STRINGS_ADD(arguments, "--dev-bind", sandbox->gpu_devices.items[i],
                        sandbox->gpu_devices.items[i]);
        add_tmpfs(arguments, "/dev/shm", limits->tmp_bytes);
    }
    /* These come before the trees, since a toolkit may lie under /tmp. */
    add_tmpfs(arguments, "/tmp", limits->tmp_bytes);
    STRINGS_ADD(arguments, "--ro-bind", sandbox->kit.text, SANDBOX_KIT);
    STRINGS_ADD(arguments, is_tool ? "--bind" : "--ro-bind", command->folder, SANDBOX_WORK);
    add_system_files(arguments);
    add_trees(arguments, sandbox);
    /* Left writable, bubblewrap's own / and /dev would be memory without a limit. */
    STRINGS_ADD(arguments, "--remount-ro", "/dev", "--remount-ro", "/");
    STRINGS_ADD(arguments, "--chdir", is_tool ? SANDBOX_WORK : "/tmp");
}

static void add_environment(Strings *arguments, const char *const *settings) {
    for (; settings && *settings; settings++) {
        size_t name_length = strcspn(*settings, "=");
        STRINGS_ADD(arguments, "--setenv");
        strings_take(arguments, alloc_substring(*settings, name_length));
        STRINGS_ADD(arguments, *settings + name_length + 1);
    }
}

/* Before Linux 5.14 the limit counts all of the user's tasks, those outside the sandbox too. */
static size_t task_allowance(void) {
    struct utsname system;
    if (uname(&system) != 0)
        return 0;
    unsigned major = string_number_after(system.release, "");
    unsigned minor = string_number_after(system.release, ".");
    bool counts_each_namespace = major > 5 || (major == 5 && minor >= 14);
    return counts_each_namespace ? 0 : 8192;
}

void arguments_add_entry(Strings *arguments, const SandboxCommand *command, size_t other_tasks) {
    SandboxLimits limits = sandbox_command_limits(command);
    STRINGS_ADD(arguments, SANDBOX_KIT "/" ENTRY_NAME);
    add_number(arguments, limits.cpu_seconds);
    add_number(arguments, limits.wall_seconds);
    add_number(arguments, limits.memory_bytes);
    add_number(arguments, limits.file_bytes);
    add_number(arguments, limits.tasks + other_tasks);
    strings_add_list(arguments, command->argv);
}

Strings arguments_for_bwrap(const Sandbox *sandbox, const SandboxCommand *command) {
    SandboxLimits limits = sandbox_command_limits(command);
    Strings arguments = {0};
    STRINGS_ADD(&arguments, "bwrap", "--unshare-all", "--die-with-parent", "--new-session",
                "--cap-drop", "ALL", "--clearenv", "--seccomp");
    add_number(&arguments, ARGUMENTS_FILTER_FD);
    add_mounts(&arguments, sandbox, command, &limits);
    add_environment(&arguments, strings_list(&sandbox->environment));
    if (command->role == SANDBOX_GPU_PROGRAM)
        add_environment(&arguments, strings_list(&sandbox->gpu_environment));
    add_environment(&arguments, command->environment);

    STRINGS_ADD(&arguments, "--");
    arguments_add_entry(&arguments, command, task_allowance());
    return arguments;
}
