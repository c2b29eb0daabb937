/* Finds the line behind one wrong element of an output, while the judge makes the failed call
 * again.
 *
 * Method. Shadow memory keeps the last writer of each element's worth of memory, and copies carry
 * that along. So at the end, the wrong element names the store that made it, wherever it was copied
 * since. If nothing wrote it, the nearest element that was written names the store or the copy that
 * stopped short. Nothing is reported that was not seen to happen. */
#include <stdlib.h>
#include <string.h>

#include "vgpu/checkers/checkers.h"
#include "vgpu/checkers/describe.h"

typedef struct {
    Dim3 blocks, threads;
    Origin origin;
} Launch;

/* A copy, a fill, or a store by host code. */
typedef struct {
    Origin origin;
    bool is_host;
} Carrier;

/* What is known of an element's worth of memory. Its indices count from 1, with 0 for none. */
typedef struct {
    uint32_t launch, carrier;
    Location location;
    uint32_t block;
    uint16_t thread;
    bool is_wrong_value; /* what that thread left there */
} Writer;

typedef struct {
    Checker checker;
    Memory *memory;
    uint64_t address, element_size; /* of the array; 0 until writers_ask */
    WrongElement wrong;
    ARRAY_OF(Launch) launches;
    ARRAY_OF(Carrier) carriers;
    Writer same_value; /* the latest store of the wrong value, anywhere */
    uint64_t same_values;
} Search;

static uint64_t units_in(Search *search, uint64_t bytes) {
    return (bytes + search->element_size - 1) / search->element_size;
}

static Writer *writers_of(Search *search, Allocation *allocation) {
    return memory_shadow(allocation, search->checker.observer.slot,
                         units_in(search, allocation->size) * sizeof(Writer));
}

static bool holds_wrong_value(Search *search, const Allocation *allocation, uint64_t offset) {
    uint64_t size = search->element_size;
    return offset + size <= allocation->size &&
           memcmp(allocation->storage + offset, search->wrong.bytes,
                  MIN_OF(size, sizeof search->wrong.bytes)) == 0;
}

static void on_grid_begins(Observer *self, Grid *grid) {
    Search *search = (Search *)self;
    ARRAY_PUSH(search->launches, (Launch){grid->blocks, grid->threads, grid->origin});
}

static void on_access(Observer *self, const Access *access) {
    Search *search = (Search *)self;
    if (!search->address || !access->allocation || access->kind == ACCESS_LOAD)
        return;
    const Warp *warp = access->warp;
    uint64_t size = search->element_size;
    Writer *writers = writers_of(search, access->allocation);
    Writer writer = {.launch = (uint32_t)search->launches.count,
                     .block = (uint32_t)warp->block->index,
                     .location = warp_location(warp, access->instruction)};
    FOR_EACH_LANE(lane, access->lanes) {
        uint64_t offset = access->offsets[lane];
        writer.thread = (uint16_t)(warp->first_thread + lane);
        for (uint64_t at = offset / size; at < units_in(search, offset + access->size); at++) {
            writer.is_wrong_value = holds_wrong_value(search, access->allocation, at * size);
            writers[at] = writer;
            if (writer.is_wrong_value) {
                search->same_values++;
                search->same_value = writer;
            }
        }
    }
}

static uint32_t carrier_of(Search *search, const Transfer *transfer) {
    Carrier carrier = {transfer->origin ? *transfer->origin : origin_of_code(transfer->host_code),
                       !transfer->origin};
    for (size_t i = search->carriers.count; i > 0; i--)
        if (origins_equal(&search->carriers.items[i - 1].origin, &carrier.origin))
            return (uint32_t)i;
    ARRAY_PUSH(search->carriers, carrier);
    return (uint32_t)search->carriers.count;
}

static void carry(Search *search, const Transfer *transfer, Allocation *to, uint64_t offset,
                  Allocation *from, uint64_t source_offset) {
    uint64_t size = search->element_size;
    uint64_t end = units_in(search, MIN_OF(offset + transfer->size, to->size));
    bool is_in_step = from && offset % size == 0 && source_offset % size == 0;
    const Writer *source = is_in_step ? writers_of(search, from) + source_offset / size : NULL;
    Writer *writers = writers_of(search, to);
    uint32_t carrier = carrier_of(search, transfer);
    for (uint64_t at = offset / size; at < end; at++) {
        writers[at] = source ? source[at - offset / size] : (Writer){0};
        writers[at].carrier = carrier;
    }
}

/* A copy to pageable memory is announced only as a read of its source. */
static void on_transfer(Observer *self, const Transfer *transfer) {
    Search *search = (Search *)self;
    if (!search->address)
        return;
    Allocation *to =
        transfer->destination ? memory_find(search->memory, transfer->destination) : NULL;
    if (transfer->is_write)
        carry(search, transfer, transfer->allocation, transfer->offset, transfer->source,
              transfer->source_offset);
    else if (to && to->kind == MEMORY_PAGEABLE)
        carry(search, transfer, to, transfer->destination - to->address, transfer->allocation,
              transfer->offset);
}

void writers_ask(Observer *finder, const Allocation *array, const WrongElement *wrong) {
    Search *search = (Search *)finder;
    search->address = array->address;
    search->element_size = array->element_size;
    search->wrong = *wrong;
    search->same_values = 0;
}

static Words element_named(Search *search, uint64_t index) {
    return describe_element(memory_find(search->memory, search->address),
                            (int64_t)(index * search->element_size),
                            (uint32_t)search->element_size);
}

