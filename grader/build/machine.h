/* All that one run of the grader builds and runs with: toolkit, sandbox, cache and back end.
 * Opening it proves that they work, so a later failure is rarely the machine's. */
#ifndef BUILD_MACHINE_H
#define BUILD_MACHINE_H

#include "build/gpu.h"
#include "course/backend.h"
#include "sandbox/sandbox.h"
#include "system/cache.h"
#include "system/layout.h"
#include "system/scratch.h"
#include "wire/message.h"

/* The kit's files, as a sandbox sees them. */
#define KIT_VGPU SANDBOX_KIT "/libvgpu.so"
#define KIT_DEVICE SANDBOX_KIT "/" WIRE_DEVICE_NAME
#define KIT_VIRTUAL_RUNNER SANDBOX_KIT "/librunner-virtual.a"
#define KIT_GPU_RUNNER SANDBOX_KIT "/librunner-gpu.a"

typedef struct {
    Layout layout; /* with the `libraries` that suit the toolkit */
    Scratch scratch;
    Cache cache;
    Sandbox sandbox;
    Path toolkit;    /* as a sandbox sees it */
    Backend backend; /* never BACKEND_AUTO */
    Gpu gpu;
    char gpu_code[64];   /* the value of -gencode for that GPU */
    char toolchain[160]; /* "nvcc 13.0.88, g++ 12.2.0" */
    Digest identity;     /* of the toolchain, the kit and the grader; every cache key starts here */
} Machine;

/* `private_folders`, a null-ended list or null, stay out of every sandbox, as the course does.
 * Close the machine whether or not this succeeds. */
bool machine_open(Machine *machine, const Layout *layout, Backend wanted,
                  const char *const *private_folders, Error *error);
void machine_close(Machine *machine);

/* Of the grader and its kit: what decides a verdict, apart from the lab and the toolchain. */
Digest machine_grader_version(const Layout *layout);
/* CUDA's major version. */
unsigned machine_toolkit(const Machine *machine);
const char *machine_device_name(const Machine *machine);
/* "measured" or "modelled". */
const char *machine_time_source(const Machine *machine);
#endif
