/* Words for a race: both accesses (the witness), why nothing orders them, and what would. */
#include "vgpu/checkers/describe.h"
#include "vgpu/checkers/races/checker.h"

/* One side, with who made it. */
typedef struct {
    const Side *side;
    const Span *span;
    const Work *work;
    Origin origin;
} Party;

static Party party_of(Races *races, const Side *side) {
    Party party = {.side = side, .span = hb_span(&races->hb, side->record.tick)};
    party.work = &races->hb.works.items[party.span->work];
    uint64_t place = races->sites.all.items[side->record.site].place;
    if (party.work->kernel)
        party.origin = origin_at((Location)place);
    else
        party.origin = place ? origin_of_code(place) : party.work->origin;
    return party;
}

static bool is_host(const Party *party) {
    return party->work->what && party->work->stream == 0;
}

static AccessKind kind_of(const Party *party) {
    return site_kind(party->side->traits);
}

static Words who(const Party *party) {
    if (party->work->kernel)
        return describe_name(party->work->kernel->name);
    Words words;
    SET_FIELD(words.text, "%s", party->work->what);
    return words;
}

static void label(Place *place, const Party *party, bool names_block) {
    const Work *work = party->work;
    Words subject = who(party);
    if (work->kernel)
        subject = describe_position("thread", work->threads, party->side->thread);
    if (work->kernel && names_block) {
        Words thread = subject;
        Words block = describe_position("block", work->blocks, party->span->block);
        SET_FIELD(subject.text, "%s of %s", thread.text, block.text);
    }
    SET_FIELD(place->label, "%s %s here", subject.text, describe_verb(kind_of(party)));
}

/* Each names the line of a synchronising step, between its two halves. */
static const char *const gap_help[][2] = {
    [GAP_NO_WAIT] =
        {"the fence on line ",
         " makes no thread wait, and a fence orders only its own thread's accesses: use "
         "`__syncthreads()` within a block, and between blocks a second launch, or a "
         "flag that the other thread waits for"},
    [GAP_WRITER_FENCE] = {"the writer's fence is missing: the flag or counter written on line ",
                          " can be seen before the data is. Call `__threadfence()` between the "
                          "two, or write it with `memory_order_release`"},
    [GAP_UNLOCK_FENCE] = {"a fence is missing before line ",
                          " drops the lock: a lock orders other memory only with `__threadfence()` "
                          "after taking it and before dropping it"},
    [GAP_WRITER_BARRIER] =
        {"a barrier is missing: line ",
         " signals that the whole block is done, but its thread has not waited for the others. "
         "Call `__threadfence()` and then `__syncthreads()` before it"},
    [GAP_SCOPE] = {"the scope of line ",
                   " is one block, but these threads are in different blocks: use "
                   "`__threadfence()`, an atomic with no `_block`, or `thread_scope_device`"},
    [GAP_READER_FENCE] = {"the reader's fence is missing: line ",
                          " is relaxed, and orders nothing after it. Give it "
                          "`memory_order_acquire`, or call `__threadfence()` after it"},
    [GAP_READER_BARRIER] = {"a barrier is missing: another thread waits at line ",
                            ", and this one does not wait for that thread. Call `__syncthreads()` "
                            "after it"},
    [GAP_EARLY_FLAG] = {"line ",
                        " raises the flag or drops the lock too soon: do the access first, "
                        "then `__threadfence()`, and then that line"},
    [GAP_LOCK] = {"the lock is missing: only one of the two threads holds the one that line ",
                  " takes. Every access to this element needs the same lock"},
};

static const char *help_across_grids(const Party *earlier, const Party *current) {
    const Work *work = earlier->work;
    if (is_host(earlier) || is_host(current))
        return "a launch or an asynchronous copy returns before it is done: wait for its stream "
               "before host code uses that memory";
    if (work->root == current->work->root)
        return "a child grid runs alongside its parent and its siblings; only a tail launch waits "
               "for them all";
    if (work->what && work->what == current->work->what &&
        origins_equal(&work->origin, &current->work->origin))
        return "this line's calls are in different streams: does each have its own offset?";
    return "only work in one stream is sure to run in order, and a non-blocking stream does not "
           "even wait for the default one: use one stream, an event or a sync";
}

