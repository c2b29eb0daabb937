/* What a build was asked for, and what has come of it. build/build.h runs one. */
#ifndef BUILD_STATE_H
#define BUILD_STATE_H

#include "build/checks.h"
#include "build/dialect.h"
#include "build/file_names.h"
#include "build/units.h"

typedef struct {
    const Source *source;
    const Checks *checks; /* null for a whole program, with a `main` of its own */
    const char *const *nvcc_flags;
    bool for_virtual, with_unoptimised, for_gpu;
    bool for_debugger;  /* the unoptimised code has debug information */
    bool without_hooks; /* host code is not watched, and runs at its own speed */
} BuildRequest;

typedef enum {
    BUILD_OK,
    BUILD_FAILED,      /* the student's mistake: see `finding` */
    BUILD_UNSUPPORTED, /* maybe sound, but beyond this grader: see `finding` */
    BUILD_FAULT,       /* the grader's or the machine's: see `fault` */
} BuildStatus;

/* What lasts from one attempt at a build to the next. */
typedef struct {
    Source source; /* the answer, with the lab's own files */
    NvccFlags flags;
} BuildInputs;

typedef struct {
    const Machine *machine;
    BuildRequest request;
    BuildInputs *inputs;

    /* The outcome. */
    BuildStatus status;
    Finding finding;
    bool lacks_definition; /* the finding is of a name that is used, and that no file defines */
    Error fault;
    Findings warnings; /* nvcc's warnings that are nearly always mistakes */
    Findings clues;    /* its other warnings, which are worth a look once a part has failed */
    Path folder;
    bool has_unoptimised;

    /* How this attempt compiles. */
    Dialect dialect;
    bool is_joined; /* its CUDA files are compiled as one: see units.c */
    Units units;
    const Unit *unit; /* the one that is being compiled */

    /* What this attempt has found out for the next. */
    bool needs_joining;
    const Unit *rejected; /* the one that the compiler refused, if it did */
    Finding relaxation; /* the line that needs --expt-relaxed-constexpr; count is 0 if none does */
} Build;

/* Whether its device code was compiled with -rdc. */
bool build_is_relocatable(const Build *build);
/* nvcc's option for the card that the virtual GPU presents itself as. */
const char *build_virtual_card(const Build *build);
/* Whether it is to be built for the real GPU, and that GPU can run its dialect. */
bool build_is_for_gpu(const Build *build);
/* Makes the status BUILD_UNSUPPORTED, and keeps the finding's message and place. */
void build_mark_unsupported(Build *build);

/* Makes the folders that `name` lies in, within the build's own. */
bool build_make_parents(const Build *build, const char *name, Error *error);
/* Tools and the program can read the file under SANDBOX_WORK. */
bool build_add_file(const Build *build, const char *name, const Text *bytes, Error *error);
bool build_add_string(const Build *build, const char *name, const char *text, Error *error);

#endif
