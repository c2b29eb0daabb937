#include "debug/value.h"

#include <inttypes.h>
#include <string.h>

Value value_of_bits(const CType *type, uint64_t bits) {
    Value value = {type};
    memcpy(value.bytes, &bits, sizeof bits);
    return value;
}

Value value_of_double(const CType *type, double number) {
    Value value = {type};
    if (type->size == sizeof(float))
        memcpy(value.bytes, &(float){(float)number}, sizeof(float));
    else
        memcpy(value.bytes, &number, sizeof number);
    return value;
}

Value value_at(const CType *type, uint64_t address) {
    return (Value){type, true, address};
}

uint64_t bits_extended(const CType *type, uint64_t bits) {
    if (type->size == 0 || type->size >= sizeof bits)
        return bits;
    uint64_t top = (uint64_t)1 << (8 * type->size - 1);
    bits &= 2 * top - 1;
    return ctype_is_signed(type) ? (bits ^ top) - top : bits;
}

double bits_as_double(const CType *type, uint64_t bits) {
    if (type->kind != CTYPE_FLOAT)
        return ctype_is_signed(type) ? (double)(int64_t)bits : (double)bits;
    float narrow;
    double wide;
    memcpy(&narrow, &bits, sizeof narrow);
    memcpy(&wide, &bits, sizeof wide);
    return type->size == sizeof narrow ? narrow : wide;
}

/* ---- Reading. */

/* The array that an address most likely ran out of; null if none is near. */
static const RecordRegion *nearest_region(const Viewpoint *view, uint64_t address) {
    const BlockState *block = world_block(view->world, view->thread);
    const MemoryRegion *lists[] = {block ? block->shared : NULL, view->world->regions};
    const RecordRegion *nearest = NULL;
    uint64_t least = 1 << 16;
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        for (const MemoryRegion *region = lists[i]; region; region = region->next) {
            const RecordRegion *extent = &region->extent;
            uint64_t distance = extent->address - address;
            if (address >= extent->address)
                distance = address - MIN_OF(address, extent->address + extent->size);
            if (distance < least) {
                least = distance;
                nearest = extent;
            }
        }
    }
    return nearest;
}

static void explain_unreadable(const Viewpoint *view, const Value *value, Error *error) {
    const CType *element = value->type->kind == CTYPE_ARRAY ? value->type->target : value->type;
    const RecordRegion *extent = nearest_region(view, value->address);
    if (!extent || element->size == 0) {
        SET_FIELD(error->message, "a kernel has no memory at 0x%" PRIx64 " now", value->address);
        return;
    }
    char name[sizeof extent->name + 2] = "its allocation";
    if (extent->name[0])
        SET_FIELD(name, "`%s`", extent->name);
    SET_FIELD(error->message, "that goes outside %s, which has %" PRIu64 " such elements", name,
              extent->size / element->size);
}

const uint8_t *value_bytes(const Viewpoint *view, const Value *value, Error *error) {
    if (!value->is_in_memory) {
        SET_FIELD(error->message, "nvcc's debug information does not say where all of that is");
        return value->type->size <= sizeof value->bytes ? value->bytes : NULL;
    }
    uint64_t available = 0;
    const uint8_t *bytes = world_memory(view->world, view->thread, value->address, &available);
    if (bytes && available >= value->type->size)
        return bytes;
    explain_unreadable(view, value, error);
    return NULL;
}

bool value_bits(const Viewpoint *view, Value value, uint64_t *bits, Error *error) {
    const CType *type = value.type;
    if (!ctype_is_scalar(type) && type->kind != CTYPE_REFERENCE) {
        Text name = {0};
        ctype_append_name(&name, type);
        SET_FIELD(error->message, "a number is needed here, not a `%s`", text_string(&name));
        text_free(&name);
        return false;
    }
    const uint8_t *bytes = value.is_in_memory ? value_bytes(view, &value, error) : value.bytes;
    if (!bytes)
        return false;
    *bits = 0;
    memcpy(bits, bytes, type->size);
    *bits = bits_extended(type, *bits);
    return true;
}

static bool follow_reference(const Viewpoint *view, Value *value, Error *error) {
    uint64_t address;
    if (value->type->kind != CTYPE_REFERENCE)
        return true;
    if (!value_bits(view, *value, &address, error))
        return false;
    *value = value_at(value->type->target, address);
    return true;
}

