#include "sandbox/landlock.h"

#include <fcntl.h>
#include <linux/landlock.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

/* Older headers lack the later rights and fields. See landlock(7). */
#define RIGHT_REFER (1ULL << 13)    /* from version 2 */
#define RIGHT_TRUNCATE (1ULL << 14) /* from version 3 */
#define SCOPE_SOCKETS_AND_SIGNALS 3 /* from version 6 */

#define RIGHTS_READ                                                                                \
    (LANDLOCK_ACCESS_FS_EXECUTE | LANDLOCK_ACCESS_FS_READ_FILE | LANDLOCK_ACCESS_FS_READ_DIR)
#define RIGHTS_FILE                                                                                \
    (LANDLOCK_ACCESS_FS_EXECUTE | LANDLOCK_ACCESS_FS_READ_FILE | LANDLOCK_ACCESS_FS_WRITE_FILE |   \
     RIGHT_TRUNCATE)
/* A program cannot remove a file, since one that it still held open would escape the count. Nor
 * can it make a folder, whose mode could hide files from the count. */
#define RIGHTS_ADD (RIGHTS_READ | RIGHTS_FILE | LANDLOCK_ACCESS_FS_MAKE_REG)
#define RIGHTS_ALL (~0ULL)

typedef struct {
    int fd;
    uint64_t handled;
    const Strings *hidden;
} Ruleset;

int landlock_version(void) {
    return (int)syscall(SYS_landlock_create_ruleset, NULL, 0, LANDLOCK_CREATE_RULESET_VERSION);
}

/* What does not exist, or cannot be reached, stays forbidden. */
static void allow(const Ruleset *rules, const char *path, uint64_t rights) {
    struct landlock_path_beneath_attr rule = {rights & rules->handled,
                                              open(path, O_PATH | O_CLOEXEC)};
    if (rule.parent_fd < 0)
        return;
    if (!path_is_folder(path))
        rule.allowed_access &= RIGHTS_FILE;
    syscall(SYS_landlock_add_rule, rules->fd, LANDLOCK_RULE_PATH_BENEATH, &rule, 0);
    close(rule.parent_fd);
}

/* Rules can only allow, so a tree with a hidden folder in it is allowed piece by piece. */
static void allow_tree(const Ruleset *rules, const char *path) {
    bool holds_hidden = false;
    for (size_t i = 0; i < rules->hidden->count; i++)
        holds_hidden |= path_is_within(rules->hidden->items[i], path) &&
                        strcmp(rules->hidden->items[i], path) != 0;
    Strings names = {0};
    Error ignored;
    if (holds_hidden)
        folder_list(path, &names, &ignored);
    else
        allow(rules, path, RIGHTS_READ);
    for (size_t i = 0; i < names.count; i++) {
        Path child = path_join(path, names.items[i]);
        struct stat status;
        if (lstat(child.text, &status) == 0 && !S_ISLNK(status.st_mode) &&
            !strings_contain(rules->hidden, child.text))
            allow_tree(rules, child.text);
    }
    strings_free(&names);
}

static void allow_system(const Ruleset *rules, const Sandbox *sandbox) {
    static const char *const devices[] = {"/dev/null", "/dev/zero", "/dev/random", "/dev/urandom"};
    for (size_t i = 0; i < COUNT_OF(devices); i++)
        allow(rules, devices[i], RIGHTS_FILE);
    for (const char *const *path = sandbox_system_files; *path; path++)
        if (!path_is_within(path_resolve(*path).text, "/usr"))
            allow_tree(rules, path_resolve(*path).text);
    for (size_t i = 0; i < sandbox->trees.count; i++)
        allow_tree(rules, sandbox->trees.items[i].outside);
    allow(rules, "/proc/self", RIGHTS_READ);
    allow(rules, "/proc/self/oom_score_adj", RIGHTS_FILE);
    allow(rules, sandbox->kit.text, RIGHTS_READ);
}

static void allow_gpu(const Ruleset *rules, const Sandbox *sandbox) {
    static const char *const facts[] = {"/proc/driver", "/proc/devices", "/proc/cpuinfo",
                                        "/proc/sys/vm", "/sys"};
    for (size_t i = 0; i < COUNT_OF(facts); i++)
        allow(rules, facts[i], RIGHTS_READ);
    for (size_t i = 0; i < sandbox->gpu_devices.count; i++)
        allow(rules, sandbox->gpu_devices.items[i], RIGHTS_FILE);
    allow(rules, "/proc/self/task", RIGHTS_FILE); /* the driver names its threads */
}

bool landlock_restrict(const Sandbox *sandbox, const SandboxCommand *command, const char *tmp) {
    int version = landlock_version();
    /* What is forbidden unless a rule allows it: all that this kernel knows how to forbid. */
    struct {
        uint64_t files, network, scoped;
    } handled = {.files = RIGHT_REFER - 1};
    if (version >= 2)
        handled.files |= RIGHT_REFER;
    if (version >= 3)
        handled.files |= RIGHT_TRUNCATE;
    if (version >= 6)
        handled.scoped = SCOPE_SOCKETS_AND_SIGNALS;
    Ruleset rules = {(int)syscall(SYS_landlock_create_ruleset, &handled, sizeof handled, 0),
                     handled.files, &sandbox->hidden};
    if (rules.fd < 0)
        return false;
    bool is_tool = command->role == SANDBOX_TOOL;
    allow_system(&rules, sandbox);
    allow(&rules, command->folder, is_tool ? RIGHTS_ALL : RIGHTS_READ);
    allow(&rules, tmp, is_tool ? RIGHTS_ALL : RIGHTS_ADD);
    if (command->role == SANDBOX_GPU_PROGRAM)
        allow_gpu(&rules, sandbox);
    bool ok = syscall(SYS_landlock_restrict_self, rules.fd, 0) == 0;
    close(rules.fd);
    return ok;
}
