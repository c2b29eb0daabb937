/* Finds the line behind one wrong element: the store that made it, wherever it was copied since, or
 * the store or the copy that stopped short of it. It says nothing that it has not seen happen. */
#include <string.h>

#include "vgpu/checkers/checkers.h"
#include "vgpu/checkers/describe.h"
#include "vgpu/checkers/report.h"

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

static struct {
    uint64_t address, element_size; /* of the array; 0 until there is a question */
    WrongElement wrong;
    ARRAY_OF(Launch) launches;
    ARRAY_OF(Carrier) carriers;
    Writer same_value; /* the latest store of the wrong value, anywhere */
    uint64_t same_values;
} asked;

static uint64_t units_in(uint64_t bytes) {
    return (bytes + asked.element_size - 1) / asked.element_size;
}

static Writer *writers_of(Allocation *allocation) {
    return memory_shadow(allocation, writer_finder.slot,
                         units_in(allocation->size) * sizeof(Writer));
}

static bool holds_wrong_value(const Allocation *allocation, uint64_t offset) {
    uint64_t size = asked.element_size;
    return offset + size <= allocation->size &&
           memcmp(allocation->storage + offset, asked.wrong.bytes, size) == 0;
}

static void on_grid_begins(Grid *grid) {
    ARRAY_PUSH(asked.launches, (Launch){grid->blocks, grid->threads, grid->origin});
}

static void on_access(const Access *access) {
    if (!asked.address || !access->allocation || access->kind == ACCESS_LOAD)
        return;
    const Warp *warp = access->warp;
    uint64_t size = asked.element_size;
    Writer *writers = writers_of(access->allocation);
    Writer writer = {.launch = (uint32_t)asked.launches.count,
                     .block = (uint32_t)warp->block->index,
                     .location = warp_location(warp, access->instruction)};
    FOR_EACH_LANE(lane, access->lanes) {
        uint64_t offset = access->offsets[lane];
        writer.thread = (uint16_t)(warp->first_thread + lane);
        for (uint64_t at = offset / size; at < units_in(offset + access->size); at++) {
            writer.is_wrong_value = holds_wrong_value(access->allocation, at * size);
            writers[at] = writer;
            asked.same_values += writer.is_wrong_value;
            asked.same_value = writer.is_wrong_value ? writer : asked.same_value;
        }
    }
}

static uint32_t carrier_of(const Transfer *transfer) {
    Carrier carrier = {transfer->origin ? *transfer->origin : origin_of_code(transfer->host_code),
                       !transfer->origin};
    for (size_t i = asked.carriers.count; i > 0; i--)
        if (origins_equal(&asked.carriers.items[i - 1].origin, &carrier.origin))
            return (uint32_t)i;
    ARRAY_PUSH(asked.carriers, carrier);
    return (uint32_t)asked.carriers.count;
}

static void carry(const Transfer *transfer, Allocation *to, uint64_t offset, Allocation *from,
                  uint64_t source_offset) {
    uint64_t size = asked.element_size;
    uint64_t end = units_in(MIN_OF(offset + transfer->size, to->size));
    bool is_in_step = from && offset % size == 0 && source_offset % size == 0;
    const Writer *source = is_in_step ? writers_of(from) + source_offset / size : NULL;
    Writer *writers = writers_of(to);
    uint32_t carrier = carrier_of(transfer);
    for (uint64_t at = offset / size; at < end; at++) {
        writers[at] = source ? *source++ : (Writer){0};
        writers[at].carrier = carrier;
    }
}

/* A copy to pageable memory is announced only as a read of its source. */
static void on_transfer(const Transfer *transfer) {
    if (!asked.address)
        return;
    Allocation *to = transfer->destination ? memory_find(transfer->destination) : NULL;
    if (transfer->is_write)
        carry(transfer, transfer->allocation, transfer->offset, transfer->source,
              transfer->source_offset);
    else if (to && to->kind == MEMORY_PAGEABLE)
        carry(transfer, to, transfer->destination - to->address, transfer->allocation,
              transfer->offset);
}

void writers_ask(const Allocation *array, const WrongElement *wrong) {
    asked.address = array->address;
    asked.element_size = array->element_size;
    asked.wrong = *wrong;
    asked.same_values = 0;
}

