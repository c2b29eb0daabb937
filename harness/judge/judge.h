/* The judge: makes a part's inputs, has a sandboxed runner call the part, and compares what comes
 * back with the CPU reference. It gives verdicts and times; points are the grader's business.
 *
 * Its modules, from the top down:
 *
 *   correctness, habits, modelled, measured   the verdicts and times that are declared here
 *   inquiry, writer, probes                   explain a failure; test a lab's own checks
 *   trial, budget                             make one call, and classify its result
 *   session, death, timed_arrays              talk to the sandboxed processes
 *   outputs, comparers, shapes, compare       say whether outputs are right, and how they are wrong
 *   prepare, call, guard                      hold one call, and run check.c's callbacks on it
 *   inputs, datafiles, rules, origins         the lab_* functions that check.c calls
 *   checks, validation, stubs                 load a check.c, and write the C++ that calls its
 * parts */
#ifndef JUDGE_JUDGE_H
#define JUDGE_JUDGE_H

#include "include/lab.h"
#include "judge/program.h"
#include "support/text.h"
#include "wire/finding.h"

/* ---- A lab's checks. */

/* Where a lab's data is. */
typedef struct LabHome {
    const char *folder;
    const char *const *files; /* those that students are given; a null-ended list */
} LabHome;

/* Loads a check.c that was compiled to a shared object, which stays loaded, and adds any hidden
 * cases to its parts. The executable must export the lab_* functions, and `home` must outlive the
 * result. Null, with the cause, if it is malformed; and then `culprit`, unless it is left null, is
 * the name of the part at fault, for the caller to free. */
const LabDefinition *judge_load_checks(const char *shared_object, const LabHome *home,
                                       char **culprit, Error *error);
void judge_free_checks(const LabDefinition *lab);
bool judge_part_is_timed(const LabPart *part);
/* Of `timed_cases`; the first of them is also the part's `timed`. */
size_t judge_count_timed_cases(const LabPart *part);
size_t judge_count_hidden_cases(const LabPart *part);
size_t judge_count_group(const LabPart *part, const char *group);

typedef struct {
    char text[160];
} TimedKey;

/* What a part's par is kept under: its name, and that of its `timed` case if it has several. */
TimedKey judge_timed_key(const LabPart *part);
/* Writes "file:line: " for the first of these addresses that lies in a check.c, if one does. The
 * judge puts that before a mistake that check.c makes as it runs. */
typedef void (*JudgeLocator)(void *const *code, size_t count, Error *place);
void judge_locate_with(JudgeLocator locate);

/* Source text, for the caller to free. The prototypes are a C++ header to force-include in a
 * submission, one on each line. The stubs are a C++ file, to link beside the runner; the compiler
 * places a mistake in a part's stub in the file JUDGE_STUB_FILE "NAME". */
#define JUDGE_UNCHECKED_PROTOTYPE "// "
#define JUDGE_STUB_FILE "part="
char *judge_prototypes(const LabDefinition *lab);
char *judge_call_stubs(const LabDefinition *lab);
/* The names of the functions that a part calls, each with a space after it; for the caller to free.
 */
char *judge_functions(const LabPart *part);

/* ---- Running a submission. */

typedef struct {
    JudgeProgram optimised;   /* on the virtual GPU */
    JudgeProgram unoptimised; /* the same executable, with WIRE_PTX_VARIABLE naming -O0 PTX */
    JudgeProgram gpu;         /* on the real GPU; `start` is null without one */

    /* A mutant is a solution with a deliberate mistake, and all that matters is whether it loses a
     * mark. So a leak that costs points fails it at once, and a wrong answer gets no line. */
    bool is_mutant;
    uint64_t step_limit; /* for a mutant, in place of the usual, generous one; 0 for that */

    /* Null for every case; otherwise only those of this group, or with "" those of none. */
    const char *group;
    /* The warp instructions that the lab's solution takes in a case, or 0 if that is not known. It
     * is asked only once the virtual GPU has failed to finish a case, and may be null. */
    uint64_t (*solution_steps)(const void *context, size_t number);
    const void *context;
} JudgeSubmission;

