/* Unchecked runs, interpreted or translated and on one core or several, against the checked
 * interpreter. The kernels are written as PTX, so only `cc` is needed. */
#include <criterion/criterion.h>
#include <criterion/redirect.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "random_kernel.h"
#include "support/random.h"
#include "vgpu/exec/internal.h"
#include "vgpu/exec/translated.h"
#include "vgpu/exec/unchecked.h"
#include "vgpu/ptx/forms.h"

typedef struct {
    const char *name;
    RunMode mode;
    TranslationPolicy translation;
    uint32_t workers;
} Engine;

static const Engine CHECKED = {"checked", RUN_CHECKED, TRANSLATE_NEVER, 1};
static const Engine INTERPRETED = {"interpreted", RUN_UNCHECKED, TRANSLATE_NEVER, 1};
static const Engine TRANSLATED = {"translated", RUN_UNCHECKED, TRANSLATE_ALWAYS, 1};
static const Engine PARALLEL = {"parallel", RUN_UNCHECKED, TRANSLATE_ALWAYS, 4};
/* In this order, since a kernel stays translated. */
static const Engine *const ENGINES[] = {&CHECKED, &INTERPRETED, &TRANSLATED, &PARALLEL};

typedef struct {
    Observer observer;
    Fault fault;
    uint64_t block;
    unsigned count;
} Faults;

/* A kernel k(input, output) on a device of its own. */
typedef struct {
    Executor *executor;
    Function *kernel;
    Allocation *input, *output;
    uint64_t parameters[2];
    Grid grid;
    Faults faults;
} Bench;

static void on_fault(Observer *self, const Fault *fault) {
    Faults *faults = (Faults *)self;
    faults->fault = *fault;
    faults->block = fault->warp->block->index;
    faults->count++;
}

static Bench *bench_create(const char *text, uint32_t blocks, Dim3 threads, size_t output_bytes) {
    Error error;
    Module *module = ptx_parse(text, strlen(text), &(SourceMap){0}, &error);
    cr_assert(module, "%s", error.message);
    for (size_t i = 0; i < module->variables.count; i++)
        module->variables.items[i]->address = (i << SHARED_SLOT_BITS) + SHARED_SLOT_START;
    Bench *bench = alloc_zeroed(1, sizeof *bench);
    bench->executor = exec_create();
    bench->kernel = ARRAY_LAST(module->functions);
    bench->input = memory_allocate(&bench->executor->memory, MEMORY_DEVICE, RANDOM_INPUT_BYTES);
    bench->output = memory_allocate(&bench->executor->memory, MEMORY_DEVICE, output_bytes);
    bench->parameters[0] = bench->input->address;
    bench->parameters[1] = bench->output->address;
    bench->grid = (Grid){.kernel = bench->kernel,
                         .blocks = {blocks, 1, 1},
                         .threads = threads,
                         .parameters = (uint8_t *)bench->parameters};
    bench->faults.observer.fault = on_fault;
    exec_listen(bench->executor, &bench->faults.observer);
    return bench;
}

/* The body has %in, %out, %i (the thread's index in the grid) and some spare registers. */
static Bench *bench_of(const char *body, uint32_t blocks, uint32_t threads, size_t output_bytes) {
    char *text =
        alloc_format(".entry k(.param .u64 input, .param .u64 output) { .reg .pred %%p, %%q;"
                     ".reg .b32 %%i, %%a, %%b, %%c; .reg .b64 %%in, %%out, %%at;"
                     "ld.param.u64 %%in, [input]; ld.param.u64 %%out, [output];"
                     "mad.lo.u32 %%i, %%ctaid.x, %%ntid.x, %%tid.x; %s }",
                     body);
    return bench_create(text, blocks, (Dim3){threads, 1, 1}, output_bytes);
}

static void bench_reset(Bench *bench, const Engine *engine) {
    memset(bench->output->storage, 0, bench->output->size);
    bench->executor->mode = engine->mode;
    bench->executor->translation = engine->translation;
    bench->executor->most_workers = engine->workers;
    bench->executor->worker.steps = 0;
    bench->grid.blocks_run = 0;
    bench->faults.count = 0;
}

static FaultKind bench_run(Bench *bench, const Engine *engine) {
    bench_reset(bench, engine);
    FaultKind fault = exec_run_grid(bench->executor, &bench->grid);
    cr_assert_eq(bench->kernel->prepared->translated != NULL,
                 engine->translation == TRANSLATE_ALWAYS, "%s",
                 bench->executor->translation_failure.message);
    cr_assert_eq(bench->faults.count, fault != FAULT_NONE);
    return fault;
}