/* A kernel with no line of the user's, such as a library's, is shown by its launch. */
static Origin store_of(Search *search, Writer writer) {
    return writer.location ? origin_at(writer.location)
                           : search->launches.items[writer.launch - 1].origin;
}

static void report_store(Search *search, Writer writer) {
    const Launch *launch = &search->launches.items[writer.launch - 1];
    Finding *finding = report_begin(search->checker.report, FINDING_WRONG_OUTPUT,
                                    store_of(search, writer), (Origin){0});
    if (!finding)
        return;
    SET_FIELD(finding->place.label, "%s of %s stores the value of %s here",
              describe_position("thread", launch->threads, writer.thread).text,
              describe_position("block", launch->blocks, writer.block).text,
              element_named(search, search->wrong.index).text);
    report_send(search->checker.report, finding);
}

static Words shape_of(Dim3 shape, const char *noun) {
    Words words;
    if (shape.z > 1)
        SET_FIELD(words.text, "%u x %u x %u %ss", shape.x, shape.y, shape.z, noun);
    else if (shape.y > 1)
        SET_FIELD(words.text, "%u x %u %ss", shape.x, shape.y, noun);
    else
        SET_FIELD(words.text, "%u %s%s", shape.x, noun, shape.x == 1 ? "" : "s");
    return words;
}

/* `launch` is null if the place is a carrier's. */
static void report_shortfall(Search *search, Origin place, const Launch *launch, uint64_t reached) {
    Finding *finding = report_begin(search->checker.report, FINDING_WRONG_OUTPUT, place,
                                    launch ? launch->origin : (Origin){0});
    if (!finding)
        return;
    SET_FIELD(finding->place.label, "this gives %s its value, but not %s",
              element_named(search, reached).text, element_named(search, search->wrong.index).text);
    if (launch)
        SET_FIELD(finding->other.label, "launched here, as %s of %s",
                  shape_of(launch->blocks, "block").text, shape_of(launch->threads, "thread").text);
    report_send(search->checker.report, finding);
}

static void report_carrier(Search *search, const Carrier *carrier) {
    Finding *finding =
        report_begin(search->checker.report, FINDING_WRONG_OUTPUT, carrier->origin, (Origin){0});
    if (!finding)
        return;
    SET_FIELD(finding->place.label, "this gives %s %s",
              element_named(search, search->wrong.index).text,
              search->same_values ? "its value" : "a value that no kernel stored");
    report_send(search->checker.report, finding);
}

/* The closest element that a kernel wrote or, with `by_carrier_too`, that anything wrote. If there
 * is none, it is the wrong element itself. */
static uint64_t nearest_written(Search *search, const Writer *writers, bool by_carrier_too) {
    uint64_t count = units_in(search, memory_find(search->memory, search->address)->size);
    for (uint64_t distance = 1; distance < count; distance++) {
        const uint64_t sides[] = {search->wrong.index - distance, search->wrong.index + distance};
        for (size_t i = 0; i < COUNT_OF(sides); i++)
            if (sides[i] < count &&
                (writers[sides[i]].launch || (by_carrier_too && writers[sides[i]].carrier)))
                return sides[i];
    }
    return search->wrong.index;
}

/* For an element that no kernel wrote. `carrier` is null if nothing did. */
static void explain_gap(Search *search, const Writer *writers, const Carrier *carrier) {
    uint64_t reached = nearest_written(search, writers, !carrier);
    Writer near = writers[reached];
    if (reached == search->wrong.index && carrier)
        report_carrier(search, carrier);
    else if (near.carrier && !carrier)
        /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): an index is always in the list. */
        report_shortfall(search, search->carriers.items[near.carrier - 1].origin, NULL, reached);
    else if (near.launch)
        report_shortfall(search, store_of(search, near), &search->launches.items[near.launch - 1],
                         reached);
}

static void explain(Search *search, const Writer *writers) {
    Writer writer = writers[search->wrong.index];
    const Carrier *carrier = writer.carrier ? &search->carriers.items[writer.carrier - 1] : NULL;
    /* What host code does in pageable memory is not seen, so there the value is the only link. */
    bool is_from_host = carrier ? carrier->is_host : !search->wrong.is_untouched;
    if (writer.is_wrong_value)
        report_store(search, writer);
    else if (is_from_host && search->same_values == 1)
        report_store(search, search->same_value);
    else if (is_from_host && carrier)
        report_carrier(search, carrier);
    else if (!is_from_host && !writer.launch)
        explain_gap(search, writers, carrier);
}

void writers_answer(Observer *finder) {
    Search *search = (Search *)finder;
    Allocation *array = search->address ? memory_find(search->memory, search->address) : NULL;
    /* A program that keeps state between calls may go wrong in another way this time. */
    if (array && !array->is_freed &&
        holds_wrong_value(search, array, search->wrong.index * search->element_size))
        explain(search, writers_of(search, array));
    search->address = 0;
}

static void release(Observer *self) {
    Search *search = (Search *)self;
    free(search->launches.items);
    free(search->carriers.items);
}

Observer *writer_finder_create(Report *report, Memory *memory) {
    Observer hooks = {.transfer = on_transfer,
                      .grid_begins = on_grid_begins,
                      .access = on_access,
                      .release = release};
    Search *search = checker_create(sizeof *search, hooks, report);
    search->memory = memory;
    return &search->checker.observer;
}
