#include "system/jobs.h"

#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "system/files.h"
#include "system/process.h"

typedef struct {
    pid_t pid;
    size_t index;
} Worker;

/* `workers` and `pipes` run in step. */
typedef struct {
    Worker *workers;
    struct pollfd *pipes;
    size_t running;
    json_t *results;
    JobWatcher watcher;
    void *watcher_context;
    bool stopped;
} Pool;

static void deliver(Pool *pool, size_t index, json_t *result) {
    json_array_set_new(pool->results, index, result);
    if (pool->watcher && !pool->watcher(pool->watcher_context, index, result))
        pool->stopped = true;
}

static void start(Pool *pool, Job job, const void *context, size_t index) {
    int ends[2];
    Error error;
    pid_t parent = getpid();
    pid_t pid = process_fork_with_pipe(ends, &error);
    if (pid < 0) {
        deliver(pool, index, json_string(error.message));
        return;
    }
    if (pid == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        if (getppid() != parent)
            _exit(EXIT_FAILURE);
        char *result = json_dumps(job(context, index), JSON_COMPACT);
        _exit(result && dprintf(ends[1], "%s", result) > 0 ? EXIT_SUCCESS : EXIT_FAILURE);
    }
    close(ends[1]);
    pool->workers[pool->running] = (Worker){pid, index};
    pool->pipes[pool->running++] = (struct pollfd){.fd = ends[0], .events = POLLIN};
}

/* A worker writes only as its last act, so reading to the end does not hold up the others. */
static void finish(Pool *pool, size_t slot) {
    Text reply = {0};
    file_drain(pool->pipes[slot].fd, SIZE_MAX, &reply);
    close(pool->pipes[slot].fd);
    int status = process_wait(pool->workers[slot].pid);
    json_t *result = status == 0 ? json_loads(text_string(&reply), 0, NULL) : NULL;
    if (!result)
        result = json_sprintf("a process of the grader ended early, with status %d", status);
    deliver(pool, pool->workers[slot].index, result);
    text_free(&reply);
    pool->running--;
    pool->workers[slot] = pool->workers[pool->running];
    pool->pipes[slot] = pool->pipes[pool->running];
}

/* It goes from the last slot to the first, since finish moves the last worker into the gap. */
static void await_results(Pool *pool) {
    if (poll(pool->pipes, pool->running, -1) <= 0)
        return;
    for (size_t slot = pool->running; slot-- > 0;)
        if (pool->pipes[slot].revents)
            finish(pool, slot);
}

static json_t *run(Pool pool, Job job, const void *context, size_t count, size_t limit) {
    pool.workers = alloc_zeroed(limit, sizeof(Worker));
    pool.pipes = alloc_zeroed(limit, sizeof(struct pollfd));
    pool.results = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append_new(pool.results, json_null());
    for (size_t next = 0;;) {
        bool has_more = next < count && !pool.stopped;
        if (has_more && pool.running < limit)
            start(&pool, job, context, next++);
        else if (pool.running > 0)
            await_results(&pool);
        else
            break;
    }
    free(pool.workers);
    free(pool.pipes);
    return pool.results;
}

json_t *jobs_run(Job job, const void *context, size_t count, size_t limit) {
    return run((Pool){0}, job, context, count, limit);
}

json_t *jobs_run_watched(Job job, JobWatcher watcher, void *context, size_t count, size_t limit) {
    return run((Pool){.watcher = watcher, .watcher_context = context}, job, context, count, limit);
}
