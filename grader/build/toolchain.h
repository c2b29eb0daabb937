/* Finds nvcc and the host compiler, puts them in the sandbox, and proves that they work together,
 * so that a failed build is the source's fault and never theirs. */
#ifndef BUILD_TOOLCHAIN_H
#define BUILD_TOOLCHAIN_H

#include "sandbox/sandbox.h"
#include "system/cache.h"

#define TOOLCHAIN_FETCHER "`cuda-labs-toolkit` (in a checkout, `scripts/toolkit`)"
#define TOOLCHAIN_HOST_VARIABLE "CUDAHOSTCXX"
/* The real nvcc, for a grader that runs in `grader shell`, where CUDACXX names the stand-in. */
#define TOOLCHAIN_NVCC_VARIABLE "CUDA_LABS_NVCC"

/* CUDACXX; else the one that was fetched, the one on PATH, or the one in /usr/local/cuda. */
bool toolchain_find_nvcc(Path *nvcc, Error *error);
/* The g++ that the user named; else the system's; else one for PATH to find. */
const char *toolchain_host_compiler(void);
/* Puts the compilers on the sandbox's PATH, as nvcc, g++, gcc and cc. Sets `toolkit` to the
 * toolkit's path inside. */
bool toolchain_show(Sandbox *sandbox, const char *nvcc, Path *toolkit, Error *error);
/* Compiles a trivial kernel. `versions` names the compilers, for the message and for the cache,
 * which remembers a success. */
bool toolchain_prove(const Sandbox *sandbox, const Cache *cache, const char *versions,
                     Error *error);

#endif
