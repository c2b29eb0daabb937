#include "judge/types.h"

#include <inttypes.h>

typedef struct {
    const char *spelling;
    LabType scalar;
    size_t lanes;
} Type;

#define SCALAR(name, spelling) [name] = {#spelling, name, 1},
#define VECTORS(name, spelling, scalar)                                                            \
    [name##2] = {#spelling "2", scalar, 2}, [name##3] = {#spelling "3", scalar, 3},                \
    [name##4] = {#spelling "4", scalar, 4}

static const Type types[] = {VECTORS(LAB_CHAR, char, LAB_INT8),
                             VECTORS(LAB_UCHAR, uchar, LAB_BYTE),
                             VECTORS(LAB_SHORT, short, LAB_INT16),
                             VECTORS(LAB_USHORT, ushort, LAB_UINT16),
                             VECTORS(LAB_INT, int, LAB_INT),
                             VECTORS(LAB_UINT, uint, LAB_UNSIGNED),
                             VECTORS(LAB_FLOAT, float, LAB_FLOAT),
                             [LAB_DOUBLE2] = {"double2", LAB_DOUBLE, 2},
                             [LAB_DOUBLE3] = {"double3", LAB_DOUBLE, 3},
                             [LAB_HALF2] = {"__half2", LAB_HALF, 2},
                             [LAB_BFLOAT162] = {"__nv_bfloat162", LAB_BFLOAT16, 2},
                             [LAB_BOOL] = {"bool", LAB_BOOL, 1},
                             [LAB_HALF] = {"__half", LAB_HALF, 1},
                             [LAB_BFLOAT16] = {"__nv_bfloat16", LAB_BFLOAT16, 1},
                             [LAB_TEXT] = {"char", LAB_CHAR, 1},
                             CALL_NATIVE_TYPES(SCALAR)};

static size_t size_of(LabType type) {
    return call_type_size(types[type].scalar) * types[type].lanes;
}

size_t types_size(const LabArgument *argument) {
    return argument->type == LAB_STRUCT ? argument->layout->size : size_of(argument->type);
}

const char *types_spelling(const LabArgument *argument) {
    return argument->type == LAB_STRUCT ? argument->layout->name : types[argument->type].spelling;
}

static size_t count_fields(const LabLayout *layout) {
    size_t count = 0;
    while (count < LAB_MAX_FIELDS && layout->fields[count].name)
        count++;
    return count;
}

void types_describe(const LabArgument *argument, Element *element) {
    element->size = types_size(argument);
    element->run_count = 1;
    if (argument->type != LAB_STRUCT) {
        const Type *type = &types[argument->type];
        element->runs[0] = (NumberRun){NULL, type->scalar, 0, type->lanes, type->lanes};
        return;
    }
    const LabLayout *layout = argument->layout;
    if (count_fields(layout) == 0) {
        element->runs[0] = (NumberRun){"bytes", LAB_BYTE, 0, layout->size, 1};
        return;
    }
    element->run_count = 0;
    for (size_t i = 0; i < count_fields(layout); i++) {
        const LabField *field = &layout->fields[i];
        const Type *type = &types[field->type];
        if (!field->is_ignored)
            element->runs[element->run_count++] =
                (NumberRun){field->name, type->scalar, field->offset,
                            field->bytes / call_type_size(type->scalar), type->lanes};
    }
}

void types_append_member(Text *text, const NumberRun *run, size_t index) {
    if (run->field)
        text_format(text, ".%s", run->field);
    if (run->count > run->lanes)
        text_format(text, "[%zu]", index / run->lanes);
    if (run->lanes > 1)
        text_format(text, ".%c", "xyzw"[index % run->lanes]);
}

void types_append_number(Text *text, LabType scalar, const void *numbers, size_t index) {
    if (scalar == LAB_INT64 || scalar == LAB_LONG_LONG) {
        text_format(text, "%" PRId64, ((const int64_t *)numbers)[index]);
    } else if (scalar == LAB_UINT64 || scalar == LAB_UNSIGNED_LONG_LONG || scalar == LAB_SIZE) {
        text_format(text, "%" PRIu64, ((const uint64_t *)numbers)[index]);
    } else {
        int digits = 17;
        if (call_is_floating(scalar) && scalar != LAB_DOUBLE)
            digits = scalar == LAB_FLOAT ? 9 : 5;
        text_format(text, "%.*g", digits, call_load_element(scalar, numbers, index));
    }
}

/* Padding is always shorter than the alignment of what follows it, so a longer gap is a member. */
static bool is_padding(const LabLayout *layout, size_t start) {
    size_t end = layout->size, alignment = layout->alignment;
    for (size_t i = 0; i < count_fields(layout); i++) {
        const LabField *field = &layout->fields[i];
        if (field->offset <= start && start < field->offset + field->bytes)
            return true;
        if (field->offset > start && field->offset < end) {
            end = field->offset;
            alignment = field->is_ignored ? layout->alignment : size_of(field->type);
        }
    }
    return end - start < alignment;
}

bool types_validate(const LabArgument *argument, Error *error) {
    const LabLayout *layout = argument->layout;
    if ((argument->type == LAB_STRUCT) != (layout != NULL))
        return error_set(error, "`%s` needs both LAB_STRUCT and a layout, or neither",
                         argument->name);
    if (!layout)
        return true;
    if (!layout->name || layout->size == 0)
        return error_set(error, "the layout of `%s` must start with LAB_LAYOUT", argument->name);
    for (size_t i = 0; i < count_fields(layout); i++) {
        const LabField *field = &layout->fields[i];
        if ((unsigned)field->type >= LAB_STRUCT || field->bytes % size_of(field->type) != 0 ||
            field->offset + field->bytes > layout->size)
            return error_set(error,
                             "`%s` of %s does not have the type that its LAB_FIELD gives; if it is "
                             "itself a struct, list each of its members",
                             field->name, layout->name);
    }
    bool is_output = argument->place == LAB_RETURNED || argument->direction == LAB_OUT ||
                     argument->direction == LAB_IN_OUT;
    for (size_t offset = 0; is_output && offset < layout->size; offset++)
        if (!is_padding(layout, offset))
            return error_set(error,
                             "`%s` is an output, but the layout of %s has no field at byte %zu; "
                             "list each member with LAB_FIELD or LAB_IGNORED_FIELD",
                             argument->name, layout->name, offset);
    return true;
}

uint16_t lab_to_half(double value) {
    return call_pack_16(LAB_HALF, value);
}

uint16_t lab_to_bfloat16(double value) {
    return call_pack_16(LAB_BFLOAT16, value);
}

float lab_from_half(uint16_t bits) {
    return call_unpack_16(LAB_HALF, bits);
}

float lab_from_bfloat16(uint16_t bits) {
    return call_unpack_16(LAB_BFLOAT16, bits);
}
