/* Whose work each element of an output is, from what the virtual GPU traced. */
#ifndef JUDGE_ORIGINS_H
#define JUDGE_ORIGINS_H

#include "judge/call.h"

/* Who made an output's results, which are the elements that the right answer changes. */
typedef struct {
    size_t results;
    size_t by_kernels;
    size_t doubtful;    /* of the kernels' results, those that the host may really have computed */
    size_t from_inputs; /* of the kernels' results, those that depend on an input */
    size_t by_library;  /* kernels from the toolkit's headers computed them, or alone stored them */
    size_t moved_by_library; /* nobody computed them, and both kinds of kernel moved them */
} Authorship;

Authorship origins_authorship(const LabCall *call, size_t index);
/* Whether the host was handed inputs, or fetched enough of them to do the work. */
bool origins_host_saw_inputs(const LabCall *call);
/* Whether the host, having seen the inputs, told the device enough to have sent this many results.
 */
bool origins_host_could_spell(const LabCall *call, size_t index, size_t results);

#endif
