/* The records about the device, its memory, launches and blocks. replay_lanes.c has the rest. */
#include "debug/replay.h"

#include <stdlib.h>
#include <string.h>

#include "debug/replay_lanes.h"

enum {
    MOST_FINDINGS = 10000,

    MOST_SHARED_BYTES = 1 << 20,
};

static char *rest_as_string(const Received *record) {
    return g_strndup((const char *)record->body, record->header.size);
}

/* ---- Devices, functions and findings. */

static void retire_regions(Replay *replay, MemoryRegion *list) {
    for (; list; list = list->next)
        undo_retire(&replay->log, list);
}

static void retire_block(Replay *replay, BlockState *block) {
    retire_regions(replay, block->shared);
    undo_retire(&replay->log, block);
}

static void end_launch(Replay *replay) {
    World *world = &replay->world;
    for (BlockState *block = world->resident; block; block = block->next)
        retire_block(replay, block);
    if (world->launch)
        undo_retire(&replay->log, world->launch);
    UNDO_SET(&replay->log, world->resident, NULL);
    UNDO_SET(&replay->log, world->running, NULL);
    UNDO_SET(&replay->log, world->launch, NULL);
}

static bool apply_start(Replay *replay, Received *record) {
    RecordStart start;
    if (!received_take(record, &start, sizeof start))
        return false;
    end_launch(replay);
    retire_regions(replay, replay->world.regions);
    UNDO_SET(&replay->log, replay->world.regions, NULL);
    undo_change(&replay->log, &replay->world.device, &start, sizeof start);
    replay->functions.count = 0;
    return replay_commit(replay, (Event){EVENT_OTHER});
}

static bool apply_function(Replay *replay, Received *record) {
    char *name = rest_as_string(record);
    const DebugFunction *function = debug_info_function(replay->info, name, record->header.number);
    g_free(name);
    ARRAY_PUSH(replay->functions, function);
    if (function)
        replay->module = function->module;
    return true;
}

static bool apply_symbol(Replay *replay, Received *record) {
    uint64_t address;
    if (!received_take(record, &address, sizeof address))
        return false;
    char *name = rest_as_string(record);
    DebugSymbol *symbol =
        replay->module ? g_hash_table_lookup(replay->module->symbols_by_name, name) : NULL;
    g_free(name);
    if (symbol)
        *symbol = (DebugSymbol){symbol->name, true, record->header.number != 0, address};
    return true;
}

static bool apply_finding(Replay *replay, Received *record) {
    WireFinding received = {0};
    Findings accepted = {0};
    if (!received_take(record, &received.finding, sizeof(Finding)) ||
        replay->findings.count == MOST_FINDINGS || !wire_accept_finding(&accepted, &received))
        return false;
    ARRAY_PUSH(replay->findings, accepted.items[0]);
    free(accepted.items);
    return replay_commit(replay, (Event){EVENT_FINDING, .finding = replay->findings.count - 1});
}

/* ---- Memory. */

static MemoryRegion **link_to(MemoryRegion **list, uint64_t address) {
    while (*list && (*list)->extent.address != address)
        list = &(*list)->next;
    return list;
}

/* The new region takes the place of any at the same address. */
static bool apply_region(Replay *replay, Received *record) {
    World *world = &replay->world;
    RecordRegion extent;
    bool is_shared = record->header.number != 0;
    if (!received_take(record, &extent, sizeof extent) || (is_shared && !world->running) ||
        extent.size > (is_shared ? MOST_SHARED_BYTES : UINT32_MAX))
        return false;
    MemoryRegion *region = undo_allocate(&replay->log, sizeof *region + extent.size);
    region->extent = extent;
    region->extent.name[sizeof extent.name - 1] = '\0';
    if (is_shared)
        world_fill_with_poison(world, region->bytes, extent.size);

    MemoryRegion **list = is_shared ? &world->running->shared : &world->regions;
    MemoryRegion **link = link_to(list, extent.address);
    if (*link) {
        region->next = (*link)->next;
        undo_retire(&replay->log, *link);
    } else {
        region->next = *list;
        link = list;
    }
    UNDO_SET(&replay->log, *link, region);
    return replay_commit(replay, (Event){EVENT_OTHER});
}

static bool apply_free(Replay *replay, Received *record) {
    uint64_t address;
    if (!received_take(record, &address, sizeof address))
        return false;
    MemoryRegion **link = link_to(&replay->world.regions, address);
    if (!*link)
        return true;
    undo_retire(&replay->log, *link);
    UNDO_SET(&replay->log, *link, (*link)->next);
    return replay_commit(replay, (Event){EVENT_OTHER});
}

