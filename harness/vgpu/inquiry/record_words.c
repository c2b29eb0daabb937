#include "vgpu/inquiry/record_words.h"

Words record_element_name(const Record *record, uint32_t element) {
    const PartArray *array = record_array_of(record, element);
    uint32_t index = element - array->first, row = (uint32_t)array->argument->row_length;
    Words words;
    if (row > 0)
        SET_FIELD(words.text, "%s[%u][%u]", array->argument->name, index / row, index % row);
    else
        SET_FIELD(words.text, "%s[%u]", array->argument->name, index);
    return words;
}

Words record_buffer_name(const Record *record, uint32_t buffer) {
    Words words = {"host memory"};
    if (buffer == 0)
        return words;
    const Allocation *about = &buffer_at(record, buffer)->about;
    for (size_t i = 0; !about->name[0] && i < record->copies.count; i++) {
        const RecordedCopy *copy = &record->copies.items[i];
        if (copy->to != buffer || !copy->from || !buffer_at(record, copy->from)->about.name[0])
            continue;
        SET_FIELD(words.text, "the buffer that `%s` was copied to",
                  buffer_at(record, copy->from)->about.name);
        return words;
    }
    if (!about->name[0] && buffer_at(record, buffer)->is_stored)
        return (Words){"the buffer that the kernel writes"};
    return describe_allocation(about);
}

Words record_actor_name(const Record *record, const Node *node) {
    const Launch *launch = launch_of(record, node);
    Words words = describe_position("thread", launch->threads, node_thread_number(record, node));
    if (dim3_volume(launch->blocks) == 1)
        return words;
    uint64_t block = record->warps.items[node->actor / WARP_SIZE].block;
    Words both;
    SET_FIELD(both.text, "%s of %s", words.text,
              describe_position("block", launch->blocks, block).text);
    return both;
}

Words shape_name(Dim3 shape) {
    Words words;
    if (shape.z > 1)
        SET_FIELD(words.text, "%u x %u x %u", shape.x, shape.y, shape.z);
    else if (shape.y > 1)
        SET_FIELD(words.text, "%u x %u", shape.x, shape.y);
    else
        SET_FIELD(words.text, "%u", shape.x);
    return words;
}

Words launch_shape_name(const Launch *launch) {
    Words words;
    SET_FIELD(words.text, "%s block%s of %s thread%s", shape_name(launch->blocks).text,
              dim3_volume(launch->blocks) == 1 ? "" : "s", shape_name(launch->threads).text,
              dim3_volume(launch->threads) == 1 ? "" : "s");
    return words;
}

Words launch_argument_name(const Record *record, const Launch *launch, size_t index) {
    const Parameter *parameter = &launch->kernel->parameters.items[index];
    uint64_t bits = launch_argument(launch, index);
    if (parameter->is_pointer)
        return record_buffer_name(record, record_buffer_holding(record, bits));
    if (!parameter->is_number)
        return (Words){"a struct"};
    Words words;
    SET_FIELD(words.text, parameter->is_real ? "%.6Lg" : "%.0Lf",
              launch_argument_number(launch, index));
    return words;
}
