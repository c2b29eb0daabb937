/* One case of each part is run again with a trace. The judge's copy of the call gives the values,
 * and the trace gives the accesses: for each, a warp's first thread and every lane's offset. The
 * two meet by name, since the runner names an allocation after its argument.
 *
 * The trace comes from the sandbox, so no number in it is trusted to be in range. Nothing here
 * bears on a score. */
#include "study/cells.h"

#include <stdlib.h>
#include <string.h>

#include "judge/compare.h"
#include "judge/types.h"
#include "score/record.h"
#include "study/picture.h"
#include "system/fields.h"

enum {
    MOST_LAUNCHES = 4,
    MOST_THREADS_OF_A_CELL = 64
};

/* The "kind" of an access in the trace. An atomic both reads and writes. */
enum {
    TRACED_LOAD,
    TRACED_STORE
};

/* ---- Launches, and the names of their threads. */

static uint64_t side_of(const json_t *shape, size_t axis) {
    json_int_t side = json_integer_value(json_array_get(shape, axis));
    return side > 0 ? (uint64_t)side : 1;
}

static size_t axes_of(const json_t *shape) {
    size_t axes = 3;
    while (axes > 1 && side_of(shape, axes - 1) == 1)
        axes--;
    return axes;
}

/* "8" or "dim3(4, 2)", as a launch would have it. */
static void append_shape(Text *text, const json_t *shape) {
    size_t axes = axes_of(shape);
    if (axes > 1)
        text_format(text, "dim3(");
    for (size_t axis = 0; axis < axes; axis++)
        text_format(text, "%s%zu", axis > 0 ? ", " : "", (size_t)side_of(shape, axis));
    if (axes > 1)
        text_format(text, ")");
}

static json_t *launches_of(const json_t *trace) {
    json_t *launches = json_array();
    EACH_JSON(grid, json_object_get(trace, "grid")) {
        if (json_array_size(launches) == MOST_LAUNCHES) {
            json_array_append_new(launches, json_string("..."));
            break;
        }
        Text launch = {0};
        text_format(&launch, "%s<<<", field_text(grid, "name"));
        append_shape(&launch, json_object_get(grid, "blocks"));
        text_format(&launch, ", ");
        append_shape(&launch, json_object_get(grid, "threads"));
        text_format(&launch, ">>>");
        json_array_append_new(launches, json_string(launch.data));
        text_free(&launch);
    }
    return launches;
}

/* "5" or "1,1": the x, y and z of the thread or block that is `number`-th in that shape. */
static void append_index(Text *text, uint64_t number, const json_t *shape) {
    for (size_t axis = 0; axis < axes_of(shape); axis++) {
        text_format(text, "%s%zu", axis > 0 ? "," : "", (size_t)(number % side_of(shape, axis)));
        number /= side_of(shape, axis);
    }
}

/* "t3", or "b1:t3" if the grid has more than one block. For the caller to free. */
static char *thread_name(const json_t *grid, uint64_t block, uint64_t thread) {
    const json_t *blocks = json_object_get(grid, "blocks");
    Text name = {0};
    if (axes_of(blocks) > 1 || side_of(blocks, 0) > 1) {
        text_format(&name, "b");
        append_index(&name, block, blocks);
        text_format(&name, ":");
    }
    text_format(&name, "t");
    append_index(&name, thread, json_object_get(grid, "threads"));
    return text_take(&name);
}

/* ---- The arguments' values. */

/* "17", or "1,2.5" for a vector or a struct. */
static json_t *value_at(const Element *type, const void *array, size_t index) {
    const char *element = (const char *)array + index * type->size;
    Text text = {0};
    for (const NumberRun *run = type->runs; run < type->runs + type->run_count; run++)
        for (size_t i = 0; i < run->count; i++) {
            if (text.length > 0)
                text_format(&text, ",");
            text_format(&text, call_is_floating(run->scalar) ? "%.4g" : "%.0f",
                        call_load_element(run->scalar, element + run->offset, i));
        }
    json_t *value = json_string(text_string(&text));
    text_free(&text);
    return value;
}

static json_t *cell_of(const LabCall *call, size_t index, size_t element) {
    const CallArgument *argument = &call->request.arguments[index];
    const CallData *data = &call->data[index];
    Element type;
    types_describe(&call->part->arguments[index], &type);
    json_t *cell = json_object();
    if (call_is_input(argument))
        json_object_set_new(cell, "before", value_at(&type, data->input, element));
    if (!data->expected || call->expects_error || argument->direction == LAB_IN)
        return cell;
    /* An output that is judged whole has no one right value for a cell. */
    bool has_answer =
        compare_is_elementwise(call, index) && element + data->unused < argument->count;
    if (has_answer)
        json_object_set_new(cell, "expected", value_at(&type, data->expected, element));
    if (!call->result.has_data)
        return cell;
    ElementState state = has_answer ? compare_element(call, index, element) : ELEMENT_RIGHT;
    if (state != ELEMENT_UNWRITTEN || call_is_input(argument))
        json_object_set_new(cell, "after", value_at(&type, data->actual, element));
    if (state != ELEMENT_RIGHT)
        json_object_set_new(cell, "wrong", json_true());
    return cell;
}

static json_t *arguments_of(const LabCall *call) {
    json_t *arrays = json_array();
    for (size_t i = 0; i < call->request.argument_count; i++) {
        const CallArgument *argument = &call->request.arguments[i];
        if (argument->place == LAB_VALUE || !call_is_declared(call, i))
            continue;
        json_t *array =
            json_pack("{ss sI sI}", "name", argument->name, "element",
                      (json_int_t)argument->element_size, "row", (json_int_t)argument->row_length);
        json_t *cells = field_array(array, "cells");
        if (argument->count > CELLS_LARGEST_ARRAY)
            json_object_set_new(array, "too_long", json_true());
        else
            for (size_t element = 0; element < argument->count; element++)
                json_array_append_new(cells, cell_of(call, i, element));
        json_array_append_new(arrays, array);
    }
    return arrays;
}