static uint32_t output_word(const Bench *bench, size_t index) {
    return ((const uint32_t *)bench->output->storage)[index];
}

static void expect_engines_agree(Bench *bench, const char *what) {
    cr_assert_eq(bench_run(bench, &CHECKED), FAULT_NONE, "%s", what);
    uint8_t *expected = alloc_copy(bench->output->storage, bench->output->size);
    uint64_t steps = bench->executor->worker.steps;
    for (size_t i = 1; i < COUNT_OF(ENGINES); i++) {
        cr_assert_eq(bench_run(bench, ENGINES[i]), FAULT_NONE, "%s: %s", ENGINES[i]->name, what);
        cr_assert(memcmp(expected, bench->output->storage, bench->output->size) == 0, "%s: %s",
                  ENGINES[i]->name, what);
        cr_assert_eq(bench->executor->worker.steps, steps, "%s: %s", ENGINES[i]->name, what);
    }
    free(expected);
}

typedef struct {
    Observer observer;
    uint64_t hash, by_rows;
} AccessHasher;

static void on_access(Observer *self, const Access *access) {
    AccessHasher *hasher = (AccessHasher *)self;
    const uint8_t *base =
        access->allocation ? access->allocation->storage : access->warp->block->shared;
    uint64_t facts[] = {(uintptr_t)access->instruction,
                        (uintptr_t)access->allocation,
                        (uintptr_t)access->shared,
                        access->kind,
                        access->space,
                        access->size,
                        access->lanes,
                        access->unchanged,
                        access->is_dense,
                        access->storage == base};
    for (size_t i = 0; i < COUNT_OF(facts); i++)
        hasher->hash = random_mix(hasher->hash + facts[i]);
    FOR_ALL_LANES(lane)
        hasher->hash = random_mix(hasher->hash + access->offsets[lane]);
    hasher->by_rows += access->is_by_rows;
}

/* Checks that observed.c announces the same accesses as access.c. It leaves the kernel with the
 * general handlers, and returns how many accesses observed.c had served. */
static uint64_t expect_the_same_events_by_lanes(Bench *bench) {
    AccessHasher hasher = {{.access = on_access}};
    exec_listen(bench->executor, &hasher.observer);
    bench_reset(bench, &CHECKED);
    exec_run_grid(bench->executor, &bench->grid);
    AccessHasher first = hasher;
    hasher.hash = hasher.by_rows = 0;
    for (size_t i = 0; i < bench->kernel->code.count; i++) {
        Instruction *instruction = &bench->kernel->code.items[i];
        if (instruction->opcode == OP_LD || instruction->opcode == OP_ST)
            instruction->run = general_handler(instruction);
    }
    bench_reset(bench, &CHECKED);
    exec_run_grid(bench->executor, &bench->grid);
    exec_stop_listening(bench->executor);
    cr_assert_eq(hasher.by_rows, 0);
    cr_assert_eq(hasher.hash, first.hash);
    return first.by_rows;
}

/* ENGINE_KERNELS=1000 makes a longer search. */
Test(engine, random_kernels_leave_the_same_memory_in_the_same_steps) {
    static const Dim3 shapes[] = {{64, 1, 1}, {16, 6, 1}, {8, 16, 1}, {45, 1, 1}, {5, 13, 1}};
    static const uint32_t edges[] = {0,          1,          0x7fc00001, 0xffc00000,
                                     0x7f800000, 0x80000000, 0x3f800000, 0xfff80000};
    const uint32_t blocks = 7;
    const char *wanted = getenv("ENGINE_KERNELS");
    uint64_t kernels = wanted ? strtoull(wanted, NULL, 10) : 12;
    unsigned next_form = 0;
    uint64_t by_rows = 0;
    for (uint64_t seed = 0; seed < kernels || next_form < ptx_form_count; seed++) {
        char *text = random_kernel(seed, &next_form);
        Bench *bench =
            bench_create(text, blocks, shapes[seed % COUNT_OF(shapes)],
                         RANDOM_SHARED_OUTPUT_BYTES +
                             (size_t)blocks * RANDOM_MOST_THREADS * RANDOM_THREAD_OUTPUT_BYTES);
        uint64_t state = seed;
        for (size_t i = 0; i < RANDOM_INPUT_BYTES / 4; i++) {
            uint64_t bits = random_next(&state);
            ((uint32_t *)bench->input->storage)[i] =
                bits % 4 ? (uint32_t)(bits >> 32) : edges[(bits >> 8) % COUNT_OF(edges)];
        }
        expect_engines_agree(bench, alloc_format("seed %d", (int)seed));
        cr_assert(bench->kernel->footprint->is_order_free);
        by_rows += expect_the_same_events_by_lanes(bench);
        exec_destroy(bench->executor);
        free(text);
    }
    cr_assert_gt(by_rows, 0);
}

