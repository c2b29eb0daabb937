/* Starts what a build made, in the sandbox. */
#ifndef BUILD_PROGRAM_H
#define BUILD_PROGRAM_H

#include "build/build.h"

typedef enum {
    PROGRAM_OPTIMISED,
    PROGRAM_UNOPTIMISED,
    PROGRAM_GPU
} ProgramKind;

typedef struct {
    const Machine *machine;
    const char *folder;
    ProgramKind kind;
    size_t gpu;                   /* which of the machine's cards */
    const char *const *arguments; /* may be null */
    bool reports_kernels, traces;
} Program;

/* The name of its executable in the folder. */
const char *program_file(ProgramKind kind);
pid_t program_start(const Program *program, SandboxFiles files, Error *error);
/* `program` must outlive the result. */
JudgeProgram program_for_judge(const Program *program);

#endif