static bool read_bit_field(const Viewpoint *view, const Member *member, Value *part, Error *error) {
    uint64_t bits;
    if (!value_bits(view, *part, &bits, error))
        return false;
    uint64_t top = (uint64_t)1 << (member->bit_count - 1);
    bits = bits >> member->first_bit & (2 * top - 1);
    *part = value_of_bits(member->type, ctype_is_signed(member->type) ? (bits ^ top) - top : bits);
    return true;
}

bool value_member(const Viewpoint *view, Value whole, const Member *member, Value *part,
                  Error *error) {
    *part = value_at(member->type, whole.address + member->offset);
    if (!whole.is_in_memory) {
        if (member->offset >= sizeof whole.bytes)
            return error_set(error, "nvcc's debug information does not say where that member is");
        *part = (Value){member->type};
        memcpy(part->bytes, whole.bytes + member->offset, sizeof whole.bytes - member->offset);
    }
    if (member->bit_count > 0)
        return read_bit_field(view, member, part, error);
    return follow_reference(view, part, error);
}

/* ---- Variables. */

static VariableState locate_in_cell(const Viewpoint *view, const DebugVariable *variable,
                                    Value *value) {
    const Cell *cell = &view->entry.frame->cells[variable->cell];
    unsigned lane = view->thread.thread % LANES;
    if (!(cell->set >> lane & 1))
        return VARIABLE_UNSET;
    uint64_t bits = (uint64_t)cell->high[lane] << 32 | cell->low[lane];
    if (variable->holding == HELD_THROUGH_CELL)
        *value = value_at(variable->type, bits + variable->number);
    else if (variable->type->size <= sizeof bits)
        *value = value_of_bits(variable->type, bits);
    else
        return VARIABLE_NOWHERE;
    return VARIABLE_FOUND;
}

static VariableState locate_at_symbol(const Viewpoint *view, const DebugVariable *variable,
                                      Value *value) {
    const DebugSymbol *symbol = variable->symbol;
    if (!symbol->is_known || (symbol->is_in_frame && !view->entry.frame))
        return VARIABLE_UNSET;
    *value = value_at(variable->type, symbol->address + variable->number);
    if (symbol->is_in_frame)
        value->address += view->world->device.local_window + view->entry.frame->layout.start;
    /* The launch gives the size of an `extern __shared__` array. */
    const CType *type = variable->type;
    uint64_t available = 0;
    if (type->kind == CTYPE_ARRAY && type->count == 0 && type->target->size > 0 &&
        world_memory(view->world, view->thread, value->address, &available))
        value->type =
            ctypes_array(&view->info->types, type->target, available / type->target->size);
    return VARIABLE_FOUND;
}

VariableState value_of_variable(const Viewpoint *view, const DebugVariable *variable,
                                Value *value) {
    VariableState state = VARIABLE_FOUND;
    if (variable->holding == HELD_NOWHERE)
        state = VARIABLE_NOWHERE;
    else if (variable->holding == HELD_AS_CONSTANT)
        *value = value_of_bits(variable->type, variable->number);
    else if (variable->holding == HELD_AT_SYMBOL)
        state = locate_at_symbol(view, variable, value);
    else
        state = locate_in_cell(view, variable, value);
    Error ignored;
    if (state == VARIABLE_FOUND && !follow_reference(view, value, &ignored))
        return VARIABLE_UNSET;
    return state;
}

bool value_is_builtin(const char *name) {
    static const char *const names[] = {"threadIdx", "blockIdx", "blockDim",
                                        "gridDim",   "warpSize", NULL};
    return g_strv_contains(names, name);
}

bool value_of_builtin(const Viewpoint *view, const char *name, Value *value) {
    const Launch *launch = view->world->launch;
    if (!launch || launch->number != view->thread.launch)
        return false;
    if (strcmp(name, "warpSize") == 0) {
        *value = value_of_bits(&ctype_int, LANES);
        return true;
    }
    Coordinates position;
    if (strcmp(name, "threadIdx") == 0)
        position = coordinates_of(launch->shape.threads, view->thread.thread);
    else if (strcmp(name, "blockIdx") == 0)
        position = coordinates_of(launch->shape.blocks, view->thread.block);
    else if (strcmp(name, "blockDim") == 0)
        memcpy(position.axis, launch->shape.threads, sizeof position.axis);
    else if (strcmp(name, "gridDim") == 0)
        memcpy(position.axis, launch->shape.blocks, sizeof position.axis);
    else
        return false;
    *value = (Value){&ctype_dim3};
    memcpy(value->bytes, position.axis, sizeof position.axis);
    return true;
}
