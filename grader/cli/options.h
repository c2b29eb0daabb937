/* The command line after the command's name. Each command lists its options in cli/table.c, and
 * options_parse stores their values in one Options, which has a field for every option of any
 * command. */
#ifndef CLI_OPTIONS_H
#define CLI_OPTIONS_H

#include "build/machine.h"
#include "class/settings.h"

/* An option that was not given is null, false, empty or 0, except for `seed` and `jobs`. */
typedef struct {
    const char *operand; /* an argument that is not an option: see Operands */
    Strings operands;
    Strings nvcc_words; /* files and nvcc's own options, in the order that they were given */
    const char *const *program_arguments;

    /* For several kinds of command. */
    bool help, json, no_sandbox, anyway;
    const char *lab, *out, *remote;
    Backend backend;
    bool has_seed, has_jobs;
    uint64_t seed;
    size_t jobs;

    /* For studying a lab. */
    size_t todo, launch;
    bool wrong, right, lists_cases;
    const char *cases, *thread, *block;

    /* For running and debugging a program. */
    bool unoptimised, unchecked, confine, dap;
    const char *report;
    size_t gpus;

    /* For grading a class. */
    SettingFiles files;
    bool again, dry_run, slurm;
    const char *slurm_setup;
    size_t slurm_tasks;
    Strings sbatch_options;

    /* For people's decisions and marks. */
    const char *student, *part, *points, *file, *reason, *author, *markers, *question;
    Strings people;
    bool remove, nobody, anonymous, unmarked, overrides;

    /* For passing results on. */
    const char *to, *sheet, *column, *with;

    /* For writing labs. */
    bool strict, no_mutants;
    const char *timing, *form;
} Options;

typedef enum {
    VALUE_NONE,    /* a bool, which the option sets */
    VALUE_TEXT,    /* a const char * */
    VALUE_LIST,    /* a Strings, which gains an item each time that the option is given */
    VALUE_WORDS,   /* a Strings, which gains the value's words, split as a shell splits them */
    VALUE_COUNT,   /* a size_t, from 1 to `most` */
    VALUE_JOBS,    /* the same, and it sets `has_jobs` */
    VALUE_SEED,    /* a uint64_t, and it sets `has_seed` */
    VALUE_BACKEND, /* a Backend */
} ValueKind;

/* Where an option's value goes. */
typedef struct {
    ValueKind kind;
    size_t offset; /* in Options */
    size_t most;
} OptionField;

#define OPTION_FIELD(kind, field)                                                                  \
    { kind, offsetof(Options, field) }
#define OPTION_COUNT(kind, field, most)                                                            \
    { kind, offsetof(Options, field), most }

typedef struct {
    const char *name;       /* "lab" for --lab; null ends a list */
    const char *value_name; /* "ID" in --lab ID; null for VALUE_NONE */
    OptionField field;
    const char *help; /* null keeps the option out of the help, the manual and completion */
} Option;

/* What becomes of the arguments that are not options. */
typedef enum {
    OPERANDS_NONE,
    OPERANDS_ONE,           /* `operand` */
    OPERANDS_MANY,          /* `operands` */
    OPERANDS_ONE_THEN_MANY, /* `operand`, and then `operands` */
    OPERANDS_PROGRAM,       /* `operand`; what follows "--" is `program_arguments` */
    OPERANDS_FOR_NVCC,      /* the same, but they and every unknown option go to `nvcc_words` */
    OPERANDS_COMMAND,       /* `program_arguments`, from the first of them to the end */
} Operands;

/* `arguments` ends with a null, and must outlive the options. `accepted` may be null; every command
 * takes --help and -h. Free the options whether or not this succeeds. */
bool options_parse(Options *options, const char *const *arguments, const Option *accepted,
                   Operands operands, Error *error);
void options_free(Options *options);
/* The options that a user is told about, with their dashes. */
Strings options_names(const Option *accepted);

#endif
