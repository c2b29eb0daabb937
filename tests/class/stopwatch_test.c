/* The machine's load must not count against a submission. */
#include <poll.h>
#include <sched.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "judge/stopwatch.h"
#include "testing.h"

/* All on one core, and for at most a minute. */
static pid_t start_child(int core, int niceness, bool computes) {
    pid_t pid = fork();
    if (pid != 0) {
        cr_assert(pid > 0);
        return pid;
    }
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET((size_t)core, &one);
    sched_setaffinity(0, sizeof one, &one);
    setpriority(PRIO_PROCESS, 0, niceness);
    alarm(60);
    for (;;)
        if (!computes)
            pause();
}

static double stop_child(pid_t pid) {
    struct rusage used;
    kill(pid, SIGKILL);
    wait4(pid, NULL, 0, &used);
    return (double)(used.ru_utime.tv_sec + used.ru_stime.tv_sec) +
           (double)(used.ru_utime.tv_usec + used.ru_stime.tv_usec) * 1e-6;
}

Test(stopwatch, counts_computing_and_sleep_but_not_waiting_for_a_core) {
    int core = sched_getcpu();
    pid_t hog = start_child(core, 0, true), starved = start_child(core, 19, true),
          sleeper = start_child(core, 0, false);
    Stopwatch watches[] = {stopwatch_start(hog), stopwatch_start(starved),
                           stopwatch_start(sleeper)};
    for (int look = 0; look < 400 && (watches[2].asleep < 0.6 || watches[0].computing == 0);
         look++) {
        poll(NULL, 0, STOPWATCH_LOOK_MS);
        for (size_t i = 0; i < COUNT_OF(watches); i++)
            stopwatch_look(&watches[i]);
    }
    stop_child(hog);
    stop_child(sleeper);
    cr_expect(stopwatch_total(&watches[1]) <= stop_child(starved) + 0.02);
    cr_expect(watches[0].computing > 0 && watches[0].asleep == 0);
    cr_expect(watches[2].asleep >= 0.6);
}
