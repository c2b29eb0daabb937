/* What the model makes of small kernels, where the hardware's answer is known. */
#include <criterion/criterion.h>
#include <math.h>
#include <string.h>

#include "support/text.h"
#include "vgpu/exec/exec.h"
#include "vgpu/model/chains.h"
#include "vgpu/model/counters.h"
#include "vgpu/model/profile.h"

/* `body` has %t, the thread's index, %b, the block's, %out, a global array, and `tile`. */
static Grid *run(const char *body, uint32_t blocks) {
    char *text = alloc_format(
        ".entry k(.param .u64 out) { .reg .b32 %%t, %%b, %%s, %%v<8>; .reg .b64 %%out, %%at;"
        ".shared .align 16 .b8 tile[1024]; ld.param.u64 %%out, [out];"
        "mov.u32 %%t, %%tid.x; mov.u32 %%b, %%ctaid.x; mov.u32 %%s, tile; %s }",
        body);
    Error error;
    Module *module = ptx_parse(text, strlen(text), &(SourceMap){0}, &error);
    cr_assert(module, "%s", error.message);
    observers = (Observers){{&counter_observer}, 1};
    Grid *grid = alloc_zeroed(1, sizeof *grid);
    *grid = (Grid){.kernel = ptx_find_function(module, "k"),
                   .blocks = {blocks, 1, 1},
                   .threads = {WARP_SIZE, 1, 1},
                   .parameters = (uint8_t *)&memory_allocate(MEMORY_DEVICE, 1 << 20)->address};
    cr_assert_eq(exec_run_grid(grid), FAULT_NONE);
    return grid;
}

static void assert_near(double actual, double expected) {
    cr_assert(fabs(actual - expected) <= 0.02 * expected, "%g, not %g", actual, expected);
}

static double wavefronts_of(const char *body) {
    return counters_of(run(body, 1))->traffic.merged_wavefronts;
}

#define TWO_LOADS(first, second)                                                                   \
    "ld.shared.u32 %v0, [%s+" #first "]; ld.shared.u32 %v1, [%s+" #second "];"

Test(model, merges_a_threads_aligned_neighbours_in_shared_memory) {
    const char *own_vector = "mad.lo.u32 %s, %t, 16, %s;" TWO_LOADS(0, 4) TWO_LOADS(8, 12);
    assert_near(wavefronts_of(own_vector), 4);
}

Test(model, merges_nothing_that_is_misaligned_or_across_a_barrier) {
    assert_near(wavefronts_of("mad.lo.u32 %s, %t, 16, %s;" TWO_LOADS(4, 8)), 8);
    assert_near(
        wavefronts_of("mad.lo.u32 %s, %t, 16, %s;" TWO_LOADS(0, 8) "bar.sync 0;" TWO_LOADS(4, 12)),
        16);
}

static Queue queue_of(const char *body) {
    Grid *grid = run(body, 200);
    return contention_longest(&counters_of(grid)->contention, grid);
}

Test(model, queues_a_warps_integers_together_and_its_floats_apart) {
    assert_near(queue_of("red.global.add.u32 [%out], 1;").seconds, 200 * profile.integer_atomic);
    assert_near(queue_of("red.global.add.f32 [%out], 0f3F800000;").seconds,
                200 * WARP_SIZE * profile.float_atomic);
}

Test(model, queues_neighbouring_counters_by_the_sector) {
    assert_near(queue_of("mad.wide.u32 %at, %t, 4, %out; red.global.add.u32 [%at], 1;").turns,
                200 * 4);
}

Test(model, keeps_each_blocks_own_counter_out_of_the_others_queues) {
    const char *twice = "mad.wide.u32 %at, %b, 1024, %out;"
                        "red.global.add.u32 [%at], 1; red.global.add.u32 [%at], 1;";
    cr_assert_leq(queue_of(twice).turns, 2);
}

static double stored_by(const char *body) {
    return counters_of(run(body, 1))->allocations[0].stored;
}

Test(model, joins_stores_to_a_few_sectors_unless_a_load_comes_between) {
#define FIRST "mad.wide.u32 %at, %t, 8, %out; st.global.u32 [%at], 1;"
#define SECOND "st.global.u32 [%at+4], 1;"
    assert_near(stored_by(FIRST SECOND), 256);
    assert_near(stored_by(FIRST "ld.global.u32 %v0, [%at+4];" SECOND), 512);
    assert_near(stored_by("mad.wide.u32 %at, %t, 32, %out; st.global.u32 [%at], 1;" SECOND), 2048);
}

static double pace_of(const char *step) {
    Text body = {0};
    for (int i = 0; i < 500; i++)
        text_format(&body, "%s", step);
    return chains_pace(run(text_string(&body), 1));
}

Test(model, runs_independent_instructions_faster_than_a_chain) {
    assert_near(pace_of("add.u32 %v0, %t, 1;"), 1);
    assert_near(pace_of("add.u32 %t, %t, 1;"), profile.instruction_cycles);
}
