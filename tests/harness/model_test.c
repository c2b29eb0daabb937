/* What the model makes of small kernels, where the hardware's answer is known. */
#include <criterion/criterion.h>
#include <math.h>
#include <string.h>

#include "support/text.h"
#include "vgpu/exec/exec.h"
#include "vgpu/model/caches.h"
#include "vgpu/model/chains.h"
#include "vgpu/model/counters.h"
#include "vgpu/model/issue.h"
#include "vgpu/model/kernel_time.h"
#include "vgpu/model/local_arrays.h"
#include "vgpu/model/profile.h"

/* `body` has %t, the thread's index, %b, the block's, %out, a global array, `tile`, and `own`,
 * a thread's array. */
static Grid *run(const char *body, uint32_t blocks) {
    char *text = alloc_format(
        ".entry k(.param .u64 out) { .reg .b32 %%t, %%b, %%s, %%v<8>; .reg .b64 %%out, %%at;"
        ".local .align 4 .b8 own[1024]; .reg .pred %%p;"
        ".shared .align 16 .b8 tile[1024]; ld.param.u64 %%out, [out];"
        "mov.u32 %%t, %%tid.x; mov.u32 %%b, %%ctaid.x; mov.u32 %%s, tile; %s }",
        body);
    Error error;
    Module *module = ptx_parse(text, strlen(text), &(SourceMap){0}, &error);
    cr_assert(module, "%s", error.message);
    static const Cached nothing;
    Executor *executor = exec_create();
    exec_listen(executor, counter_create(&nothing));
    Grid *grid = alloc_zeroed(1, sizeof *grid);
    *grid =
        (Grid){.kernel = ptx_find_function(module, "k"),
               .blocks = {blocks, 1, 1},
               .threads = {WARP_SIZE, 1, 1},
               .parameters =
                   (uint8_t *)&memory_allocate(&executor->memory, MEMORY_DEVICE, 1 << 20)->address};
    grid->kernel->machine_frame_bytes = 1024;
    cr_assert_eq(exec_run_grid(executor, grid), FAULT_NONE);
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

Test(model, merges_nothing_once_its_alignment_has_varied) {
    const char *sliding = "mad.lo.u32 %s, %t, 16, %s; mov.u32 %v2, 0; again:" TWO_LOADS(
        0, 4) "add.u32 %s, %s, 4; add.u32 %v2, %v2, 1; setp.lt.u32 %p, %v2, 5; @%p bra again;";
    assert_near(wavefronts_of(sliding), 4 + 4 * 8);
}

static double l1_passes_at_stride(int words) {
    const char *body =
        alloc_format("mad.wide.u32 %%at, %%t, %d, %%out; ld.global.u32 %%v0, [%%at];", 4 * words);
    return counters_of(run(body, 1))->traffic.global_wavefronts;
}

Test(model, passes_through_l1_for_each_four_lines_or_each_word_of_a_bank) {
    assert_near(l1_passes_at_stride(9), 3);
    assert_near(l1_passes_at_stride(33), 8);
    assert_near(l1_passes_at_stride(32), 32);
}

#define GATHER(offset)                                                                             \
    "ld.global.u32 %v0, [%out+" #offset "]; mad.wide.u32 %at, %v0, 0, %out;"                       \
    "ld.global.u32 %v1, [%at+" #offset "00];"

static double waits_of(const char *body) {
    return counters_of(run(body, 1))->longest_block.waits;
}

Test(model, lets_gathers_in_a_row_share_their_waits_unless_a_store_parts_them) {
    double one = waits_of(GATHER(32));
    assert_near(waits_of(GATHER(32) GATHER(64) GATHER(96)), one);
    cr_assert_gt(waits_of(GATHER(32) "st.global.u32 [%out], 0;" GATHER(64)), 1.5 * one);
}

static LocalLoad local_load_of(const char *index, uint32_t blocks) {
    Grid *grid = run(alloc_format("mov.u64 %%at, own; st.local.u32 [%%at+1020], 1; %s"
                                  "st.local.u32 [%%at], 1; ld.local.u32 %%v0, [%%at];",
                                  index),
                     blocks);
    return local_arrays_load(&counters_of(grid)->local_arrays, grid);
}

Test(model, sends_a_local_arrays_stores_to_l2_by_the_sector) {
    assert_near(local_load_of("", 1).l2_stored, 128 + 128);
    assert_near(local_load_of("mad.wide.u32 %at, %t, 4, %at;", 1).l2_stored, 128 + 1024);
}

Test(model, keeps_local_arrays_in_the_caches_until_too_many_are_in_use) {
    LocalLoad few = local_load_of("", DEVICE_SMS), many = local_load_of("", 32 * DEVICE_SMS);
    cr_assert(few.l2_loaded == 0 && few.dram == 0);
    assert_near(many.dram, 3 * 128 * 32 * DEVICE_SMS);
}

/* An empty kernel's grid, for a test to fill in its counts. */
static Grid *grid_of(uint32_t blocks, uint32_t threads) {
    Grid *grid = run("", 1);
    grid->blocks.x = blocks;
    grid->threads.x = threads;
    return grid;
}

Test(model, counts_the_lines_of_a_warp_that_comes_back_to_its_sectors) {
    const char *twice = "mad.wide.u32 %at, %t, 64, %out; ld.global.u32 %v0, [%at];"
                        "st.global.u32 [%at+4], 1; ld.global.u32 %v1, [%at+32];";
    AllocationTraffic own = counters_of(run(twice, 1))->allocations[0];
    cr_assert(own.loaded_again == 0 && own.stored_again == 32 && own.lines_again == 32 * 16);
}

static double revisit_misses_of(double lines, uint32_t blocks) {
    Grid *grid = grid_of(blocks, 256);
    AllocationTraffic own = {.size = 1e9, .loaded_again = 1, .lines_again = lines};
    counters_of(grid)->allocations[0] = counters_of(grid)->allocations[1] = own;
    return model_revisit_misses(grid);
}

Test(model, loses_what_warps_come_back_to_once_their_lines_overfill_l2) {
    cr_assert_eq(revisit_misses_of(32, 10000), 1);
    cr_assert_eq(revisit_misses_of(8, 10000), 0);
    cr_assert_eq(revisit_misses_of(32, DEVICE_SMS), 0);
}

Test(model, lets_the_blocks_of_an_sm_share_what_they_all_load) {
    AllocationTraffic by_all = {.size = 1024, .loaded = 1024 * 10000};
    AllocationTraffic by_one = {.size = 1024 * 10000, .loaded = 1024 * 10000};
    assert_near(model_unshared_loads(&by_all, grid_of(10000, 256)), 1.0 / 8);
    assert_near(model_unshared_loads(&by_all, grid_of(DEVICE_SMS, 256)), 1);
    assert_near(model_unshared_loads(&by_one, grid_of(10000, 256)), 1);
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

Test(model, joins_a_wider_burst_of_stores_after_much_other_work) {
    Text body = {0};
    for (int i = 0; i < 600; i++)
        text_format(&body, "add.u32 %%v0, %%t, 1;");
    text_format(&body, "%s", "mad.wide.u32 %at, %t, 32, %out; st.global.u32 [%at], 1;" SECOND);
    assert_near(stored_by(text_string(&body)), 1024);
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

Test(model, takes_merged_loads_out_of_a_warps_own_time) {
    double merged =
        counters_of(run(TWO_LOADS(0, 4) TWO_LOADS(8, 12), 1))->longest_block.instructions;
    double apart =
        counters_of(run(TWO_LOADS(0, 16) TWO_LOADS(32, 48), 1))->longest_block.instructions;
    assert_near(apart - merged, 3);
}

Test(model, finds_a_small_table_in_l1_once_an_sm_has_run_many_blocks) {
    AllocationTraffic table = {&(Allocation){.size = 10 * (uint64_t)DEVICE_SECTOR_BYTES}};
    AllocationTraffic array = {&(Allocation){.size = 1 << 20}};
    Grid *many = grid_of(100 * DEVICE_SMS, 256);
    assert_near(model_miss_seconds(&table, many), profile.dram_latency / 10);
    assert_near(model_miss_seconds(&table, grid_of(DEVICE_SMS, 256)), profile.dram_latency);
    assert_near(model_miss_seconds(&array, many), profile.dram_latency);
}

Test(model, finds_a_table_within_a_large_allocation_by_its_being_loaded_again) {
    static const char load[] = "mad.wide.u32 %at, %s, 4, %out; ld.global.u32 %v0, [%at+4096];";
    enum {
        BLOCKS = 40 * DEVICE_SMS
    };
    Grid *same = run(alloc_format("mov.u32 %%s, %%t; %s", load), BLOCKS);
    assert_near(model_miss_seconds(counters_of(same)->allocations, same),
                profile.dram_latency / 40);
    Grid *own = run(alloc_format("mad.lo.u32 %%s, %%b, 32, %%t; %s", load), BLOCKS / 4);
    assert_near(model_miss_seconds(counters_of(own)->allocations, own), profile.dram_latency);
}

/* Of `count` children that each fill the device for `seconds`, dealt out among `streams`. */
static double family_seconds(unsigned count, unsigned streams, double seconds) {
    FamilyTime family = {0};
    for (unsigned i = 0; i < count; i++) {
        Grid child = {
            .blocks = {400, 1, 1}, .kind = CHILD_IN_STREAM, .stream = i % streams, .depth = 1};
        model_add_child(&family, &child, (GridTime){seconds, seconds});
    }
    return model_family(&family).alone - profile.first_child;
}

Test(model, counts_a_childs_time_once_and_never_lets_two_share_a_full_device) {
    assert_near(family_seconds(1, 1, 1e-3), 1e-3);
    assert_near(family_seconds(2, 2, 1e-3), 2e-3);
}

/* The times are an H100's, less what the launch and the first child cost. */
Test(model, slows_children_by_their_queues_while_the_device_is_busy_with_others) {
    static const struct {
        unsigned streams;
        double seconds;
    } measured[] = {{512, 350e-6}, {32, 459e-6}, {16, 640e-6}};
    for (size_t i = 0; i < COUNT_OF(measured); i++)
        cr_assert_float_eq(family_seconds(512, measured[i].streams, 0), measured[i].seconds,
                           0.25 * measured[i].seconds);
}

/* The figures below are cycles that benchmarks/timing/instructions.cu measured. */

static double match_cycles(unsigned lanes_alike) {
    const char *body = alloc_format("shr.u32 %%v0, %%t, %d; match.any.sync.b32 %%v1, %%v0, -1;",
                                    __builtin_ctz(lanes_alike));
    return model_issue(run(body, 1)).cycles;
}

Test(model, takes_a_turn_for_each_different_value_in_a_match) {
    assert_near(match_cycles(1), 64);
    assert_near(match_cycles(4), 16);
}

/* Four lanes share each word. */
static double shared_atomic_cycles(const char *atomic) {
    const char *body = alloc_format("and.b32 %%v0, %%t, 28; add.u32 %%s, %%s, %%v0; %s", atomic);
    return counters_of(run(body, 1))->traffic.atomic_wavefronts;
}

Test(model, lets_lanes_take_turns_at_a_shared_word_unless_they_count_by_one) {
    assert_near(shared_atomic_cycles("atom.shared.add.u32 %v1, [%s], 1;"), 1);
    assert_near(shared_atomic_cycles("atom.shared.add.u32 %v1, [%s], %t;"), 4);
    assert_near(shared_atomic_cycles("atom.shared.cas.b32 %v1, [%s], 0, %t;"), 8);
    assert_near(shared_atomic_cycles("atom.shared.add.f32 %v1, [%s], %t;"), 13.4);
}

Test(model, is_bound_by_the_busiest_unit) {
    const char *bits = "popc.b32 %v0, %t; popc.b32 %v1, %v0; popc.b32 %v2, %v1;";
    assert_near(model_issue(run(bits, 1)).cycles, 3 * 2);
}