static const char *help_for_hazard(const Conflict *conflict) {
    bool is_same_warp =
        conflict->is_same_block && conflict->earlier.record.warp == conflict->current.record.warp;
    if (conflict->hazard == HAZARD_SCOPE)
        return "the scope is too narrow: a `_block` atomic is atomic only among the threads of one "
               "block. Use the plain one, or `thread_scope_device`";
    if (conflict->hazard == HAZARD_LOCKSTEP ||
        (conflict->hazard == HAZARD_LOST_UPDATE && is_same_warp &&
         (conflict->current.traits & SITE_VOLATILE)))
        return "threads are not in lockstep, even in one warp, and `volatile` does not make them "
               "so: use `__syncwarp()`, a shuffle or an atomic";
    if (conflict->hazard == HAZARD_LOST_UPDATE && (conflict->current.traits & SITE_SWAPS))
        return "another thread can come between the load and this swap, and one update is then "
               "lost: use an atomic that does both, such as `atomicMin`, or repeat `atomicCAS` "
               "until it finds the value that was assumed";
    if (conflict->hazard == HAZARD_LOST_UPDATE)
        return "another thread can come between the load and the store, and one update is then "
               "lost: use an atomic that does both, such as `atomicAdd`";
    return NULL;
}

static const char *help_within_grid(const Conflict *conflict) {
    const Side *earlier = &conflict->earlier;
    const Side *current = &conflict->current;
    if (!conflict->is_same_block && conflict->is_cooperative)
        return "`__syncthreads()` waits for one block only. In a cooperative launch, the grid's "
               "own `sync()` waits for all of them: does one stand between these two?";
    if (!conflict->is_same_block)
        return "blocks run in any order and cannot wait for each other: let only one block use "
               "each element, use an atomic, or split the kernel in two";
    if ((earlier->traits | current->traits) & SITE_UPDATES)
        return "an atomic does not wait for the other threads' updates. Where must the block wait?";
    if ((earlier->traits | current->traits) & VALUE_ACCUMULATES)
        return "another thread can come between this line's read and its write. If they update the "
               "same element, leave that to one thread or use an atomic; if each reads a "
               "neighbour's, wait between the two";
    if (earlier->traits & current->traits & SITE_WRITES)
        return "either write may come last: let only one thread write each element, use an atomic, "
               "or put a barrier between them";
    return "a thread can run ahead of its neighbour, even in one warp. Where must the block wait?";
}

/* What passes for a barrier within a warp, and is none. */
static const char *help_within_warp(const Races *races, const Conflict *conflict) {
    if (!conflict->is_same_block || conflict->earlier.record.warp != conflict->current.record.warp)
        return NULL;
    const WarpSync *warp = &races->hb.block->warps[conflict->current.record.warp];
    uint32_t tick = conflict->earlier.record.tick;
    unsigned lane = conflict->current.thread % WARP_SIZE;
    if (warp->lane_syncwarps && warp->lane_syncwarps[lane][lane] > tick)
        return "`__syncwarp` waits only for the lanes in its mask, and no mask between these two "
               "accesses names both threads";
    if (warp->shuffled > tick)
        return "a shuffle or a vote passes values between lanes, but orders no memory: put "
               "`__syncwarp()` between the two accesses";
    return NULL;
}

static void write_help(Races *races, const Conflict *conflict, const Party *earlier,
                       const Party *current, Finding *finding) {
    Gap gap = sync_log_find_gap(
        &races->log,
        (Endpoint){earlier->side->record.tick, earlier->span->started, earlier->side->thread},
        (Endpoint){current->side->record.tick, current->span->started, current->side->thread});
    const char *help = help_for_hazard(conflict);
    if (!help && !conflict->is_same_grid && (gap.kind == GAP_NO_WAIT || !gap.location))
        help = help_across_grids(earlier, current);
    if (!help && gap.kind != GAP_UNKNOWN && gap.location) {
        SET_FIELD(finding->help, "%s%u%s", gap_help[gap.kind][0],
                  races->hb.report->source_map.items[gap.location - 1].line, gap_help[gap.kind][1]);
        return;
    }
    if (!help && (earlier->side->record.flags & RECORD_INITIALISES) &&
        kind_of(current) == ACCESS_ATOMIC)
        help = conflict->is_same_block
                   ? "the starting value may be stored late, and wipe out earlier updates: put a "
                     "barrier between the two"
                   : "blocks run in any order, so the starting value may be stored late, and wipe "
                     "out earlier updates: store it in an earlier launch";
    if (!help)
        help = help_within_warp(races, conflict);
    SET_FIELD(finding->help, "%s", help ? help : help_within_grid(conflict));
}

/* If a kernel swaps pointers to its `extern __shared__` arrays, aliases.c cannot tell which array
 * an access means. So any race in that memory mentions that the arrays overlap. */
static void mention_extern_twins(const Access *access, Finding *finding) {
    if (!access || !access->shared || !access->shared->variable->is_extern)
        return;
    size_t names = footprint_extern_arrays(access->warp->block->grid->kernel->footprint);
    if (names < 2)
        return;
    Finding race = *finding;
    SET_FIELD(finding->help,
              "this kernel's %zu `extern __shared__` arrays all start at the same address. To keep "
              "them apart, declare one and point into it. If they are meant to be one: %s",
              names, race.help);
}

