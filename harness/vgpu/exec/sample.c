/* A timed launch is too large for the model to hear of every access, but its results must be true,
 * and its time must be that of the work which gave them.
 *
 * So every block runs unchecked, which gives the results and counts each block's work, and a sample
 * of the blocks is also rehearsed (rehearsal.h) for the model. The sample is stratified: the grid
 * is cut into as many stretches as a budget of steps allows, and a group of blocks is drawn at
 * random from each. If the order of blocks matters, a group is rehearsed when its turn has come,
 * and is long enough to show blocks that wait for each other. Otherwise all are rehearsed before
 * any runs. A kernel that launches children or calls malloc cannot be undone, so the model follows
 * its true run.
 *
 * Afterwards the sample is held to the true counts. Blocks that did far more than any in it are
 * a second stratum, of which some are rehearsed too, and the whole is scaled to the true totals.
 *
 * Invariants:
 * - Memory holds only true values whenever the unchecked run, or the host, can see it.
 * - The scaled sample has as many instructions and global accesses as the true run, and its longest
 *   block is as long.
 * - A run is stopped early only at the limit of steps, or once the model shows it to be hopeless.
 */
#include "vgpu/exec/sample.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "support/random.h"
#include "vgpu/exec/rehearsal.h"
#include "vgpu/exec/unchecked.h"

enum {
    /* Steps for one grid's sample; fewer once earlier grids have used up the shared allowance. */
    GRID_BUDGET = 400000,
    SHARED_ALLOWANCE = 2000000,
    LEAST_HOST_BUDGET = 20000,
    LEAST_CHILD_BUDGET = 500,
    MOST_STEPS_IN_A_GROUP = 1500000,

    LEAST_GROUPS = 4,
    BLOCKS_IN_ORDER = 4, /* in a group, where their order matters */
    HEAVY_BLOCKS_REHEARSED = 4,
    MOST_BLOCKS_COUNTED = 1 << 21, /* one by one; a larger grid has only totals */

    /* True steps, about a second's worth, that even a hopeless call is given to end in. */
    STEPS_BEFORE_STOPPING = 50000000,
};

static const double HEAVY_FACTOR = 2; /* over the heaviest block of the sample */
/* The interpreter counts executions with no observer's help, so a trial must weigh next to nothing.
 */
static const double TRIAL_WEIGHT = 0x1p-40;
static const double FORECAST_MARGIN = 1.25; /* for what a sample gets wrong */

typedef struct {
    uint64_t first, count;
    uint64_t stands_for; /* the blocks of its stretch */
    double instructions;
} Group;

typedef struct {
    Executor *executor;
    Grid *grid;
    uint64_t blocks;
    bool order_matters;

    Rehearsal rehearsal;
    ARRAY_OF(Group) groups;
    Group next;       /* its count is 0 once the sample is complete */
    uint64_t covered; /* the blocks of all stretches so far, the next one's included */
    uint64_t budget, spent;
    uint64_t blocks_rehearsed;
    RehearsedWork sum;      /* weighted, as observers have counted it */
    RehearsedWork heaviest; /* the most of each kind in one block */

    UncheckedRun *run;
    uint64_t started;     /* how many blocks the true run has started */
    BlockWork *true_work; /* of each block; null if there are too many */
} Sampler;

bool sample_is_possible(const Footprint *footprint) {
    for (size_t i = 0; i < footprint->functions.count; i++) {
        const Function *function = footprint->functions.items[i];
        for (size_t j = 0; j < function->calls.count; j++) {
            const Function *callee = function->calls.items[j].callee;
            if (callee && strcmp(callee->name, "malloc") == 0)
                return false;
        }
    }
    return !footprint->launches_children;
}

/* ---- Drawing the sample */

static uint64_t budget_for(const Grid *grid) {
    uint64_t used = MIN_OF(grid->executor->worker.steps, (uint64_t)SHARED_ALLOWANCE);
    uint64_t share = (SHARED_ALLOWANCE - used) / (grid->parent ? 256 : 4);
    uint64_t least = grid->parent ? LEAST_CHILD_BUDGET : LEAST_HOST_BUDGET;
    return MAX_OF(least, MIN_OF(share, (uint64_t)GRID_BUDGET));
}

static uint64_t group_size(const Sampler *sampler) {
    return MIN_OF(sampler->order_matters ? BLOCKS_IN_ORDER : 1U,
                  sampler->blocks - sampler->covered);
}

