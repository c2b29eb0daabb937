/* A program may wait for a stream's host function with a flag, a condition variable, a semaphore or
 * a pipe, and never call CUDA at all. Work is deferred until the program waits for it, so such a
 * wait has to be recognised. It is recognised by what the program does, and never by how long that
 * takes, so that a verdict is the same on a busy machine. There are two questions.
 *
 * When does the function run? A thread of ours, the stream thread, runs it once the program
 * - pauses: it sleeps, yields, makes a timed wait, or makes ACCESSES_IN_PAUSE accesses with no
 *   request. The paused thread goes on once the function has ended, or is itself waiting; or
 * - is stuck: all its threads are blocked. That state lasts, so it can be noticed at any time.
 *
 * When is the host ordered after it? Once the program has *heard* from it: it reads what the
 * function wrote, takes a semaphore, or is woken. A sleep alone orders nothing, unless the function
 * wrote nothing that the hooks could see. */
#include <dirent.h>
#include <fcntl.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include "vgpu/cudart/cudart.h"

enum {
    ACCESSES_IN_PAUSE = 1 << 18,
    WRITES_KEPT = 16,
};

/* No verdict depends on this. It only sets how soon a stuck program is noticed. */
static const struct timespec BETWEEN_LOOKS = {.tv_nsec = 200000};

static struct {
    _Atomic(pid_t) stream_thread;
    atomic_bool has_stream_thread; /* change it only under the link's lock */
    atomic_bool is_queued, is_asked_for;
    atomic_bool is_running, has_paused; /* the function itself */
    atomic_bool is_heard;

    /* What functions have written since the host was last ordered after them all. */
    Region writes[WRITES_KEPT];
    atomic_size_t write_count;
} functions;

/* While the thread is in a host function, an address just above that function's stack; or 0. */
static _Thread_local uint64_t own_stack_top;
static _Thread_local uint64_t own_writes;
static _Thread_local uint64_t latest_read; /* its address; 0 once it has been looked at */

/* ---- Whether threads are blocked. */

/* Reads which system call the thread is in. Writing output and reading the device's reply do not
 * count, since they finish with no help from a host function. If Linux will not say, the thread
 * counts as blocked, which can only hide a race. */
