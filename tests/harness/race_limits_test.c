/* The race checker's memory, and the limits past which it says that it could not judge. To reach
 * them quickly, a test starts the checker's counts close to them. */
#include <criterion/criterion.h>
#include <fcntl.h>
#include <setjmp.h>
#include <string.h>

#include "support/text.h"
#include "vgpu/checkers/races/checker.h"

enum {
    BLOCK_THREADS = 256,
    NO_VERDICT = 3,
};

/* Each thread releases at a flag of its own, so every flag keeps a clock. */
static const char OWN_FLAGS[] = "membar.gl; st.volatile.global.u32 [%own], 1;";
/* Each thread releases, and acquires from all the threads before it. */
static const char TICKETS[] = "st.global.u32 [%own+4], 1; membar.gl;"
                              "atom.global.add.u32 %v, [%out], 1; st.global.u32 [%own+4], %v;";

static Report report;
static jmp_buf stopped;
static int stop_status;

static void stop(Report *stopping, int status) {
    (void)stopping;
    stop_status = status;
    longjmp(stopped, 1);
}

static Races *new_checker(void) {
    report = (Report){.channel = open("/dev/null", O_WRONLY | O_CLOEXEC), .stop = stop};
    return (Races *)race_checker_create(&report);
}

/* Returns the status that the checker stops the program with, or 0 if it does not. */
static int run(Races *races, const char *body, uint32_t blocks) {
    char *text =
        alloc_format(".entry k(.param .u64 out) { .reg .b32 %%t, %%b, %%v; .reg .b64 %%out, %%own;"
                     "ld.param.u64 %%out, [out]; mov.u32 %%t, %%tid.x; mov.u32 %%b, %%ctaid.x;"
                     "mad.lo.u32 %%t, %%b, %d, %%t; mad.wide.u32 %%own, %%t, 4, %%out; %s }",
                     BLOCK_THREADS, body);
    Error error;
    Module *module = ptx_parse(text, strlen(text), &report.source_map, &error);
    cr_assert(module, "%s", error.message);
    Executor *executor = exec_create();
    exec_listen(executor, &races->checker.observer);
    Allocation *out = memory_allocate(&executor->memory, MEMORY_DEVICE, 1 << 20);
    Grid grid = {.kernel = ptx_find_function(module, "k"),
                 .blocks = {blocks, 1, 1},
                 .threads = {BLOCK_THREADS, 1, 1},
                 .parameters = (uint8_t *)&out->address};
    if (setjmp(stopped) != 0)
        return stop_status;
    ANNOUNCE(executor, task_begins, &(Task){.stream = 1, .position = 1});
    cr_assert_eq(exec_run_grid(executor, &grid), FAULT_NONE);
    return 0;
}

static void assert_not_judged(int status, const char *phrase) {
    cr_assert_eq(status, NO_VERDICT);
    cr_assert_eq(report.count, 1);
    const Finding *finding = &report.entries[0].finding;
    cr_assert_eq(finding->kind, FINDING_UNSUPPORTED);
    cr_assert(strstr(finding->message, phrase), "%s", finding->message);
}

static size_t clock_bytes(const char *body, uint32_t blocks) {
    Races *races = new_checker();
    cr_assert_eq(run(races, body, blocks), 0);
    cr_assert_eq(report.count, 0, "%s", report.entries[0].finding.message);
    return races->hb.heap.bytes;
}

Test(race_limits, clocks_grow_with_the_threads_and_not_with_their_square) {
    size_t few = clock_bytes(TICKETS, 16);
    cr_assert(few > 0);
    cr_assert_leq(clock_bytes(TICKETS, 160), 12 * few);
}

Test(race_limits, a_run_is_judged_up_to_a_gibibyte_of_clocks_and_no_further) {
    const size_t gibibyte = (size_t)1 << 30;
    size_t needed = clock_bytes(OWN_FLAGS, 8);
    Races *races = new_checker();
    races->hb.heap.bytes = gibibyte - 2 * needed;
    cr_assert_eq(run(races, OWN_FLAGS, 8), 0);

    races = new_checker();
    races->hb.heap.bytes = gibibyte - needed / 2;
    assert_not_judged(run(races, OWN_FLAGS, 8), "over 1 GiB");
}

Test(race_limits, a_run_is_not_judged_once_its_epochs_would_wrap_round) {
    Races *races = new_checker();
    races->hb.tick = UINT32_MAX - 16;
    assert_not_judged(run(races, OWN_FLAGS, 8), "2^32 synchronisations");
}
