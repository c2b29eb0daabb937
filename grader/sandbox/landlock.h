/* Landlock, which limits the files that a process can open, and needs no privilege. */
#ifndef SANDBOX_LANDLOCK_H
#define SANDBOX_LANDLOCK_H

#include "sandbox/sandbox.h"

/* The kernel's version of it; below 1, with errno, if it has none. */
int landlock_version(void);
/* Leaves this process only what the command would see under bubblewrap, with `tmp` for /tmp. */
bool landlock_restrict(const Sandbox *sandbox, const SandboxCommand *command, const char *tmp);

#endif
