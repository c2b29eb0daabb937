/* Starts what a build made, and its device. */
#ifndef BUILD_PROGRAM_H
#define BUILD_PROGRAM_H

#include "build/build.h"
#include "sandbox/start.h"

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
    size_t virtual_gpus;          /* that a whole program sees; 0 for the default */
    const char *const *arguments; /* may be null */
    const char *setting;          /* a NAME=VALUE for its environment; may be null */
    bool reports_kernels, traces, is_unchecked;
    bool takes_second_look; /* its launches are tried with the unoptimised PTX too */
    bool is_unconfined;     /* it runs outside the sandbox; its device stays inside */
    bool shows_output;      /* for the judge: it prints on the grader's own stdout and stderr */
    const int *recording;   /* a socket to the debugger, for its device; null if there is none */
} Program;

/* The name of its executable in the folder. */
const char *program_file(ProgramKind kind);
/* A whole program, with a device beside it unless it uses a real GPU. */
Processes program_start(const Program *program, SandboxFiles files, Error *error);
/* `program` must outlive the result. */
JudgeProgram program_for_judge(const Program *program);

#endif
