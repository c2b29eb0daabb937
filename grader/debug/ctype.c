#include "debug/ctype.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

const CType ctype_void = {CTYPE_VOID, "void", 1};
const CType ctype_bool = {CTYPE_BOOL, "bool", 1};
const CType ctype_char = {CTYPE_SIGNED, "char", 1};
const CType ctype_int = {CTYPE_SIGNED, "int", 4};
const CType ctype_unsigned = {CTYPE_UNSIGNED, "unsigned int", 4};
const CType ctype_long = {CTYPE_SIGNED, "long", 8};
const CType ctype_unsigned_long = {CTYPE_UNSIGNED, "unsigned long", 8};
const CType ctype_float = {CTYPE_FLOAT, "float", 4};
const CType ctype_double = {CTYPE_FLOAT, "double", 8};
static const CType unsigned_char = {CTYPE_UNSIGNED, "unsigned char", 1};
static const CType signed_short = {CTYPE_SIGNED, "short", 2};
static const CType unsigned_short = {CTYPE_UNSIGNED, "unsigned short", 2};

static Member axes[] = {
    {"x", &ctype_unsigned, 0}, {"y", &ctype_unsigned, 4}, {"z", &ctype_unsigned, 8}};
const CType ctype_dim3 = {CTYPE_STRUCT, "dim3", 12, .members = {axes, COUNT_OF(axes)}};

static const struct {
    const char *name;
    const CType *type;
} spellings[] = {
    {"void", &ctype_void},
    {"bool", &ctype_bool},
    {"char", &ctype_char},
    {"signed char", &ctype_char},
    {"int8_t", &ctype_char},
    {"unsigned char", &unsigned_char},
    {"uint8_t", &unsigned_char},
    {"short", &signed_short},
    {"int16_t", &signed_short},
    {"unsigned short", &unsigned_short},
    {"uint16_t", &unsigned_short},
    {"int", &ctype_int},
    {"int32_t", &ctype_int},
    {"unsigned", &ctype_unsigned},
    {"unsigned int", &ctype_unsigned},
    {"uint32_t", &ctype_unsigned},
    {"long", &ctype_long},
    {"long long", &ctype_long},
    {"int64_t", &ctype_long},
    {"unsigned long", &ctype_unsigned_long},
    {"unsigned long long", &ctype_unsigned_long},
    {"uint64_t", &ctype_unsigned_long},
    {"size_t", &ctype_unsigned_long},
    {"float", &ctype_float},
    {"double", &ctype_double},
};

CType *ctypes_add(CTypes *types, CTypeKind kind, const char *name, uint64_t size) {
    ARRAY_PUSH(types->declared, alloc_copy(&(CType){kind, name, size}, sizeof(CType)));
    return ARRAY_LAST(types->declared);
}

static const CType *derive(CTypes *types, CType wanted) {
    for (size_t i = types->derived.count; i > 0; i--) {
        const CType *known = types->derived.items[i - 1];
        if (known->kind == wanted.kind && known->target == wanted.target &&
            known->count == wanted.count)
            return known;
    }
    ARRAY_PUSH(types->derived, alloc_copy(&wanted, sizeof wanted));
    return ARRAY_LAST(types->derived);
}

const CType *ctypes_pointer(CTypes *types, const CType *target) {
    return derive(types, (CType){CTYPE_POINTER, NULL, sizeof(uint64_t), target});
}

const CType *ctypes_array(CTypes *types, const CType *element, uint64_t count) {
    return derive(types, (CType){CTYPE_ARRAY, NULL, element->size * count, element, count});
}

const CType *ctypes_named(const CTypes *types, const char *name) {
    for (size_t i = 0; i < COUNT_OF(spellings); i++)
        if (strcmp(spellings[i].name, name) == 0)
            return spellings[i].type;
    for (size_t i = 0; i < types->declared.count; i++)
        if (types->declared.items[i]->name && strcmp(types->declared.items[i]->name, name) == 0)
            return types->declared.items[i];
    return NULL;
}

const CType *ctypes_enumerator(const CTypes *types, const char *name, uint64_t *value) {
    for (size_t i = 0; i < types->declared.count; i++) {
        const CType *type = types->declared.items[i];
        for (size_t j = 0; type->kind == CTYPE_ENUM && j < type->members.count; j++) {
            if (strcmp(type->members.items[j].name, name) == 0) {
                *value = type->members.items[j].offset;
                return type;
            }
        }
    }
    return NULL;
}

void ctypes_free(CTypes *types) {
    for (size_t i = 0; i < types->declared.count; i++) {
        free(types->declared.items[i]->members.items);
        free(types->declared.items[i]);
    }
    for (size_t i = 0; i < types->derived.count; i++)
        free(types->derived.items[i]);
    free(types->declared.items);
    free(types->derived.items);
}

bool ctype_is_integer(const CType *type) {
    return type->kind >= CTYPE_SIGNED && type->kind <= CTYPE_ENUM && type->size >= 1 &&
           type->size <= sizeof(uint64_t);
}

bool ctype_is_signed(const CType *type) {
    return type->kind == CTYPE_SIGNED || type->kind == CTYPE_ENUM;
}

bool ctype_is_scalar(const CType *type) {
    if (type->kind == CTYPE_FLOAT)
        return type->size == sizeof(float) || type->size == sizeof(double);
    return type->kind == CTYPE_POINTER || ctype_is_integer(type);
}

static bool find_member(const CType *type, const char *name, Member *found, unsigned *visits) {
    if (type->kind != CTYPE_STRUCT || ++*visits > CTYPE_MOST_DEPTH * CTYPE_MOST_DEPTH)
        return false;
    for (size_t i = 0; i < type->members.count; i++) {
        *found = type->members.items[i];
        if (found->name && strcmp(found->name, name) == 0)
            return true;
    }
    for (size_t i = 0; i < type->members.count; i++) {
        const Member *part = &type->members.items[i];
        if (!part->name && find_member(part->type, name, found, visits)) {
            found->offset += part->offset;
            return true;
        }
    }
    return false;
}

bool ctype_find_member(const CType *type, const char *name, Member *found) {
    unsigned visits = 0;
    return find_member(type, name, found, &visits);
}

/* As C declares it: the declarator grows from the inside out. "%.0" prints a count of 0
 * as nothing. */
void ctype_append_name(Text *text, const CType *type) {
    char *declarator = alloc_string("");
    for (unsigned depth = 0; type->target && depth < CTYPE_MOST_DEPTH; depth++) {
        char *wider;
        if (type->kind != CTYPE_ARRAY)
            wider = alloc_format("%c%s", type->kind == CTYPE_POINTER ? '*' : '&', declarator);
        else if (*declarator == '*' || *declarator == '&')
            wider = alloc_format("(%s)[%.0" PRIu64 "]", declarator, type->count);
        else
            wider = alloc_format("%s[%.0" PRIu64 "]", declarator, type->count);
        free(declarator);
        declarator = wider;
        type = type->target;
    }
    text_format(text, "%s%s%s", type->name ? type->name : "{...}", *declarator ? " " : "",
                declarator);
    free(declarator);
}