static bool apply_contents(Replay *replay, Received *record) {
    uint64_t address;
    if (!received_take(record, &address, sizeof address))
        return false;
    uint32_t size = record->header.size;
    uint8_t *bytes = region_bytes(regions_find(replay->world.regions, address), address, size);
    if (!bytes)
        return false;
    /* Nothing can have looked at a new region yet, so there is nothing to undo. */
    if (record->header.number != 0)
        memcpy(bytes, record->body, size);
    else if (undo_change(&replay->log, bytes, record->body, size))
        replay_commit(replay, (Event){EVENT_MEMORY});
    return true;
}

/* ---- Launches and blocks. */

static bool apply_grid(Replay *replay, Received *record) {
    RecordGrid shape;
    if (!received_take(record, &shape, sizeof shape) || replay->world.launch)
        return false;
    uint64_t threads = 1;
    for (size_t axis = 0; axis < 3; axis++) {
        threads *= shape.threads[axis];
        if (shape.blocks[axis] == 0 || threads == 0 ||
            threads > (uint64_t)RECORDING_MOST_WARPS * LANES)
            return false;
    }
    shape.kernel[sizeof shape.kernel - 1] = '\0';
    Launch *launch = undo_allocate(&replay->log, sizeof *launch);
    *launch = (Launch){shape, ++replay->launches, (uint32_t)threads};
    UNDO_SET(&replay->log, replay->world.launch, launch);
    return replay_commit(replay, (Event){EVENT_LAUNCH});
}

static bool apply_grid_end(Replay *replay, Received *record) {
    (void)record;
    end_launch(replay);
    return replay_commit(replay, (Event){EVENT_LAUNCH_END});
}

static BlockState *begin_block(Replay *replay, uint64_t index) {
    World *world = &replay->world;
    Launch *launch = world->launch;
    BlockState *block =
        undo_allocate(&replay->log, sizeof *block + launch_warp_count(launch) * sizeof(WarpState));
    block->index = index;
    block->next = world->resident;
    UNDO_SET(&replay->log, world->resident, block);
    if (launch->begun_to == 0 || index < launch->begun_from)
        UNDO_SET(&replay->log, launch->begun_from, index);
    UNDO_SET(&replay->log, launch->begun_to, MAX_OF(launch->begun_to, index + 1));
    return block;
}

static bool apply_block(Replay *replay, Received *record) {
    World *world = &replay->world;
    uint64_t index;
    if (!received_take(record, &index, sizeof index) || !world->launch)
        return false;
    BlockState *block = world->resident;
    while (block && block->index != index)
        block = block->next;
    bool resumes = record->header.number != 0;
    if (resumes != (block != NULL))
        return false;
    if (!block)
        block = begin_block(replay, index);
    UNDO_SET(&replay->log, world->running, block);
    return replay_commit(replay, (Event){EVENT_OTHER});
}

static bool apply_block_end(Replay *replay, Received *record) {
    (void)record;
    World *world = &replay->world;
    BlockState *block = world->running;
    if (!block)
        return false;
    BlockState **link = &world->resident;
    while (*link != block)
        link = &(*link)->next;
    UNDO_SET(&replay->log, *link, block->next);
    UNDO_SET(&replay->log, world->running, NULL);
    retire_block(replay, block);
    return replay_commit(replay, (Event){EVENT_OTHER});
}

bool replay_apply(Replay *replay, RecordHeader header, const uint8_t *body) {
    static bool (*const appliers[RECORD_ENTER])(Replay *, Received *) = {
        [RECORD_START] = apply_start,       [RECORD_FUNCTION] = apply_function,
        [RECORD_SYMBOL] = apply_symbol,     [RECORD_REGION] = apply_region,
        [RECORD_CONTENTS] = apply_contents, [RECORD_FREE] = apply_free,
        [RECORD_GRID] = apply_grid,         [RECORD_GRID_END] = apply_grid_end,
        [RECORD_BLOCK] = apply_block,       [RECORD_BLOCK_END] = apply_block_end,
        [RECORD_FINDING] = apply_finding,   [RECORD_OPEN] = replay_apply_open,
    };
    Received record = {header, body};
    if (header.kind >= RECORD_ENTER)
        return replay_apply_to_lanes(replay, &record);
    return header.kind == RECORD_PAUSE || appliers[header.kind](replay, &record);
}

void replay_open(Replay *replay, const DebugInfo *info, size_t history_bytes) {
    *replay = (Replay){info};
    undo_open(&replay->log, history_bytes);
}

void replay_close(Replay *replay) {
    undo_close(&replay->log);
    free((void *)replay->functions.items);
    free(replay->findings.items);
    *replay = (Replay){0};
}

const Event *replay_event(const Replay *replay) {
    static const Event nothing;
    const Event *event = undo_latest(&replay->log);
    return event ? event : &nothing;
}