/* ---- The accesses. */

static const json_t *entry_with_id(const json_t *trace, const char *kind, uint64_t id) {
    EACH_JSON(entry, json_object_get(trace, kind))
        if (field_whole(entry, "id") == id)
            return entry;
    return NULL;
}

/* The drawn array that a traced one stands for; null for memory that the part allocated itself. A
 * shared array is added when it is first met, with cells of the size of that access. */
static json_t *drawn_array(json_t *arrays, const json_t *traced, uint64_t access_size) {
    bool is_shared = field_is_true(traced, "shared");
    EACH_JSON(array, arrays)
        if (field_equals(array, "name", field_text(traced, "name")) &&
            field_is_true(array, "shared") == is_shared)
            return array;
    if (!is_shared || access_size == 0)
        return NULL;
    json_t *array = json_pack("{ss sb sI s[]}", "name", field_text(traced, "name"), "shared", true,
                              "element", (json_int_t)access_size, "cells");
    json_array_append_new(arrays, array);
    return array;
}

/* A shared array grows to the last cell that is used, since a dynamic one has no size of its own.
 */
static json_t *cell_at(json_t *array, uint64_t element) {
    json_t *cells = json_object_get(array, "cells");
    if (!field_is_true(array, "shared") || field_is_true(array, "too_long"))
        return json_array_get(cells, element);
    if (element >= CELLS_LARGEST_ARRAY) {
        json_object_set_new(array, "too_long", json_true());
        json_array_clear(cells);
        return NULL;
    }
    while (json_array_size(cells) <= element)
        json_array_append_new(cells, json_object());
    return json_array_get(cells, element);
}

static void add_thread(json_t *cell, const char *field, const char *thread) {
    json_t *threads = field_array(cell, field);
    if (json_array_size(threads) < MOST_THREADS_OF_A_CELL && !fields_contain(threads, thread))
        json_array_append_new(threads, json_string(thread));
}

/* One wide access, such as that of a float4, touches several cells. */
static void add_touch(json_t *array, const json_t *access, uint64_t offset, const char *thread) {
    uint64_t element_size = field_whole(array, "element"), kind = field_whole(access, "kind");
    uint64_t end = offset + field_whole(access, "size");
    for (uint64_t element = offset / element_size; element * element_size < end; element++) {
        json_t *cell = cell_at(array, element);
        if (!cell)
            return;
        if (kind != TRACED_STORE)
            add_thread(cell, "read_by", thread);
        if (kind != TRACED_LOAD)
            add_thread(cell, "written_by", thread);
    }
}

static void add_access(json_t *arrays, const json_t *trace, const json_t *access) {
    const json_t *traced = entry_with_id(trace, "array", field_whole(access, "array"));
    const json_t *grid = entry_with_id(trace, "grid", field_whole(access, "grid"));
    json_t *array = drawn_array(arrays, traced, field_whole(access, "size"));
    if (!array || !grid)
        return;
    json_int_t start = (json_int_t)field_whole(traced, "start");
    size_t lane;
    const json_t *offset;
    json_array_foreach(json_object_get(access, "offsets"), lane, offset) {
        if (json_integer_value(offset) < start) /* an idle lane has -1 */
            continue;
        char *thread =
            thread_name(grid, field_whole(access, "block"), field_whole(access, "thread") + lane);
        add_touch(array, access, (uint64_t)(json_integer_value(offset) - start), thread);
        free(thread);
    }
}

static json_t *cells_of(const LabCall *call, const Text *trace_text) {
    json_t *trace = picture_parse_trace(trace_text), *arrays = arguments_of(call);
    EACH_JSON(access, json_object_get(trace, "access"))
        add_access(arrays, trace, access);
    json_t *cells = json_pack("{ss so so}", "case", call->case_name, "launches", launches_of(trace),
                              "arrays", arrays);
    if (!call->result.has_data)
        json_object_set_new(cells, "stopped", json_true());
    if (json_object_get(trace, "cut"))
        json_object_set_new(cells, "cut", json_true());
    json_decref(trace);
    return cells;
}

/* Running it again would take as long as the limit that it met. */
static bool ran_out_of_time(const json_t *record, const json_t *part) {
    EACH_JSON(finding, json_object_get(record, "findings"))
        if (field_equals(finding, "part", field_text(part, "name")) &&
            (field_equals(finding, "kind", finding_kind_name(FINDING_RUNAWAY)) ||
             field_equals(finding, "kind", finding_kind_name(FINDING_TIMEOUT))))
            return true;
    return false;
}

void cells_add(json_t *record, const Build *build, uint64_t seed) {
    EACH_JSON(part, json_object_get(record, "parts")) {
        bool has_run = record_has_status(part, "passed") || record_has_status(part, "failed");
        if (!has_run || ran_out_of_time(record, part))
            continue;
        Cases cases = cases_to_look_at(build->request.checks->definition, record, part, seed, true);
        Text trace = {0};
        LabCall call;
        Error ignored; /* the verdict stands without its picture */
        CaseRunner runner = {build, seed, .trace = &trace};
        if (cases_run(&runner, cases, &call, &ignored) != TRIAL_FAULT)
            json_object_set_new(part, "cells", cells_of(&call, &trace));
        call_free(&call);
        text_free(&trace);
    }
}