/* How many more groups the budget allows, if each takes as many steps as those so far. */
static uint64_t groups_left(const Sampler *sampler) {
    uint64_t each = sampler->spent / sampler->groups.count + 1;
    uint64_t left = (sampler->budget - MIN_OF(sampler->spent, sampler->budget)) / each;
    if (sampler->groups.count < LEAST_GROUPS && sampler->spent < 2 * sampler->budget)
        return MAX_OF(left, LEAST_GROUPS - sampler->groups.count);
    return left;
}

/* The first group is at the start, so it needs no block to have run. If blocks take their work
 * from a queue, it is also the only one that finds any. */
static void draw_next_group(Sampler *sampler) {
    uint64_t count = group_size(sampler);
    uint64_t stretch = count;
    if (sampler->groups.count > 0) {
        uint64_t groups = groups_left(sampler);
        if (groups == 0 || count == 0) {
            sampler->next = (Group){.first = sampler->blocks};
            return;
        }
        stretch = MAX_OF((sampler->blocks - sampler->covered) / groups, count);
    }
    uint64_t offset =
        random_next(&sampler->executor->sampling.random_state) % (stretch - count + 1);
    sampler->next = (Group){sampler->covered + offset, count, stretch};
    sampler->covered += stretch;
}

static RehearsedWork add_block(Sampler *sampler, uint64_t index, double weight,
                               uint64_t most_steps) {
    sampler->grid->blocks_run = ++sampler->blocks_rehearsed;
    RehearsedWork work = rehearse_block(&sampler->rehearsal, index, weight, most_steps);
    sampler->sum.instructions += weight * work.instructions;
    sampler->sum.global_accesses += weight * work.global_accesses;
    RehearsedWork *heaviest = &sampler->heaviest;
    heaviest->instructions = MAX_OF(heaviest->instructions, work.instructions);
    heaviest->global_accesses = MAX_OF(heaviest->global_accesses, work.global_accesses);
    return work;
}

static void rehearse_next_group(Sampler *sampler) {
    const Worker *worker = &sampler->executor->worker;
    uint64_t before = worker->steps;
    Group group = {.first = sampler->next.first, .stands_for = sampler->next.stands_for};
    for (bool goes_on = true; goes_on && group.count < sampler->next.count; group.count++) {
        sampler->grid->sample.scale =
            (double)sampler->blocks / (double)(sampler->blocks_rehearsed + 1);
        RehearsedWork work = add_block(sampler, group.first + group.count, 1,
                                       MOST_STEPS_IN_A_GROUP - (worker->steps - before));
        group.instructions += work.instructions;
        goes_on = work.has_ended && worker->steps - before < MOST_STEPS_IN_A_GROUP;
    }
    rehearsal_undo(&sampler->rehearsal);
    sampler->spent += worker->steps - before;
    ARRAY_PUSH(sampler->groups, group);
    draw_next_group(sampler);
}

static void rehearse_all_groups(Sampler *sampler) {
    while (sampler->next.count > 0)
        rehearse_next_group(sampler);
}

/* ---- Forecasting, so that a hopeless run need not be finished. It must err on the low side. */

static double instructions_per_block(const Group *group) {
    return group->instructions / (double)group->count;
}

/* A low estimate of the grid's instructions. The heaviest group may be the only one of its kind, so
 * the other blocks of its stretch are taken to be like those of the second heaviest. */
static double least_instructions(const Sampler *sampler) {
    const Group *groups = sampler->groups.items;
    size_t heaviest = 0;
    for (size_t i = 1; i < sampler->groups.count; i++)
        if (instructions_per_block(&groups[i]) > instructions_per_block(&groups[heaviest]))
            heaviest = i;
    double total = 0, covered = 0, runner_up = 0;
    for (size_t i = 0; i < sampler->groups.count; i++) {
        if (i == heaviest)
            continue;
        total += instructions_per_block(&groups[i]) * (double)groups[i].stands_for;
        covered += (double)groups[i].stands_for;
        runner_up = MAX_OF(runner_up, instructions_per_block(&groups[i]));
    }
    const Group *top = &groups[heaviest];
    double unknown = (double)(sampler->blocks - top->stands_for) - covered;
    return total + top->instructions + runner_up * (double)(top->stands_for - top->count) +
           unknown * total / MAX_OF(covered, 1);
}

/* A rehearsal works on wrong values, which can make it longer than the true run. This compares the
 * two for the groups that have run by now, and gives the ratio, up to 1. */
