/* Finds two `extern __shared__` arrays that are taken to be separate. They all start at one
 * address.
 *
 * Right programs give that memory several names too: for different types, or for one phase after
 * another. So the proof of a mistake is a word that was written under one name, overwritten under a
 * second, and then read under both. */
#include <stdlib.h>
#include <string.h>

#include "vgpu/checkers/checkers.h"
#include "vgpu/checkers/describe.h"

/* Names count from 1, in the order of the kernel's shared arrays. */
typedef struct {
    uint8_t writer, overwritten;
    bool is_read_as_writer, is_read_as_overwritten;
    Location write, earlier_write;
} NamedWord;

typedef struct {
    Checker checker;
    bool has_two_names;
} Aliases;

static NamedWord *words_of(const Observer *self, Block *block) {
    return observer_state(&block->states, self->slot, block->shared_bytes / 4 * sizeof(NamedWord));
}

static void on_block_begins(Observer *self, Block *block) {
    if (((Aliases *)self)->has_two_names)
        memset(words_of(self, block), 0, block->shared_bytes / 4 * sizeof(NamedWord));
}

static void report_alias(Report *report, const Access *access, const NamedWord *word,
                         uint64_t offset) {
    Finding *finding = report_begin(report, FINDING_SHARED_ALIAS, origin_at(word->write),
                                    origin_at(word->earlier_write));
    if (!finding)
        return;
    const SharedPlacement *arrays = access->warp->block->grid->kernel->footprint->shared.items;
    int64_t within = (int64_t)(offset - access->shared->offset);
    uint32_t size = access->size / access->instruction->vector;
    SET_FIELD(finding->message, "%s overwrites %s: they are the same memory",
              describe_shared_element(arrays[word->writer - 1].variable, within, size).text,
              describe_shared_element(arrays[word->overwritten - 1].variable, within, size).text);
    SET_FIELD(finding->other.label, "the value that is lost was written here");
    SET_FIELD(finding->note, "%s", describe_block(access->warp->block).text);
    SET_FIELD(finding->help, "all `extern __shared__` arrays start at the same address: declare "
                             "one, and point the second array past the end of the first");
    report_send(report, finding);
}

/* 0 if it is not known. */
static uint8_t name_used(const Access *access) {
    const Footprint *footprint = access->warp->block->grid->kernel->footprint;
    const Literal *literals = access->warp->frame->function->literals.items;
    uint32_t literal = access->instruction->target;
    for (size_t i = 0; literal && i < footprint->shared.count; i++)
        if (footprint->shared.items[i].variable == literals[literal - 1].symbol.variable)
            return (uint8_t)(i + 1);
    return 0;
}

static void on_access(Observer *self, const Access *access) {
    if (!access->shared || !access->shared->variable->is_extern)
        return;
    Block *block = access->warp->block;
    uint8_t name = name_used(access);
    Location location = warp_location(access->warp, access->instruction);
    FOR_EACH_LANE(lane, access->lanes) {
        NamedWord *word = &words_of(self, block)[access->offsets[lane] / 4];
        if (access->kind != ACCESS_LOAD && word->writer != name)
            *word =
                (NamedWord){name, word->writer, .write = location, .earlier_write = word->write};
        if (access->kind == ACCESS_STORE || !word->overwritten || !word->writer)
            continue;
        word->is_read_as_writer |= name == word->writer;
        word->is_read_as_overwritten |= name == word->overwritten;
        if (word->is_read_as_writer && word->is_read_as_overwritten) {
            report_alias(report_of(self), access, word, access->offsets[lane]);
            word->overwritten = 0;
        }
    }
}

static void on_grid_begins(Observer *self, Grid *grid) {
    const Footprint *footprint = grid->kernel->footprint;
    size_t names = footprint_extern_arrays(footprint);
    ((Aliases *)self)->has_two_names = names > 1 && footprint->shared.count < UINT8_MAX;
    self->access = ((Aliases *)self)->has_two_names ? on_access : NULL;
}

Observer *alias_checker_create(Report *report) {
    Observer hooks = {.grid_begins = on_grid_begins, .block_begins = on_block_begins};
    return checker_create(sizeof(Aliases), hooks, report);
}
