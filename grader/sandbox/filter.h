/* The seccomp filter: the system calls that a sandboxed command may not make. */
#ifndef SANDBOX_FILTER_H
#define SANDBOX_FILTER_H

#include "sandbox/sandbox.h"

/* A descriptor that reads as the compiled filter, for bubblewrap to load; or -1. */
int filter_open(SandboxRole role, Error *error);
/* Loads it into this process, with the rules that stand in for namespaces. */
bool filter_load_direct(SandboxRole role);

#endif
