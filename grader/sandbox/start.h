/* Chooses the kind of isolation, and starts a command in it. A failure of the sandbox is an Error,
 * never an exit status, so that it cannot be taken for the student's. */
#ifndef SANDBOX_START_H
#define SANDBOX_START_H

#include <sys/types.h>

#include "sandbox/sandbox.h"

/* The command's descriptors 0 to 3; -1 gives /dev/null. They remain the caller's to close. */
typedef struct {
    int input, output, errors, channel;
    /* Becomes its WIRE_ARENA_FD, the one file that a program may map as shared. May be null. */
    const int *arena;
} SandboxFiles;

/* Sets the kind. False, with the cause, if the machine plainly lacks what that needs. */
bool sandbox_choose(Sandbox *sandbox, SandboxKind kind, Error *error);
/* Takes the bubblewrap that lies in a folder with its libraries, if there is one. */
bool sandbox_choose_bwrap_in(Sandbox *sandbox, const char *folder);

/* Returns once the command runs, with a pid whose death ends everything in the sandbox; or -1.
 * A death by signal n shows as the exit status 128 + n. */
pid_t sandbox_start(const Sandbox *sandbox, const SandboxCommand *command, SandboxFiles files,
                    Error *error);

#endif