#define AT_OWN_WORD "mul.wide.u32 %at, %i, 4; add.u64 %at, %at, %out;"

static void expect_fault_everywhere(Bench *bench, FaultKind kind, uint64_t block, unsigned lane) {
    const Instruction *instruction = NULL;
    for (size_t i = 0; i < COUNT_OF(ENGINES); i++) {
        cr_assert_eq(bench_run(bench, ENGINES[i]), kind, "%s", ENGINES[i]->name);
        instruction = i == 0 ? bench->faults.fault.instruction : instruction;
        cr_expect_eq(bench->faults.fault.instruction, instruction, "%s", ENGINES[i]->name);
        cr_expect_eq(bench->faults.block, block, "%s", ENGINES[i]->name);
        cr_expect_eq(bench->faults.fault.lane, lane, "%s", ENGINES[i]->name);
    }
}

Test(engine, the_first_bad_access_is_the_fault_on_any_number_of_cores) {
    expect_fault_everywhere(bench_of(AT_OWN_WORD "st.global.u32 [%at], %i;", 9000, 64, 1000004),
                            FAULT_ADDRESS, 3906, 17);
    expect_fault_everywhere(bench_of(AT_OWN_WORD
                                     "ld.global.u32 %a, [%at]; ld.global.u32 %b, [%at + 8];"
                                     "ld.global.u32 %c, [%at + 4];",
                                     4, 64, 1028),
                            FAULT_ADDRESS, 3, 31);
    expect_fault_everywhere(bench_of(AT_OWN_WORD "ld.global.u64 %at, [%at];", 2, 32, 1024),
                            FAULT_MISALIGNED, 0, 1);
    expect_fault_everywhere(bench_of(".shared .align 4 .b8 s[160]; mad.lo.u32 %a, %tid.x, 4, s;"
                                     "red.shared.add.u32 [%a], 1;",
                                     2, 64, 4),
                            FAULT_ADDRESS, 0, 8);
    /* The low halves of these addresses are all inside the allocation. */
    expect_fault_everywhere(
        bench_of("shr.u32 %a, %i, 4; mov.b64 %at, {0, %a}; add.u64 %at, %at, %out;"
                 "st.global.u32 [%at], %i;",
                 1, 32, 4),
        FAULT_ADDRESS, 0, 16);
}

Test(engine, an_endless_loop_meets_either_kind_of_limit) {
    Bench *bench = bench_of(
        "setp.lt.u32 %p, %ctaid.x, 5; @%p ret; again: add.u32 %a, %a, 1; bra again;", 8, 32, 4);
    for (size_t i = 1; i < COUNT_OF(ENGINES); i++) {
        bench->executor->worker.block_allowance = 0;
        bench->executor->worker.step_limit = 200000;
        cr_expect_eq(bench_run(bench, ENGINES[i]), FAULT_RUNAWAY);
        bench->executor->worker.block_allowance = 200000;
        cr_expect_eq(bench_run(bench, ENGINES[i]), FAULT_RUNAWAY);
        cr_expect_eq(bench->faults.block, 5);
    }
}

/* Each block waits for the one after it, and stores as it waits. */
Test(engine, blocks_that_wait_for_later_ones_make_progress) {
    Bench *bench =
        bench_of(".shared .b32 turns; mul.wide.u32 %at, %ctaid.x, 4; add.u64 %at, %at, %out;"
                 "mov.b32 %a, 0; setp.eq.u32 %p, %ctaid.x, 9; @%p bra go; mov.b32 %b, 0;"
                 "wait: add.u32 %b, %b, 1; st.shared.u32 [turns], %b; bar.sync 0;"
                 "ld.volatile.global.u32 %a, [%at + 4]; setp.eq.u32 %p, %a, 0; @%p bra wait;"
                 "go: add.u32 %a, %a, 1; st.volatile.global.u32 [%at], %a;",
                 10, 32, 40);
    bench->executor->worker.step_limit = 100000000;
    for (size_t i = 1; i < COUNT_OF(ENGINES); i++) {
        cr_assert_eq(bench_run(bench, ENGINES[i]), FAULT_NONE);
        cr_expect_eq(output_word(bench, 0), 10);
    }
}

