/* Runs a command without bubblewrap: under Landlock and seccomp, or with limits alone. There are no
 * mounts, so paths such as /work are spelt as the real ones, and a supervisor does what the
 * namespaces would: it caps /tmp and the threads, and ends what the command started. */
#ifndef SANDBOX_DIRECT_H
#define SANDBOX_DIRECT_H

#include "sandbox/sandbox.h"

/* The calling process, a child of `parent` with its descriptors arranged for sandbox-entry, becomes
 * the supervisor. Returns, with errno, only if it cannot. */
void direct_become_supervisor(const Sandbox *sandbox, const SandboxCommand *command, pid_t parent);

#endif