typedef enum {
    OUTCOME_PASSED,
    OUTCOME_FAILED,       /* the student's mistake; an error among the findings says which */
    OUTCOME_MISSING,      /* the file does not define the part */
    OUTCOME_UNSUPPORTED,  /* the virtual GPU cannot run it, and there was no GPU to judge it */
    OUTCOME_NEEDS_REVIEW, /* see `reason`: the back ends disagree, for one */
    OUTCOME_FAULT,        /* see `reason`: the grader's or the machine's fault */
} Outcome;

typedef enum {
    HABIT_NO_LEAK = 1,
    HABIT_ERRORS_RETURNED = 2,
} Habit;

typedef struct {
    Outcome outcome;
    Error reason;
    unsigned habits_kept;       /* of those asked for */
    Findings findings;          /* in the order to show them; each has its case_name */
    Text output;                /* the start of what the failing case printed */
    uint64_t most_steps;        /* warp instructions in the longest case */
    const LabCase *failed_case; /* the one that ended the first pass, if any did */
    bool forbids_libraries;     /* one of the part's rules does */
} Verdict;

/* Judges correctness. `habits` is the set of Habit values that the lab gives points for. */
Verdict judge_part(const LabPart *part, const JudgeSubmission *submission, unsigned habits,
                   uint64_t seed);
void verdict_free(Verdict *verdict);

/* ---- Timing a part that has passed. Findings go to `verdict`, with the case name "timed"; its
 * outcome stays as it is. OUTCOME_FAILED here costs the timing points alone. */

typedef struct {
    double instructions; /* of warps */
    double bytes;        /* that kernels, copies and fills moved */
} Effort;

/* What a call's kernels did, and their time: a point on a roofline. */
typedef struct {
    double float_operations, instructions; /* of threads */
    double bytes;                          /* of global memory, in whole sectors */
    double seconds;
} KernelWork;

KernelWork judge_kernel_work(const Tally *tally);

typedef struct {
    Outcome outcome; /* any but MISSING */
    Error reason;
    double seconds;
    Finding why; /* what takes the time; its count is 0 if that is not known */

    /* Modelled only. */
    Effort effort;
    KernelWork kernel_work;
    bool was_stopped; /* as hopeless: `seconds` is a lower bound, and no output was compared */
    bool broke_rule;  /* it failed by breaking a rule, which a real GPU could not excuse */

    /* Measured only. */
    double spread;            /* the interquartile range over the median */
    double doubt;             /* the ratio to par may be off by this factor, which is at least 1 */
    double reference_seconds; /* the CPU's */
    unsigned rounds;
} Timing;

/* The blocks that the model follows. All of them run in either case. */
typedef enum {
    MODEL_SAMPLE,
    MODEL_EVERY_BLOCK, /* which takes several times as long */
} ModelExtent;

/* The limits of a submission's modelled run. Par is the lab's reference solution. */
typedef struct {
    Effort par;
    double hopeless_seconds; /* a longer time earns nothing */
} Yardstick;

/* Runs the timed size whole on the virtual GPU, compares the outputs, and models the time of that
 * run. One that cannot be finished, and is not shown to be hopeless, gives OUTCOME_NEEDS_REVIEW. It
 * is deterministic for one program and seed, so par's may be cached. `yardstick` and `verdict` may
 * be null. */
Timing judge_modelled_time(const LabPart *part, const JudgeProgram *program, uint64_t seed,
                           ModelExtent extent, const Yardstick *yardstick, Verdict *verdict);

/* A submission and par, to be timed against each other on a real GPU. */
typedef struct {
    const JudgeProgram *own, *par;
    /* Whether all ratios to par from `low` to `high` earn the same, so that timing can stop. */
    bool (*is_settled)(const void *context, double low, double high);
    const void *context;
    double par_seconds; /* known beforehand, if `par` is null */
} Contest;

/* Measures the submission and par in turns, until the ratio is settled or the rounds run out. The
 * caller sees that nothing else uses the GPU. If par fails, the result is OUTCOME_FAULT. */
Timing judge_measured_time(const LabPart *part, const Contest *contest, uint64_t seed,
                           Verdict *verdict, Timing *par_timing);

#endif
