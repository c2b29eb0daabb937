#include "debug/format.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_ITEMS = 200,
    FEWEST_REPEATS = 10,
};

typedef struct {
    Text *text;
    const Viewpoint *view;
    char letter;
    size_t items; /* so far, of all arrays and structs */
} Writer;

static void append_value(Writer *writer, Value value, unsigned depth);

/* With the fewest digits that stand for this number and no other. */
static void append_float(Text *text, double number, bool is_single) {
    char digits[40];
    for (int precision = 6; precision <= 17; precision++) {
        SET_FIELD(digits, "%.*g", precision, number);
        if (is_single ? strtof(digits, NULL) == (float)number : strtod(digits, NULL) == number)
            break;
    }
    text_format(text, "%s", isnan(number) ? "nan" : digits);
}

static double half_as_double(uint64_t bits) {
    int exponent = (int)(bits >> 10 & 31);
    double fraction = (double)(bits & 1023);
    double size = ldexp(1024 + fraction, exponent - 25);
    if (exponent == 0)
        size = ldexp(fraction, -24);
    else if (exponent == 31)
        size = fraction == 0 ? INFINITY : NAN;
    return bits >> 15 & 1 ? -size : size;
}

static void append_with_letter(Text *text, const CType *type, uint64_t bits, char letter) {
    uint64_t own = bits_extended(&(CType){CTYPE_UNSIGNED, .size = type->size}, bits);
    if (letter == 'x') {
        text_format(text, "0x%" PRIx64, own);
    } else if (letter == 't') {
        for (int bit = (int)g_bit_storage(own) - 1; bit >= 0; bit--)
            text_format(text, "%d", (int)(own >> bit & 1));
    } else if (type->kind == CTYPE_FLOAT && letter != 'f') {
        text_format(text, "%.0f", trunc(bits_as_double(type, bits)));
    } else if (letter == 'f') {
        append_float(text, bits_as_double(type, bits),
                     type->kind == CTYPE_FLOAT && type->size == sizeof(float));
    } else if (letter == 'u') {
        text_format(text, "%" PRIu64, own);
    } else {
        uint64_t as_signed = bits_extended(&(CType){CTYPE_SIGNED, .size = type->size}, bits);
        text_format(text, "%" PRId64, (int64_t)as_signed);
    }
    if (letter == 'c' && own < 128 && g_ascii_isprint((char)own))
        text_format(text, " '%c'", (char)own);
}

/* The name of what it points into says more than the address does. */
static void append_pointer(const Writer *writer, const CType *type, uint64_t address) {
    text_format(writer->text, "0x%" PRIx64, address);
    const MemoryRegion *region = world_region(writer->view->world, writer->view->thread, address);
    if (!region || !region->extent.name[0])
        return;
    uint64_t offset = address - region->extent.address;
    uint64_t size = MAX_OF(type->target->size, 1U);
    if (offset == 0)
        text_format(writer->text, " <%s>", region->extent.name);
    else if (offset % size == 0)
        text_format(writer->text, " <%s + %" PRIu64 ">", region->extent.name, offset / size);
}

static const char *enumerator_of(const CType *type, uint64_t bits) {
    for (size_t i = 0; type->kind == CTYPE_ENUM && i < type->members.count; i++)
        if (bits_extended(type, type->members.items[i].offset) == bits)
            return type->members.items[i].name;
    return NULL;
}

/* The device fills new memory with a pattern in each word. A value that is narrower than a word is
 * judged by the word that it lies in. */
static bool is_never_written(const Writer *writer, Value value) {
    const World *world = writer->view->world;
    uint32_t poison = world->device.poison;
    if (writer->letter || !value.is_in_memory || poison == 0)
        return false;
    uint64_t start = value.address - value.address % sizeof poison;
    for (uint64_t word = start; word < value.address + value.type->size; word += sizeof poison) {
        uint64_t available = 0;
        const uint8_t *bytes = world_memory(world, writer->view->thread, word, &available);
        if (!bytes || available < sizeof poison || memcmp(bytes, &poison, sizeof poison) != 0)
            return false;
    }
    return true;
}

static void append_scalar(const Writer *writer, Value value, uint64_t bits) {
    const CType *type = value.type;
    Text *text = writer->text;
    if (writer->letter)
        append_with_letter(text, type, bits, writer->letter);
    else if (is_never_written(writer, value))
        text_format(text, "<never written>");
    else if (type->kind == CTYPE_FLOAT)
        append_float(text, bits_as_double(type, bits), type->size == sizeof(float));
    else if (type->kind == CTYPE_POINTER)
        append_pointer(writer, type, bits);
    else if (type->kind == CTYPE_BOOL && bits <= 1)
        text_format(text, "%s", bits ? "true" : "false");
    else if (enumerator_of(type, bits))
        text_format(text, "%s", enumerator_of(type, bits));
    else if (type->name && strcmp(type->name, "char") == 0)
        append_with_letter(text, type, bits, 'c');
    else
        append_with_letter(text, type, bits, ctype_is_signed(type) ? 'd' : 'u');
}

