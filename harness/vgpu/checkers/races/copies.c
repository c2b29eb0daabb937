/* Asynchronous copies to shared memory. The executor makes each at once, but hardware may write at
 * any time until a thread waits for it. So its words are "in flight" until then, and any other use
 * of them is a race. At the wait it is recorded as a store once more, so that other threads need a
 * barrier after the wait. */
#include <stdlib.h>

#include "vgpu/checkers/describe.h"
#include "vgpu/checkers/races/checker.h"

static void mark(BlockState *block, const AsyncCopy *copy, uint32_t lanes, Location location) {
    FOR_EACH_LANE(lane, lanes)
        for (uint32_t i = 0; i < copy->store.size / 4; i++)
            block->in_flight[copy->store.offsets[lane] / 4 + i] = location;
}

static void begin_copy(BlockState *block, const Access *store, Record record) {
    if (!block->in_flight) {
        block->in_flight = alloc_zeroed(block->shared.size / 4, sizeof(Location));
        block->committed = alloc_zeroed(DEVICE_BLOCK_THREADS, sizeof(uint32_t));
    }
    AsyncCopy copy = {.store = *store, .record = record, .unbound = store->lanes};
    FOR_EACH_LANE(lane, store->lanes)
        copy.groups[lane] = block->committed[store->warp->first_thread + lane];
    mark(block, &copy, store->lanes, warp_location(store->warp, store->instruction));
    ARRAY_PUSH(block->copies, copy);
}

static void record_again(Races *races, const AsyncCopy *copy, uint32_t lanes) {
    Record record = copy->record;
    if (!lanes || record.tick >= races->hb.tick)
        return;
    record.tick = races->hb.tick;
    record.lanes = lanes;
    Visit visit = visit_of(races, NULL, races->sites.all.items[record.site].traits);
    visit.access = &copy->store;
    visit.is_late_copy = true;
    races_note_shared_write(races, &copy->store);
    words_note(&visit, record, copy->store.offsets, copy->store.size, false, 0);
}

static void finish(BlockState *block, AsyncCopy *copy, uint32_t lanes) {
    mark(block, copy, lanes, 0);
    copy->store.lanes &= ~lanes;
    copy->unbound &= ~lanes;
}

static void drop_finished(BlockState *block) {
    size_t kept = 0;
    for (size_t i = 0; i < block->copies.count; i++) {
        if (!block->copies.items[i].store.lanes)
            continue;
        if (kept != i) /* a copy is large */
            block->copies.items[kept] = block->copies.items[i];
        kept++;
    }
    block->copies.count = kept;
}

void copies_step(Races *races, const Warp *warp, const Instruction *instruction, uint32_t lanes) {
    BlockState *block = races->block;
    if (!block->in_flight)
        return;
    uint32_t *committed = block->committed + warp->first_thread;
    if (instruction->mode == MODE_COMMIT) {
        FOR_EACH_LANE(lane, lanes)
            committed[lane]++;
        return;
    }
    for (AsyncCopy *copy = block->copies.items; copy < block->copies.items + block->copies.count;
         copy++) {
        uint32_t done = 0;
        FOR_EACH_LANE(lane, copy->store.warp == warp ? copy->store.lanes & lanes : 0)
            if (committed[lane] - copy->groups[lane] > instruction->target)
                done |= 1U << lane;
        record_again(races, copy, done);
        finish(block, copy, done);
    }
    drop_finished(block);
}

/* The lanes' copies will arrive at an mbarrier, whose release then orders them. */
static void bind_to_barrier(Races *races, const Access *arrival) {
    BlockState *block = races->block;
    for (AsyncCopy *copy = block->copies.items; copy < block->copies.items + block->copies.count;
         copy++) {
        uint32_t lanes = copy->store.warp == arrival->warp ? copy->unbound & arrival->lanes : 0;
        record_again(races, copy, lanes);
        copy->unbound &= ~lanes;
        FOR_EACH_LANE(lane, lanes)
            copy->barriers[lane] = (uint32_t)arrival->offsets[lane];
    }
}

static void wait_at_barrier(BlockState *block, const Access *test) {
    uint64_t barrier = test->offsets[first_lane(test->lanes)];
    for (AsyncCopy *copy = block->copies.items; copy < block->copies.items + block->copies.count;
         copy++) {
        uint32_t done = 0;
        FOR_EACH_LANE(lane, copy->store.lanes & ~copy->unbound)
            done |= (uint32_t)(copy->barriers[lane] == barrier) << lane;
        finish(block, copy, done);
    }
    drop_finished(block);
}

static void report_early_use(Report *report, const Access *access, unsigned lane, uint64_t offset,
                             Location copy) {
    Finding *finding =
        report_begin(report, FINDING_SHARED_RACE,
                     origin_at(warp_location(access->warp, access->instruction)), origin_at(copy));
    if (!finding)
        return;
    SET_FIELD(finding->message, "%s is %s while an asynchronous copy may still be writing it",
              describe_accessed(access, offset).text, describe_participle(access->kind));
    SET_FIELD(finding->place.label, "%s %s here", describe_thread(access->warp, lane).text,
              describe_verb(access->kind));
    SET_FIELD(finding->other.label, "the copy starts here");
    SET_FIELD(finding->note, "%s", describe_block(access->warp->block).text);
    SET_FIELD(finding->help,
              "`__syncthreads()` does not wait for a copy. Commit it and wait for it first, with "
              "`__pipeline_wait_prior`, `cg::wait`, or its pipeline's or barrier's own wait");
    report_send(report, finding);
}

void copies_note_access(Races *races, const Access *access, Record record) {
    BlockState *block = races->block;
    if (access->instruction->flags & FLAG_ASYNC) {
        if (access->kind == ACCESS_STORE)
            begin_copy(block, access, record);
        else if (access->kind == ACCESS_ATOMIC)
            bind_to_barrier(races, access);
        else
            wait_at_barrier(block, access);
        return;
    }
    FOR_EACH_LANE(lane, access->lanes) {
        for (uint64_t at = access->offsets[lane]; at < access->offsets[lane] + access->size;
             at += 4) {
            if (block->in_flight[at / 4]) {
                report_early_use(races->hb.report, access, lane, at, block->in_flight[at / 4]);
                return;
            }
        }
    }
}

void copies_forget(BlockState *block) {
    free(block->in_flight);
    free(block->committed);
    block->in_flight = block->committed = NULL;
    block->copies.count = 0;
}
