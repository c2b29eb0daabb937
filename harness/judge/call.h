/* One call of a part as the judge holds it: what goes in, what should come out, and what did. */
#ifndef JUDGE_CALL_H
#define JUDGE_CALL_H

#include "judge/guard.h"
#include "support/text.h"
#include "wire/call.h"

/* The fewest warp instructions (steps) that a case is allowed: enough for a fixed grid of 65535
 * full blocks to find that there is no work. See budget.h. */
enum {
    CALL_BASE_STEP_LIMIT = 100000000
};

/* How an output is compared. */
typedef enum {
    COMPARE_ELEMENTS,
    COMPARE_ANY_ORDER,
    COMPARE_MOST_ELEMENTS, /* all but the share `allowance` */
    COMPARE_NORM,          /* the error's norm is at most `allowance` times the expected output's */
    COMPARE_OWN,
} Comparison;

typedef struct {
    bool given;  /* `prepare` has set it */
    void *input; /* the array before the call; an output starts as poison */
    void *expected, *actual;
    WordOrigin *origins;
    double absolute_tolerance, relative_tolerance;

    Comparison comparison;
    double allowance;
    CheckStep compare; /* for COMPARE_OWN */
    size_t unused;     /* elements at the end, which may hold anything */

    /* Of a LAB_TEXT: an input, or what an output should say. */
    Text text;
    ARRAY_OF(char *) ignored_lines;
} CallData;

struct LabCall {
    const LabPart *part;
    const LabCase *lab_case;
    size_t size[LAB_MAX_AXES]; /* as the seed picked them */
    char case_name[sizeof((Finding){0}.case_name)];
    uint64_t seed, number; /* that it was prepared with */
    uint64_t random_state;
    bool expects_error;
    bool is_prepared;  /* `prepare` has returned */
    bool is_comparing; /* a comparison of check.c's own is running */
    double reference_seconds;
    ARRAY_OF(char *) files_read;

    CallRequest request;
    CallData data[LAB_MAX_ARGUMENTS];

    Text brief; /* of an inquiry: see wire/inquiry.h. Its owner frees it */

    CallResult result;
    char *printed;
    Findings findings;
    WrongElement first_wrong; /* none if the whole array is untouched */
    Error doubt;              /* why a rule wants a person to look; empty if none does */
    bool is_named_input[LAB_MAX_ARGUMENTS]; /* by lab_require_on_device */
    bool needs_blind_call;                  /* its host told the device enough to spell results */
    bool is_untraceable; /* a rule has found that tracing lost its data, so none may fail it */
    bool forbids_libraries;
    bool is_past_budget; /* it ran out of warp instructions, and yet may be right */
    Error fault;         /* a mistake in check.c's own comparison; empty if there was none */
};

/* Drops the result and findings, so that the same call can be made again. */
void call_forget_result(LabCall *call);
void call_free(LabCall *call);

/* Runs one of check.c's callbacks on the call. False, with its line and the cause, if check.c is at
 * fault. */
bool call_run_step(LabCall *call, CheckStep step, Error *error);

/* Appends "n = 1000", or "snow (n = 1000)". */
void call_append_case_name(Text *name, const LabPart *part, const LabCase *lab_case,
                           const size_t *size);
/* Whether the argument is check.c's, and not the launch or the command line that the judge adds. */
bool call_is_declared(const LabCall *call, size_t index);
size_t call_largest_array(const LabCall *call);
/* A new finding at the end of the call's list, to be filled in. */
Finding *call_add_finding(LabCall *call, FindingKind kind);

/* For the lab_* functions: these leave the callback if check.c has made a mistake. */
_Noreturn void call_misused(const LabCall *call, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
size_t call_find_argument(const LabCall *call, const char *name);
size_t call_find_array(const LabCall *call, const char *name);
size_t call_find_output(const LabCall *call, const char *name);
/* Room for an array's worth of bytes. */
void *call_allocate(const LabCall *call, size_t index);

#endif
