/* The optimiser deletes mistakes: a racy sum in a `__shared__` scalar compiles to no access, and a
 * local array in registers has no load to call unwritten. `check` therefore runs a part unoptimised
 * too. A whole program cannot be run twice, since it may read its input and write files.
 *
 * So just before a launch the device forks, and the copy runs the same kernel from unoptimised PTX,
 * on the same data, under the same checkers. Only its findings come back, and they count only if
 * the true launch draws no error. The copy cannot reach the program, the grader or the arena, and
 * if anything at all goes wrong in it, nothing is reported. Its cost is bounded by the limits
 * below. */
#include "vgpu/device/second_look.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "vgpu/device/services.h"

enum {
    MOST_LOOKS = 64,
    LOOKS_AT_EACH_SHAPE = 2, /* of one kernel */
    MOST_STEPS = 200000,     /* warp instructions in one look */
    MOST_BLOCKS = 8,         /* the first and the last, where their order cannot matter */
    MOST_FINDINGS = 4,
};

typedef struct {
    const Function *kernel;
    Dim3 blocks, threads;
    bool is_complete;
} Look;

/* The copy fills this in. It is the only memory that the two share. */
typedef struct {
    bool is_complete;
    size_t count;
    ReportEntry entries[MOST_FINDINGS];
} Outcome;

struct SecondLooks {
    Module *module; /* null if it cannot be read */
    Outcome *outcome;
    Look taken[MOST_LOOKS];
    size_t count;
};

/* ---- In the copy. */

/* Whether the optimiser can hide this kind of mistake. Other findings are about the code's size
 * or speed, or are the same in both compilations. */
static bool may_have_been_deleted(FindingKind kind) {
    return kind == FINDING_SHARED_RACE || kind == FINDING_GLOBAL_RACE ||
           kind == FINDING_BARRIER_DIVERGENCE || kind == FINDING_OUT_OF_BOUNDS ||
           kind == FINDING_SHARED_ALIAS || kind == FINDING_UNINITIALIZED_READ;
}

static _Noreturn void end_copy(Report *report, int status) {
    Outcome *outcome = ((Device *)report)->second_looks->outcome;
    for (size_t i = 0; i < report->count && outcome->count < MOST_FINDINGS; i++)
        if (may_have_been_deleted(report->entries[i].finding.kind))
            outcome->entries[outcome->count++] = report->entries[i];
    _exit(status);
}

/* Gives the forked copy a private view of the arena, and closes its ways to reach anyone else. */
static void cut_off(Device *device) {
    for (size_t i = 0; i < device->link.blocks.count; i++) {
        const ArenaBlock *block = &device->link.blocks.items[i];
        if (mmap(block->storage, block->size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_FIXED,
                 device->setup.arena, (off_t)block->offset) == MAP_FAILED)
            _exit(1);
    }
    munmap(device->link.mailbox, sizeof(Mailbox));
    close(device->setup.channel);
    close(device->setup.link);
    close(device->setup.arena);
    close(STDERR_FILENO);
    device->report.stop = end_copy;
    device->executor->on_stall = NULL;
    report_forget(&device->report);
}

static _Noreturn void look_in_copy(Device *device, Grid *grid, FamilyRunner *run) {
    Executor *executor = device->executor;
    cut_off(device);
    grid->kernel = module_graft(device, device->second_looks->module, grid->kernel);
    if (!grid->kernel)
        _exit(1);
    /* Unoptimised code loads values that it never uses, so only local arrays must be written. */
    exec_stop_telling(executor, device->uninitialized_checker);
    executor->most_blocks = exec_footprint(executor, grid->kernel)->is_order_free ? MOST_BLOCKS : 0;
    executor->has_unoptimised_run = true;
    executor->worker.block_allowance = 0;
    executor->worker.step_limit = executor->worker.steps + MOST_STEPS;
    run(device, grid);
    device->second_looks->outcome->is_complete = device->sticky == cudaSuccess;
    end_copy(&device->report, 0);
}

/* ---- In the device. */

static SecondLooks *create_looks(Device *device) {
    SecondLooks *looks = alloc_zeroed(1, sizeof *looks);
    Error ignored;
    void *shared =
        mmap(NULL, sizeof(Outcome), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (shared == MAP_FAILED)
        return looks;
    looks->outcome = shared;
    looks->module = module_parse_file(device, device->setup.second_look, &ignored);
    return looks;
}

void second_looks_free(SecondLooks *looks) {
    if (looks && looks->module)
        ptx_free(looks->module);
    if (looks && looks->outcome)
        munmap(looks->outcome, sizeof(Outcome));
    free(looks);
}

/* Counts the looks at this kernel and shape, and says whether any of them ran to its end. */
static size_t count_looks_at(const SecondLooks *looks, const Grid *grid, bool *is_complete) {
    size_t count = 0;
    for (const Look *look = looks->taken; look < looks->taken + looks->count; look++) {
        if (look->kernel != grid->kernel ||
            memcmp(&look->blocks, &grid->blocks, sizeof(Dim3)) != 0 ||
            memcmp(&look->threads, &grid->threads, sizeof(Dim3)) != 0)
            continue;
        count++;
        *is_complete |= look->is_complete;
    }
    return count;
}

static void take_look(Device *device, Grid *grid, FamilyRunner *run) {
    SecondLooks *looks = device->second_looks;
    looks->outcome->is_complete = false;
    pid_t copy = fork();
    if (copy == 0)
        look_in_copy(device, grid, run);
    while (copy > 0 && waitpid(copy, NULL, 0) < 0 && errno == EINTR) {
    }
    looks->taken[looks->count++] =
        (Look){grid->kernel, grid->blocks, grid->threads, looks->outcome->is_complete};
    device->executor->has_unoptimised_run |= looks->outcome->is_complete;
}

/* Counts the errors and uninitialized reads so far. If the true launch adds one, the student
 * needs nothing more from the second look. */
static uint64_t mistakes_so_far(const Report *report) {
    uint64_t total = 0;
    for (const ReportEntry *entry = report->entries; entry < report->entries + report->count;
         entry++)
        if (finding_severity(entry->finding.kind) == SEVERITY_ERROR ||
            entry->finding.kind == FINDING_UNINITIALIZED_READ)
            total += entry->finding.count;
    return total;
}

static void adopt(Report *report, const ReportEntry *entry) {
    Finding *finding = report_begin(report, entry->finding.kind, entry->place, entry->other);
    if (!finding)
        return;
    *finding = entry->finding;
    SET_FIELD(finding->note, "%.300s%sthe optimiser hides this, and `--unoptimised` shows it",
              entry->finding.note, entry->finding.note[0] ? "; " : "");
    report_send(report, finding);
}

GridTime second_look_and_run(Device *device, Grid *grid, FamilyRunner *run) {
    if (!device->setup.second_look || device->sticky != cudaSuccess)
        return run(device, grid);
    if (!device->second_looks)
        device->second_looks = create_looks(device);
    SecondLooks *looks = device->second_looks;
    if (!looks->module)
        return run(device, grid);

    looks->outcome->count = 0;
    device->executor->has_unoptimised_run = false;
    if (count_looks_at(looks, grid, &device->executor->has_unoptimised_run) < LOOKS_AT_EACH_SHAPE &&
        looks->count < MOST_LOOKS)
        take_look(device, grid, run);
    uint64_t mistakes = mistakes_so_far(&device->report);
    GridTime time = run(device, grid);
    if (mistakes_so_far(&device->report) == mistakes)
        for (size_t i = 0; i < looks->outcome->count; i++)
            adopt(&device->report, &looks->outcome->entries[i]);
    return time;
}
