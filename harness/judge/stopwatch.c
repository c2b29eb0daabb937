#include "judge/stopwatch.h"

#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "support/alloc.h"
#include "support/clock.h"
#include "support/text.h"

typedef struct {
    char state; /* 0 if it cannot be read */
    double cpu_seconds;
} Status;

/* "pid (name) state", ten other fields, then the user's and the system's ticks: see proc(5). */
static Status read_status(const char *path) {
    char line[1024] = "";
    FILE *file = fopen(path, "re");
    if (file) {
        line[fread(line, 1, sizeof line - 1, file)] = '\0';
        fclose(file);
    }
    char *next = strrchr(line, ')');
    if (!next || strlen(next) < strlen(") S "))
        return (Status){0};
    Status status = {next[2]};
    next += strlen(") S");
    for (int field = 0; field < 12; field++) {
        double value = strtod(next, &next);
        if (field >= 10)
            status.cpu_seconds += value / (double)sysconf(_SC_CLK_TCK);
    }
    return status;
}

static Status process_status(pid_t pid) {
    char path[64];
    SET_FIELD(path, "/proc/%d/stat", pid);
    return read_status(path);
}

static bool wants_to_run(pid_t pid) {
    char pattern[64];
    SET_FIELD(pattern, "/proc/%d/task/*/stat", pid);
    glob_t threads = {0};
    glob(pattern, GLOB_NOSORT, NULL, &threads);
    bool wants = false;
    for (size_t i = 0; i < threads.gl_pathc && !wants; i++) {
        char state = read_status(threads.gl_pathv[i]).state;
        wants = state == 'R' || state == 'D';
    }
    globfree(&threads);
    return wants;
}

Stopwatch stopwatch_start(pid_t pid) {
    return (Stopwatch){pid, clock_seconds(), process_status(pid).cpu_seconds};
}

void stopwatch_look(Stopwatch *watch) {
    const double interval = STOPWATCH_LOOK_MS / 1000.0;
    double now = clock_seconds();
    if (now - watch->last_look < interval)
        return;
    /* A longer gap means that the caller was held up, and says nothing of the process. */
    double elapsed = MIN_OF(now - watch->last_look, 2 * interval);
    watch->last_look = now;
    Status status = process_status(watch->pid);
    if (!status.state)
        watch->unseen += elapsed;
    else if (!wants_to_run(watch->pid))
        watch->asleep += elapsed;
    if (status.state)
        watch->computing = status.cpu_seconds - watch->cpu_before;
}

double stopwatch_total(const Stopwatch *watch) {
    return watch->computing + watch->asleep + watch->unseen;
}
