/* What a sandboxed command can see, and its limits. Compilers and submissions run under bubblewrap,
 * or else Landlock, with no network and no files but these:
 *
 *   the trees   the system, the toolkit and the driver, without the hidden folders in them
 *   the kit     the grader's own libraries and programs, copied for each run of the grader
 *   its folder  the files that this one command works on
 *
 * sandbox/start.h starts a command. See docs/security.md. */
#ifndef SANDBOX_SANDBOX_H
#define SANDBOX_SANDBOX_H

#include <sys/types.h>

#include "system/files.h"

/* Paths inside every sandbox. */
#define SANDBOX_KIT "/kit"   /* the grader's libraries, read-only */
#define SANDBOX_WORK "/work" /* the command's own folder */
#define SANDBOX_PATH "/usr/local/bin:/usr/bin:/bin"

/* "bubblewrap", "landlock" or "none": the one kind of isolation to use. */
#define SANDBOX_VARIABLE "CUDA_LABS_SANDBOX"

enum {
    SANDBOX_NOBODY = 65534 /* the user and the group that sandboxes run as, if the grader is root */
};

typedef enum {
    SANDBOX_BUBBLEWRAP,
    SANDBOX_LANDLOCK,
    SANDBOX_NONE,
} SandboxKind;

const char *sandbox_kind_name(SandboxKind kind);
/* What commands need outside /usr and the toolkit; a null-ended list. */
extern const char *const sandbox_system_files[];

typedef struct {
    char *outside, *inside;
} SandboxTree;

/* What all sandboxes of one run have in common. Zero it, then call sandbox_open. */
typedef struct {
    SandboxKind kind;
    Path bwrap;
    bool bwrap_is_bundled; /* its libraries lie beside it */
    Path scratch, kit;
    ARRAY_OF(SandboxTree) trees; /* visible and read-only: /usr, the toolkit, the driver */
    Strings hidden;              /* folders that stay out of sight even within a tree */
    Strings environment;         /* NAME=VALUE */
    Strings gpu_devices, gpu_environment;
    bool as_nobody; /* the caller is root, and sandboxes give that up */
} Sandbox;

typedef enum {
    SANDBOX_TOOL,        /* may start processes and write to its folder */
    SANDBOX_PROGRAM,     /* may start threads only; its folder is read-only */
    SANDBOX_GPU_PROGRAM, /* the same, with the GPU */
} SandboxRole;

typedef struct {
    size_t cpu_seconds, wall_seconds; /* 0 wall seconds: the caller keeps the time */
    size_t memory_bytes, file_bytes, tmp_bytes;
    size_t tasks; /* processes and threads */
} SandboxLimits;

typedef struct {
    SandboxRole role;
    const char *folder; /* from sandbox_make_folder */
    const char *const *argv;
    const char *const *environment; /* more NAME=VALUE; may be null */
    const SandboxLimits *limits;    /* null for the role's own */
} SandboxCommand;

/* Makes an empty kit in `scratch`, for the caller to fill; it needs sandbox-entry at least. */
bool sandbox_open(Sandbox *sandbox, const char *scratch, Error *error);
void sandbox_close(Sandbox *sandbox);
void sandbox_show(Sandbox *sandbox, const char *outside, const char *inside);
/* Shows a folder at its own path, which links in it may name; or at `other_path`, if nvcc could not
 * be given that path or the sandbox uses it. Returns the path inside. */
Path sandbox_show_in_place(Sandbox *sandbox, const char *folder, const char *other_path);
void sandbox_hide(Sandbox *sandbox, const char *folder);
/* Whether a path outside lies in a tree that is shown, and in no hidden folder of that tree. */
bool sandbox_shows(const Sandbox *sandbox, const char *path);

/* A new folder in the scratch space that a command can use. */
bool sandbox_make_folder(const Sandbox *sandbox, Path *folder, Error *error);
SandboxLimits sandbox_limits(SandboxRole role);
SandboxLimits sandbox_command_limits(const SandboxCommand *command);
/* Whether this machine can give a command all the memory that the limits allow. Only then is
 * running out of memory the command's own fault. */
bool sandbox_grants_memory(const SandboxLimits *limits);
/* Whether nvcc can be given a path: it passes them through a shell, and splits them at commas. */
bool sandbox_path_is_plain(const char *path);
/* Without bubblewrap, tools print real paths, such as /tmp/cuda-labs-X/work-Y/a.cu. This gives the
 * path that they would print with it, /work/a.cu. */
Path sandbox_inner_path(const char *path);

#endif
