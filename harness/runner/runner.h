/* The runner on a real GPU: the small program linked with a submission, which places the arrays and
 * calls parts as the judge asks. It holds no expected output and gives no verdict. */
#ifndef RUNNER_RUNNER_H
#define RUNNER_RUNNER_H

#include <cuda_runtime_api.h>

#include "runner/parts.h"
#include "wire/call.h"

typedef struct {
    CallRequest request;
    CallResult result;
    const RunnerPart *part;
    void *values[LAB_MAX_ARGUMENTS]; /* what the part is given */
    void *before[LAB_MAX_ARGUMENTS]; /* each array as it starts, on the host */
    void *after[LAB_MAX_ARGUMENTS];  /* and as the part left it */
} RunnerCall;

/* ---- runner.c */

/* Reports a fault of the machine, and ends the process. */
_Noreturn void runner_fault(const char *what, const char *why);
void runner_check(cudaError_t status, const char *what);
/* Keeps the first failure. */
void runner_note_status(CallStatus *slot, cudaError_t status);

/* ---- arrays.c */

void *runner_allocate(size_t bytes);
void runner_receive_arrays(RunnerCall *call);
void runner_place_arrays(RunnerCall *call);
/* Undoes what the part did to the arrays that it both reads and writes. */
void runner_restore_arrays(const RunnerCall *call, CallStatus *status);
/* Takes the host arrays as they are now, before anything waits for the device. */
void runner_collect_host_arrays(RunnerCall *call);
void runner_collect_device_arrays(RunnerCall *call);
void runner_release_arrays(RunnerCall *call);

/* ---- gpu.c */

/* Places the arrays, calls the part and collects them. */
void runner_make_call(RunnerCall *call);

#endif