/* Starts an array's or a struct's next item. False, with an ellipsis, once there are too many. */
static bool begin_item(Writer *writer, bool is_first) {
    bool has_room = ++writer->items <= MOST_ITEMS;
    text_format(writer->text, "%s%s", is_first ? "" : ", ", has_room ? "" : "...");
    return has_room;
}

static void append_array(Writer *writer, Value array, const uint8_t *bytes, unsigned depth) {
    const CType *element = array.type->target;
    uint64_t size = element->size;
    uint64_t count = size ? array.type->size / size : 0;
    text_format(writer->text, "{");
    for (uint64_t i = 0; i < count && begin_item(writer, i == 0); i++) {
        uint64_t repeats = 1;
        while (i + repeats < count &&
               memcmp(bytes + i * size, bytes + (i + repeats) * size, size) == 0)
            repeats++;
        Value item;
        Error ignored;
        if (value_member(writer->view, array, &(Member){NULL, element, i * size}, &item, &ignored))
            append_value(writer, item, depth + 1);
        if (repeats >= FEWEST_REPEATS) {
            text_format(writer->text, " <repeats %" PRIu64 " times>", repeats);
            i += repeats - 1;
        }
    }
    text_format(writer->text, "}");
}

static void append_struct(Writer *writer, Value whole, unsigned depth) {
    text_format(writer->text, "{");
    for (size_t i = 0; i < whole.type->members.count && begin_item(writer, i == 0); i++) {
        const Member *member = &whole.type->members.items[i];
        if (member->name)
            text_format(writer->text, "%s = ", member->name);
        else if (member->type->name)
            text_format(writer->text, "<%s> = ", member->type->name);
        Value part;
        Error ignored;
        if (value_member(writer->view, whole, member, &part, &ignored))
            append_value(writer, part, depth + 1);
        else
            text_format(writer->text, "<unreadable>");
    }
    text_format(writer->text, "}");
}

/* CUDA's 16-bit floats are structs around their bits. */
static bool append_if_narrow_float(const Writer *writer, Value value, const uint8_t *bytes) {
    bool is_half = g_strcmp0(value.type->name, "__half") == 0;
    bool is_bfloat = g_strcmp0(value.type->name, "__nv_bfloat16") == 0;
    if (writer->letter || value.type->size != sizeof(uint16_t) || !(is_half || is_bfloat))
        return false;
    uint64_t bits = bytes[0] | (uint64_t)bytes[1] << 8;
    if (is_never_written(writer, value))
        text_format(writer->text, "<never written>");
    else if (is_half)
        append_float(writer->text, half_as_double(bits), true);
    else
        append_float(writer->text, bits_as_double(&ctype_float, bits << 16), true);
    return true;
}

static void append_value(Writer *writer, Value value, unsigned depth) {
    Error ignored;
    uint64_t bits;
    const uint8_t *bytes = value_bytes(writer->view, &value, &ignored);
    if (!bytes || depth > CTYPE_MOST_DEPTH)
        text_format(writer->text, "<unreadable>");
    else if (value.type->kind == CTYPE_ARRAY)
        append_array(writer, value, bytes, depth);
    else if (value_bits(writer->view, value, &bits, &ignored))
        append_scalar(writer, value, bits);
    else if (!append_if_narrow_float(writer, value, bytes))
        append_struct(writer, value, depth);
}

bool format_value(Text *text, const Viewpoint *view, Value value, char letter, Error *error) {
    if (!value_bytes(view, &value, error))
        return false;
    append_value(&(Writer){text, view, letter}, value, 0);
    return true;
}

void format_variable(Text *text, const Viewpoint *view, const DebugVariable *variable,
                     bool is_brief) {
    Value value;
    VariableState state = value_of_variable(view, variable, &value);
    if (state == VARIABLE_UNSET)
        text_format(text, "<no value yet>");
    else if (state == VARIABLE_NOWHERE)
        text_format(text, "<no location>");
    else if (is_brief && !ctype_is_scalar(value.type))
        text_format(text, "...");
    else if (is_brief && value.type->kind == CTYPE_POINTER)
        append_value(&(Writer){text, view, 'x'}, value, 0);
    else
        append_value(&(Writer){text, view}, value, 0);
}
