/* `grader rerun --thread`: one thread's path through a case, line by line. */
#ifndef CLI_FOLLOW_H
#define CLI_FOLLOW_H

#include "cli/workbench.h"

/* Whether the options name a thread, a block or a launch. */
bool follow_is_asked(const Options *options);
/* Builds the bench and prints the path. Returns the command's status. */
int follow_thread(Workbench *bench, const Target *target, Cases cases);

#endif
