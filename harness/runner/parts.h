/* The table that judge_call_stubs generates for a lab; a null name ends it. */
#ifndef RUNNER_PARTS_H
#define RUNNER_PARTS_H

typedef struct {
    const char *name;
    void (*function)(void); /* null if the submission does not define it */
    /* Takes a pointer to each scalar, and each array's own address. */
    int (*call)(void *const *values);
} RunnerPart;

extern const RunnerPart runner_parts[];

#endif