static bool is_blocked(pid_t thread) {
    char text[64];
    SET_FIELD(text, "/proc/self/task/%d/syscall", thread);
    int file = open(text, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return true;
    ssize_t length = read(file, text, sizeof text - 1);
    close(file);
    if (length <= 0)
        return true;
    text[length] = '\0';
    char *arguments = NULL;
    long call = strtol(text, &arguments, 10);
    if (arguments == text || call < 0 || call == SYS_write || call == SYS_writev)
        return false;
    return call != SYS_read || strtol(arguments, NULL, 16) != device_link.socket;
}

static bool program_is_stuck(void) {
    DIR *threads = opendir("/proc/self/task");
    if (!threads)
        return true;
    bool is_stuck = true;
    for (const struct dirent *entry; is_stuck && (entry = readdir(threads));) {
        pid_t thread = (pid_t)strtol(entry->d_name, NULL, 10);
        is_stuck = thread == 0 || thread == functions.stream_thread || is_blocked(thread);
    }
    closedir(threads);
    return is_stuck;
}

/* ---- The stream thread. */

/* False once nothing is left for it to do. */
static bool run_if_awaited(void) {
    link_lock();
    uint64_t requests = device_link.requests;
    link_unlock();
    bool is_stuck = !functions.is_asked_for && program_is_stuck();

    link_lock();
    is_stuck &= device_link.requests == requests;
    if (!device_link.reply.has_host_functions) {
        functions.is_queued = false;
    } else if (is_stuck || functions.is_asked_for) {
        link_ask(&(Request){REQUEST_RUN_HOST_FUNCTIONS}, NULL, NULL, 0);
        if (is_stuck)
            functions.is_heard = true;
        functions.is_queued = false;
    }
    bool goes_on = functions.is_queued;
    if (!goes_on)
        functions.has_stream_thread = functions.is_asked_for = false;
    link_unlock();
    return goes_on;
}

static void *run_stream_thread(void *unused) {
    functions.stream_thread = (pid_t)syscall(SYS_gettid);
    while (run_if_awaited())
        nanosleep(&BETWEEN_LOOKS, NULL);
    return unused;
}

void host_functions_watch(void) {
    link_lock();
    if (!functions.has_stream_thread)
        functions.has_stream_thread = helper_thread_start(run_stream_thread);
    functions.is_queued = functions.has_stream_thread;
    link_unlock();
}

void host_functions_call(const Order *order) {
    void *data = pointer_at(order->address);
    own_stack_top = NUMBER(__builtin_frame_address(0));
    own_writes = 0;
    functions.is_running = true;
    if (order->is_callback)
        ((cudaStreamCallback_t)order->function)(pointer_at(order->stream),
                                                (cudaError_t)order->status, data);
    else
        ((cudaHostFn_t)order->function)(data);
    functions.is_running = functions.has_paused = false;
    own_stack_top = 0;
    if (own_writes == 0 && functions.is_asked_for)
        functions.is_heard = true;
}

/* A hook is called before its read, and a function may write in between. So a read is looked at
 * when its thread next comes here. */
static void look_at_latest_read(void) {
    for (size_t i = 0, count = functions.write_count; i < count; i++)
        if (latest_read >= functions.writes[i].low && latest_read < functions.writes[i].high)
            functions.is_heard = true;
    latest_read = 0;
}

/* A function that waits for the program must not be waited for. */
static bool function_waits(void) {
    return functions.is_running && (functions.has_paused || is_blocked(functions.stream_thread));
}

static void pause_for_functions(void) {
    if (own_stack_top) {
        functions.has_paused = true;
        return;
    }
    look_at_latest_read();
    while (functions.is_queued && !function_waits()) {
        functions.is_asked_for = true;
        nanosleep(&BETWEEN_LOOKS, NULL);
    }
    functions.is_asked_for = functions.is_asked_for && functions.is_queued;
}

/* ---- Hearing from a function. */

/* Adds a host function's write to the list, unless it is to the function's own stack. If the list
 * is full, its last range grows, which can only hide a race. */
static void note_write(Region write) {
    if (write.low >= NUMBER(__builtin_frame_address(0)) && write.low < own_stack_top)
        return;
    own_writes++;
    size_t count = functions.write_count;
    Region *kept = functions.writes;
    while (kept < functions.writes + count && (write.low > kept->high || write.high < kept->low))
        kept++;
    if (kept == functions.writes + WRITES_KEPT) {
        kept--;
    } else if (kept == functions.writes + count) {
        *kept = write;
        functions.write_count = count + 1;
    }
    *kept = (Region){MIN_OF(kept->low, write.low), MAX_OF(kept->high, write.high)};
}

static void count_access(void) {
    static _Thread_local uint64_t accesses, requests_before;
    if (requests_before != device_link.requests)
        accesses = 0;
    requests_before = device_link.requests;
    if (++accesses % ACCESSES_IN_PAUSE == 0)
        pause_for_functions();
}

void host_functions_note_access(uint64_t address, size_t size, bool is_write) {
    look_at_latest_read();
    count_access();
    if (own_stack_top && is_write)
        note_write((Region){address, address + size});
    else if (!own_stack_top && !is_write)
        latest_read = address;
}

bool host_functions_are_heard(void) {
    look_at_latest_read();
    return !own_stack_top && functions.is_heard;
}

void host_functions_tell(Request *request) {
    if (!device_link.reply.has_host_functions) {
        functions.write_count = 0;
        functions.is_heard = false;
    }
    if (request->operation == REQUEST_DONE || !host_functions_are_heard())
        return;
    request->has_heard_host_function = true;
    functions.is_heard = false;
    functions.write_count = 0;
}

/* ---- The program's waits, brought here by the linker's --wrap. */

/* Takes and gives the status of a wait, which is 0 if it was woken. */
static int hear_if_woken(int status) {
    if (status == 0 && !own_stack_top && device_link.reply.has_host_functions)
        functions.is_heard = true;
    return status;
}

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are pieces of declarations. */
#define PAUSE(Result, name, call, ...)                                                             \
    EXPORT_AS("__wrap_" #name, Result, wrap_##name, __VA_ARGS__) {                                 \
        pause_for_functions();                                                                     \
        return call;                                                                               \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

typedef const struct timespec *Time;

PAUSE(unsigned, sleep, sleep(seconds), unsigned seconds)
PAUSE(int, usleep, usleep(microseconds), useconds_t microseconds)
PAUSE(int, nanosleep, nanosleep(time, left), Time time, struct timespec *left)
PAUSE(int, sched_yield, sched_yield(), void)
PAUSE(int, sem_trywait, hear_if_woken(sem_trywait(semaphore)), sem_t *semaphore)
PAUSE(int, sem_timedwait, hear_if_woken(sem_timedwait(semaphore, end)), sem_t *semaphore, Time end)
PAUSE(int, pthread_cond_timedwait, hear_if_woken(pthread_cond_timedwait(condition, mutex, end)),
      pthread_cond_t *condition, pthread_mutex_t *mutex, Time end)
PAUSE(int, pthread_cond_clockwait,
      hear_if_woken(pthread_cond_clockwait(condition, mutex, clock, end)),
      pthread_cond_t *condition, pthread_mutex_t *mutex, clockid_t clock, Time end)

EXPORT_AS("__wrap_sem_wait", int, wrap_sem_wait, sem_t *semaphore) {
    return hear_if_woken(sem_wait(semaphore));
}