static Words element_named(uint64_t index) {
    return describe_element(memory_find(asked.address), (int64_t)(index * asked.element_size),
                            (uint32_t)asked.element_size);
}

/* A kernel with no line of the user's, such as a library's, is shown by its launch. */
static Origin store_of(Writer writer) {
    return writer.location ? origin_at(writer.location)
                           : asked.launches.items[writer.launch - 1].origin;
}

static void report_store(Writer writer) {
    const Launch *launch = &asked.launches.items[writer.launch - 1];
    Finding *finding = report_begin(FINDING_WRONG_OUTPUT, store_of(writer), (Origin){0});
    if (!finding)
        return;
    SET_FIELD(finding->place.label, "%s of %s stores the value of %s here",
              describe_position("thread", launch->threads, writer.thread).text,
              describe_position("block", launch->blocks, writer.block).text,
              element_named(asked.wrong.index).text);
    report_send(finding);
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
static void report_shortfall(Origin place, const Launch *launch, uint64_t reached) {
    Finding *finding =
        report_begin(FINDING_WRONG_OUTPUT, place, launch ? launch->origin : (Origin){0});
    if (!finding)
        return;
    SET_FIELD(finding->place.label, "this gives %s its value, but not %s",
              element_named(reached).text, element_named(asked.wrong.index).text);
    if (launch)
        SET_FIELD(finding->other.label, "launched here, as %s of %s",
                  shape_of(launch->blocks, "block").text, shape_of(launch->threads, "thread").text);
    report_send(finding);
}

static void report_carrier(const Carrier *carrier) {
    Finding *finding = report_begin(FINDING_WRONG_OUTPUT, carrier->origin, (Origin){0});
    if (!finding)
        return;
    SET_FIELD(finding->place.label, "this gives %s %s", element_named(asked.wrong.index).text,
              asked.same_values ? "its value" : "a value that no kernel stored");
    report_send(finding);
}

/* The closest element that a kernel wrote or, if asked, a carrier; the wrong one if there is none.
 */
static uint64_t nearest_written(const Writer *writers, bool by_carrier_too) {
    uint64_t count = units_in(memory_find(asked.address)->size);
    for (uint64_t distance = 1; distance < count; distance++) {
        const uint64_t sides[] = {asked.wrong.index - distance, asked.wrong.index + distance};
        for (size_t i = 0; i < COUNT_OF(sides); i++)
            if (sides[i] < count &&
                (writers[sides[i]].launch || (by_carrier_too && writers[sides[i]].carrier)))
                return sides[i];
    }
    return asked.wrong.index;
}

/* For an element that no kernel wrote. `carrier` is null if nothing did. */
static void explain_gap(const Writer *writers, const Carrier *carrier) {
    uint64_t reached = nearest_written(writers, !carrier);
    Writer near = writers[reached];
    if (reached == asked.wrong.index && carrier)
        report_carrier(carrier);
    else if (near.carrier && !carrier)
        report_shortfall(asked.carriers.items[near.carrier - 1].origin, NULL, reached);
    else if (near.launch)
        report_shortfall(store_of(near), &asked.launches.items[near.launch - 1], reached);
}

static void explain(const Writer *writers) {
    Writer writer = writers[asked.wrong.index];
    const Carrier *carrier = writer.carrier ? &asked.carriers.items[writer.carrier - 1] : NULL;
    /* What host code does in pageable memory is not seen, so there the value is the only link. */
    bool is_from_host = carrier ? carrier->is_host : !asked.wrong.is_untouched;
    if (writer.is_wrong_value)
        report_store(writer);
    else if (is_from_host && asked.same_values == 1)
        report_store(asked.same_value);
    else if (is_from_host && carrier)
        report_carrier(carrier);
    else if (!is_from_host && !writer.launch)
        explain_gap(writers, carrier);
}

void writers_answer(void) {
    Allocation *array = asked.address ? memory_find(asked.address) : NULL;
    /* A program that keeps state between calls may go wrong in another way this time. */
    if (array && !array->is_freed &&
        holds_wrong_value(array, asked.wrong.index * asked.element_size))
        explain(writers_of(array));
    asked.address = 0;
}

Observer writer_finder = {
    .transfer = on_transfer, .grid_begins = on_grid_begins, .access = on_access};
