/* A coroutine is a second stack and two saved contexts: its own and its caller's. The stack is
 * kept from one function to the next. ASan and TSan must be told of every switch, or they would
 * take it for corruption. */
#include "vgpu/device/coroutine.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <ucontext.h>

#include "support/alloc.h"

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
#endif
#ifdef __SANITIZE_THREAD__
#include <sanitizer/tsan_interface.h>
#endif

enum {
    STACK_BYTES = 8 << 20,
    GUARD_BYTES = 64 << 10, /* below the stack, so that an overflow faults */
};

typedef struct {
    ucontext_t context;
    const void *stack; /* its lowest address; only ASan needs these two */
    size_t stack_bytes;
    void *fiber; /* what TSan calls this side */
} Side;

struct Coroutine {
    Side own, caller;
    char *mapping;
    void (*function)(void *);
    void *argument;
    bool has_returned;
};

/* makecontext can pass on nothing wider than an int. */
static _Thread_local Coroutine *starting;

static void arrive_from(Side *other) {
#ifdef __SANITIZE_ADDRESS__
    __sanitizer_finish_switch_fiber(NULL, &other->stack, &other->stack_bytes);
#else
    (void)other;
#endif
}

/* This does what swapcontext does. ASan prints a warning if that function is used. */
static void switch_sides(Side *from, Side *to) {
    volatile bool is_back = false;
    getcontext(&from->context);
    if (is_back) {
        arrive_from(to);
        return;
    }
    is_back = true;
#ifdef __SANITIZE_ADDRESS__
    void *frames_to_keep = NULL;
    __sanitizer_start_switch_fiber(&frames_to_keep, to->stack, to->stack_bytes);
#endif
#ifdef __SANITIZE_THREAD__
    from->fiber = __tsan_get_current_fiber();
    if (!to->fiber)
        to->fiber = __tsan_create_fiber(0);
    __tsan_switch_to_fiber(to->fiber, 0);
#endif
    setcontext(&to->context);
}

static void run_functions(void) {
    Coroutine *coroutine = starting;
    arrive_from(&coroutine->caller);
    for (;;) {
        coroutine->function(coroutine->argument);
        coroutine->has_returned = true;
        coroutine_yield(coroutine);
    }
}

Coroutine *coroutine_create(void) {
    Coroutine *coroutine = alloc_zeroed(1, sizeof *coroutine);
    char *mapping = mmap(NULL, GUARD_BYTES + STACK_BYTES, PROT_READ | PROT_WRITE,
                         MAP_PRIVATE | MAP_ANONYMOUS | MAP_STACK, -1, 0);
    coroutine->mapping = alloc_required(mapping == MAP_FAILED ? NULL : mapping);
    mprotect(mapping, GUARD_BYTES, PROT_NONE);
    Side *own = &coroutine->own;
    own->stack = mapping + GUARD_BYTES;
    own->stack_bytes = STACK_BYTES;
    getcontext(&own->context);
    own->context.uc_stack = (stack_t){.ss_sp = mapping + GUARD_BYTES, .ss_size = STACK_BYTES};
    makecontext(&own->context, run_functions, 0);
    return coroutine;
}

void coroutine_free(Coroutine *coroutine) {
    if (coroutine)
        munmap(coroutine->mapping, GUARD_BYTES + STACK_BYTES);
    free(coroutine);
}

bool coroutine_start(Coroutine *coroutine, void (*function)(void *), void *argument) {
    coroutine->function = function;
    coroutine->argument = argument;
    coroutine->has_returned = false;
    starting = coroutine;
    return coroutine_resume(coroutine);
}

bool coroutine_resume(Coroutine *coroutine) {
    switch_sides(&coroutine->caller, &coroutine->own);
    return coroutine->has_returned;
}

void coroutine_yield(Coroutine *coroutine) {
    switch_sides(&coroutine->own, &coroutine->caller);
}