static double true_share_of_rehearsal(const Sampler *sampler) {
    double rehearsed = 0, truth = 0;
    for (size_t i = 0; sampler->true_work && i < sampler->groups.count; i++) {
        const Group *group = &sampler->groups.items[i];
        if (group->first + group->count > sampler->started)
            break;
        rehearsed += group->instructions;
        for (uint64_t j = 0; j < group->count; j++)
            truth += (double)sampler->true_work[group->first + j].instructions;
    }
    return truth < rehearsed ? truth / rehearsed : 1;
}

static void scale_to_forecast(Sampler *sampler) {
    Sample *sample = &sampler->grid->sample;
    sample->longest_block_scale = true_share_of_rehearsal(sampler);
    sample->scale =
        sample->longest_block_scale * least_instructions(sampler) / sampler->sum.instructions;
    sample->memory_scale = sample->scale;
    sampler->grid->blocks_run = sampler->blocks_rehearsed;
}

static bool looks_hopeless(Sampler *sampler) {
    const Sampling *sampling = &sampler->executor->sampling;
    if (!sampling->forecast)
        return false;
    scale_to_forecast(sampler);
    double steps = sampler->grid->sample.scale * sampler->sum.instructions;
    return (double)sampling->steps + steps > STEPS_BEFORE_STOPPING &&
           sampling->forecast(sampler->grid) > FORECAST_MARGIN * sampling->seconds_left;
}

/* ---- The true run */

/* False if it has faulted or was stopped. */
static bool run_whole(Sampler *sampler) {
    const Sampling *sampling = &sampler->executor->sampling;
    rehearse_next_group(sampler);
    while (sampler->started < sampler->blocks) {
        if (!sampler->order_matters)
            rehearse_all_groups(sampler);
        uint64_t end = sampler->next.first;
        if (looks_hopeless(sampler)) {
            /* Blocks that are not due yet may show that the first ones were the heaviest. */
            if (sampler->next.count > 0) {
                rehearse_all_groups(sampler);
                continue;
            }
            if (sampling->steps + unchecked_steps(sampler->run) > STEPS_BEFORE_STOPPING)
                return false;
            end = MIN_OF(end, sampler->started + sampler->started / 2 + 1);
        }
        if (!unchecked_advance(sampler->run, end))
            return false;
        sampler->started = end;
        if (sampler->next.count > 0)
            rehearse_next_group(sampler);
    }
    return true;
}

static UncheckedOptions limits_for(const Sampler *sampler) {
    const Sampling *sampling = &sampler->executor->sampling;
    UncheckedOptions options = {.block_work = sampler->true_work};
    if (sampling->most_steps)
        options.most_for_grid =
            sampling->most_steps - MIN_OF(sampling->steps, sampling->most_steps - 1);
    /* Here one block does all of a queue's work; on hardware they share it. */
    if (sampling->forecast && !sampler->grid->kernel->footprint->draws_tickets)
        options.most_for_block =
            (uint64_t)MAX_OF(sampling->hopeless_block_steps, STEPS_BEFORE_STOPPING);
    return options;
}

/* ---- Holding the sample to the truth */

static bool is_heavy(BlockWork work, RehearsedWork heaviest_sampled) {
    return (double)work.instructions > HEAVY_FACTOR * heaviest_sampled.instructions ||
           (double)work.global_accesses > HEAVY_FACTOR * heaviest_sampled.global_accesses;
}

typedef struct {
    uint64_t index;
    double instructions;
} HeavyBlock;

/* The grid has run, and may have changed the block's inputs. So this rehearses the block with no
 * observers first, to see whether it still does about as much as it did. */
static bool still_does_its_work(Sampler *sampler, HeavyBlock *heavy) {
    Observers *observers = &sampler->executor->observers;
    size_t listeners = observers->count;
    observers->count = 0;
    RehearsedWork work = rehearse_block(&sampler->rehearsal, heavy->index, TRIAL_WEIGHT,
                                        MOST_STEPS_IN_A_GROUP / HEAVY_BLOCKS_REHEARSED);
    observers->count = listeners;
    rehearsal_undo(&sampler->rehearsal);
    heavy->instructions = work.instructions;
    double truth = (double)sampler->true_work[heavy->index].instructions;
    return !work.has_ended || fabs(log(work.instructions / truth)) < log(HEAVY_FACTOR);
}

/* Systematic sampling of the heavy blocks, each with a chance in proportion to its instructions.
 * Returns how many were chosen. */
