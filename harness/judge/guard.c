#include "judge/guard.h"

#include <execinfo.h>
#include <fcntl.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

#include "judge/judge.h"

enum {
    MOST_FRAMES = 32,
    HANDLER_STACK_BYTES = 1 << 16,
};

static const struct {
    int number;
    const char *cause;
} crashes[] = {
    {SIGSEGV, "it crashed on a bad address, such as one past an array's end, or ran out of stack"},
    {SIGBUS, "it crashed on a bad address"},
    {SIGFPE, "it crashed on a division by zero"},
    {SIGILL, "it crashed on code with undefined behaviour"},
    {SIGABRT, "it was aborted"},
};

static JudgeLocator locator;

/* Of the step that is running; the judge has one thread. */
static struct {
    jmp_buf escape;
    Error why;
    volatile sig_atomic_t signal;
    void *code[MOST_FRAMES + 1];
    size_t depth;
} running;

void judge_locate_with(JudgeLocator locate) {
    locator = locate;
    backtrace(running.code, 1); /* its first use loads a library, which a handler must not do */
}

/* A return address lies just past its call, so 1 is taken off to get the call's own line. The
 * exception is the frame after the signal `trampoline`: its address is that of the crash itself. */
static void note_stack(const void *trampoline) {
    void *frames[MOST_FRAMES];
    running.depth = (size_t)backtrace(frames, MOST_FRAMES);
    for (size_t i = 0; i < running.depth; i++) {
        bool was_interrupted = i > 0 && frames[i - 1] == trampoline;
        running.code[i] = (char *)frames[i] - (was_interrupted ? 0 : 1);
    }
}

_Noreturn void guard_escape(const char *why, CheckStep culprit) {
    SET_FIELD(running.why.message, "%s", why);
    note_stack(NULL);
    running.code[running.depth++] = (void *)(uintptr_t)culprit;
    longjmp(running.escape, 1);
}

static void on_crash(int number) {
    note_stack(__builtin_return_address(0));
    running.signal = number;
    longjmp(running.escape, 1);
}

static bool run_step(CheckStep step, LabCall *call, const size_t *size) {
    if (setjmp(running.escape) != 0)
        return false;
    step(call, size);
    return true;
}

/* A reference that came from another program may print, and the grader's stdout may be JSON. */
static bool run_step_with_stdout_on_stderr(CheckStep step, LabCall *call, const size_t *size) {
    fflush(stdout);
    int kept = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0);
    if (kept < 0)
        return run_step(step, call, size);
    dup2(STDERR_FILENO, STDOUT_FILENO);
    bool ok = run_step(step, call, size);
    fflush(stdout);
    dup2(kept, STDOUT_FILENO);
    close(kept);
    return ok;
}

bool guard_run(CheckStep step, LabCall *call, const size_t *size, GuardFailure *failure) {
    static char handler_stack[HANDLER_STACK_BYTES];
    stack_t stack = {.ss_sp = handler_stack, .ss_size = sizeof handler_stack}, old_stack;
    struct sigaction action = {.sa_handler = on_crash, .sa_flags = SA_ONSTACK | SA_NODEFER};
    struct sigaction old_actions[COUNT_OF(crashes)];
    sigaltstack(&stack, &old_stack);
    for (size_t i = 0; i < COUNT_OF(crashes); i++)
        sigaction(crashes[i].number, &action, &old_actions[i]);
    running.signal = 0;
    bool ok = run_step_with_stdout_on_stderr(step, call, size);
    for (size_t i = 0; i < COUNT_OF(crashes); i++) {
        sigaction(crashes[i].number, &old_actions[i], NULL);
        if (crashes[i].number == running.signal)
            SET_FIELD(running.why.message, "%s", crashes[i].cause);
    }
    sigaltstack(&old_stack, NULL);
    if (ok)
        return true;
    *failure = (GuardFailure){.why = running.why};
    if (locator)
        locator(running.code, running.depth, &failure->place);
    return false;
}
