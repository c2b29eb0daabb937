/* Spells a sandboxed command as bubblewrap's command line: what it sees, and its limits. */
#ifndef SANDBOX_ARGUMENTS_H
#define SANDBOX_ARGUMENTS_H

#include "sandbox/sandbox.h"

/* Where bubblewrap reads the seccomp filter. */
enum {
    ARGUMENTS_FILTER_FD = 6
};

Strings arguments_for_bwrap(const Sandbox *sandbox, const SandboxCommand *command);

#endif
