/* `info cuda threads`, `blocks` and `kernels`. Neighbours that are alike share a row. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "debug/console.h"
#include "debug/describe.h"
#include "report/table.h"

enum {
    MOST_BLOCKS_SHOWN = 16
};

typedef struct {
    const char *state;
    SourcePlace place;
    unsigned wait; /* as WarpState has it */
} ThreadRow;

static ThreadRow row_of(const World *world, ThreadId thread) {
    const WarpState *warp = &world_block(world, thread)->warps[thread.thread / LANES];
    return (ThreadRow){describe_state(world, thread), stack_entry(world, thread, 0).place,
                       warp->waits[thread.thread % LANES]};
}

static bool are_alike(ThreadRow a, ThreadRow b) {
    return strcmp(a.state, b.state) == 0 && a.wait == b.wait &&
           source_places_equal(a.place, b.place);
}

static const Launch *require_launch(const Console *console, Error *error) {
    const Launch *launch = console->debugger->replay.world.launch;
    if (!launch)
        console_require_focus(console, error);
    return launch;
}

/* The threads from `first` up to `end`. */
static void add_threads(Table *table, const Debugger *debugger, ThreadId first, uint32_t end) {
    const World *world = &debugger->replay.world;
    const RecordGrid *shape = &world->launch->shape;
    ThreadId focus = debugger->focus;
    bool has_focus = focus.launch == first.launch && focus.block == first.block &&
                     focus.thread >= first.thread && focus.thread < end;
    ThreadRow row = row_of(world, first);
    char count[16];
    SET_FIELD(count, "%u", end - first.thread);
    Text line = {0};
    if (row.place.file)
        text_format(&line, "%s:%u", row.place.file->name, row.place.line);
    TABLE_ROW(table, has_focus ? "*" : "", coordinates_text(shape->blocks, first.block).text,
              coordinates_text(shape->threads, first.thread).text,
              coordinates_text(shape->threads, end - 1).text, count, text_string(&line), row.state);
    text_free(&line);
}

static void add_block(Table *table, const Debugger *debugger, uint64_t block) {
    const World *world = &debugger->replay.world;
    ThreadId first = {world->launch->number, block};
    while (first.thread < world->launch->threads) {
        ThreadRow row = row_of(world, first);
        ThreadId end = first;
        while (end.thread < world->launch->threads && are_alike(row, row_of(world, end)))
            end.thread++;
        add_threads(table, debugger, first, end.thread);
        first = end;
    }
}

static void sum_up_barriers(Text *out, const World *world, uint64_t block) {
    unsigned waiting[RECORDING_WARP_BARRIER] = {0};
    unsigned unfinished = 0;
    for (ThreadId id = {world->launch->number, block}; id.thread < world->launch->threads;
         id.thread++) {
        unsigned wait = row_of(world, id).wait;
        unfinished += world_stage(world, id) != THREAD_EXITED;
        if (wait > 0 && wait <= COUNT_OF(waiting))
            waiting[wait - 1]++;
    }
    for (size_t barrier = 0; barrier < COUNT_OF(waiting); barrier++)
        if (waiting[barrier] > 0)
            text_format(out, "In block %s, %u of %u threads wait at barrier %zu.\n",
                        coordinates_text(world->launch->shape.blocks, block).text, waiting[barrier],
                        unfinished, barrier);
}

bool console_info_threads(Console *console, const char *rest, Error *error) {
    (void)rest;
    if (!require_launch(console, error))
        return false;
    const Debugger *debugger = console->debugger;
    const World *world = &debugger->replay.world;
    Table table = {0};
    Text barriers = {0};
    TABLE_ROW(&table, "", "BlockIdx", "ThreadIdx", "To", "Count", "Line", "State");
    size_t blocks = 0;
    for (const BlockState *block = world->resident; block; block = block->next) {
        if (blocks++ < MOST_BLOCKS_SHOWN || block->index == debugger->focus.block) {
            add_block(&table, debugger, block->index);
            sum_up_barriers(&barriers, world, block->index);
        }
    }
    table_finish(&table, &console->out);
    text_format(&console->out, "%s", text_string(&barriers));
    text_free(&barriers);
    if (blocks > MOST_BLOCKS_SHOWN)
        text_format(&console->out, "%zu blocks are running; `info cuda blocks` lists them.\n",
                    blocks);
    return true;
}

static const char *block_state(const World *world, uint64_t block) {
    ThreadId first = {world->launch->number, block};
    if (world_block(world, first))
        return "running";
    return world_stage(world, first) == THREAD_EXITED ? "exited" : "not started";
}

/* The end of the run of blocks that are like this one, without visiting the many that are. */
static uint64_t end_of_like_blocks(const World *world, uint64_t first, uint64_t total) {
    const Launch *launch = world->launch;
    uint64_t end = first + 1;
    if (world_block(world, (ThreadId){launch->number, first})) {
        while (world_block(world, (ThreadId){launch->number, end}))
            end++;
        return end;
    }
    end = first < launch->begun_to ? launch->begun_to : total;
    if (first < launch->begun_from)
        end = launch->begun_from;
    for (const BlockState *block = world->resident; block; block = block->next)
        if (block->index > first)
            end = MIN_OF(end, block->index);
    return end;
}

bool console_info_blocks(Console *console, const char *rest, Error *error) {
    (void)rest;
    const Launch *launch = require_launch(console, error);
    if (!launch)
        return false;
    const World *world = &console->debugger->replay.world;
    const uint32_t *shape = launch->shape.blocks;
    uint64_t total = (uint64_t)shape[0] * shape[1] * shape[2];
    uint64_t focus = console->debugger->focus.block;
    Table table = {0};
    TABLE_ROW(&table, "", "BlockIdx", "To", "Count", "State");
    for (uint64_t first = 0, end; first < total; first = end) {
        end = MAX_OF(end_of_like_blocks(world, first, total), first + 1);
        char count[24];
        SET_FIELD(count, "%" PRIu64, end - first);
        TABLE_ROW(&table, focus >= first && focus < end ? "*" : "",
                  coordinates_text(shape, first).text, coordinates_text(shape, end - 1).text, count,
                  block_state(world, first));
    }
    table_finish(&table, &console->out);
    return true;
}

bool console_info_kernels(Console *console, const char *rest, Error *error) {
    (void)rest;
    const Launch *launch = require_launch(console, error);
    if (!launch)
        return false;
    text_format(&console->out, "Launch %" PRIu64 " of the run: ", launch->number);
    describe_launch(&console->out, launch->shape.kernel, &launch->shape);
    text_format(&console->out, "\n");
    return true;
}