Test(engine, results_that_depend_on_order_do_not_depend_on_cores) {
    expect_engines_agree(bench_of("atom.global.add.u32 %a, [%out], 1;" AT_OWN_WORD
                                  "st.global.u32 [%at + 4], %a;",
                                  2000, 32, 256004),
                         "tickets");
    expect_engines_agree(
        bench_of("cvt.rn.f32.u32 %a, %i; red.global.add.f32 [%out], %a;", 2000, 32, 4),
        "a sum of floats");
    expect_engines_agree(
        bench_of("red.global.add.u32 [%out], %i; red.global.xor.b32 [%out], %ctaid.x;", 2000, 32,
                 4),
        "two kinds of atomic");
}

/* It stands in for printf, and notes in the output which block called it. */
static uint64_t note_block(const NativeCall *call) {
    const Block *block = call->warp->block;
    uint64_t available = 0;
    uint64_t output = ((const uint64_t *)block->grid->parameters)[1];
    uint32_t *words = (uint32_t *)exec_peek(call->warp, call->lane, output, &available);
    words[++words[0]] = (uint32_t)block->index;
    return 0;
}

Test(engine, blocks_on_several_cores_print_in_their_order) {
    Bench *bench = bench_create(
        ".extern .func vprintf(); .entry k(.param .u64 input, .param .u64 output) {"
        ".reg .pred p; .reg .b32 n; mul.lo.u32 n, %ctaid.x, 2654435761; shr.u32 n, n, 19;"
        "again: sub.s32 n, n, 1; setp.gt.s32 p, n, 0; @p bra again; call vprintf; }",
        500, (Dim3){1, 1, 1}, 2004);
    bench->kernel->calls.items[0].callee->native = note_block;
    cr_assert_eq(bench_run(bench, &PARALLEL), FAULT_NONE);
    cr_assert(bench->kernel->footprint->is_order_free);
    for (uint32_t block = 0; block < 500; block++)
        cr_assert_eq(output_word(bench, 1 + block), block);
}

Test(engine, no_atomic_is_lost_between_cores) {
    Bench *bench = bench_of("red.global.add.u32 [%out], 1;", 20000, 64, 4);
    cr_assert_eq(bench_run(bench, &PARALLEL), FAULT_NONE);
    cr_assert(bench->kernel->footprint->is_order_free);
    cr_assert_eq(output_word(bench, 0), 20000 * 64);
}

Test(engine, redux_combines_the_lanes_of_its_mask) {
    Bench *bench =
        bench_of("sub.s32 %a, %i, 20; setp.lt.u32 %p, %i, 8; selp.b32 %c, 0xff, 0xffffff00, %p;"
                 "redux.sync.add.s32 %b, %a, %c; redux.sync.min.s32 %c, %a, -1;"
                 "redux.sync.max.u32 %a, %a, -1; mul.wide.u32 %at, %i, 16;"
                 "add.u64 %at, %at, %out; st.global.v4.u32 [%at], {%a, %b, %c, 0};",
                 1, 32, 512);
    expect_engines_agree(bench, "redux");
    cr_expect_eq((int32_t)output_word(bench, 0), -1);
    cr_expect_eq((int32_t)output_word(bench, 1), 28 - 8 * 20);
    cr_expect_eq((int32_t)output_word(bench, 2), -20);
    cr_expect_eq((int32_t)output_word(bench, 4 * 31 + 1), 468 - 24 * 20);
}

/* Block 13 alone goes round 1000 times. */
static Bench *uneven_bench(void) {
    return bench_of("setp.eq.u32 %p, %ctaid.x, 13; selp.b32 %a, 1000, 1, %p;"
                    "again: ld.global.u32 %b, [%in]; sub.u32 %a, %a, 1; setp.ne.u32 %p, %a, 0;"
                    "@%p bra again;",
                    20000, 40, 4);
}

