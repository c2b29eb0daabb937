/* The temporary folder of one run of the grader. It goes away however the grader ends. */
#ifndef SYSTEM_SCRATCH_H
#define SYSTEM_SCRATCH_H

#include <sys/types.h>

#include "system/files.h"

typedef struct {
    Path folder;
    pid_t janitor; /* removes the folder once every copy of `lifeline` is closed */
    int lifeline;
} Scratch;

bool scratch_open(Scratch *scratch, Error *error);
/* Does nothing to a zeroed Scratch. */
void scratch_close(Scratch *scratch);

#endif
