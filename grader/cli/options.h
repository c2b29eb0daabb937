/* The command line after the command's name. */
#ifndef CLI_OPTIONS_H
#define CLI_OPTIONS_H

#include "build/machine.h"

typedef enum {
    OPTION_LAB = 1 << 0,
    OPTION_JSON = 1 << 1,
    OPTION_BACKEND = 1 << 2,
    OPTION_SEED = 1 << 3,
    OPTION_OUT = 1 << 4,
    OPTION_ROSTER = 1 << 5,
    OPTION_JOBS = 1 << 6,
    OPTION_REPORT = 1 << 7,
    OPTION_UNOPTIMISED = 1 << 8,
    OPTION_HELP = 1 << 9,
    OPTION_PROGRAM_ARGUMENTS = 1 << 10, /* what follows "--" is the program's */
} Option;

typedef struct {
    const char *operand; /* the one argument that is no option; may be null */
    const char *lab, *out, *report;
    bool json, unoptimised, help;
    Backend backend;
    uint64_t seed;
    size_t jobs;
    const char *const *program_arguments;
} Options;

/* `arguments` ends with a null. `accepted` is a set of Option values. */
bool options_parse(Options *options, const char *const *arguments, unsigned accepted, Error *error);

#endif