static size_t choose_heavy_blocks(Sampler *sampler, double heavy_total, HeavyBlock *chosen) {
    double spacing = heavy_total / HEAVY_BLOCKS_REHEARSED;
    double ahead = spacing * random_fraction(&sampler->executor->sampling.random_state);
    size_t count = 0;
    for (uint64_t i = 0; i < sampler->blocks && count < HEAVY_BLOCKS_REHEARSED; i++) {
        if (is_heavy(sampler->true_work[i], sampler->heaviest))
            ahead -= (double)sampler->true_work[i].instructions;
        if (ahead >= 0)
            continue;
        ahead = spacing + fmod(ahead, spacing);
        chosen[count].index = i;
        if (still_does_its_work(sampler, &chosen[count]))
            count++;
    }
    return count;
}

static void add_heavy_blocks(Sampler *sampler, BlockWork total) {
    double heavy_total = 0;
    for (uint64_t i = 0; i < sampler->blocks; i++)
        if (is_heavy(sampler->true_work[i], sampler->heaviest))
            heavy_total += (double)sampler->true_work[i].instructions;
    if (heavy_total == 0)
        return;
    HeavyBlock chosen[HEAVY_BLOCKS_REHEARSED] = {{0}};
    size_t count = choose_heavy_blocks(sampler, heavy_total, chosen);
    /* Observers have counted the light blocks already, so the weights are relative to theirs. */
    double light_total = MAX_OF((double)total.instructions - heavy_total, 1);
    double share = heavy_total / light_total * sampler->sum.instructions;
    for (size_t i = 0; i < count; i++) {
        add_block(sampler, chosen[i].index, share / (double)count / chosen[i].instructions,
                  MOST_STEPS_IN_A_GROUP / HEAVY_BLOCKS_REHEARSED);
        rehearsal_undo(&sampler->rehearsal);
    }
}

static Sample scaled_to(const Sampler *sampler, const UncheckedResult *truth) {
    Sample sample = sampler->grid->sample;
    sample.scale = (double)truth->work.instructions / sampler->sum.instructions;
    sample.memory_scale = sample.scale;
    if (sampler->sum.global_accesses > 0)
        sample.memory_scale = (double)truth->work.global_accesses / sampler->sum.global_accesses;
    sample.longest_block_scale =
        (double)truth->heaviest_work.instructions / sampler->heaviest.instructions;
    return sample;
}

/* What has run so far is a lower bound too, and may be the higher one. */
static void scale_stopped_run(Sampler *sampler, const UncheckedResult *so_far) {
    Sample *sample = &sampler->grid->sample;
    Sample known = scaled_to(sampler, so_far);
    scale_to_forecast(sampler);
    sample->scale = MAX_OF(sample->scale, known.scale);
    sample->memory_scale = MAX_OF(sample->memory_scale, known.memory_scale);
    sample->longest_block_scale = MAX_OF(sample->longest_block_scale, known.longest_block_scale);
    sampler->executor->sampling.has_stopped = so_far->fault == FAULT_NONE;
}

FaultKind sample_run_grid(Executor *executor, Grid *grid) {
    Sampler sampler = {.executor = executor,
                       .grid = grid,
                       .blocks = dim3_volume(grid->blocks),
                       .order_matters = !grid->kernel->footprint->is_order_free,
                       .rehearsal = {.grid = grid},
                       .budget = budget_for(grid)};
    if (sampler.blocks <= MOST_BLOCKS_COUNTED)
        sampler.true_work = alloc_zeroed(sampler.blocks, sizeof(BlockWork));
    grid->sample.is_taken = true;
    draw_next_group(&sampler);

    sampler.run = unchecked_begin(executor, grid, limits_for(&sampler));
    bool has_ended = run_whole(&sampler);
    UncheckedResult truth = unchecked_finish(sampler.run);
    executor->sampling.steps += truth.work.instructions;

    grid->sample.is_partial |= sampler.blocks_rehearsed < sampler.blocks;
    if (has_ended) {
        if (sampler.true_work)
            add_heavy_blocks(&sampler, truth.work);
        grid->sample = scaled_to(&sampler, &truth);
    } else {
        scale_stopped_run(&sampler, &truth);
    }
    grid->blocks_run = sampler.blocks_rehearsed;
    rehearsal_free(&sampler.rehearsal);
    free(sampler.groups.items);
    free(sampler.true_work);
    return truth.fault;
}
