/* The time that a process has itself spent, computing or asleep. Time in which it only waits for a
 * core or a disk does not count, so the machine's load cannot use up a limit. */
#ifndef JUDGE_STOPWATCH_H
#define JUDGE_STOPWATCH_H

#include <sys/types.h>

enum {
    STOPWATCH_LOOK_MS = 100
};

typedef struct {
    pid_t pid;
    double last_look, cpu_before;
    double computing, asleep;
    double unseen; /* while /proc did not show the process */
} Stopwatch;

/* With no `pid` it is a plain clock. */
Stopwatch stopwatch_start(pid_t pid);
/* Call it about every STOPWATCH_LOOK_MS, while the process is not waiting for the caller. */
void stopwatch_look(Stopwatch *watch);
double stopwatch_total(const Stopwatch *watch);

#endif