static void write_message(const Visit *visit, const Conflict *conflict, const Party *earlier,
                          const Party *current, uint64_t offset, Finding *finding) {
    Words element = visit->access
                        ? describe_accessed(visit->access, offset)
                        : describe_element(visit->transfer->allocation, (int64_t)offset, 4);
    const char *first = describe_participle(kind_of(earlier));
    const char *second = describe_participle(kind_of(current));
    const char *gap = conflict->is_same_block ? "with no barrier between" : "by different blocks";
    bool is_same_kernel = current->work->kernel && current->work->kernel == earlier->work->kernel;
    if (!conflict->is_same_grid)
        SET_FIELD(finding->message, "%s is %s by %s and %s by %s%s, with nothing to order them",
                  element.text, first, who(earlier).text, second,
                  is_same_kernel ? "another launch of " : "", who(current).text);
    else if (kind_of(earlier) == kind_of(current))
        SET_FIELD(finding->message, "%s is %s twice %s", element.text, first, gap);
    else
        SET_FIELD(finding->message, "%s is %s and %s %s", element.text, first, second, gap);
    if (!visit->access)
        return;
    uint32_t flags = conflict->earlier.record.flags | conflict->current.record.flags;
    SET_FIELD(finding->note, "%s%s", describe_block(visit->access->warp->block).text,
              flags & RECORD_ALL_ZERO ? ", where the data is all zero, which hides the race" : "");
}

/* Each step of an unrolled warp reduction races with the next, and all for one reason. */
static void use_first_lockstep_race(Races *races, const Function *kernel, Origin places[2]) {
    for (size_t i = 0; i < 2; i++) {
        if (kernel != races->lockstep_kernel)
            races->lockstep_places[i] = places[i];
        places[i] = races->lockstep_places[i];
    }
    races->lockstep_kernel = kernel;
}

static void send(const Visit *visit, const Conflict *conflict, const Idiom *idiom, uint64_t offset,
                 bool is_warning) {
    Races *races = visit->races;
    Report *report = races->hb.report;
    Party earlier = party_of(races, &conflict->earlier);
    Party current = party_of(races, &conflict->current);
    FindingKind kind = FINDING_STREAM_RACE;
    if (earlier.work->root == current.work->root)
        kind = conflict->is_shared ? FINDING_SHARED_RACE : FINDING_GLOBAL_RACE;
    /* The host's own line is the one to show first, whichever side happened to run first. */
    bool leads_with_earlier = is_host(&earlier) && earlier.origin.host_frames[0];
    const Party *leader = leads_with_earlier ? &earlier : &current;
    const Party *other = leads_with_earlier ? &current : &earlier;
    Origin places[] = {leader->origin, other->origin};
    if (!idiom && (conflict->earlier.traits & conflict->current.traits & SITE_VOLATILE))
        use_first_lockstep_race(races, current.work->kernel, places);
    Finding *finding =
        report_begin(report, is_warning ? FINDING_TOLERATED_RACE : kind, places[0], places[1]);
    /* A swap that changes nothing may be one of many that store the same value. */
    bool is_idle_swap = conflict->hazard == HAZARD_LOST_UPDATE &&
                        (conflict->current.traits & SITE_UPDATES) &&
                        (conflict->current.record.flags & RECORD_SILENT);
    /* A lab's part has a right answer, and one that gives it needs no warning. */
    bool is_in_part = visit->access && !visit->access->warp->worker->block_allowance;
    bool may_be_meant = is_warning ? is_in_part : idiom || is_idle_swap;
    if (may_be_meant)
        report_may_be_meant(report);
    if (!finding)
        return;
    label(&finding->place, leader, !conflict->is_same_block);
    label(&finding->other, other, !conflict->is_same_block);
    write_message(visit, conflict, &earlier, &current, offset, finding);
    if (idiom)
        SET_FIELD(finding->help, "%s", idiom->warning);
    else
        write_help(races, conflict, &earlier, &current, finding);
    mention_extern_twins(visit->access, finding);
    if (is_warning)
        SET_FIELD(finding->note, "this is the idiom \"%s\", which costs no marks", idiom->name);
    report_send(report, finding);
}

void witness_report(const Visit *visit, const Conflict *conflict, const Idiom *idiom,
                    uint64_t offset) {
    if (!idiom) {
        send(visit, conflict, NULL, offset, false);
        return;
    }
    if (!idiom->warning)
        return;
    /* An idiom may be a kernel's whole work, so each is reported once and not counted. */
    uint32_t pair = (uint32_t)conflict->earlier.record.site << 16 | conflict->current.record.site;
    uint32_t *warned = &visit->races->warned[pair * 0x9e3779b1 >> 26];
    if (*warned == pair + 1)
        return;
    *warned = pair + 1;
    send(visit, conflict, idiom, offset, true);
    if (idiom->explains_wrong_answer)
        send(visit, conflict, idiom, offset, false);
}