Test(engine, counts_the_work_of_every_block_across_pauses) {
    Bench *bench = uneven_bench();
    BlockWork *each = alloc_zeroed(20000, sizeof *each);
    for (size_t i = 1; i < COUNT_OF(ENGINES); i++) {
        bench_reset(bench, ENGINES[i]);
        UncheckedRun *run =
            unchecked_begin(bench->executor, &bench->grid, (UncheckedOptions){.block_work = each});
        cr_assert(unchecked_advance(run, 10));
        cr_assert_eq(bench->grid.blocks_run, 10);
        cr_assert_eq(unchecked_steps(run), 10 * 2 * 10);
        cr_assert(unchecked_advance(run, 20000));
        UncheckedResult result = unchecked_finish(run);
        cr_expect_eq(each[19999].instructions, 2 * 10);
        cr_expect_eq(result.heaviest_block, 13);
        cr_expect_eq(result.heaviest_work.instructions, 2 * 4006);
        cr_expect_eq(result.work.instructions, 2 * (4006 + 19999 * 10));
        cr_expect_eq(result.work.global_accesses, 40 * (1000 + 19999));
    }
}

Test(engine, a_run_is_cut_short_without_a_fault) {
    const UncheckedOptions limits[] = {{.most_for_grid = 100000}, {.most_for_block = 5000}};
    Bench *bench = uneven_bench();
    for (size_t i = 0; i < COUNT_OF(limits); i++) {
        bench_reset(bench, &PARALLEL);
        UncheckedRun *run = unchecked_begin(bench->executor, &bench->grid, limits[i]);
        cr_expect_not(unchecked_advance(run, 20000));
        cr_expect(unchecked_finish(run).is_cut_short);
        cr_expect_eq(bench->faults.count, 0);
    }
}

Test(engine, runs_the_kernel_all_the_same_without_a_compiler, .init = cr_redirect_stderr) {
    static const char *const settings[][2] = {{"TMPDIR", "/nonexistent"}, {"PATH", "/nonexistent"}};
    for (size_t i = 0; i < COUNT_OF(settings); i++) {
        Bench *bench = bench_of(AT_OWN_WORD "st.global.u32 [%at], %i;", 4, 32, 512);
        setenv(settings[i][0], settings[i][1], 1);
        bench_reset(bench, &PARALLEL);
        cr_assert_eq(exec_run_grid(bench->executor, &bench->grid), FAULT_NONE);
        unsetenv(settings[i][0]);
        cr_expect_eq(output_word(bench, 127), 127);
        cr_expect(strstr(bench->executor->translation_failure.message, i ? "cc" : "/nonexistent"));
    }
}

Test(engine, translates_a_long_launch_as_it_runs_and_leaves_no_file) {
    char folder[] = "/tmp/engine-test-XXXXXX";
    setenv("TMPDIR", mkdtemp(folder), 1);
    Bench *bench = bench_of("ld.global.u32 %c, [%in]; mov.b32 %a, 0; mov.b32 %b, 0;"
                            "again: add.u32 %b, %b, %a; add.u32 %a, %a, 1; setp.lt.u32 %p, %a, %c;"
                            "@%p bra again; st.global.u32 [%out], %b;",
                            1, 1, 4);
    const uint32_t rounds[] = {1000, 8000000};
    for (size_t i = 0; i < COUNT_OF(rounds); i++) {
        memcpy(bench->input->storage, &rounds[i], sizeof rounds[i]);
        bench_reset(bench, &(Engine){"", RUN_UNCHECKED, TRANSLATE_IF_IT_PAYS, 0});
        cr_assert_eq(exec_run_grid(bench->executor, &bench->grid), FAULT_NONE);
        cr_expect_eq(output_word(bench, 0), rounds[i] / 2 * (rounds[i] - 1));
        cr_expect_eq(bench->kernel->prepared->translated != NULL, i == 1);
    }
    cr_expect_eq(rmdir(folder), 0);
}

Test(engine, the_text_has_none_of_the_programs_words) {
    Bench *bench = bench_create(
        ".extern .func secret_function(); .entry secret_kernel(.param .u64 secret_in) {"
        ".reg .b64 secret_register; .shared .b32 secret_variable;"
        "secret_label: ld.param.u64 secret_register, [secret_in];"
        "st.shared.u32 [secret_variable], secret_register; secret_opcode;"
        "call secret_function; bra secret_label; }",
        1, (Dim3){1, 1, 1}, 4);
    exec_footprint(bench->executor, bench->kernel);
    char *text =
        translate_to_text(&(Translation){bench->kernel, bench->kernel->prepared->constants}, 1);
    cr_assert(strstr(text, "function_0"));
    cr_assert_null(strstr(text, "secret"));
}
