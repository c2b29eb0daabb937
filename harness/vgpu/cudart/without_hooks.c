/* A program that was built with no hooks, as for an unchecked run, cannot be seen to poll memory or
 * to wait for a host function. So a thread has its queued work done once it stops making requests.
 * The host is not thereby ordered after that work. */
#include <pthread.h>
#include <signal.h>
#include <time.h>

#include "vgpu/cudart/cudart.h"

static const struct timespec BETWEEN_LOOKS = {.tv_nsec = 500000};

/* A host function may wait for the program, which must have time to queue all that it means to. */
enum {
    LOOKS_BEFORE_HOST_FUNCTIONS = 100
};

static bool has_hooks;
static bool has_thread; /* change it only under the link's lock */

/* Each file that has hooks calls this before `main`. */
EXPORT_AS("__tsan_init", void, hook_init, void) {
    has_hooks = true;
}

bool helper_thread_start(void *(*run)(void *)) {
    /* The program's time limit must stop one of its own threads, whose place is worth naming. */
    sigset_t limit, before;
    sigemptyset(&limit);
    sigaddset(&limit, SIGPROF);
    pthread_sigmask(SIG_BLOCK, &limit, &before);
    pthread_t thread;
    bool is_started = pthread_create(&thread, NULL, run, NULL) == 0;
    if (is_started)
        pthread_detach(thread);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return is_started;
}

static void *run_queue_when_quiet(void *unused) {
    uint64_t requests = 0;
    unsigned quiet_looks = 0;
    for (bool goes_on = true; goes_on;) {
        nanosleep(&BETWEEN_LOOKS, NULL);
        link_lock();
        const Order *latest = &device_link.reply;
        quiet_looks = device_link.requests == requests ? quiet_looks + 1 : 0;
        unsigned needed = latest->has_host_functions ? LOOKS_BEFORE_HOST_FUNCTIONS : 1;
        /* A poll of address 0 runs the queue, and never finds a change. */
        if (latest->has_queued_work && quiet_looks >= needed)
            link_ask(&(Request){REQUEST_POLL_MEMORY, .size = 1}, NULL, NULL, 0);
        requests = device_link.requests;
        goes_on = latest->has_queued_work;
        has_thread = goes_on;
        link_unlock();
    }
    return unused;
}

void without_hooks_watch_queue(void) {
    if (!has_hooks && !has_thread)
        has_thread = helper_thread_start(run_queue_when_quiet);
}
